// The guardrails that were made, and those that were not.

/** @param {PageData} data */
function guardrailSections(data) {
  if (data.command !== 'guardrails') return [];
  const {guardrails, omissions, tables} = /** @type {GuardrailsReport} */ (data.report);
  const groups = [...grouped(guardrails, each => each.group)].map(([group, own]) => {
    const files = [...new Set(own.map(each => each.file ?? ''))].filter(Boolean);
    return foldedRow(null, group, `${counted(own.length, 'guardrail')}: ${abridged(files)}`, () => {
      const list = el('div', 'stack');
      return [list, paged(list, own, guardrailView, 10)];
    });
  });
  const omitted = (/** @type {string} */ id, /** @type {string} */ title, /** @type {boolean} */ present) => {
    const own = omissions.filter(each => each.present === present);
    return own.length > 0 &&
        section(id, title,
                table(['Group', 'Subject', 'Reason'], own, each => [each.group, each.subject, each.reason], 10));
  };
  const surveys = tables.map(({title, rows: [heads = [], ...rows]}) => {
    return el('article', '', el('h3', '', title), table(heads, rows, row => row));
  });
  return [
    groups.length > 0 && section('guardrails', 'Guardrails', el('div', 'list', groups)),
    tables.length > 0 && section('today', 'Today', el('div', 'stack', surveys)),
    omitted('left-out', 'Left out', false),
    omitted('present', 'Already there', true),
  ];
}

/** @param {GuardrailsReport['guardrails'][0]} guardrail */
function guardrailView({why, file, commands, yaml}) {
  return el('div', 'fix', el('p', '', why), commandsView(commands),
            yaml && disclosure('about', file ?? 'Its YAML', () => el('pre', '', yaml)));
}
