// How full the cluster is, or how many more replicas fit.

/**
 * @param {string} kind
 * @param {Room[]} rooms
 */
function roomTable(kind, rooms) {
  const rows = rooms.flatMap(
      room => Object.entries(room.resources)
                  .filter(([resource, figure]) => isTelling(resource, figure.requested, figure.allocatable))
                  .map(([resource, figure], index) => ({room, resource, figure, isFirst: index === 0})));
  const grows = rooms.some(room => room.growsTo);
  const heads = [
    kind, 'Resource', 'Requested', '#Allocatable', '#Free', '#Stranded', '#Limits', '#Used',
    ...(grows ? ['#Grows to'] : [])
  ];
  return table(heads, rows, ({room, resource, figure, isFirst}) => {
    const text = (/** @type {number} */ value) => amount(resource, value);
    const share = figure.allocatable > 0 ? figure.requested / figure.allocatable : 1;
    const hasLimits = resource === 'cpu' || resource === 'memory';
    const closed = room.closedNodes > 0 ? `, ${number(room.closedNodes)} closed` : '';
    const isPartial = figure.used !== null && room.measuredNodes < room.nodes;
    return [
      isFirst &&
          [
            el('span', 'name', room.name ?? `In no ${kind.toLowerCase()}`), ' ',
            el('span', 'aside', counted(room.nodes, 'node') + closed)
          ],
      resource,
      el('span', 'with-meter', gauge(share), `${text(figure.requested)} (${percent(share)})`),
      text(figure.allocatable),
      text(figure.free),
      figure.stranded > 0 && text(figure.stranded),
      hasLimits && text(figure.limits),
      hasLimits &&
          [known(figure.used, text), isPartial && el('span', 'aside', ` on ${counted(room.measuredNodes, 'node')}`)],
      room.growsTo && known(new Map(Object.entries(room.growsTo)).get(resource), text, 'no limit'),
    ].slice(0, heads.length);
  }, 30);
}

/**
 * @param {Room} total
 * @param {boolean} showsPods
 */
function totalsView(total, showsPods) {
  /** @type {[string, Child][]} */
  const stats = [];
  for (const [resource, {requested, allocatable}] of Object.entries(total.resources)) {
    if (allocatable === 0 || !isTelling(resource, requested, allocatable)) continue;
    const share = requested / allocatable;
    const words = `${amount(resource, requested)} of ${amount(resource, allocatable)} requested`;
    stats.push([resource, [sharesText(showsPods, [share, share]), gauge(share), el('span', 'aside', words)]]);
  }
  return facts(stats, showsPods ? 'stats' : 'stats unsure');
}

/** @param {CapacityReport['largestPods']} pods */
function largestView(pods) {
  if (pods.length === 0) return notice('warn', 'No node has CPU, memory and a pod slot free.');
  return table(['The largest that fits, by', 'Requests', 'Node'], pods, ({by, requests, node, taints}) => {
    const condition = taints.length > 0 && `, if it tolerates ${taints.join(', ')}`;
    return [by, amounts(requests), [mapLink(node, [node], `the most free ${by}`), condition]];
  });
}

/** @param {PageData} data */
function roomSections(data) {
  if (data.command !== 'capacity' || data.report.replicas) return [];
  const {total, pools, zones, largestPods, quotas, pending} = /** @type {CapacityReport} */ (data.report);
  const room = [
    totalsView(total, !data.hasUnknowns),
    pending.pods > 0 && notice('warn', `${counted(pending.pods, 'pod')} with no node: ${amounts(pending.requests)}`),
    el('div', data.hasUnknowns ? 'unsure' : '', roomTable('Pool', pools),
       zones.some(zone => zone.name) && roomTable('Zone', zones)),
  ];
  const quotaTable = table(['Quota', 'Resource', '#Used', '#Hard', '#Left'], quotas,
                           each => [qualified(each), each.resource, each.used, each.hard, each.left]);
  return [
    section('room', 'Room', room),
    section('largest', 'Largest pod', largestView(largestPods)),
    quotas.length > 0 && section('quotas', 'Quotas', quotaTable),
  ];
}

/** @param {Fit} fit */
function fitView(fit) {
  const head = el('h3', '', named(fit));
  if (fit.fits === null)
    return el('article', '', head, notice('unknown', 'How many fit is not known; the findings say why.'));
  const spread = (/** @type {string} */ kind, /** @type {Fit['pools']} */ places) => places.some(each => each.name) &&
      table([kind, '#More that fit'], [...places].sort((one, other) => other.fits - one.fits),
            each => [each.name ?? 'none', each.fits], 8);
  const nodes = fit.nodes.map(each => each.name);
  return el('article', '', head,
            facts(
                [
                  ['More that fit', `${fit.limitedBy ? '' : '≥ '}${number(fit.fits)}`],
                  fit.fitsWithoutQuota !== fit.fits && ['With no quota', fit.fitsWithoutQuota],
                  ['Live now', fit.live],
                  fit.limitedBy !== null && ['Limited by', fit.limitedBy],
                ],
                'stats'),
            el('p', '', `Each pod requests ${amounts(fit.requests) || 'nothing but a pod slot'}. `,
               nodes.length > 0 &&
                   ['They go on ', mapLink(counted(nodes.length, 'node'), nodes, `room for ${named(fit)}`), '.']),
            fit.message && el('p', '', 'Of the next one, Kubernetes says: ', el('q', '', fit.message)),
            fit.autoscaler && el('p', '', `Only nodes that exist are counted. For the next one, ${fit.autoscaler}`),
            el('div', 'beside', spread('Pool', fit.pools), spread('Zone', fit.zones), spread('Node', fit.nodes)));
}

/** @param {PageData} data */
function fitsSection({report: {replicas}}) {
  const list = el('div', 'stack');
  return replicas && section('fits', 'Replicas', list, paged(list, replicas, fitView, 5));
}
