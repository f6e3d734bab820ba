// Making elements. Text only ever becomes a text node, and the page's policy refuses any other way.

/**
 * @template {HTMLElement|SVGElement} E
 * @param {E} element
 * @param {string|Attributes} attributes A string is the class. One that starts with `--` is a CSS variable.
 * @param {Child} children
 */
function filled(element, attributes, children) {
  for (const [key, value] of Object.entries(typeof attributes === 'string' ? {'class': attributes} : attributes)) {
    if (value === null || value === undefined || value === false || value === '') continue;
    if (key.startsWith('--')) {
      element.style.setProperty(key, String(value));
    } else {
      element.setAttribute(key, value === true ? '' : String(value));
    }
  }
  append(element, children);
  return element;
}

/**
 * @param {Element} parent
 * @param {Child} child
 */
function append(parent, child) {
  if (Array.isArray(child)) {
    for (const each of child) append(parent, each);
  } else if (child !== null && child !== undefined && child !== false) {
    parent.append(typeof child === 'number' ? number(child) : child);
  }
}

/**
 * @param {Element} parent
 * @param {...Child} children
 */
function replace(parent, ...children) {
  parent.replaceChildren();
  append(parent, children);
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string|Attributes} attributes
 * @param {...Child} children
 */
function el(tag, attributes = '', ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {string|Attributes} attributes
 * @param {...Child} children
 */
function svg(tag, attributes, ...children) {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * In the order in which the keys first occur.
 * @template T, K
 * @param {Iterable<T>} items
 * @param {(item: T) => K} keyOf
 */
function grouped(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
