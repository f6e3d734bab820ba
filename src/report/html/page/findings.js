// The findings, and their filters.

/** @param {Place} place */
function placeText({file, line, column}) {
  return `${file}:${line}:${column}`;
}

/** @param {Label} label */
function excerptOf({location, text, excerpt}) {
  if (!location || !excerpt) return null;
  const row = (/** @type {string} */ style, /** @type {string} */ line, /** @type {Child} */ code) =>
      el('div', `line ${style}`, el('span', 'number', line), el('code', '', code));
  return el('figure', 'source', el('figcaption', '', placeText(location)),
            excerpt.within.map(each => row('context', String(each.line), each.text)),
            row('', String(location.line), [excerpt.before, el('mark', '', excerpt.marked), excerpt.after]),
            text && row('remark', '', `${' '.repeat(Math.min(excerpt.before.length, 24))}└ ${text}`));
}

/** @param {Finding['details'][0]} detail */
function detailOf({text, rows}) {
  return [text && el('p', '', text), rows.length > 0 && facts(rows.map(row => [row.subject, row.text]), 'rows')];
}

/** @param {Finding} finding */
function toneOf({rule, severity}) {
  return rule === 'not-evaluated' && severity === 'note' ? 'unknown' : SEVERITY_TONES[severity];
}

/**
 * @param {Finding} finding
 * @param {PageData} data
 */
function findingBody({rule, labels, details, fixes, help, controls}, data) {
  const about = data.rules.find(each => each.id === rule);
  return [
    labels.slice(0, 12).map(excerptOf),
    labels.length > 12 && el('p', 'aside', `and ${counted(labels.length - 12, 'more place')}`),
    details.map(detailOf),
    fixes.map((fix, index) => fixCard(fix, index === 0 ? 'Fix' : 'Or')),
    help && el('p', '', el('strong', '', 'Help: '), help),
    about &&
        disclosure('about', `About ${rule}`,
                   () => [el('p', '', `${about.summary}. ${about.harm}`),
                          controls.length > 0 && el('p', '', controls.join('; '))]),
  ];
}

/**
 * @param {Finding} finding
 * @param {PageData} data
 * @param {boolean} open
 */
function findingRow(finding, data, open) {
  const {severity, rule, message, location, target, fixes} = finding;
  const meta = [
    el('span', 'severity', severity),
    el('code', 'rule', rule),
    target && (data.report.targets?.length ?? 0) > 1 && el('span', 'tag', target),
    location && el('span', '', `${location.file}:${location.line}`),
    fixes.length > 0 && el('span', '', fixes.length === 1 ? '1 fix' : `${fixes.length} fixes`),
  ];
  return foldedRow(toneOf(finding), message, meta, () => findingBody(finding, data), open);
}

/**
 * Advice that is given many times takes one row. Errors never share one.
 * @param {Finding[]} findings
 * @param {PageData} data
 * @param {boolean} isFiltered
 * @returns {Child}
 */
function findingList(findings, data, isFiltered) {
  const groups =
      [...grouped(findings, each => each.severity === 'error' ? each : `${each.severity} ${each.rule}`).values()];
  const rows = groups.flatMap(group => group.length < 3 || groups.length === 1 ? group.map(each => [each]) : [group]);
  const list = el('div', 'list');
  const draw = (/** @type {Finding[]} */ group, /** @type {number} */ index) => {
    const [first] = group;
    const open = index === 0 && (first.severity !== 'note' || (isFiltered && findings.length === 1));
    if (group.length === 1) return findingRow(first, data, open);
    const meta = [el('span', 'severity', counted(group.length, first.severity)), el('code', 'rule', first.rule)];
    const summary = data.rules.find(each => each.id === first.rule)?.summary;
    return foldedRow(toneOf(first), summary, meta, () => findingList(group, data, false));
  };
  return [list, paged(list, rows, draw, 12)];
}

/** @param {Finding} finding */
function searchedText({rule, message, object, location, target, details}) {
  const said = details.flatMap(({text, rows}) => [text, ...rows.map(row => `${row.subject} ${row.text}`)]);
  return [rule, message, object && named(object), location?.file, target, ...said].join('\n').toLowerCase();
}

/** @param {PageData} data */
function findingsSection(data) {
  const {findings} = data.report;
  if (findings.length === 0) return null;
  const results = el('div');
  const count = el('span', {'class': 'aside', role: 'status'});
  /** @type {Map<string, Finding[]>} What each filter that is in use lets through. */
  const passed = new Map();

  const draw = () => {
    const sets = [...passed.values()].map(each => new Set(each));
    const shown = findings.filter(each => sets.every(set => set.has(each)));
    replace(results,
            shown.length > 0 ? findingList(shown, data, sets.length > 0) :
                               el('p', 'empty', 'No finding matches these filters.'));
    count.textContent = `${number(shown.length)} of ${number(findings.length)}`;
  };
  const filter = (/** @type {string} */ label, /** @type {Finding[]|undefined} */ kept) => {
    if (!(kept && passed.set(label, kept))) passed.delete(label);
    draw();
  };
  /**
   * @type {(control: typeof dropdown|typeof segments, label: string, all: string, keyOf: (each: Finding) => string) =>
   *     Child}
   */
  const choice = (control, label, all, keyOf) => {
    const groups = [...grouped(findings, keyOf)];
    const texts = [all, ...groups.map(([key, members]) => `${key} (${number(members.length)})`)];
    return groups.length > 1 && control(label, texts, index => filter(label, groups[index - 1]?.[1]));
  };
  /** @type {string[]|undefined} */
  let texts;
  const search = searchBox('Filter findings', text => {
    const all = texts ??= findings.map(searchedText);
    const words = text.split(/\s+/);
    filter('text', text ? findings.filter((_, at) => words.every(word => all[at].includes(word))) : undefined);
  });

  draw();
  const controls = findings.length > 1 &&
      el('div', 'controls', search, choice(segments, 'Severity', 'all', each => each.severity),
         choice(dropdown, 'Rule', 'All rules', each => each.rule),
         (data.report.targets?.length ?? 0) > 1 &&
             choice(dropdown, 'Target', 'All targets', each => each.target ?? 'no target'),
         count);
  return section('findings', 'Findings', controls, results);
}
