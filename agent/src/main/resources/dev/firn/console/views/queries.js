import {get} from '../api.js';
import {meter} from '../charts.js';
import {h} from '../dom.js';
import {count, NONE, number, ratio, share, sum, time} from '../format.js';
import {caller, empty, sqlLink} from '../parts.js';
import {figure, table, wide} from '../table.js';

const RECENT_MILLIS = 30_000;
const NOTHING_YET = 'No statement has run yet.';

let earlier = [];

/** Adds what each query has cost since an earlier visit: an incident hides in long-run totals. */
function withRecentLoad({overview, queries: all}) {
  const at = Date.parse(overview.now);
  earlier = earlier.filter((visit) => at - visit.at <= RECENT_MILLIS);
  earlier.push({at, spent: new Map(all.map((each) => [each.query.id, each.time]))});
  const seconds = (at - earlier[0].at) / 1000;
  const grown = (each) => Math.max(each.time - (earlier[0].spent.get(each.query.id) ?? 0), 0);
  return all.map((each) => ({...each, load: seconds < 3 ? null : grown(each) / seconds}));
}

function columns({overview, queries: all}) {
  const total = sum(all, (each) => each.time);
  return [
    wide('Query', (row) => [sqlLink(row.query), caller(row.caller)]),
    figure('now', 'Now', (row) => row.load, (load) => (load === null ? NONE : load.toFixed(2)),
      'Executions under way, on average while this page watched, up to 30 s'),
    figure('time', 'Total time', (row) => row.time, (spent) => [time(spent), meter(spent, total)]),
    figure('count', 'Count', (row) => row.executions, count),
    figure('p50', 'p50', (row) => row.p50, time),
    figure('p95', 'p95', (row) => row.p95, time),
    figure('max', 'Max', (row) => row.max, time),
    figure('rows', 'Rows', (row) => row.meanRows, number, 'Returned or changed, on average'),
    overview.mode === 'observe'
      ? figure('hits', 'Would hit', (row) => ratio(row.wouldHits, row.executions), share, 'An upper bound')
      : figure('hits', 'Hits', (row) => row.hitRatio, share),
    figure('failed', 'Failed', (row) => row.failures, (n) => (n ? h('b.bad', count(n)) : NONE)),
  ];
}

export function busiestTable(top, rows) {
  const busiest = withRecentLoad(top).sort((a, b) => b.load - a.load).slice(0, rows);
  return busiest.length ? table(columns(top), busiest) : empty(NOTHING_YET);
}

export async function queries({options: {q = ''}}) {
  const top = await get('top');
  const words = q.toLowerCase().split(/\s+/);
  const matching = withRecentLoad(top).filter(({query, caller: site}) => {
    const text = `${query.id} ${query.text} ${site?.frames[0] ?? ''}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
  return [
    h('div.head',
      h('h1', 'Queries'),
      h('span.aside', q
        ? `${count(matching.length)} of ${count(top.queries.length)} match “${q}”`
        : 'Statements that differ only in their values count as one')),
    h('section.card', matching.length
      ? table(columns(top), matching, 'time')
      : empty(q ? 'No query matches.' : NOTHING_YET)),
  ];
}
