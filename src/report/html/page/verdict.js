// The top of the page: the answer, and what it rests on.

/** @type {Record<Verdict, Tone>} The worst first. */
const VERDICT_TONES = {
  invalid: 'bad',
  pending: 'bad',
  rejected: 'bad',
  unknown: 'unknown',
  'scales-up': 'info',
  runs: 'good',
};

/** @type {Record<Severity, Tone>} */
const SEVERITY_TONES = {
  error: 'bad',
  warning: 'warn',
  note: 'info'
};

/**
 * What was not evaluated or not measured, if anything.
 * @param {PageData} data
 */
function doubtOf({command, hasUnknowns, report}) {
  const gpus = /** @type {GpuReport} */ (report);
  if (hasUnknowns || report.findings.some(each => each.rule === 'not-evaluated') ||
      report.workloads?.some(each => each.verdict === 'unknown') ||
      report.scenarios?.some(each => each.verdict === 'unknown') || report.replicas?.some(each => each.fits === null))
    return 'Not all was evaluated';
  if (command === 'gpu' && gpus.nodes.length > 0 && !gpus.usage) return 'Use was not measured';
  if (report.loadTest && !hasMemory(report.loadTest)) return 'GPU memory was not measured';
  if (report.loadTest?.end === 'interrupted' || report.loadTest?.end === 'limit') return 'The test ended early';
  return null;
}

/** @param {Report} report */
function hasSilenced({ignored, baselined, inBase = 0}) {
  return ignored + baselined + inBase > 0;
}

/**
 * @param {PageData} data
 * @returns {[Tone, string]}
 */
function standingOf(data) {
  const {findings, workloads = [], targets = []} = data.report;
  const doubt = doubtOf(data);
  if (findings.some(each => each.severity === 'error')) return ['bad', 'Errors'];
  if (doubt && workloads.some(each => each.verdict === 'unknown')) return ['unknown', doubt];
  if (findings.some(each => each.severity === 'warning')) return ['warn', 'Warnings'];
  if (workloads.some(each => VERDICT_TONES[each.verdict] === 'bad')) return ['warn', 'Accepted failures'];
  if (doubt) return ['unknown', doubt];
  if (targets.length > 0 && targets.every(each => each.state !== 'checked')) return ['info', 'No target changed'];
  if (data.command === 'capacity' || data.command === 'guardrails') return ['info', 'Summary'];
  if (data.report.scenarios?.some(each => each.missing > 0 || each.blockedBy.length > 0))
    return ['warn', 'Accepted failures'];
  return ['good', hasSilenced(data.report) ? 'No other problem found' : 'No problem found'];
}

/** @param {Report} report */
function checkHeadline({workloads = [], targets = [], pruned = [], findings}) {
  const all = counted(workloads.length, 'workload');
  const count = (/** @type {Tone} */ tone) => workloads.filter(each => VERDICT_TONES[each.verdict] === tone).length;
  const errors = findings.filter(each => each.severity === 'error').length;
  if (count('bad') > 0)
    return `${workloads.length === 1 ? named(workloads[0]) : `${number(count('bad'))} of ${all}`} will not run`;
  if (count('unknown') === workloads.length && workloads.length > 0)
    return `It is not known whether ${workloads.length === 1 ? named(workloads[0]) : `the ${all}`} will run`;
  const unknown = count('unknown');
  const runs = number(workloads.length - unknown);
  if (unknown > 0) return `${runs} of ${all} will run; the outcome of ${number(unknown)} is not known`;
  const objects = targets.reduce((sum, each) => sum + each.objects, 0);
  if (objects + pruned.length === 0) return 'Nothing was checked';
  const but = errors > 0 ? `, but there ${errors === 1 ? 'is' : 'are'} ${counted(errors, 'error')}` : '';
  if (workloads.length === 0) return `No workloads in ${counted(objects, 'object')}${but}`;
  const grows = workloads.length === 1 ? ' on new nodes' : `, ${number(count('info'))} on new nodes`;
  const subject = [named(workloads[0]), 'Both workloads'][workloads.length - 1] ?? `All ${all}`;
  return `${subject} will run${count('info') > 0 ? grows : ''}${but}`;
}

