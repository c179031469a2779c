// Draws the map. Everything from the repository is inserted as a text node, never as markup.

/** @typedef {'covered' | 'uncovered' | 'unmapped' | 'global' | 'unused'} Coverage */
/** @typedef {[spec: number, reason: number]} Link */
/** @typedef {{path: string, area: string, coverage: Coverage, reason: ?string, reachesAll: boolean, links: Link[]}} Source */
/** @typedef {{kind: string, route: string, file: string, specs: number[]}} Place */
/** @typedef {{name: string, specs: string[], files: Source[], reasons: string[], places: Place[], inert: number}} Data */

/** @type {Map<Coverage, string>} */
const MEANINGS = new Map([
  ['covered', 'reach some specs, and run only those'],
  ['uncovered', 'lead only where no spec goes'],
  ['unmapped', 'cannot be fully traced, so run every spec'],
  ['global', 'reach every spec'],
  ['unused', 'reach nothing'],
]);

/** @type {Data} */
const data = JSON.parse(byId('data').textContent ?? '');
const search = /** @type {HTMLInputElement} */ (byId('search'));
/** @type {Map<Source, HTMLElement>} */
const squares = new Map();

/** @param {string} id @returns {HTMLElement} */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} tag @param {string} className @param {...(Node | string)} children @returns {HTMLElement} */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} className @param {() => void} onClick @param {...(Node | string)} children @returns {HTMLElement} */
function button(className, onClick, ...children) {
  const made = element('button', className, ...children);
  made.addEventListener('click', onClick);
  return made;
}

