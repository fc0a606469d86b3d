import {get, wording} from '../api.js';
import {phaseLegend, splitBar} from '../charts.js';
import {h} from '../dom.js';
import {clock, count, time} from '../format.js';
import {badge, caller, card, choices, empty, missing, outcome, sqlLink} from '../parts.js';
import {figure, plain, table, wide} from '../table.js';

const LISTS = new Map([
  ['slowest', {label: 'Slowest', title: 'The slowest executions', none: 'No statement has run yet.'}],
  ['failed', {label: 'Failed', title: 'The latest failures', none: 'No statement has failed.'}],
  ['recent', {label: 'Recent', title: 'The latest executions that were kept', none: 'No statement has run yet.'}],
  ['running', {label: 'Running now', title: 'Statements that have not returned', none: 'Nothing is running.'}],
]);

const statement = wide('Query', (row) => [sqlLink(row.query, `#/executions/${row.id}`), caller(row.caller)]);

export const failure = ({type, sqlState}) => badge(`failed: ${sqlState ?? type.split('.').at(-1)}`, 'bad', type);

export function state({queued, blocked}) {
  if (!blocked) return queued ? badge('queued', 'warn') : badge('running', 'maybe');
  const sessions = blocked.bySessions.length ? ` by session ${blocked.bySessions.join(', ')}` : '';
  return [badge(`blocked${sessions}`, 'bad'), h('span.below', blocked.lock)];
}

export function executionTable(executions, words) {
  return table([
    plain('Started', (row) => clock(row.start)),
    statement,
    figure('time', 'Time', (row) => row.times.total, time),
    plain('Spent on', (row) => splitBar(row.times)),
    figure('rows', 'Rows', (row) => row.rows, count),
    plain('Outcome', (row) => (row.failure ? failure(row.failure) : outcome(row, words))),
  ], executions);
}

export function runningTable(running) {
  return table([
    plain('Started', (row) => clock(row.start)),
    statement,
    figure('age', 'Age', (row) => row.age, time),
    plain('State', state),
    plain('Thread', (row) => h('span.thread', {title: row.thread}, row.thread)),
  ], running);
}

export async function history({id}) {
  const name = id || 'slowest';
  const list = LISTS.get(name);
  if (!list) return missing('There is no such list.');
  const [rows, words] = await Promise.all([get(`history/${name}`), wording()]);
  const past = name !== 'running';
  const content = () => (past ? executionTable(rows, words) : runningTable(rows));
  return [
    h('div.head',
      h('h1', 'History'),
      choices('Lists', [...LISTS].map(([each, {label}]) => [label, `#/history/${each}`, each === name]))),
    card(list.title, past && rows.length > 0 && phaseLegend(), rows.length ? content() : empty(list.none)),
  ];
}
