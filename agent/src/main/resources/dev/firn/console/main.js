// Shows the view that the address names, and keeps it fresh.

import {getById} from './api.js';
import {h, patch} from './dom.js';
import {missing} from './parts.js';
import {route, withOptions} from './route.js';
import {advisor} from './views/advisor.js';
import {execution} from './views/execution.js';
import {history as historyView} from './views/history.js';
import {overview} from './views/overview.js';
import {queries} from './views/queries.js';
import {query} from './views/query.js';

const REFRESH_MILLIS = 2000;
const PAGES = new Map([
  ['', {tab: 0, title: 'Overview', view: overview}],
  ['queries', {tab: 1, title: 'Queries', view: (at) => (at.id ? query(at) : queries(at))}],
  ['history', {tab: 2, title: 'History', view: historyView}],
  ['executions', {tab: 2, title: 'Execution', view: execution}],
  ['advisor', {tab: 3, title: 'Advisor', view: advisor}],
]);
const UNKNOWN = {title: 'Not found', view: () => missing('There is no such page.')};

const main = document.querySelector('main');
const tabs = [...document.querySelectorAll('header nav a')];
const [search, words, pause, theme, trouble] =
  ['search', 'words', 'pause', 'theme', 'trouble'].map((id) => document.getElementById(id));

let latest = 0;
let shownPath;
let paused = false;
let timer;

async function show() {
  const turn = ++latest;
  const at = route();
  const page = PAGES.get(at.page) ?? UNKNOWN;
  clearTimeout(timer);
  try {
    const content = h('main', await page.view(at));
    if (turn !== latest) return;
    if (at.path === shownPath) update(content); else enter(page, content);
    shownPath = at.path;
    trouble.hidden = true;
  } catch (error) {
    if (turn !== latest) return;
    trouble.textContent = `Firn does not answer, so this page is out of date. (${error.message})`;
    trouble.hidden = false;
  }
  timer = setTimeout(refresh, REFRESH_MILLIS);
}

function refresh() {
  if (paused || document.hidden || !getSelection().isCollapsed) {
    timer = setTimeout(refresh, REFRESH_MILLIS);
  } else {
    show();
  }
}

function enter(page, content) {
  main.replaceChildren(...content.childNodes);
  document.title = `${page.title} · Firn`;
  tabs.forEach((tab, i) => tab.setAttribute('aria-current', i === page.tab ? 'page' : 'false'));
  scrollTo(0, 0);
  if (shownPath !== undefined && document.activeElement !== words) main.focus({preventScroll: true});
}

/** The focus follows its link when the rows change places. */
function update(content) {
  const link = document.activeElement.getAttribute('href');
  patch(main, content);
  if (link && document.activeElement.getAttribute('href') !== link) {
    main.querySelector(`a[href="${CSS.escape(link)}"]`)?.focus({preventScroll: true});
  }
}

function navigated() {
  words.value = route().options.q ?? '';
  show();
}

function filter() {
  if (route().path !== 'queries') return;
  history.replaceState(null, '', withOptions({q: words.value}));
  show();
}

async function lookUp(event) {
  event.preventDefault();
  const text = words.value.trim();
  words.blur();
  if (/^[0-9a-f]{16}$/i.test(text)) {
    const isQuery = await getById('queries', text).catch(() => null);
    location.hash = `#/${isQuery ? 'queries' : 'executions'}/${text.toLowerCase()}`;
  } else if (route().path !== 'queries') {
    location.hash = withOptions({q: text}, {path: 'queries'});
  }
}

function togglePause() {
  paused = !paused;
  pause.textContent = paused ? 'Paused' : 'Live';
  pause.setAttribute('aria-pressed', paused);
}

function toggleTheme() {
  const root = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  root.dataset.theme = (root.dataset.theme || system) === 'dark' ? 'light' : 'dark';
  localStorage.setItem('theme', root.dataset.theme === system ? '' : root.dataset.theme);
}

function step(by) {
  const links = [...main.querySelectorAll('a.sql')];
  links[Math.max(links.indexOf(document.activeElement) + by, 0)]?.focus();
}

const KEYS = new Map([
  ...tabs.map((tab, i) => [String(i + 1), () => tab.click()]),
  ['/', () => words.focus()],
  ['j', () => step(1)],
  ['k', () => step(-1)],
  ['p', togglePause],
  ['t', toggleTheme],
]);

addEventListener('keydown', (event) => {
  if (event.target === words) {
    if (event.key === 'Escape') words.blur();
  } else if (KEYS.has(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    KEYS.get(event.key)();
  }
});
addEventListener('hashchange', navigated);
search.addEventListener('submit', lookUp);
words.addEventListener('input', filter);
pause.addEventListener('click', togglePause);
theme.addEventListener('click', toggleTheme);
navigated();
document.documentElement.dataset.theme = localStorage.getItem('theme') ?? '';
