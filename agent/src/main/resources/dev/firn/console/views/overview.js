import {get} from '../api.js';
import {h} from '../dom.js';
import {bytes, clock, count, number, ratio, share, sum, time} from '../format.js';
import {badge, card, findings, tiles} from '../parts.js';
import {withOptions} from '../route.js';
import {runningTable} from './history.js';
import {loadCharts} from './load.js';
import {busiestTable} from './queries.js';
import {tiers} from './tiers.js';

const RECENT_SECONDS = 10;
const FINDINGS = 4;
const ROWS = 6;

export async function overview({options}) {
  const top = await get('top');
  const {mode, since} = top.overview;
  const slow = top.running.filter((statement) => statement.age >= 1);
  return [
    h('div.head',
      h('h1', 'Overview'),
      h('span.aside', badge(`mode: ${mode}`, {cache: 'good', off: 'bad'}[mode]), ` since ${clock(since)}`)),
    problems(top.findings, options.findings === 'all'),
    totals(top.overview),
    loadCharts(top.overview, options.range),
    mode === 'cache' && tiers(top.overview.tiers),
    card('Busiest queries', h('a', {href: '#/queries'}, `All ${count(top.queries.length)}`), busiestTable(top, ROWS)),
    slow.length > 0 && card('Running for over a second',
      h('a', {href: '#/history/running'}, `All ${count(top.running.length)} that are running`),
      runningTable(slow.slice(0, ROWS))),
  ];
}

function problems(all, expanded) {
  if (all.length === 0) {
    return h('p.calm', h('b', 'No findings. '), 'Firn watches for N+1 loops, pool queuing, huge results and long transactions.');
  }
  return h('section',
    h('div.head',
      h('h2', all.length === 1 ? '1 finding' : `${all.length} findings, the costliest first`),
      all.length > FINDINGS && h('a.aside', {href: withOptions({findings: expanded ? '' : 'all'})},
        expanded ? 'Show fewer' : `Show all ${all.length}`)),
    findings(expanded ? all : all.slice(0, FINDINGS)));
}

function totals(all) {
  const recent = all.lastMinutes.slice(-RECENT_SECONDS);
  const mean = (figure) => ratio(sum(recent, figure), recent.length);
  const queued = mean((load) => load.queued);
  const lately = `mean of the last ${RECENT_SECONDS} s`;
  return tiles(
    ['Running', number(mean((load) => load.running)), lately],
    ['Queued', number(queued), lately, queued >= 0.5 ? 'warn' : ''],
    ['Statements', count(all.executions), `${number(mean((load) => load.executions / load.length))} a second now`],
    ['Failed', count(all.failures), share(ratio(all.failures, all.executions)), all.failures ? 'bad' : ''],
    ['Time in statements', time(all.time), `${time(ratio(all.time, all.executions))} each`],
    all.mode === 'observe'
      ? ['Would hit', share(ratio(all.wouldHits, all.executions)), h('a', {href: '#/advisor'}, 'at most: see the advisor')]
      : ['Cache hits', share(ratio(all.hits, all.executions)), `saved ${time(all.saved)} with ${bytes(all.cacheBytes)}`]);
}
