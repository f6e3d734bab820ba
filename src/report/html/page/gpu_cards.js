// Each GPU card, with its tenants and its use over time.

/** @type {Record<Enforcement, [Tone, string]>} */
const ENFORCEMENTS = {
  exclusive: ['good', 'one pod a card'],
  enforced: ['good', 'memory is enforced'],
  advisory: ['warn', 'nothing enforces memory'],
  unknown: ['unknown', 'enforcement is not known'],
};

/** @type {Record<GpuNode['fits'], [Tone, string]>} */
const ASSIGNMENTS = {
  never: ['bad', 'No assignment fits.'],
  sometimes: ['warn', 'Some others do not fit.'],
  always: ['info', 'What is declared fits in all.'],
  unknown: ['unknown', ''],
};

/** @typedef {MeasuredCard&{mebibytes: Measured[], company: string[]}} CardUse */

/** @param {Measured[]} mebibytes */
function inBytes(mebibytes) {
  return mebibytes.map(value => value === null ? null : value * MIB);
}

/**
 * The declarations side by side. Where a tenant declares nothing, the rest of the card is not shown as free.
 * @param {Card} card
 * @param {boolean} isExclusive
 */
function declarationBar({tenants, memoryBytes, declaredBytes}, isExclusive) {
  const whole = Math.max(memoryBytes ?? 0, declaredBytes ?? 0, 1);
  const part = (/** @type {number} */ size) => `${(100 * size / whole).toFixed(2)}%`;
  const isUnsure = !isExclusive && (memoryBytes === null || tenants.some(each => each.declaredBytes === null));
  const shares = tenants.map((tenant, index) => {
    const size = isExclusive ? whole : tenant.declaredBytes;
    return size !== null &&
        el('span', {'class': 'share', '--size': part(size), title: qualified(tenant)}, size > whole / 20 && index + 1);
  });
  return el('div', {'class': `declared${isUnsure ? ' unsure' : ''}`, 'aria-hidden': 'true'}, shares,
            memoryBytes !== null && whole > memoryBytes &&
                el('span', {'class': 'excess', '--size': part(whole - memoryBytes)}));
}

/**
 * @param {Card} card
 * @param {boolean} isExclusive
 */
function headroomOf({tenants, headroomBytes, healthy}, isExclusive) {
  const undeclared = tenants.filter(each => each.declaredBytes === null).length;
  if (!healthy) return badge('bad', 'unhealthy');
  if (headroomBytes !== null && headroomBytes < 0) return badge('bad', `${bytes(-headroomBytes)} too much`);
  if (tenants.length === 0 || isExclusive)
    return el('span', 'aside', tenants.length === 0 ? 'no tenant' : 'taken whole');
  if (undeclared > 0) return badge('unknown', `${number(undeclared)} undeclared`);
  return headroomBytes === null ? badge('unknown', 'size not known') :
                                  el('span', 'aside', `headroom ${bytes(headroomBytes)}`);
}

class GpuView {
  /**
   * @param {GpuReport} report
   * @param {PageData} data
   */
  constructor(report, {gpuSeries: series, vllmShares}) {
    this.vllmShares = new Map(vllmShares);
    this.usage = report.usage;
    this.headroom = (series?.headroomPercent ?? 0) / 100;
    this.pods = new Map(report.pods.map((pod, at) => [qualified(pod), {...pod, mebibytes: series?.pods[at] ?? []}]));
    const cards = (report.usage?.cards ?? []).map((card, at) => {
      const {mebibytes, company} = series?.cards[at] ?? {mebibytes: [], company: []};
      return {...card, mebibytes, company};
    });
    this.uses = grouped(cards, card => card.node ?? '');
  }

  /**
   * @param {Tenant[]} tenants
   * @param {string} silence What it means that one declares nothing.
   */
  tenantTable(tenants, silence = 'undeclared') {
    const heads = ['Tenant', '#Declared', ...(this.usage ? ['#Peak', 'Over time'] : [])];
    return table(heads, [...tenants.entries()], ([index, tenant]) => {
      const {declaredBytes} = tenant;
      const vllmShare = this.vllmShares.get(qualified(tenant));
      const {peakBytes, mebibytes} = this.pods.get(qualified(tenant)) ?? {peakBytes: null, mebibytes: []};
      const isOver = peakBytes !== null && declaredBytes !== null && peakBytes > declaredBytes;
      return [
        el('span', 'tenant', el('span', 'ordinal', index + 1), qualified(tenant)),
        known(declaredBytes, bytes, vllmShare ? `vLLM takes ${percent(vllmShare)}` : silence),
        isOver ? badge('warn', bytes(peakBytes)) : known(peakBytes, bytes),
        sparkline(inBytes(mebibytes), declaredBytes),
      ].slice(0, heads.length);
    }, 8);
  }

  /**
   * Its chart and its figures.
   * @param {CardUse|undefined} use
   */
  useOverTime(use) {
    if (!this.usage) return [];
    if (!use || use.peakBytes === null) return [el('div', 'unmeasured', el('span', '', 'its memory was not measured'))];
    const limits = [{value: use.memoryBytes, text: use.id ? 'card' : 'cards'}];
    return [
      timeChart(inBytes(use.mebibytes), this.usage, limits),
      facts(
          [
            ['peak', bytes(use.peakBytes)],
            [`time over ${percent(this.headroom)}`, known(use.shareOverHeadroom, percent, 'not known')],
            ['compute busy', known(use.shareComputeSaturated, percent)],
            use.mebibytes.includes(null) && ['dotted', 'no sample'],
          ],
          'figures'),
    ];
  }

