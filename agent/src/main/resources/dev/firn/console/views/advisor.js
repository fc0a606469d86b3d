import {get} from '../api.js';
import {meter} from '../charts.js';
import {h} from '../dom.js';
import {bytes, clock, count, share, time} from '../format.js';
import {badge, card, empty, sqlLink, tiles} from '../parts.js';
import {figure, plain, table, wide} from '../table.js';

const statement = wide('Query', (item) => [sqlLink(item.query), h('span.below', item.why)]);
const executions = figure('count', 'Count', (item) => item.executions, count);
const spent = figure('time', 'Time spent', (item) => item.time, time);

function acceleration({caveat, eligible, ineligible, copies}) {
  const inDatabase = figure('database', 'In the database', (item) => item.inDatabase, time);
  return [
    eligible.length > 0 && card('Faster in the warehouse', null, h('p.calm', caveat), table([
      statement,
      inDatabase,
      figure('local', 'In the warehouse', (item) => item.inWarehouse, (each, item) => (item.measured ? '' : '~') + time(each)),
      executions,
    ], eligible)),
    ineligible.length > 0 && card('Slow, but not for the warehouse', null,
      table([statement, plain('Reason', (item) => badge(item.obstacle)), inDatabase, executions], ineligible)),
    copies.length > 0 && card('Copies', null, table([
      wide('Table', (copy) => [copy.table, h('span.below', copy.columns.join(', '))]),
      plain('Searchable', (copy) => copy.searchable.join(', ')),
      figure('done', 'Done', (copy) => copy.progress, share),
      figure('rows', 'Rows', (copy) => copy.rows, count),
      figure('disk', 'Disk', (copy) => copy.bytes, bytes),
    ], copies)),
  ];
}

export async function advisor() {
  const advice = await get('advice');
  const bounded = advice.basis === 'upper_bound';
  const atMost = (text) => (bounded ? `≤ ${text}` : text);
  const memory = (size) => (bounded ? `≈ ${bytes(size)}` : bytes(size));
  return [
    h('div.head', h('h1', 'Advisor'), h('span.aside', badge(advice.basis.replace('_', ' ')), ` since ${clock(advice.since)}`)),
    h('p.calm.caveat', advice.caveat),
    tiles(
      ['Hit ratio', atMost(share(advice.hitRatio)), `of ${count(advice.executions)} statements`],
      ['Database time saved', atMost(time(advice.saved)), `against ${time(advice.time)} spent`],
      ['Memory', memory(advice.bytes), 'for the queries worth caching']),
    card('Worth caching', null, advice.worthCaching.length === 0 ? empty('No query repeats often enough yet.') : table([
      statement,
      figure('saved', 'Saved', (item) => item.saved, (saved) => [atMost(time(saved)), meter(saved, advice.saved, 'hit')]),
      figure('hits', 'Hit ratio', (item) => item.hitRatio, (part) => atMost(share(part))),
      figure('memory', 'Memory', (item) => item.bytes, memory),
      executions,
      spent,
    ], advice.worthCaching, 'saved')),
    advice.autoSuspend.length > 0 && card('Snowflake’s auto-suspend', null,
      h('ul.remarks', advice.autoSuspend.map(({warehouse, text}) => h('li', h('code', warehouse), ' ', text)))),
    advice.others.length > 0 && card('Not worth caching', null,
      table([statement, plain('Reason', (item) => badge(item.obstacle)), executions, spent], advice.others, 'time')),
    ...acceleration(advice.acceleration),
  ];
}
