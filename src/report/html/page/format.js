// Numbers and names as text, in the units of the text report. None depends on the reader's locale.

const MIB = 2 ** 20;
const NUMBERS = new Intl.NumberFormat('en-US', {maximumFractionDigits: 2});

/** @param {number} value */
function number(value) {
  return NUMBERS.format(value);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * @param {string[]} names
 * @param {number} shown
 */
function abridged(names, shown = 3) {
  if (names.length <= shown) return names.join(', ');
  return `${names.slice(0, shown).join(', ')} and ${number(names.length - shown)} more`;
}

/** @param {number} size */
function bytes(size) {
  const unit = Math.min(Math.floor(Math.log2(Math.max(Math.abs(size), 1)) / 10), 6);
  return Number((size / 1024 ** unit).toPrecision(4)) + ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'][unit];
}

/**
 * @param {string} resource
 * @param {number} value In the scheduler's unit.
 */
function amount(resource, value) {
  if (resource === 'cpu') return value > 0 && value < 1000 ? `${value}m` : number(value / 1000);
  return /^memory$|storage$|^hugepages-/.test(resource) ? bytes(value) : number(value);
}

/** @param {Amounts} values */
function amounts(values) {
  return Object.entries(values).map(([resource, value]) => `${resource} ${amount(resource, value)}`).join(', ');
}

/**
 * Rounded down, as kubectl does, but never to nothing.
 * @param {number} share
 */
function percent(share) {
  return share > 0 && share < 0.01 ? '<1%' : `${Math.floor(share * 100 + 1e-9)}%`;
}

/** @param {number} seconds */
function latency(seconds) {
  return seconds < 0.9995 ? `${Number((seconds * 1000).toPrecision(3))}ms` : `${number(seconds)}s`;
}

/** @param {number} seconds Since 1970. */
function moment(seconds) {
  const date = new Date(seconds * 1000);
  return Number.isNaN(date.getTime()) ? '?' : `${date.toISOString().slice(0, -8).replace('T', ' ')} UTC`;
}

/** @param {{namespace: string|null, name: string}} object */
function qualified(object) {
  return object.namespace ? `${object.namespace}/${object.name}` : object.name;
}

/** @param {Named} object */
function named(object) {
  return `${object.kind} ${qualified(object)}`;
}

/**
 * Storage and huge pages are on most nodes, and matter only once a pod asks for them.
 * @param {string} resource
 * @param {number} requested
 * @param {number} allocatable
 */
function isTelling(resource, requested, allocatable) {
  return requested > 0 || (allocatable > 0 && /^(cpu|memory|pods)$|\//.test(resource));
}
