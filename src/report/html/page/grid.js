// Why a pod has no node: nodes against causes.

const GRID_LEADS = {
  stuck: 'Of its first stuck pod, Kubernetes would say:',
  unscaled: 'Until an autoscaler adds a node, Kubernetes would say:',
  next: 'Of the first pod that does not fit, Kubernetes would say:',
};

/** @param {Cause} cause */
function columnOf(cause) {
  return cause.resource ?? cause.plugin;
}

/** @param {string[]} names */
function nameList(names) {
  const list = el('ul', 'names');
  return [list, paged(list, [...names].sort(), name => el('li', '', name), 50)];
}

/**
 * @param {Grid} grid
 * @param {PageData} data
 */
function gridView(grid, {nodeLists, nodeNames}) {
  const rows = grid.rows.map(row => ({...row, names: nodeLists[row.nodes].map(place => nodeNames[place])}));
  const columns = [...new Set(rows.flatMap(row => row.causes.map(columnOf)))];
  const heads = columns.map(column => {
    const failing = rows.filter(row => row.causes.some(cause => columnOf(cause) === column));
    const total = failing.reduce((sum, row) => sum + row.names.length, 0);
    return el('th', {scope: 'col'}, el('span', 'name', column), el('span', 'aside', `fails ${counted(total, 'node')}`));
  });
  const drawRow = (/** @type {typeof rows[0]} */ {nearest, names, permanent, causes}) => {
    const others = names.filter(name => name !== nearest);
    const head =
        el('th', {scope: 'row'}, el('span', 'name', nearest),
           others.length > 0 && disclosure('about', `and ${number(others.length)} more`, () => nameList(others)),
           permanent && el('span', 'aside', 'fails even if empty'),
           el('span', 'aside', mapLink('on the map', names, `nodes that fail like ${nearest}`, grid.target)));
    return el('tr', '', head, columns.map(column => {
      const own = causes.filter(cause => columnOf(cause) === column);
      return own.length === 0 ?
          el('td', 'passes', 'passes') :
          el('td', 'fails', own.map(cause => notice('bad', cause.detail.replace(`${column}: `, ''))));
    }));
  };
  const draw = (/** @type {typeof rows} */ shown) => {
    const body = el('tbody');
    const head = el('thead', '', el('tr', '', el('th', {scope: 'col'}, 'Nodes'), heads));
    return el('div', 'table', el('div', 'scrolls', el('table', 'grid', head, body)), paged(body, shown, drawRow, 12));
  };
  return [
    el('p', 'lead', `${GRID_LEADS[grid.pod]} `, el('q', '', grid.message)),
    searchable('Find the row of a node', rows, row => row.names.join('\n'), draw, 4),
    grid.remarks.map(remark => el('p', '', remark)),
    el('p', 'aside',
       'Kubernetes names only the first check that a node fails; this grid shows all. Nodes that fail alike share a ' +
           'row, whose figures are those of the one that is nearest to fitting.'),
  ];
}

/** @param {PageData} data */
function gridsSection(data) {
  if (data.grids.length === 0) return null;
  const grids = [...data.grids].sort((one, other) => Number(one.pod !== 'stuck') - Number(other.pod !== 'stuck'));
  const list = el('div', 'list');
  const draw = (/** @type {Grid} */ grid, /** @type {number} */ index) => {
    const target = (data.report.targets?.length ?? 0) > 1 && el('span', 'tag', grid.target);
    const nodes = grid.rows.reduce((sum, row) => sum + data.nodeLists[row.nodes].length, 0);
    const causes = new Set(grid.rows.flatMap(row => row.causes.map(columnOf)));
    const meta = [el('span', '', `${counted(nodes, 'node')} ruled out by ${abridged([...causes], 4)}`), target];
    return foldedRow(grid.pod === 'stuck' ? 'bad' : 'info', grid.workload, meta, () => gridView(grid, data),
                     index === 0);
  };
  return section('blockers', 'Blockers',
                 data.command === 'outage' &&
                     el('p', 'lead', 'Each is of one scenario that harms the workload, which its finding names.'),
                 list, paged(list, grids, draw, 8));
}
