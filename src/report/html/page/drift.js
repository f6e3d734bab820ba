// Each field in which the cluster differs from the manifests.

/** @param {unknown} value */
function fieldValue(value) {
  if (value === null) return el('span', 'absent', 'not set');
  return el('code', '', typeof value === 'string' ? value : JSON.stringify(value));
}

/** @param {PageData} data */
function differencesSection({report: {differences = [], targets = []}}) {
  const cellsOf = (/** @type {Difference} */ each) => [
      [el('span', 'name', named(each.object)), targets.length > 1 && el('span', 'tag', each.target)],
      el('code', '', each.path),
      fieldValue(each.manifest),
      fieldValue(each.live),
      each.manager ?? el('span', 'absent', 'not known'),
      [each.class, el('div', 'aside', each.reason)],
  ];
  const draw = (/** @type {Difference[]} */ shown) =>
      table(['Object', 'Field', 'In the manifest', 'Live', 'Written by', 'Class'], shown, cellsOf);
  const groups = grouped(differences, each => each.class === 'harmless' || each.class === 'ignored');
  const [telling, quiet] = [groups.get(false), groups.get(true)];
  return differences.length > 0 && section('differences', 'Differences', [
           telling &&
               searchable('Filter differences', telling, each => `${named(each.object)} ${each.path} ${each.manager}`,
                          draw),
           quiet && disclosure('about', `${number(quiet.length)} harmless or ignored`, () => draw(quiet)),
         ]);
}
