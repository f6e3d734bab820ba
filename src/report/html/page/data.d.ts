// What page_data.cpp gives the page. `Report` is the part of the JSON report that the page reads.

type Tone = 'bad'|'warn'|'unknown'|'good'|'info';
type Severity = 'error'|'warning'|'note';
type Verdict = 'invalid'|'pending'|'rejected'|'unknown'|'scales-up'|'runs';
type Child = Node|string|number|null|undefined|false|Child[];
type Attributes = Record<string, string|number|boolean|null|undefined>;
type Amounts = Record<string, number>;
/** Null where nothing was measured. */
type Measured = number|null;

interface PageData {
  command: 'check'|'fix'|'why'|'drift'|'capacity'|'outage'|'gpu'|'guardrails'|'loadtest';
  conclusion: string;
  hasUnknowns: boolean;
  takenAt: number|null;
  rules: {id: string, summary: string, harm: string}[];
  clusters: NodeState[][];
  maps: {target: string|null, cluster: number, showsPods: boolean, changed: NodeState[]}[];
  grids: Grid[];
  nodeNames: string[];
  /** Each holds places among `nodeNames`. */
  nodeLists: number[][];
  /** In MiB, and in the order of `usage.cards` and `pods`. */
  gpuSeries: {headroomPercent: number, cards: {mebibytes: Measured[], company: string[]}[], pods: Measured[][]}|null;
  /** The part of its card that each vLLM pod takes. */
  vllmShares: [string, number][];
  report: Report;
}

interface NodeState {
  name: string;
  /** What is requested, and what is allocatable. */
  resources: Record<string, [number, number]>;
  pool?: string;
  zone?: string;
  addedBy?: string;
  cordoned?: boolean;
  notReady?: boolean;
  taints?: string[];
}

interface Grid {
  workload: string;
  target: string|null;
  pod: 'stuck'|'unscaled'|'next';
  message: string;
  remarks: string[];
  rows: {nearest: string, nodes: number, permanent: boolean, causes: Cause[]}[];
}

interface Cause {
  plugin: string;
  resource: string|null;
  detail: string;
}

interface Report {
  findings: Finding[];
  ignored: number;
  baselined: number;
  inBase?: number;
  skippedFiles?: number;
  workloads?: Workload[];
  pruned?: Named[];
  targets?: {name: string|null, state: 'checked'|'unchanged'|'not-evaluated', objects: number}[];
  snapshot?: {live: boolean, context: string|null, serverVersion: string|null};
  repair?: {written: boolean, fixes: Fix[], refusals: string[]};
  causes?: {summary: string, pods: number, workloads: Named[]}[];
  differences?: Difference[];
  scenarios?: Scenario[];
  replicas?: Fit[];
  loadTest?: LoadTest;
}

interface Named {
  kind: string;
  namespace: string|null;
  name: string;
}

interface Finding {
  rule: string;
  severity: Severity;
  message: string;
  object: Named|null;
  location: Place|null;
  target: string|null;
  labels: Label[];
  details: {text: string, rows: {subject: string, text: string}[]}[];
  help: string|null;
  controls: string[];
  fixes: Fix[];
}

interface Place {
  file: string;
  line: number;
  column: number;
}

interface Label {
  location: Place|null;
  text: string;
  excerpt?: {within: {line: number, text: string}[], before: string, marked: string, after: string};
}

interface Fix {
  title: string;
  safety: 'safe'|'unsafe';
  verified: boolean;
  result: string;
  risk: string|null;
  diff: string|null;
  obstacle: string|null;
  commands: string[];
  manifest: string|null;
  patch: string|null;
}

interface Workload extends Named {
  target: string|null;
  verdict: Verdict;
  desired: number;
  scheduled: number;
  pending: number;
  updatedPods: number;
  oldPods: number;
  message: string|null;
  placements: {pod: string, node: string}[];
  preempts: string[];
  scaleUps: {autoscaler: string, pool: string|null, instanceType: string|null, count: number}[];
  atMaximum: {replicas: number, running: number, verdict: Verdict}|null;
  pod?: object|null;
  layers?: {role: string|null, actor: string, changes: {field: string, before: string|null, after: string|null}[]}[];
  scores?: Amounts;
}

interface Difference {
  object: Named;
  target?: string;
  path: string|null;
  'class': string;
  manifest: unknown;
  live: unknown;
  manager: string|null;
  reason: string|null;
}

interface Scenario {
  name: string;
  nodes: string[];
  verdict: 'unrecoverable'|'blocked'|'unknown'|'scales-up'|'recovers';
  displaced: number;
  missing: number;
  workloads: (Named&{fate: string, before: number, missing: number, downtime: boolean})[];
  blockedBy: Named[];
}

