// Charts. Lines differ in their dashes and their points' shapes, and what was not measured is left blank or hatched.

const POINT_SHAPES = [
  'm-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0', 'm-3-3h6v6h-6z', 'm0-4l4 7h-8z', 'm0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z'
];
const CROSS_SHAPE = 'm-5-5l10 10m0-10l-10 10';

/** @typedef {{left: number, right: number, top: number, bottom: number}} Box Where the data are drawn. */
/** @typedef {{value: number|null|undefined, text: string}} Limit */
/** @typedef {{format: (value: number) => string, limits?: Limit[]}} Scale */

/**
 * A round step of which about four reach `most`.
 * @param {number} most
 * @param {boolean} isBinary
 */
function tickStep(most, isBinary) {
  if (isBinary) return 2 ** Math.ceil(Math.log2(most / 5));
  const power = 10 ** Math.floor(Math.log10(most / 4));
  return power * ([1, 2, 5].find(each => each * power * 5 >= most) ?? 10);
}

/**
 * The vertical axis, from zero, and the limits across it.
 * @param {(number|null|undefined)[]} values
 * @param {Scale} scale
 * @param {Box} box
 */
function frame(values, {format, limits = []}, box) {
  const most = 1.04 * Math.max(0, ...[...values, ...limits.map(each => each.value)].map(value => value ?? 0)) || 1;
  const y = (/** @type {number} */ value) => (box.bottom - (box.bottom - box.top) * value / most).toFixed(1);
  const across = (/** @type {string} */ style, /** @type {number} */ value) =>
      svg('path', {'class': style, d: `M${box.left} ${y(value)}H${box.right}`});
  const step = tickStep(most, format === bytes);
  const ticks = Array.from({length: Math.floor(most / step) + 1}, (_, index) => index * step);
  const axis = ticks.map(value => {
    const place = {x: box.left - 6, y: y(value), dy: 3.5, 'text-anchor': 'end'};
    return [across('rule', value), svg('text', place, value === 0 ? '0' : format(value))];
  });
  const lines = limits.filter(each => each.value).map(({value, text}, index) => {
    // Limits may be close together, so their names take turns at the two ends.
    const end = index % 2 ? {x: box.right, 'text-anchor': 'end'} : {x: box.left + 2};
    const name =
        svg('text', {'class': 'limit', y: y(Number(value)), dy: -4, ...end}, `${text} ${format(Number(value))}`);
    return [across('limit', Number(value)), name];
  });
  return {y, axis, lines};
}

/**
 * @param {string} label
 * @param {Box} box
 * @param {number} below The room for the horizontal axis.
 * @param {...Child} children
 */
function plot(label, box, below, ...children) {
  return svg('svg',
             {'class': 'plot', viewBox: `0 0 ${box.right + 8} ${box.bottom + below}`, role: 'img', 'aria-label': label},
             children);
}

/**
 * @param {number} index Of the line.
 * @param {string} at Its place, as a path has it.
 */
function pointMark(index, at) {
  return svg('path', {'class': 'point', d: `M${at}${POINT_SHAPES[index % POINT_SHAPES.length]}`});
}

/** @param {string} at */
function crossMark(at) {
  return svg('path', {'class': 'cross', d: `M${at}${CROSS_SHAPE}`});
}

/**
 * @param {string[]} names Of the lines.
 * @param {string|false} crossed What a cross means, if there is one.
 */
function lineLegend(names, crossed) {
  const sample = (/** @type {Child} */ drawn) => svg('svg', {'class': 'plot sample', viewBox: '0 0 32 12'}, drawn);
  const keys = names.map((name, index) => {
    const line = svg('path', {'class': 'line', d: 'M0 6H32'});
    return el('span', '', sample(svg('g', `series-${index % 5}`, line, pointMark(index, '16 6'))), name);
  });
  return el('p', 'legend', keys, crossed && el('span', '', sample(crossMark('16 6')), crossed));
}

/**
 * @param {string} title
 * @param {{name: string, levels: number[]}} along The levels are evenly spaced.
 * @param {{level: number, value: number|null|undefined, isCrossed: boolean}[][]} lines
 * @param {Scale} scale
 */
