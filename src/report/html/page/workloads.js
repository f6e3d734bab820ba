// What becomes of each workload and of each target.

/** @param {Workload} workload */
function podsCell({verdict, updatedPods, desired}) {
  if (verdict === 'unknown') return el('span', 'absent', `? of ${number(desired)}`);
  if (verdict === 'invalid' || (verdict === 'rejected' && desired === 0)) return el('span', 'absent', 'none');
  return `${number(updatedPods)} of ${number(desired)}`;
}

/** @param {Workload} workload */
function explanationOf({layers = [], scores = {}, pod}) {
  const changes = layers.flatMap(layer => layer.changes.map(change => ({...layer, ...change})));
  const changeTable = table(['Layer', 'Field', 'Value'], changes, ({role, actor, field, before, after}) => {
    return [role ? `${role}: ${actor}` : actor, field, before ? `${before} → ${after ?? 'removed'}` : after];
  });
  const ranked = Object.entries(scores).sort((one, other) => other[1] - one[1]);
  return [
    changes.length > 0 && changeTable,
    ranked.length > 0 && table(['Node', '#Score'], ranked, entry => entry, 8),
    el('pre', '', JSON.stringify(pod, null, 2)),
  ];
}

/** @param {NonNullable<Workload['atMaximum']>} most */
function maximumText({replicas, running, verdict}) {
  /** @type {Partial<Record<Verdict, string>>} */
  const fates = {runs: 'all fit', 'scales-up': 'it needs new nodes', unknown: 'it is unknown'};
  return `at its maximum of ${number(replicas)} ${fates[verdict] ?? `only ${number(running)} run`}`;
}

/**
 * @param {Workload} workload
 * @param {boolean} isLive Its placements are of pods that run now.
 */
function outcomeCell(workload, isLive) {
  const {message, oldPods, placements, preempts, scaleUps, atMaximum, target} = workload;
  const nodes = [...new Set(placements.map(each => each.node))].sort();
  const lines = [
    message,
    oldPods > 0 && `${counted(oldPods, 'old pod')} not replaced`,
    nodes.length > 0 &&
        [
          isLive ? 'on ' : `${number(workload.scheduled)} new on `,
          mapLink(abridged(nodes, 2), nodes, `pods of ${named(workload)}`, target)
        ],
    ...scaleUps.map(each =>
                        `${each.autoscaler} adds ${counted(each.count, [each.instanceType, 'node'].join(' ').trim())}` +
                        (each.pool ? ` to ${each.pool}` : '')),
    preempts.length > 0 && `preempts ${abridged(preempts)}`,
    atMaximum && maximumText(atMaximum),
    workload.pod && disclosure('about', 'The pod as admitted', () => explanationOf(workload)),
  ];
  return lines.map(line => line && el('div', '', line));
}

/** @param {PageData} data */
function workloadsSection({command, report: {workloads = [], pruned = [], targets = [], findings}}) {
  if (workloads.length + pruned.length === 0) return null;
  const order = Object.keys(VERDICT_TONES);
  // A workload whose pods get a node may still crash, and one that is unknown has a reason.
  const tells = (/** @type {Finding} */ {rule, severity}) =>
      rule === 'not-evaluated' || severity === 'error' || (command === 'why' && severity === 'warning');
  const remarks = grouped(findings.filter(tells), ({object, target}) => object && `${target} ${named(object)}`);
  const rows = workloads.map(workload => {
    const isDoubt = workload.verdict === 'unknown';
    const own = VERDICT_TONES[workload.verdict] === 'bad' ? [] : remarks.get(`${workload.target} ${named(workload)}`);
    return {workload, remark: own?.find(each => (each.rule === 'not-evaluated') === isDoubt)};
  });
  const rank = (/** @type {typeof rows[0]} */ row) => 2 * order.indexOf(row.workload.verdict) + (row.remark ? 0 : 1);
  rows.sort((one, other) => rank(one) - rank(other));
  const cellsOf = (/** @type {typeof rows[0]} */ {
    workload: each,
    remark
  }) => [badge(remark && each.verdict !== 'unknown' ? 'warn' : VERDICT_TONES[each.verdict], each.verdict),
         [el('span', 'name', named(each)), targets.length > 1 && el('span', 'tag', each.target)],
         podsCell(each),
         [remark?.message.replace(`${named(each)}: `, ''), outcomeCell(each, command === 'why')],
  ];
  const draw = (/** @type {typeof rows} */ shown) =>
      table(['Verdict', 'Workload', '#Pods', 'Outcome'], shown, cellsOf, 12);
  const textOf = (/** @type {typeof rows[0]} */ {workload: each}) =>
      `${each.verdict} ${named(each)} ${each.target ?? ''}`;
  return section('workloads', 'Workloads', workloads.length > 0 && searchable('Filter workloads', rows, textOf, draw),
                 pruned.length > 0 && table(['The change removes'], pruned, each => [named(each)]));
}

/** @param {PageData} data */
function targetsSection({report: {targets = [], findings, workloads = []}}) {
  if (targets.length < 2) return null;
  const found = grouped(findings, each => each.target);
  const own = grouped(workloads, each => each.target);
  return section(
      'targets', 'Targets', table(['Target', '#Objects', 'Workloads', 'Findings'], targets, target => {
        if (target.state === 'unchanged')
          return [target.name, '', el('span', 'absent', 'unchanged, so not checked'), ''];
        if (target.state === 'not-evaluated') return [target.name, '', badge('unknown', 'not evaluated'), ''];
        const verdicts = [...grouped(own.get(target.name) ?? [], each => each.verdict)];
        const severities = [...grouped(found.get(target.name) ?? [], each => each.severity)];
        return [
          el('span', 'name', target.name),
          target.objects,
          verdicts.map(([verdict, all]) => badge(VERDICT_TONES[verdict], `${verdict}: ${number(all.length)}`)),
          severities.map(([severity, all]) => badge(SEVERITY_TONES[severity], counted(all.length, severity))),
        ];
      }));
}

/** @param {PageData} data */
function causesSection({report: {causes = []}}) {
  return causes.length > 0 &&
      section('causes', 'Root causes',
              table(['#Pods', 'Cause', 'Workloads'], causes,
                    each => [each.pods, each.summary, abridged(each.workloads.map(named))]));
}