  /**
   * @param {GpuNode} node
   * @param {Card} card
   * @param {Child} use
   */
  card(node, card, use) {
    const isExclusive = node.memory === 'exclusive';
    const lost = card.blastRadius.map(named);
    const size = card.memoryBytes === null ? '' : bytes(card.memoryBytes);
    const declared = card.declaredBytes ? `${bytes(card.declaredBytes)} declared${size && ` of ${size}`}` : size;
    const title = el('div', '', el('h4', '', `Card ${card.id}`), el('span', 'aside', declared));
    const are = node.assignment === 'recorded' ? 'is' : 'would be';
    const ledger = [
      el('div', 'head', title, headroomOf(card, isExclusive)),
      declarationBar(card, isExclusive),
      card.tenants.length > 0 && this.tenantTable(card.tenants, isExclusive ? 'the whole card' : undefined),
      lost.length > 0 && el('p', 'aside', `Every replica ${are} here: ${abridged(lost)}`),
    ];
    return el('div', 'card', el('div', 'stack', ledger), use && el('div', 'stack', use));
  }

  /** @param {CardUse} use One that no declared card can stand for. */
  measuredCard(use) {
    const title = use.id ? `Card ${use.id}, as measured` : `Its ${counted(use.cards, 'card')} together, as measured`;
    const company = use.company.length > 0 && el('p', 'aside', `There together: ${abridged(use.company, 6)}`);
    const [chart, figures] = this.useOverTime(use);
    return el('div', 'card', el('div', 'stack', el('h4', '', title), figures, company), chart);
  }

  /** @param {GpuNode} node */
  node(node) {
    const uses = new Set(this.uses.get(node.name));
    // A series is of a real card, so it cannot go with tenants that are only supposed to be there.
    const isRecorded = node.assignment === 'recorded';
    const cards = node.notEvaluated ? [] : node.cards.map(card => {
      const use = isRecorded ? [...uses].find(each => each.id === card.id) : undefined;
      if (use) uses.delete(use);
      return {card, use};
    });
    const [tone, fit] = ASSIGNMENTS[node.fits];
    const isBlank = node.tenants.every(each => each.declaredBytes === null);
    const kind = [node.product, node.scheme].filter(Boolean).join(' · ');
    const hasTenants = node.tenants.length > 0;
    const supposition =
        `Who is on which card is not recorded, so this is one possible assignment. ${isBlank ? '' : fit}`;
    return el('article', 'gpu-node', [
      el('div', 'head', el('div', '', el('h3', '', node.name), el('span', 'aside', kind)),
         badge(...ENFORCEMENTS[node.memory])),
      node.notEvaluated && notice('unknown', `Not evaluated: ${node.notEvaluated}`),
      node.notEvaluated && hasTenants && this.tenantTable(node.tenants),
      node.assignment === 'possible' && hasTenants && notice(isBlank ? 'unknown' : tone, supposition),
      el('div', 'gpu-cards',
         cards.map(({card, use}) =>
                       this.card(node, card, this.usage && (use || uses.size === 0) && this.useOverTime(use)))),
      uses.size > 0 && el('div', 'gpu-cards', [...uses].map(use => this.measuredCard(use))),
    ]);
  }

  /** @param {string} name Of a node that only the measurements show. */
  strangeNode(name) {
    const cards = el('div', 'gpu-cards');
    return el('article', 'gpu-node',
              el('div', 'head', el('h3', '', name || 'On no known node'), badge('unknown', 'not in the snapshot')),
              cards, paged(cards, this.uses.get(name) ?? [], use => this.measuredCard(use), 12));
  }
}

/**
 * The share of its fullest card that is declared or was used.
 * @param {GpuNode} node
 * @param {CardUse[]} uses
 */
function pressureOn(node, uses) {
  const share = (/** @type {Measured} */ part, /** @type {Measured} */ whole) => whole ? (part ?? 0) / whole : 0;
  return Math.max(0, ...node.cards.map(card => share(card.declaredBytes, card.memoryBytes)),
                  ...uses.map(use => share(use.peakBytes, use.memoryBytes)));
}

/** @param {PageData} data */
function cardsSection(data) {
  if (data.command !== 'gpu') return null;
  const report = /** @type {GpuReport} */ (data.report);
  const view = new GpuView(report, data);
  const pressures = new Map(report.nodes.map(node => [node, pressureOn(node, view.uses.get(node.name) ?? [])]));
  const names = new Set(report.nodes.map(node => node.name));
  const nodes = [
    ...[...pressures].sort((one, other) => other[1] - one[1]).map(([node]) => node),
    ...[...view.uses.keys()].filter(name => !names.has(name)),
  ];
  if (nodes.length === 0) return null;
  const textOf = (/** @type {GpuNode|string} */ node) =>
      typeof node === 'string' ? node : [node.name, ...node.tenants.map(qualified)].join('\n');
  const draw = (/** @type {typeof nodes} */ shown) => {
    const list = el('div', 'stack');
    return [list, paged(list, shown, node => typeof node === 'string' ? view.strangeNode(node) : view.node(node), 6)];
  };
  const doubt = 'Use was not measured, so these are declarations only. --prometheus or --usage adds it.';
  return section('cards', 'Cards', !report.usage && notice('unknown', doubt),
                 nodes.length > 6 && el('p', 'lead', 'The fullest nodes come first.'),
                 searchable('Find a node or a pod', nodes, textOf, draw, 6));
}
