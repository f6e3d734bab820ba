// The parts that the sections are made of.

/** Each tone has a sign of its own, so that none rests on its colour. */
const SIGNS = {
  bad: '✕',
  warn: '!',
  unknown: '?',
  good: '✓',
  info: 'i'
};

/** @param {Tone} tone */
function sign(tone) {
  return el('span', {'class': `sign ${tone}`, 'aria-hidden': 'true', 'data-sign': SIGNS[tone]});
}

/**
 * @param {Tone} tone
 * @param {string} text
 */
function badge(tone, text) {
  return el('span', `badge ${tone}`, sign(tone), text);
}

/**
 * @param {Tone} tone
 * @param {...Child} children
 */
function notice(tone, ...children) {
  return el('p', `notice ${tone}`, sign(tone), el('span', '', children));
}

/**
 * @param {number|null|undefined} value
 * @param {(value: number) => string} format
 * @param {string} absence
 */
function known(value, format, absence = 'not measured') {
  return value === null || value === undefined ? el('span', 'absent', absence) : format(value);
}

/**
 * @param {string} id
 * @param {string} title
 * @param {...Child} children
 */
function section(id, title, ...children) {
  return el('section', {id, 'aria-label': title}, el('h2', '', title), children);
}

/**
 * @param {string} text
 * @param {() => void} act
 * @param {string} style
 */
function button(text, act, style = 'link') {
  const element = el('button', {type: 'button', 'class': style}, text);
  element.addEventListener('click', act);
  return element;
}

/**
 * Its content is made when it is first opened.
 * @param {string} style
 * @param {Child} summary
 * @param {() => Child} content
 */
function disclosure(style, summary, content, open = false) {
  const head = el('summary', '', summary);
  const element = el('details', {'class': style, open}, head);
  const fill = () => element.children.length === 1 && element.append(el('div', 'content', content()));
  if (open) fill();
  head.addEventListener('click', fill);
  element.addEventListener('toggle', fill);
  return element;
}

/**
 * A row of a list, which opens.
 * @param {Tone|null} tone
 * @param {Child} title
 * @param {Child} meta
 * @param {() => Child} content
 */
function foldedRow(tone, title, meta, content, open = false) {
  const heading = el('span', 'heading', el('span', 'message', title), el('span', 'meta', meta));
  return disclosure(`folded ${tone ?? ''}`, [tone && sign(tone), heading], content, open);
}

/**
 * Fills `parent` with the first items, and returns the button that adds more. No list grows with the cluster.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T, index: number) => HTMLElement} draw
 * @param {number} first
 */
function paged(parent, items, draw, first) {
  let shown = 0;
  const add = (/** @type {number} */ count) => {
    const added = items.slice(shown, shown + count).map((item, index) => draw(item, shown + index));
    parent.append(...added);
    shown += added.length;
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    more.hidden = shown === items.length;
    return added;
  };
  const more = button('', () => {
    const [next] = add(Math.min(Math.max(first, shown), 10 * first));
    next.tabIndex = -1;
    next.focus();
  }, 'more');
  add(first);
  return more;
}

/**
 * @template T
 * @param {string[]} heads One that starts with `#` is of numbers.
 * @param {T[]} items
 * @param {(item: T) => Child[]} cellsOf
 */
function table(heads, items, cellsOf, first = 20) {
  const styles = heads.map(head => head.startsWith('#') ? 'figure' : '');
  const head = heads.map((text, column) => el('th', {scope: 'col', 'class': styles[column]}, text.replace(/^#/, '')));
  const body = el('tbody');
  const draw = (/** @type {T} */ item) => el('tr', '', cellsOf(item).map((cell, at) => el('td', styles[at], cell)));
  const more = paged(body, items, draw, first);
  return el('div', 'table', el('div', 'scrolls', el('table', '', el('thead', '', el('tr', '', head)), body)), more);
}

/** @param {([string, Child]|false)[]} pairs */
function facts(pairs, style = 'facts') {
  return el('dl', style, pairs.map(pair => pair && el('div', '', el('dt', '', pair[0]), el('dd', '', pair[1]))));
}

/**
 * @param {string} label
 * @param {(text: string) => void} act It is given the text in lower case.
 */
function searchBox(label, act) {
  const input = el('input', {type: 'search', placeholder: label, 'aria-label': label, spellcheck: 'false'});
  input.addEventListener('input', () => act(input.value.trim().toLowerCase()));
  return input;
}

/**
 * A list, with a search box if it is long.
 * @template T
 * @param {string} label
 * @param {T[]} items
 * @param {(item: T) => string} textOf What is searched.
 * @param {(shown: T[]) => Child} draw
 */
function searchable(label, items, textOf, draw, longest = 12) {
  const results = el('div', '', draw(items));
  const box = searchBox(label, text => {
    const shown = items.filter(item => textOf(item).toLowerCase().includes(text));
    replace(results, shown.length > 0 ? draw(shown) : el('p', 'empty', 'Nothing matches.'));
  });
  return [items.length > longest && el('div', 'controls', box), results];
}

/**
 * @param {string} label
 * @param {string[]} texts
 * @param {(index: number) => void} act
 */
function dropdown(label, texts, act) {
  const select = el('select', {'aria-label': label}, texts.map(text => el('option', '', text)));
  select.addEventListener('change', () => act(select.selectedIndex));
  return select;
}

/**
 * Radio buttons, of which the first is chosen.
 * @param {string} label
 * @param {string[]} texts
 * @param {(index: number) => void} act
 */
function segments(label, texts, act) {
  return el('div', {'class': 'segments', role: 'radiogroup', 'aria-label': label}, texts.map((text, index) => {
    const input = el('input', {type: 'radio', name: label, checked: index === 0});
    input.addEventListener('change', () => act(index));
    return el('label', '', input, text);
  }));
}

/**
 * A bar, on which what a change adds is hatched, and what it frees is hollow.
 * @param {number} before From 0 to 1, as is the next.
 * @param {number} after
 */
function gauge(before, after = before, style = 'meter') {
  const length = (/** @type {number} */ share) => `${(100 * Math.min(share, 1)).toFixed(1)}%`;
  return el('span', {
    'class': `gauge ${style}${after > before ? ' rises' : (after < before ? ' falls' : '')}`,
    '--low': length(Math.min(before, after)),
    '--high': after !== before && length(Math.max(before, after)),
  });
}
