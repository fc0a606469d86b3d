import {ranking} from '../charts.js';
import {h} from '../dom.js';
import {count, ratio, share, sum, time} from '../format.js';
import {card} from '../parts.js';

const MEANINGS = {
  result: 'a repeat, from this JVM’s memory',
  metadata: 'counts, extremes and the schema',
  shared: 'a result that another JVM fetched',
  warehouse: 'computed on a local copy',
  database: 'everything else',
};

/** Takes each tier's name and executions, and the time that they took where it is known. */
export function tiers(all) {
  const total = sum(all, (each) => each.executions);
  return card('Who answered', null, h('div.tiers', ranking(all.map((each) => [
    [h('code', each.tier), ' ', MEANINGS[each.tier]],
    [count(each.executions), share(ratio(each.executions, total)),
      each.time && `${time(each.time / each.executions)} each`].filter(Boolean).join(' · '),
    ratio(each.executions, total),
    each.tier === 'database' ? 'database' : 'hit']))));
}
