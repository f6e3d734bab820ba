// What the map of nodes shows, apart from how it is drawn.

/**
 * @typedef {object} MapNode
 * @property {NodeState|null} before Null for a node that the change adds.
 * @property {NodeState} after
 * @property {string[]} arrivals The pods that the change puts on it.
 * @property {Record<string, Figure>} [figures] Of `podfit capacity`.
 */

/** @typedef {{target: string|null, showsPods: boolean, hasChange: boolean, nodes: MapNode[]}} MapModel */

/** @typedef {'change'|'before'|'after'} MapView */

/**
 * @param {PageData} data
 * @param {number} index Among its maps.
 * @returns {MapModel}
 */
function mapOfTarget({maps, clusters, report, command}, index) {
  const {target, cluster, changed, showsPods} = maps[index];
  /** @type {Map<string, MapNode>} */
  const nodes = new Map(clusters[cluster].map(state => [state.name, {before: state, after: state, arrivals: []}]));
  for (const after of changed)
    nodes.set(after.name, {before: nodes.get(after.name)?.before ?? null, after, arrivals: []});
  const hasChange = command === 'check' || command === 'fix';
  for (const workload of hasChange ? report.workloads ?? [] : []) {
    // A CronJob's run is checked by itself, and holds no room.
    if (workload.target !== target || workload.kind === 'CronJob') continue;
    for (const {pod, node} of workload.placements) nodes.get(node)?.arrivals.push(qualified({...workload, name: pod}));
  }
  return {target, showsPods, hasChange, nodes: [...nodes.values()]};
}

/**
 * @param {CapacityReport} report
 * @param {boolean} showsPods
 * @returns {MapModel}
 */
function mapOfCapacity(report, showsPods) {
  const nodes = report.nodes.map(({name, pool, zone, cordoned, ready, taints, resources: figures}) => {
    /** @type {NodeState} */
    const state =
        {name, pool: pool ?? undefined, zone: zone ?? undefined, cordoned, notReady: !ready, taints, resources: {}};
    for (const [resource, {requested, allocatable}] of Object.entries(figures)) {
      if (allocatable + requested > 0) state.resources[resource] = [requested, allocatable];
    }
    return {before: state, after: state, arrivals: [], figures};
  });
  return {target: null, showsPods, hasChange: false, nodes};
}

/**
 * @param {NodeState|null} state
 * @param {string} resource
 * @returns {[number, number]} What is requested, and what is allocatable.
 */
function roomOf(state, resource) {
  return state && Object.hasOwn(state.resources, resource) ? state.resources[resource] : [0, 0];
}

/**
 * @param {(NodeState|null)[]} states
 * @param {string} resource
 */
function shareOf(states, resource) {
  let requested = 0;
  let allocatable = 0;
  for (const state of states) {
    const room = roomOf(state, resource);
    requested += room[0];
    allocatable += room[1];
  }
  return allocatable > 0 ? requested / allocatable : Math.min(requested, 1);
}

/** @param {MapNode[]} nodes */
function resourcesOf(nodes) {
  const found = new Set();
  for (const {after} of nodes) {
    for (const [resource, room] of Object.entries(after.resources)) {
      if (!found.has(resource) && isTelling(resource, ...room)) found.add(resource);
    }
  }
  return [...['cpu', 'memory'].filter(each => found.delete(each)), ...[...found].sort()];
}

/**
 * The shares that a view compares. They are the same but in the view of the change.
 * @param {MapNode[]} nodes
 * @param {string} resource
 * @param {MapView} view
 * @returns {[number, number]}
 */
function sharesIn(nodes, resource, view) {
  return [
    shareOf(nodes.map(node => view === 'after' ? node.after : node.before), resource),
    shareOf(nodes.map(node => view === 'before' ? node.before : node.after), resource),
  ];
}

/** @param {MapNode} node */
function isChanged(node) {
  return node.before !== node.after || node.arrivals.length > 0;
}

/** @param {NodeState} state */
function statesOf({cordoned, notReady, addedBy}) {
  return [addedBy && `added by ${addedBy}`, cordoned && 'cordoned', notReady && 'not ready'].filter(Boolean).join(', ');
}
