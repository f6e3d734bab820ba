// What each outage does.

/** @type {Record<Scenario['verdict'], Tone>} The worst first. */
const SCENARIO_TONES = {
  unrecoverable: 'bad',
  blocked: 'bad',
  unknown: 'unknown',
  'scales-up': 'info',
  recovers: 'good'
};

/** @param {Scenario} scenario */
function harmOf({workloads, blockedBy}) {
  const down = workloads.filter(each => each.downtime).length;
  return [
    blockedBy.length > 0 && el('div', '', `blocked by ${abridged(blockedBy.map(named))}`),
    down > 0 && badge('warn', `${counted(down, 'workload')} with no ready replica`),
    workloads.length > 0 &&
        disclosure('about', abridged(workloads.map(named), 1),
                   () => table(['Workload', 'Fate', '#Pods before', '#Missing'], workloads,
                               each => [named(each), each.fate + (each.downtime ? ', with downtime' : ''), each.before,
                                        each.missing])),
  ];
}

/** @param {PageData} data */
function scenariosSection({report: {scenarios}}) {
  if (!scenarios?.length) return null;
  const order = Object.keys(SCENARIO_TONES);
  const sorted = [...scenarios].sort((one, other) => order.indexOf(one.verdict) - order.indexOf(other.verdict));
  const cellsOf =
      (/** @type {Scenario} */ each) => [badge(SCENARIO_TONES[each.verdict], each.verdict),
                                         mapLink(each.name, each.nodes, each.name),
                                         each.displaced,
                                         each.verdict === 'unknown' ? el('span', 'absent', '?') : each.missing,
                                         harmOf(each),
  ];
  const draw = (/** @type {Scenario[]} */ shown) =>
      table(['Verdict', 'Scenario', '#Pods hit', '#Not back', 'Harm'], shown, cellsOf, 12);
  return section('scenarios', 'Scenarios',
                 searchable('Filter scenarios', sorted, each => `${each.verdict} ${each.name}`, draw));
}
