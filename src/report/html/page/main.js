// Puts the page together. A section with nothing to say is left out.

/** @param {PageData} data */
function sectionsOf(data) {
  // The others link to the map, so it is made first.
  const map = mapSection(data);
  const findings = findingsSection(data);
  const leads = data.command !== 'loadtest' && data.report.findings.some(each => toneOf(each) !== 'info');
  const all = [
    repairSection(data),
    targetsSection(data),
    causesSection(data),
    leads && findings,
    scenariosSection(data),
    fitsSection(data),
    gridsSection(data),
    data.command !== 'outage' && workloadsSection(data),
    differencesSection(data),
    ...roomSections(data),
    map,
    gpuPoolsSection(data),
    cardsSection(data),
    gpuUseSection(data),
    ...guardrailSections(data),
    loadAdviceSection(data),
    loadCurvesSection(data),
    !leads && findings,
  ];
  return all.flatMap(each => each ? [each] : []);
}

/** @param {KeyboardEvent} event */
function focusFilter(event) {
  const filter = document.querySelector('input[type=search]');
  const isTyping = event.target instanceof Element && event.target.matches('input[type=search], select');
  if (event.key !== '/' || isTyping || !(filter instanceof HTMLElement)) return;
  event.preventDefault();
  filter.focus();
}

// The files are joined in the order of their names, so this waits until all have run.
addEventListener('DOMContentLoaded', () => {
  /** @type {PageData} */
  const data = JSON.parse(document.getElementById('data')?.textContent ?? '');
  const sections = sectionsOf(data);
  const links =
      sections.length > 1 && sections.map(each => el('a', {href: `#${each.id}`}, each.getAttribute('aria-label')));
  const bar = el('nav', {'aria-label': 'Sections'},
                 el('div', '', el('span', 'brand', el('b', '', 'podfit '), data.command), links));
  document.getElementById('fallback')?.replaceWith(bar, el('main', '', verdictHeader(data), sections));
  document.title = `${headlineOf(data).split('\n')[0]} · podfit ${data.command}`;
  addEventListener('keydown', focusFilter);
});
