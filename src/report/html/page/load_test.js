// The curves of a load test, and what they call for.

/** @param {LoadStep} step */
function levelOf(step) {
  return step.rate ?? step.concurrency;
}

/** @param {LoadTest} test */
function levelName(test) {
  return test.steps.some(step => step.rate) ? 'rate' : 'concurrency';
}

/** @param {LoadTest} test */
function hasMemory(test) {
  return test.steps.some(step => typeof step.peakBytes === 'number');
}

/**
 * @param {LoadTest} test
 * @param {Finding[]} findings
 */
function loadHeadline(test, findings) {
  const broken = test.steps.find(step => step.broke);
  const error = findings.find(each => each.severity === 'error');
  if (error && !broken) return error.message;
  const parts = [
    test.recommendedBytes !== null &&
        `declare ${bytes(test.recommendedBytes)} of GPU memory${test.targets.length > 1 ? ' for all together' : ''}`,
    broken && `it broke at ${levelName(test)} ${number(levelOf(broken))}, batch ${number(broken.batch)}`,
  ].filter(Boolean);
  const text = parts.join('; ') ||
      (test.steps.length > 0 ? `${counted(test.steps.length, 'step')} ran, and none broke` : 'no step ran');
  return text[0].toUpperCase() + text.slice(1);
}

/**
 * @param {LoadTest} test
 * @param {LoadStep} step
 */
function faultsOf({maxP99Seconds}, step) {
  return [
    step.broke && badge('bad', step.fatal ? 'went down' : 'broke'),
    step.overDeclaration && badge('warn', 'over the declaration'),
    Boolean(maxP99Seconds) && Number(step.p99Seconds) > Number(maxP99Seconds) && badge('warn', 'too slow'),
    step.cutShort && !step.broke && badge('unknown', 'cut short'),
    step.memoryStale && badge('unknown', 'the peak may be missed'),
    step.errors > 0 && step.commonestError && el('span', 'aside', step.commonestError),
  ];
}

/**
 * @param {LoadTest} test
 * @param {LoadStep[]} steps Those of one target, alone or together.
 */
function loadCurves(test, steps) {
  const target = test.targets[steps[0].target];
  const sorted = [...steps].sort((one, other) => one.batch - other.batch || levelOf(one) - levelOf(other));
  const batches = [...grouped(sorted, step => step.batch)];
  const along = {name: levelName(test), levels: [...new Set(steps.map(levelOf))].sort((one, other) => one - other)};
  /** @type {(title: string, valueOf: (step: LoadStep) => Measured|undefined, scale: Scale) => Child} */
  const chart = (title, valueOf, scale) => lineChart(
      title, along,
      batches.map(([, own]) => own.map(step => ({level: levelOf(step), value: valueOf(step), isCrossed: step.broke}))),
      scale);
  // The card's memory is that of all the targets on it.
  const declared = test.targets.every(each => each.declaredBytes) ?
      test.targets.reduce((sum, each) => sum + Number(each.declaredBytes), 0) :
      null;
  const charts = [
    chart('Peak GPU memory', step => step.peakBytes,
          {format: bytes, limits: [{value: test.cardBytes, text: 'card'}, {value: declared, text: 'declared'}]}),
    target.command ? chart('Time to run', step => step.durationSeconds, {format: latency}) :
                     [
                       chart('Requests a second', step => step.throughput, {format: number}),
                       chart('p99 latency', step => step.p99Seconds,
                             {format: latency, limits: [{value: test.maxP99Seconds, text: 'limit'}]}),
                     ],
  ];
  const timings = target.command ? ['#Time'] : ['#Requests', '#Req/s', '#p50', '#p99', '#Errors'];
  const heads = [along.name === 'rate' ? '#Rate' : '#Concurrency', '#Batch', ...timings, '#Memory', 'Faults'];
  const cellsOf = (/** @type {LoadStep} */ step) => {
    const latencies = [step.p50Seconds, step.p99Seconds].map(each => known(each, latency, 'none'));
    const served = [step.requests, step.throughput.toFixed(1), ...latencies, step.errors];
    const figures = target.command ? [latency(step.durationSeconds)] : served;
    return [levelOf(step), step.batch, ...figures, known(step.peakBytes, bytes), faultsOf(test, step)];
  };
  const company = test.targets.length === 1 ? '' : (steps[0].together ? 'with load on all targets' : 'alone');
  return el(
      'article', 'curves',
      el('div', 'head', el('div', '', el('h3', '', target.name), el('span', 'aside', company)),
         lineLegend(batches.map(([batch]) => `batch ${number(batch)}`), steps.some(step => step.broke) && 'broke')),
      el('div', 'charts', charts), table(heads, sorted, cellsOf));
}

/** @param {PageData} data */
function loadAdviceSection({report: {loadTest: test}}) {
  if (!test) return null;
  const safe = test.targets.flatMap(target => target.safe.map(each => ({...each, target})));
  const hasSeveral = test.targets.length > 1;
  const stats = facts(
      [
        ['Declare', known(test.recommendedBytes, bytes, 'not known')],
        ['Peak', known(test.peakBytes, bytes, hasMemory(test) ? 'no step held' : 'not measured')],
        ['Before the load', known(test.idleBytes, bytes)],
        ['Card', known(test.cardBytes, bytes, 'not known')],
        [`${hasSeveral ? 'Of each' : 'Tenants'} on a card, by memory`, known(test.tenants, number, 'not known')],
      ],
      'stats');
  const heads = ['Target', '#Batch', `#Safe ${levelName(test)}`, 'What limits it'].slice(hasSeveral ? 0 : 1);
  const loads = table(heads, safe, each => {
    const next = each.limitingStep === null ? null : test.steps[each.limitingStep];
    return [
      `${each.target.name}${each.together ? ', together' : ''}`,
      each.batch,
      known(each.rate ?? each.concurrency, number, 'none'),
      next ? [`at ${number(levelOf(next))}: `, faultsOf(test, next)] : el('span', 'aside', 'the most that was tried'),
    ].slice(-heads.length);
  });
  const card = [test.card, test.product && `(${test.product})`].filter(Boolean).join(' ');
  const source = `Memory is the peak of card ${card}, from ${test.memorySource}, with whatever else is on the card.`;
  const remarks = [...(hasMemory(test) ? [source] : []), ...test.remarks].map(each => el('p', 'aside', each));
  return section('advice', 'Recommended', stats, safe.length > 0 && loads, remarks);
}

/** @param {PageData} data */
function loadCurvesSection({report: {loadTest: test}}) {
  if (!test?.steps.length) return null;
  const runs = grouped(test.steps, step => `${step.target} ${Boolean(step.together)}`);
  return section('curves', 'Curves', el('div', 'stack', [...runs.values()].map(steps => loadCurves(test, steps))));
}