/** @param {PageData} data */
function gpuHeadline(data) {
  if (data.report.findings.some(each => each.severity === 'error')) return 'The GPUs are not safe';
  if (data.report.findings.some(each => each.severity === 'warning')) return 'The GPUs are at risk';
  const none = hasSilenced(data.report) ? 'No other risk' : 'No risk';
  return doubtOf(data) ? `${none} shows in what is known of the GPUs` : `${none} was found on the GPUs`;
}

/** @param {PageData} data */
function headlineOf(data) {
  const {command, conclusion, report} = data;
  if (report.loadTest) return loadHeadline(report.loadTest, report.findings);
  if (command === 'gpu' && /** @type {GpuReport} */ (report).nodes.length > 0) return gpuHeadline(data);
  if (command === 'check' || command === 'fix') {
    const isPlanned = report.repair && !report.repair.written && report.repair.fixes.length > 0;
    return (isPlanned ? 'With the fixes below: ' : '') + checkHeadline(report);
  }
  // A target's name, which may start it, keeps its case.
  return conclusion.replace(/^[a-z]+ /, word => word[0].toUpperCase() + word.slice(1)) || 'Nothing was checked';
}

/** @param {PageData} data */
function tallyOf(data) {
  const {findings, workloads = [], ignored, baselined, inBase = 0, skippedFiles = 0} = data.report;
  const severities = grouped(findings, each => each.severity);
  const verdicts = grouped(workloads, each => each.verdict);
  const doubt = doubtOf(data);
  const aside = (/** @type {number} */ count, /** @type {string} */ text) =>
      count > 0 && el('span', 'aside', `${number(count)} ${text}`);
  return [
    [...severities].map(([severity, all]) => badge(SEVERITY_TONES[severity], counted(all.length, severity))),
    verdicts.size > 1 && Object.entries(VERDICT_TONES).map(([verdict, tone]) => {
      const count = verdicts.get(/** @type {Verdict} */ (verdict))?.length;
      return count !== undefined && badge(tone, `${verdict}: ${number(count)}`);
    }),
    doubt !== standingOf(data)[1] && doubt &&
        badge('unknown', doubt.replace(/^[A-Z][a-z]/, start => start.toLowerCase())),
    aside(ignored, 'ignored'),
    aside(baselined, 'in the baseline'),
    aside(inBase, 'also on the old side'),
    aside(skippedFiles, 'skipped as no manifests'),
  ];
}

/** @param {PageData} data */
function sourcesOf({command, conclusion, report, takenAt}) {
  const {targets = [], snapshot} = report;
  return [
    command === 'gpu' && /** @type {GpuReport} */ (report).nodes.length > 0 && conclusion,
    targets.length === 1 ? targets[0].name : targets.length > 1 && counted(targets.length, 'target'),
    snapshot?.context && `context ${snapshot.context}`,
    snapshot?.serverVersion && `Kubernetes ${snapshot.serverVersion}`,
    snapshot?.live && 'read live',
    takenAt !== null && `${targets.length > 1 ? 'oldest ' : ''}snapshot of ${moment(takenAt)}`,
  ].filter(Boolean)
      .join(' · ');
}

/** @param {PageData} data */
function verdictHeader(data) {
  const [tone, standing] = standingOf(data);
  const lines = headlineOf(data).split('\n');
  const rest = lines.splice(3);
  const text = [
    el('p', 'standing', standing),
    el('h1', '', lines.join('\n')),
    rest.length > 0 &&
        disclosure('about', `and ${number(rest.length)} more`, () => rest.map(line => el('p', '', line))),
    el('p', 'sources', sourcesOf(data)),
    el('p', 'tally', tallyOf(data)),
  ];
  return el('header', {id: 'verdict', 'class': tone}, sign(tone), el('div', '', text));
}
