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
  const fates = () => table(['Workload', 'Fate', '#Pods before', '#Missing'], workloads, each => {
    return [named(each), each.fate + (each.downtime ? ', with downtime' : ''), each.before, each.missing];
  });
  return [
    blockedBy.length > 0 && el('div', '', `blocked by ${abridged(blockedBy.map(named))}`),
    down > 0 && badge('warn', `${counted(down, 'workload')} with no ready replica`),
    workloads.length > 0 && disclosure('about', abridged(workloads.map(named), 1), fates),
  ];
}

/** @param {Scenario} scenario */
function scenarioCells(scenario) {
  const {verdict, name, nodes, displaced, missing} = scenario;
  const lost = verdict === 'unknown' ? el('span', 'absent', '?') : missing;
  return [badge(SCENARIO_TONES[verdict], verdict), mapLink(name, nodes, name), displaced, lost, harmOf(scenario)];
}

/** @param {PageData} data */
function scenariosSection({report: {scenarios}}) {
  if (!scenarios?.length) return null;
  const order = Object.keys(SCENARIO_TONES);
  const sorted = [...scenarios].sort((one, other) => order.indexOf(one.verdict) - order.indexOf(other.verdict));
  const draw = (/** @type {Scenario[]} */ shown) =>
      table(['Verdict', 'Scenario', '#Pods hit', '#Not back', 'Harm'], shown, scenarioCells, 12);
  return section('scenarios', 'Scenarios',
                 searchable('Filter scenarios', sorted, each => `${each.verdict} ${each.name}`, draw));
}
