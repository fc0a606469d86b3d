import {getById, wording} from '../api.js';
import {columnChart, phaseLegend, ranking, timeSplit} from '../charts.js';
import {h} from '../dom.js';
import {count, number, ratio, share, source, sum, time} from '../format.js';
import {badge, card, empty, findings, missing, sqlBlock, stack, tiles} from '../parts.js';
import {executionTable} from './history.js';
import {serverProfile} from './profile.js';
import {tiers} from './tiers.js';

export async function query({id}) {
  const [detail, words] = await Promise.all([getById('queries', id), wording()]);
  if (!detail) return missing('This JVM keeps no query with that id.');
  const {summary, executions, advice} = detail;
  return [
    h('div.head', h('h1', 'Query ', h('code', summary.query.id)), h('span.aside', source(summary.source))),
    sqlBlock(summary.query),
    detail.findings.length > 0 && findings(detail.findings, {withQuery: false}),
    totals(summary),
    h('div.pair',
      card('Latency', 'executions, by how long they took', histogram(detail.histogram)),
      card('Where the time goes', `mean of the ${count(executions.length)} kept, with the slowest`,
        executions.length ? timeSplit(executions) : empty('No execution is kept.'))),
    h('div.pair',
      card('Cache', advice.obstacle ? badge('not worth caching') : badge('worth caching', 'good'),
        h('p', advice.why), reasons(summary, words)),
      card('Invalidated by', null, invalidations(summary.invalidations, words))),
    summary.hits > 0 && tiers(Object.entries(summary.tiers).map(([tier, n]) => ({tier, executions: n}))),
    serverProfile(detail.profile),
    card('Sent by', 'sampled', detail.callers.length ? detail.callers.map(stack) : empty('No caller was sampled yet.')),
    executions.length > 0 && card('Executions', phaseLegend(), executionTable(executions, words)),
  ];
}

function totals(all) {
  return tiles(
    ['Executions', count(all.executions), `${count(all.failures)} failed`],
    ['Total time', time(all.time), `${time(all.mean)} each`],
    ['p50', time(all.p50)],
    ['p95', time(all.p95)],
    ['p99', time(all.p99), `slowest ${time(all.max)}`],
    ['Rows', number(all.meanRows), 'on average'],
    all.hits === 0 && all.wouldHits > 0
      ? ['Would hit', share(ratio(all.wouldHits, all.executions)), 'at most']
      : ['Cache hits', share(all.hitRatio), `saved ${time(all.saved)}`]);
}

function histogram(buckets) {
  if (buckets.length === 0) return empty('It has not returned yet.');
  const marks = new Set([0, Math.floor(buckets.length / 2), buckets.length - 1]);
  return columnChart({
    name: 'Executions by latency',
    series: [{label: 'Executions', tone: 'database'}],
    columns: buckets.map((bucket) => ({label: `up to ${time(bucket.upTo)}`, values: [bucket.executions]})),
    ticks: [...marks].map((i) => `≤ ${time(buckets[i].upTo)}`),
    least: 4,
  });
}

function reasons({reasons: all, executions}, words) {
  return ranking(Object.entries(all).sort(([, a], [, b]) => b - a).map(([reason, n]) => [
    [h('code', reason === 'none' ? 'hit' : reason), ' ', words.reasons[reason]],
    count(n),
    ratio(n, executions),
    {none: 'hit', observe_mode: 'would', verify: 'would'}[reason]]));
}

function invalidations(all, words) {
  if (all.length === 0) return empty('Nothing has put a result of it out of date.');
  const total = sum(all, (each) => each.times);
  return ranking(all.map(({cause, table, times}) => [
    [table && h('code', table), ' ', words.causes[cause]], count(times), ratio(times, total), 'queued']));
}
