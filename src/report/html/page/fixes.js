// An edit that is offered, or that `podfit fix` made.

/** @param {string} diff */
function diffView(diff) {
  /** No line of minified JSON may flood the page. */
  const widest = 400;
  const lines = diff.split('\n').filter(line => line && !line.startsWith('+++ '));
  return el('pre', 'diff', lines.map(line => {
    const style = /^(--- |@@)/.test(line) ? 'hunk' : (line[0] === '+' ? 'added' : (line[0] === '-' ? 'removed' : ''));
    return el('span', style, line.length > widest ? `${line.slice(0, widest)}…` : line, '\n');
  }));
}

/** @param {string[]} commands */
function commandsView(commands) {
  return commands.length > 0 && el('pre', 'commands', commands.join('\n'));
}

/**
 * @param {Fix} fix
 * @param {string} heading
 */
function fixCard({title, safety, verified, result, risk, obstacle, diff, patch, commands, manifest}, heading) {
  return el('div', 'fix', el('p', 'title', el('strong', '', `${heading}: `), title),
            el('p', 'tally', badge(verified ? 'good' : 'unknown', result || 'not verified'),
               safety === 'unsafe' && badge('warn', 'unsafe')),
            risk && el('p', '', `Risk: ${risk}`), obstacle && el('p', '', `Make this edit by hand: ${obstacle}`),
            diff && diffView(diff), patch && [el('p', '', 'Add this:'), el('pre', '', patch)],
            commands.length > 0 && el('p', '', 'Run:'), commandsView(commands),
            manifest && [el('p', '', 'And apply:'), el('pre', '', manifest)]);
}

/** @param {PageData} data */
function repairSection({report: {repair}}) {
  if (!repair) return null;
  const {written, fixes, refusals} = repair;
  const state = written ? 'These edits were made. The rest of this page is about the files as they now stand.' :
                          'No file was changed; --write makes these edits. The rest of this page assumes them.';
  const list = el('div', 'stack');
  return section('edits', 'Edits', el('p', 'lead', fixes.length > 0 ? state : 'No edit was made.'), list,
                 paged(list, fixes, fix => fixCard(fix, written ? 'Fixed' : 'Would fix'), 10),
                 refusals.map(each => notice('warn', `Not fixed: ${each}`)));
}
