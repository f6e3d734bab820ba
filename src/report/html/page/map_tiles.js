// Drawing the nodes of a map, pool by pool.

/** A larger cluster gets a small tile for each node, and not a card. */
const MOST_NODE_CARDS = 36;

/** @typedef {{node: MapNode, element: HTMLElement}} Tile */

/**
 * @param {boolean} showsPods
 * @param {[number, number]} shares
 */
function sharesText(showsPods, [before, after]) {
  if (!showsPods) return after > 0 ? `≥ ${percent(after)}` : '?';
  if (before === after) return percent(after);
  const finely = (/** @type {number} */ share) => `${(Math.floor(share * 1000) / 10).toFixed(1)}%`;
  const format = Math.abs(after - before) < 0.01 ? finely : percent;
  return `${format(before)} → ${format(after)}`;
}

/**
 * @param {MapModel} model
 * @param {MapNode[]} nodes
 * @param {MapView} view
 */
function metersOf(model, nodes, view) {
  return el('div', 'meters', resourcesOf(nodes).filter(each => each !== 'pods').map(resource => {
    const shares = sharesIn(nodes, resource, view);
    return el('div', {'data-resource': resource}, el('span', 'label', resource), gauge(...shares),
              el('span', 'figure', sharesText(model.showsPods, shares)));
  }));
}

/**
 * @param {MapModel} model
 * @param {MapNode} node
 * @param {MapView} view
 */
function nodeCard(model, node, view) {
  const state = view === 'before' ? node.before : node.after;
  const arrivals = view !== 'before' && node.arrivals.length > 0 && counted(node.arrivals.length, 'new pod');
  const note = state ? [statesOf(state), arrivals].filter(Boolean).join(', ') : 'not there yet';
  return el('div', 'node', el('div', 'name', node.after.name), state && metersOf(model, [node], view),
            note && el('div', 'aside', note));
}

/**
 * @param {MapNode} node
 * @param {MapView} view
 * @param {string} resource
 */
function nodeTile(node, view, resource) {
  const tile = gauge(...sharesIn([node], resource, view), 'tile');
  if (roomOf(view === 'before' ? node.before : node.after, resource)[1] === 0) tile.classList.add('lacks');
  return tile;
}

/**
 * @param {MapModel} model
 * @param {MapView} view
 * @param {string} resource That which small tiles show.
 */
function drawPools(model, view, resource) {
  const size = model.nodes.length <= MOST_NODE_CARDS ? 'cards' : (model.nodes.length <= 1000 ? 'tiles' : 'tiles small');
  const pools = [...grouped(model.nodes, node => node.after.pool ?? '')];
  pools.sort(([one], [other]) => (!one || (other && one > other)) ? 1 : -1);
  /** @type {Tile[]} */
  const tiles = [];
  const elements = pools.map(([pool, nodes]) => {
    // The order is the same in every view, so that a node keeps its place.
    const fullness = new Map(nodes.map(node => [node, shareOf([node.after], resource)]));
    if (size !== 'cards') {
      nodes.sort((one, other) => Number(isChanged(other)) - Number(isChanged(one)) ||
                     Number(fullness.get(other)) - Number(fullness.get(one)));
    }
    const drawn = nodes.map(node => {
      const element = size === 'cards' ? nodeCard(model, node, view) : nodeTile(node, view, resource);
      const state = (view === 'before' && node.before) || node.after;
      element.setAttribute('role', 'option');
      element.setAttribute('aria-label', node.after.name);
      if (state.cordoned || state.notReady) element.classList.add('closed');
      if (!node.before) element.classList.add('new');
      if (view === 'change' && isChanged(node)) element.classList.add('changed');
      tiles.push({node, element});
      return element;
    });
    const title = pool || (pools.length > 1 ? 'In no pool' : 'All nodes');
    const existing = nodes.filter(node => node.before).length;
    const added = view === 'before' ? 0 : nodes.length - existing;
    const changed = view === 'change' ? nodes.filter(node => node.before && isChanged(node)).length : 0;
    const counts =
        [counted(existing, 'node'), added > 0 && `${number(added)} added`, changed > 0 && `${number(changed)} changed`];
    const head =
        el('div', 'head', el('div', '', el('h3', '', title), el('span', 'aside', counts.filter(Boolean).join(', '))),
           nodes.length > 1 && metersOf(model, nodes, view));
    return el('div', {'class': 'pool', role: 'group', 'aria-label': title}, head, el('div', size, drawn));
  });
  return {elements, tiles};
}

/**
 * @param {MapModel} model
 * @param {MapView} view
 * @param {string} resource
 */
function mapLegend(model, view, resource) {
  const isTiled = model.nodes.length > MOST_NODE_CARDS;
  const shows = view === 'change' && model.nodes.some(isChanged);
  const key = (/** @type {HTMLElement} */ sample, /** @type {string} */ text) => el('span', '', sample, text);
  const has = (/** @type {(node: MapNode) => unknown} */ test) => isTiled && model.nodes.some(test);
  return [
    (shows || isTiled) && key(gauge(1, 1, 'tile'), 'requested'),
    shows && [key(gauge(0, 1, 'tile'), 'added by the change'), key(gauge(1, 0, 'tile'), 'freed')],
    shows && isTiled && key(gauge(0, 0, 'tile changed'), 'changed node'),
    has(node => !node.before) && key(gauge(0, 0, 'tile new'), 'new node'),
    has(node => node.after.cordoned || node.after.notReady) && key(gauge(0, 0, 'tile closed'), 'cordoned or not ready'),
    has(node => roomOf(node.after, resource)[1] === 0) && key(gauge(0, 0, 'tile lacks'), 'has none'),
  ];
}

/**
 * @param {MapModel} model
 * @param {MapNode} node
 */
function nodeDetail(model, node) {
  const {before, after, arrivals, figures} = node;
  const least = model.showsPods ? '' : '≥ ';
  const rows = resourcesOf([node]).map(resource => {
    const [requested, allocatable] = roomOf(after, resource);
    const earlier = roomOf(before, resource)[0];
    const text = (/** @type {number} */ value) => amount(resource, value);
    const figure = figures && /^(cpu|memory)$/.test(resource) && figures[resource];
    return /** @type {[string, Child]} */ ([
      resource,
      [
        `${least}${earlier === requested ? '' : `${text(earlier)} → `}${text(requested)} of ${text(allocatable)}`,
        gauge(...sharesIn([node], resource, 'change')),
        figure && el('span', 'aside', `limits ${text(figure.limits)}; use `, known(figure.used, text)),
      ],
    ]);
  });
  return [
    el('h3', '', after.name),
    el('p', 'aside', [after.pool, after.zone, statesOf(after)].filter(Boolean).join(' · ')),
    facts([
      ...rows,
      Boolean(after.taints?.length) && ['taints', after.taints?.join('\n')],
      arrivals.length > 0 && [counted(arrivals.length, 'new pod'), abridged(arrivals, 12)],
    ]),
  ];
}
