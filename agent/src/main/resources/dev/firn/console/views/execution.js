import {get, getById, wording} from '../api.js';
import {timeSplit} from '../charts.js';
import {h} from '../dom.js';
import {clock, count, source, time} from '../format.js';
import {badge, card, facts, missing, outcome, sqlBlock, stack} from '../parts.js';
import {failure, state} from './history.js';
import {serverProfile} from './profile.js';

export async function execution({id}) {
  // In this order, so that one which returns in between is not missed.
  const running = (await get('history/running')).find((each) => each.id === id);
  const found = running ?? await getById('executions', id);
  if (!found) {
    return missing('This JVM keeps no execution with that id. It keeps the slowest, the failed and some recent ones.');
  }
  return [
    h('div.head',
      h('h1', 'Execution ', h('code', found.id)),
      h('a.aside', {href: `#/queries/${found.query.id}`}, 'The profile of this query')),
    sqlBlock(found.query),
    running
      ? card('Details', null, facts(['Status', state(found)], ['Age', time(found.age)], ...origin(found)))
      : returned(found, await wording()),
    found.profile && serverProfile(found.profile),
    found.caller && card('Sent by', null, stack(found.caller)),
  ];
}

const origin = (found) =>
  [['Started', clock(found.start)], ['Database', source(found.source)], ['Thread', found.thread]];

function returned(past, words) {
  const error = past.failure;
  return h('div.pair',
    card('Details', null, facts(
      ['Status', error ? failure(error) : badge('succeeded', 'good')],
      ['Error', error && `${error.type}, vendor code ${error.vendorCode}`],
      ['Answered by', past.tier === 'database' ? 'the database' : `Firn’s ${past.tier} tier`],
      ['Cache', [outcome(past, words), ' ', words.reasons[past.reason]]],
      ['Rows', count(past.rows)],
      ['Batch size', past.batchSize > 0 && count(past.batchSize)],
      ...origin(past),
      ['Snowflake query id', past.serverQuery && h('code', past.serverQuery.id)],
      ['Warehouse', past.serverQuery?.warehouse],
      ['Trace id', past.traceId && h('code', past.traceId)])),
    card('Where the time went', `${time(past.times.total)} in all`, timeSplit([past])));
}