function lineChart(title, {name, levels}, lines, scale) {
  const box = {left: 46, right: 332, top: 14, bottom: 166};
  const values = lines.flat().map(point => point.value);
  const caption = el('figcaption', '', title);
  if (values.every(value => typeof value !== 'number'))
    return el('figure', 'chart', caption, el('div', 'unmeasured', el('span', '', 'not measured')));
  const {y, axis, lines: limits} = frame(values, scale, box);
  const x = (/** @type {number} */ level) =>
      (box.left + (box.right - box.left) * (levels.indexOf(level) + 0.5) / levels.length).toFixed(1);
  const drawn = lines.map((points, index) => {
    const places = points.map(({level, value}) => `${x(level)} ${y(value ?? 0)}`);
    const has = (/** @type {number} */ at) => typeof points[at]?.value === 'number';
    const path = places.map((place, at) => has(at) ? (has(at - 1) ? 'L' : 'M') + place : '').join('');
    const marks = points.map(({level, value, isCrossed}, at) => {
      if (!isCrossed && !has(at)) return null;
      const mark = isCrossed ? crossMark(places[at]) : pointMark(index, places[at]);
      mark.append(
          svg('title', '', `${name} ${number(level)}: `, has(at) ? scale.format(Number(value)) : 'not measured'));
      return mark;
    });
    return svg('g', `series-${index % 5}`, svg('path', {'class': 'line', d: path}), marks);
  });
  const every = Math.ceil(levels.length / 9);
  const ticks = levels.filter((_, at) => at % every === 0)
                    .map(level => svg('text', {x: x(level), y: box.bottom + 15, 'text-anchor': 'middle'}, level));
  const label = svg('text', {x: (box.left + box.right) / 2, y: box.bottom + 30, 'text-anchor': 'middle'}, name);
  return el('figure', 'chart', caption,
            plot(`${title} by ${name}; the table below has the figures`, box, 34, axis, ticks, label, limits, drawn));
}

/**
 * Each value holds for an equal part of the width.
 * @param {Measured[]} values
 * @param {{left: number, right: number, top: number}} box
 * @param {(value: number) => string} y
 */
function steppedArea(values, {left, right, top}, y) {
  const x = (/** @type {number} */ at) => (left + (right - left) * at / values.length).toFixed(1);
  let [area, line, gaps] = ['', '', ''];
  values.forEach((value, at) => {
    if (value === null) {
      gaps += `M${x(at + 0.5)} ${top}V${y(0)}`;
      return;
    }
    const starts = at === 0 || values[at - 1] === null;
    const ends = at === values.length - 1 || values[at + 1] === null;
    line += `${starts ? `M${x(at)} ` : 'V'}${y(value)}H${x(at + 1)}`;
    area += `${starts ? `M${x(at)} ${y(0)}` : ''}V${y(value)}H${x(at + 1)}${ends ? `V${y(0)}z` : ''}`;
  });
  return svg('g', 'series-0', gaps && svg('path', {'class': 'gap', d: gaps}), svg('path', {'class': 'area', d: area}),
             svg('path', {'class': 'line', d: line}));
}

/**
 * @param {Measured[]} values In bytes.
 * @param {{start: number|null, end: number|null}} period
 * @param {Limit[]} limits
 */
function timeChart(values, {start, end}, limits) {
  // Its text scales with it, so a narrow screen gets a narrow one.
  const box = {left: 46, right: innerWidth > 640 ? 452 : 322, top: 14, bottom: 120};
  const {y, axis, lines} = frame(values, {format: bytes, limits}, box);
  const peak = bytes(Math.max(...values.map(Number)));
  return plot(`Memory in use over time, with a peak of ${peak}`, box, 20, axis, steppedArea(values, box, y), lines,
              svg('text', {x: box.left, y: box.bottom + 15}, moment(start ?? 0).replace(' UTC', '')),
              svg('text', {x: box.right, y: box.bottom + 15, 'text-anchor': 'end'}, moment(end ?? 0)));
}

/**
 * @param {Measured[]} values In bytes.
 * @param {number|null} declared It is drawn as a dashed line.
 */
function sparkline(values, declared) {
  if (values.every(value => value === null)) return null;
  const most = Math.max(declared ?? 0, ...values.map(Number), 1);
  const y = (/** @type {number} */ value) => (21 - 19 * value / most).toFixed(1);
  return svg('svg', {'class': 'plot spark', viewBox: '0 0 84 22', role: 'img', 'aria-label': 'Its memory over time'},
             steppedArea(values, {left: 0, right: 84, top: 2}, y),
             declared !== null && svg('path', {'class': 'limit', d: `M0 ${y(declared)}H84`}));
}
