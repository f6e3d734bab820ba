// The map of nodes: its controls, its keys, and what other sections mark on it.

/** @type {((names: string[], what: string, target: string|null) => void)|null} Null if the page has no map. */
let markOnMap = null;

/**
 * @param {string} text
 * @param {string[]} names
 * @param {string} what
 * @param {string|null} target
 */
function mapLink(text, names, what, target = null) {
  return markOnMap ? button(text, () => markOnMap?.(names, what, target)) : text;
}

/**
 * Where a key leads from the tile at `at`; undefined if it is none of the map's.
 * @param {Tile[]} tiles
 * @param {number} at
 * @param {string} key
 */
function tileAfterKey(tiles, at, key) {
  const pool = /** @type {HTMLElement} */ (tiles[at].element.parentElement);
  const first = tiles.findIndex(tile => tile.element.parentElement === pool);
  const end = first + pool.children.length;
  const columns = getComputedStyle(pool).gridTemplateColumns.split(' ').length;
  /** @type {Record<string, number|undefined>} */
  const places = {
    ArrowLeft: at - 1,
    ArrowRight: at + 1,
    ArrowUp: Math.max(at - columns, first - 1),
    ArrowDown: Math.min(at + columns, end),
    PageUp: at > first ? first : first - (tiles[first - 1]?.element.parentElement?.children.length ?? 0),
    PageDown: end,
    Home: 0,
    End: tiles.length - 1,
  };
  const place = places[key];
  return place === undefined ? place : Math.max(0, Math.min(place, tiles.length - 1));
}

class NodeMap {
  /** @param {MapModel} model */
  constructor(model) {
    this.model = model;
    /** @type {MapView} */
    this.view = 'change';
    this.resources = resourcesOf(model.nodes);
    this.resource = this.resources[0] ?? 'cpu';
    /** @type {Tile[]} */
    this.tiles = [];
    /** @type {MapNode|undefined} */
    this.chosen = undefined;
    /** @type {Set<string>|null} */
    this.marked = null;

    this.pools = el('div', {'class': 'pools', role: 'listbox', tabindex: 0, 'aria-label': 'Nodes by pool'});

    this.detail = el('aside', {'class': 'detail', 'aria-live': 'polite'});
    this.legend = el('p', 'legend');
    this.banner = el('p', {'class': 'banner', role: 'status'});
    this.search = searchBox('Find a node', text => this.find(text));
    this.pools.addEventListener('click', event => this.choose(this.tileAt(event)));
    this.pools.addEventListener('mouseover', event => {
      const tile = this.tileAt(event);
      if (tile) tile.element.title = tile.node.after.name;
    });
    this.pools.addEventListener('keydown', event => this.press(event));
    this.draw();
  }

  parts() {
    const {hasChange, showsPods, nodes} = this.model;
    const views = /** @type {MapView[]} */ (['change', 'before', 'after']);
    const controls = [
      nodes.length > MOST_NODE_CARDS &&
          [
            this.search,
            dropdown('Resource', this.resources,
                     index => {
                       this.resource = this.resources[index];
                       this.draw();
                     }),
          ],
      hasChange && nodes.some(isChanged) &&
          segments('View', views,
                   index => {
                     this.view = views[index];
                     this.draw();
                   }),
    ];
    return [
      !showsPods && notice('unknown', 'Not all running pods are known, so the nodes may be fuller than they look.'),
      hasChange && !nodes.some(isChanged) && el('p', 'lead', 'The change leaves every node as it is.'),
      el('div', 'controls', controls, this.legend),
      this.banner,
      el('div', showsPods ? 'map' : 'map unsure', this.pools, this.detail),
    ];
  }

  draw() {
    const {elements, tiles} = drawPools(this.model, this.view, this.resource);
    this.tiles = tiles;
    replace(this.pools, elements);
    replace(this.legend, mapLegend(this.model, this.view, this.resource));
    if (this.marked) this.showMarks();
    this.choose(tiles.find(tile => this.chosen ? tile.node === this.chosen : isChanged(tile.node)) ?? tiles[0]);
  }

  /** @param {Event} event */
  tileAt(event) {
    const element = /** @type {Element} */ (event.target).closest('[role=option]');
    return this.tiles.find(tile => tile.element === element);
  }

  /** @param {Tile|undefined} tile */
  choose(tile) {
    if (!tile) return;
    const earlier = this.pools.querySelector('#chosen-node');
    for (const attribute of ['id', 'aria-selected']) earlier?.removeAttribute(attribute);
    filled(tile.element, {id: 'chosen-node', 'aria-selected': 'true'}, null);
    this.pools.setAttribute('aria-activedescendant', 'chosen-node');
    this.chosen = tile.node;
    replace(this.detail, nodeDetail(this.model, tile.node));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const place = tileAfterKey(this.tiles, this.tiles.findIndex(tile => tile.node === this.chosen), event.key);
    if (place === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.choose(this.tiles[place]);
    this.tiles[place].element.scrollIntoView({block: 'nearest'});
  }

  /** @param {string} text */
  find(text) {
    const names = this.model.nodes.map(node => node.after.name).filter(name => name.toLowerCase().includes(text));
    this.mark(text ? names : null, `names with “${text}”`);
    this.choose(this.tiles.find(tile => tile.node.after.name.toLowerCase() === text));
  }

  /**
   * @param {string[]|null} names
   * @param {string} what
   */
  mark(names, what) {
    const marked = this.marked = names && new Set(names);
    const clear = () => {
      this.search.value = '';
      this.mark(null, '');
      this.pools.focus({preventScroll: true});
    };
    replace(this.banner, marked && [`${counted(marked.size, 'node')} marked: ${what} `, button('Clear', clear)]);
    this.showMarks();
    this.choose(this.tiles.find(tile => marked?.has(tile.node.after.name)));
  }

  showMarks() {
    for (const {node, element} of this.tiles)
      element.classList.toggle('marked', this.marked?.has(node.after.name) ?? false);
  }
}

/** @param {PageData} data */
function mapSection(data) {
  const isSurvey = data.command === 'capacity' && !data.report.replicas;
  if (!isSurvey && data.maps.length === 0) return null;
  const body = el('div');
  const show = (/** @type {MapModel} */ model) => {
    const shown = new NodeMap(model);
    replace(body, shown.parts());
    return shown;
  };
  let map = show(isSurvey ? mapOfCapacity(/** @type {CapacityReport} */ (data.report), !data.hasUnknowns) :
                            mapOfTarget(data, 0));
  const targets = dropdown('Target on the map', data.maps.map(each => each.target ?? ''), index => {
    map = show(mapOfTarget(data, index));
  });
  const hasTargets = (data.report.targets?.length ?? 0) > 1;
  const lead = hasTargets ?
      el('div', 'controls', targets, el('span', 'aside', 'Each target is simulated by itself.')) :
      data.command === 'outage' && el('p', 'lead', 'As they are now, before any change or outage.');
  const whole = section('nodes', 'Nodes', lead, body);
  markOnMap = (names, what, target) => {
    const index = data.maps.findIndex(each => each.target === target);
    if (index >= 0 && index !== targets.selectedIndex) {
      targets.selectedIndex = index;
      map = show(mapOfTarget(data, index));
    }
    map.mark(names, what);
    map.pools.focus({preventScroll: true});
    whole.scrollIntoView();
  };
  return whole;
}