/** @param {number} number @param {string} noun @returns {string} */
function count(number, noun) {
  return `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
}

/** How many specs a change to the file runs. @param {Source} file @returns {number} */
function breadth(file) {
  return file.reachesAll ? data.specs.length : file.links.length;
}

/** A path whose folders are quieter than its name. @param {string} path @returns {HTMLElement} */
function pathLabel(path) {
  const cut = path.lastIndexOf('/') + 1;
  return element('span', 'path', element('span', 'quiet', path.slice(0, cut)), element('wbr', ''), path.slice(cut));
}

/** @param {string} tone @param {HTMLElement} label @param {string} note @param {() => void} open @returns {HTMLElement} */
function row(tone, label, note, open) {
  const dot = tone ? element('span', `dot ${tone}`) : '';
  return element('li', '', button('', open, dot, element('span', '', label, element('small', '', note))));
}

/** @param {Source} file @param {string} [note] @returns {HTMLElement} */
function fileRow(file, note = file.reason ?? count(file.links.length, 'spec')) {
  return row(file.coverage, pathLabel(file.path), note, () => showFile(file));
}

/** @param {number} spec @param {string} [note] @returns {HTMLElement} */
function specRow(spec, note = '') {
  return row('', pathLabel(data.specs[spec]), note, () => showSpec(spec));
}

/** @param {Place} place @returns {HTMLElement} */
function placeRow(place) {
  const note = place.specs.length ? `${count(place.specs.length, 'spec')}, ${place.file}` : '';
  return row(place.specs.length ? 'covered' : 'uncovered', element('span', 'path', place.route), note, () => showPlace(place));
}

/**
 * A titled list that draws its first `limit` rows, and the rest on request.
 * @template T
 * @param {string} title @param {T[]} items @param {(item: T) => HTMLElement} draw @param {number} [limit]
 * @returns {HTMLElement | string}
 */
function section(title, items, draw, limit = 50) {
  if (items.length === 0) return '';
  const list = element('ul', '', ...items.slice(0, limit).map((item) => draw(item)));
  const more = button('more', () => {
    for (const item of items.slice(limit)) list.append(draw(item));
    more.remove();
  }, `Show all ${items.length}`);
  more.hidden = items.length <= limit;
  const details = element('details', '', element('summary', '', title, element('span', 'quiet', `${items.length}`)), list, more);
  details.toggleAttribute('open');
  return details;
}

/**
 * Fills the side panel, and fades every square but those of `lit`.
 * @param {(Node | string)[]} content @param {Source[]} [lit] @param {Source} [chosen] @returns {void}
 */
function show(content, lit, chosen) {
  byId('panel').replaceChildren(...content);
  byId('panel').scrollTop = 0;
  const bright = new Set(lit ?? data.files);
  for (const [file, square] of squares) {
    square.classList.toggle('faded', !bright.has(file));
    square.classList.toggle('chosen', file === chosen);
  }
}

/** @param {HTMLElement | string} title @param {string} note @returns {HTMLElement} */
function heading(title, note) {
  return element('div', '', button('back', showSearch, '← Back'), element('h2', '', title), element('p', 'quiet', note));
}

/** @param {Source} file @returns {void} */
function showFile(file) {
  const cost = file.reachesAll ? 'every spec' : `${file.links.length} of ${count(data.specs.length, 'spec')}, and the Safety Net`;
  show([
    heading(pathLabel(file.path), `A change runs ${cost}.`),
    element('p', '', element('span', `dot ${file.coverage}`), file.reason ? `${file.coverage}: ${file.reason}` : file.coverage),
    section('Declares', data.places.filter((place) => place.file === file.path), placeRow),
    section('Specs that it reaches', file.links, ([spec, reason]) => specRow(spec, data.reasons[reason])),
  ], undefined, file);
}

/** @param {number} spec @returns {void} */
function showSpec(spec) {
  /** @type {(file: Source) => Link | undefined} */
  const linkOf = (file) => file.links.find((link) => link[0] === spec);
  /** @type {(file: Source) => string} */
  const reasonOf = (file) => data.reasons[linkOf(file)?.[1] ?? 0];
  // What few other specs reach says most about this one.
  const files = data.files.filter(linkOf).sort((a, b) => breadth(a) - breadth(b));
  const places = data.places.filter((place) => place.specs.includes(spec)).sort((a, b) => a.specs.length - b.specs.length);
  /** @type {(file: Source) => boolean} */
  const isDirect = (file) => reasonOf(file).startsWith('must-run');
  const directFirst = [...files.filter(isDirect), ...files.filter((file) => !isDirect(file))];
  const others = data.files.filter((file) => file.reachesAll && !linkOf(file)).length;
  show([
    heading(pathLabel(data.specs[spec]), `Runs when one of the files below changes, or one of ${others} more that run everything.`),
    section('Screens and endpoints', places, placeRow, 4),
    section('Files that reach it', directFirst, (file) => fileRow(file, reasonOf(file))),
  ], files);
}

/** @param {Place} place @returns {void} */
function showPlace(place) {
  const files = data.files.filter((file) => file.path === place.file);
  show([
    heading(element('span', 'path', place.route), `This ${place.kind} is reached by ${count(place.specs.length, 'spec')}.`),
    section('Declared in', files, fileRow),
    section('Specs', place.specs, specRow),
  ], undefined, files[0]);
}

/** @param {string} title @param {string} note @param {Source[]} files @returns {void} */
function showFiles(title, note, files) {
  show([heading(title, note), section('Files', files, fileRow, 200)], files);
}

/** What matches every word in the search box; with none, what most needs attention. @returns {void} */
function showSearch() {
  const words = search.value.toLowerCase().replaceAll('\\', '/').split(/\s+/).filter(Boolean);
  if (words.length === 0) {
    /** @type {(kind: string) => Place[]} */
    const unreached = (kind) => data.places.filter((place) => place.kind === kind && place.specs.length === 0);
    return show([
      section('Screens that no spec reaches', unreached('screen'), placeRow, 7),
      section('Endpoints that no spec reaches', unreached('endpoint'), placeRow, 5),
      section('Files that reach everything', data.files.filter((file) => file.coverage === 'global'), fileRow, 5),
      section('Specs', [...data.specs.keys()], specRow, 10),
    ]);
  }
  /** @type {(text: string) => boolean} */
  const matches = (text) => words.every((word) => text.toLowerCase().includes(word));
  const files = data.files.filter((file) => matches(file.path));
  const specs = [...data.specs.keys()].filter((spec) => matches(data.specs[spec]));
  const places = data.places.filter((place) => matches(place.route));
  const reached = new Set(files.flatMap((file) => file.links.map(([spec]) => spec)));
  const found = new Set(specs);
  const reaching = data.files.filter((file) => file.links.some(([spec]) => found.has(spec)));
  const sections = [
    section('Files', files, fileRow, 10),
    section('Specs that these files reach', [...reached].sort((a, b) => a - b), specRow, 10),
    section('Specs', specs, specRow, 10),
    section('Files that reach these specs', reaching.sort((a, b) => breadth(a) - breadth(b)), fileRow, 10),
    section('Screens and endpoints', places, placeRow, 10),
  ];
  show(sections.some(Boolean) ? sections : [element('p', 'quiet', 'Nothing matches.')], files.length ? files : reaching);
}

/** @returns {void} */
function drawSummary() {
  document.title = byId('name').textContent = `${data.name}: E2E map`;
  const reach = ['screen', 'endpoint'].flatMap((kind) => {
    const places = data.places.filter((place) => place.kind === kind);
    return places.length ? [`${places.filter((place) => place.specs.length).length} of ${count(places.length, kind)}`] : [];
  });
  const reaches = reach.length ? `, reaching ${reach.join(' and ')}` : '';
  const files = `${count(data.files.length, 'file')} below; ${count(data.inert, 'inert file')} left out`;
  byId('summary').textContent = `${count(data.specs.length, 'spec')}${reaches}. ${files}.`;
  for (const [coverage, meaning] of MEANINGS) {
    const own = data.files.filter((file) => file.coverage === coverage);
    if (own.length === 0) continue;
    byId('total').appendChild(element('span', coverage)).style.flexGrow = `${own.length}`;
    const figure = element('span', '', element('span', 'dot'), element('b', '', own.length.toLocaleString('en')), ` ${coverage}`);
    const open = () => showFiles(coverage, `These files ${meaning}.`, own);
    byId('legend').append(button(coverage, open, figure, element('span', 'quiet', meaning)));
  }
}

/** @returns {void} */
function drawAreas() {
  const order = [...MEANINGS.keys()];
  byId('areas').style.setProperty('--square', `${data.files.length > 6000 ? 5 : data.files.length > 400 ? 9 : 16}px`);
  for (const area of [...new Set(data.files.map((file) => file.area))].sort()) {
    const files = data.files.filter((file) => file.area === area);
    files.sort((a, b) => order.indexOf(a.coverage) - order.indexOf(b.coverage));
    const grid = element('div', 'squares');
    for (const file of files) {
      const square = grid.appendChild(element('i', file.coverage));
      square.title = file.path;
      square.addEventListener('click', () => showFile(file));
      squares.set(file, square);
    }
    const name = area || 'Repository root';
    const share = `${files.filter((file) => file.coverage === 'covered').length}/${files.length}`;
    const open = () => showFiles(name, `${share} covered.`, files);
    byId('areas').append(element('section', 'area', button('', open, pathLabel(name), element('span', 'quiet', share)), grid));
  }
}

drawSummary();
drawAreas();
showSearch();
search.addEventListener('input', showSearch);