interface Fit extends Named {
  fits: number|null;
  fitsWithoutQuota: number|null;
  live: number;
  requests: Amounts;
  pools: {name: string|null, fits: number}[];
  zones: {name: string|null, fits: number}[];
  nodes: {name: string, fits: number}[];
  limitedBy: string|null;
  message: string|null;
  autoscaler: string|null;
}

interface CapacityReport extends Report {
  total: Room;
  pools: Room[];
  zones: Room[];
  nodes: {
    name: string,
    pool: string|null,
    zone: string|null,
    cordoned: boolean,
    ready: boolean,
    taints: string[],
    resources: Record<string, Figure>,
  }[];
  largestPods: {by: string, node: string, requests: Amounts, taints: string[]}[];
  quotas: {namespace: string, name: string, resource: string, hard: string, used: string, left: string}[];
  pending: {pods: number, requests: Amounts};
}

interface Room {
  name?: string|null;
  nodes: number;
  closedNodes: number;
  measuredNodes: number;
  resources: Record<string, Figure>;
  growsTo?: Amounts|null;
}

interface Figure {
  allocatable: number;
  requested: number;
  limits: number;
  free: number;
  stranded: number;
  used: Measured;
}

type Enforcement = 'exclusive'|'enforced'|'advisory'|'unknown';

interface GpuReport extends Report {
  pools: {name: string|null, scheme: string, memory: Enforcement, nodes: string[]}[];
  nodes: GpuNode[];
  pods: {namespace: string, name: string, peakBytes: Measured}[];
  usage: GpuUsage|null;
}

interface GpuNode {
  name: string;
  product: string|null;
  scheme: string;
  memory: Enforcement;
  notEvaluated: string|null;
  assignment: 'recorded'|'possible'|null;
  fits: 'never'|'sometimes'|'always'|'unknown';
  tenants: Tenant[];
  cards: Card[];
}

interface Tenant {
  namespace: string;
  name: string;
  declaredBytes: number|null;
}

interface Card {
  id: string;
  healthy: boolean;
  memoryBytes: number|null;
  declaredBytes: number|null;
  headroomBytes: number|null;
  tenants: Tenant[];
  /** Only the services that have every replica on it. */
  blastRadius: Named[];
}

interface Use {
  declaredBytes: number|null;
  medianBytes: Measured;
  p99Bytes: Measured;
  peakBytes: Measured;
  recommendedBytes: Measured;
}

interface GpuUsage {
  start: number|null;
  end: number|null;
  workloads: (Use&{namespace: string, name: string, pods: number, trendBytes: Measured[]})[];
  cards: MeasuredCard[];
  loadTests: {
    file: string,
    target: string,
    name: string|null,
    declaredBytes: number|null,
    peakBytes: Measured,
    addedBytes: Measured,
    recommendedBytes: Measured,
  }[];
  densities: {tenants: number, pods: number, restarts: number}[];
}

interface MeasuredCard {
  node: string|null;
  id: string|null;
  cards: number;
  memoryBytes: number|null;
  peakBytes: Measured;
  shareOverHeadroom: Measured;
  shareComputeSaturated: Measured;
  shareBandwidthSaturated: Measured;
}

interface GuardrailsReport extends Report {
  guardrails: {group: string, file: string|null, why: string, commands: string[], yaml?: string}[];
  omissions: {group: string, subject: string, reason: string, present: boolean}[];
  tables: {title: string, rows: string[][]}[];
}

interface LoadTest {
  end: 'finished'|'errors'|'limit'|'interrupted';
  maxP99Seconds?: number|null;
  memorySource?: string|null;
  card?: string|null;
  product?: string|null;
  cardBytes?: number|null;
  idleBytes?: Measured;
  peakBytes: Measured;
  recommendedBytes: Measured;
  tenants: number|null;
  targets: LoadTarget[];
  steps: LoadStep[];
  remarks: string[];
}

interface LoadTarget {
  name: string;
  command?: boolean;
  declaredBytes?: number|null;
  safe: {batch: number, together: boolean, concurrency: number|null, rate: number|null, limitingStep: number|null}[];
}

interface LoadStep {
  target: number;
  together?: boolean;
  concurrency: number;
  batch: number;
  rate?: number|null;
  durationSeconds: number;
  requests: number;
  errors: number;
  commonestError?: string|null;
  throughput: number;
  p50Seconds?: Measured;
  p99Seconds?: Measured;
  peakBytes?: Measured;
  utilization?: Measured;
  memoryStale?: boolean;
  cutShort?: boolean;
  fatal?: boolean;
  broke: boolean;
  overDeclaration: boolean;
}
