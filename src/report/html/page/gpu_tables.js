// The GPU pools, and what each workload was measured to use.

/** @param {PageData} data */
function gpuPoolsSection(data) {
  const {pools, nodes} = /** @type {GpuReport} */ (data.report);
  if (data.command !== 'gpu' || pools.length === 0) return null;
  const byName = new Map(nodes.map(node => [node.name, node]));
  return section('pools', 'Pools', table(['Pool', '#Nodes', '#Cards', '#Pods', 'Scheme', 'Memory'], pools, pool => {
                   const sum = (/** @type {'cards'|'tenants'} */ list) =>
                       pool.nodes.reduce((total, name) => total + (byName.get(name)?.[list].length ?? 0), 0);
                   return [
                     el('span', 'name', pool.name ?? 'In no pool'), pool.nodes.length, sum('cards'), sum('tenants'),
                     pool.scheme, badge(...ENFORCEMENTS[pool.memory])
                   ];
                 }));
}

/** @param {PageData} data */
function gpuUseSection(data) {
  const {usage} = /** @type {GpuReport} */ (data.report);
  if (!usage || usage.workloads.length + usage.loadTests.length === 0) return null;
  const excess = (/** @type {Use} */ use) => use.declaredBytes ? (use.peakBytes ?? 0) / use.declaredBytes : 0;
  const workloads = [...usage.workloads].sort((one, other) => excess(other) - excess(one));
  return section(
      'use', 'Measured use',
      usage.start !== null &&
          el('p', 'lead',
             `GPU memory from ${moment(usage.start)} to ${moment(usage.end ?? 0)}. A dashed line is the declaration.`),
      workloads.length > 0 &&
          table(['Workload', '#Pods', '#Declared', '#Median', '#p99', '#Peak', '#Recommended', 'Over time'], workloads,
                each => [el('span', 'name', qualified(each)),
                         each.pods,
                         known(each.declaredBytes, bytes, 'undeclared'),
                         known(each.medianBytes, bytes),
                         known(each.p99Bytes, bytes),
                         excess(each) > 1 ? badge('warn', bytes(Number(each.peakBytes))) : known(each.peakBytes, bytes),
                         known(each.recommendedBytes, bytes, 'not known'),
                         sparkline(each.trendBytes, each.declaredBytes),
  ]),
      usage.loadTests.length > 0 &&
          table(['Load test', 'File', '#Declared', '#Peak', '#Recommended'], usage.loadTests,
                each => [each.name ?? each.target,
                         each.file,
                         known(each.declaredBytes, bytes, 'undeclared'),
                         each.addedBytes === null ? known(each.peakBytes, bytes) : `≥ ${bytes(each.addedBytes)}`,
                         known(each.recommendedBytes, bytes, 'not known'),
  ]),
      usage.densities.some(each => each.tenants > 1) &&
          table(['Restarts, by how crowded the card was', '#Pods', '#Restarts'], usage.densities,
                each => [counted(each.tenants, 'tenant'), each.pods, each.restarts]));
}
