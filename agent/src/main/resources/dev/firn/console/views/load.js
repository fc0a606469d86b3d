// The overview's two charts.

import {columnChart, legend} from '../charts.js';
import {h} from '../dom.js';
import {clock} from '../format.js';
import {card, choices} from '../parts.js';
import {withOptions} from '../route.js';

const COLUMNS = 60;
const RANGES = new Map([['1m', 60], ['5m', 300], ['1h', 3600], ['6h', 21600]]);

const LOAD = [
  {label: 'Running', tone: 'database', rate: (load) => load.running},
  {label: 'Queued', tone: 'queued', rate: (load) => load.queued},
];
const perSecond = (label, tone, amount) =>
  ({label, tone, rate: (load) => Math.max(amount(load), 0) / load.length});
const ANSWERS = [
  perSecond('Database', 'database', (load) => load.executions - load.hits - load.wouldHits - load.failures),
  perSecond('Would hit', 'would', (load) => load.wouldHits),
  perSecond('Cache hit', 'hit', (load) => load.hits),
  perSecond('Failed', 'failed', (load) => load.failures),
];

const seconds = (instant) => Date.parse(instant) / 1000;

/** Averages the samples, which are of uneven length, over columns of one width. */
function resample(samples, series, start, width) {
  const columns = Array.from({length: COLUMNS}, () => ({covered: 0, sums: series.map(() => 0)}));
  for (const sample of samples) {
    const from = (seconds(sample.start) - start) / width;
    const to = from + sample.length / width;
    for (let i = Math.max(Math.floor(from), 0); i < Math.min(to, COLUMNS); i++) {
      const overlap = Math.min(to, i + 1) - Math.max(from, i);
      columns[i].covered += overlap;
      series.forEach(({rate}, s) => { columns[i].sums[s] += overlap * rate(sample); });
    }
  }
  return columns.map(({covered, sums}, i) => ({
    label: clock(1000 * (start + i * width)),
    values: covered > 0 ? sums.map((total) => total / covered) : [],
  }));
}

export function loadCharts(overview, wanted) {
  const young = seconds(overview.now) - seconds(overview.since) < 180;
  const range = RANGES.has(wanted) ? wanted : young ? '1m' : '5m';
  const span = RANGES.get(range);
  const width = span / COLUMNS;
  const start = Math.ceil((seconds(overview.now) - 1) / width) * width - span;
  const samples = span > 300 ? overview.lastHours : overview.lastMinutes;
  const ticks = [0, 0.5, 1].map((part) => clock(1000 * (start + part * span)));
  const chart = (name, series) =>
    card(name, legend(series), columnChart({name, series, ticks, columns: resample(samples, series, start, width)}));
  const absent = overview.mode === 'observe' ? overview.hits === 0 && 'hit' : overview.wouldHits === 0 && 'would';
  return [
    h('div.head',
      h('h2', 'Load'),
      choices('Time range', [...RANGES.keys()].map((each) => [each, withOptions({range: each}), each === range]))),
    h('div.pair',
      chart('Statements at once, on average', LOAD),
      chart('Statements a second', ANSWERS.filter(({tone}) => tone !== absent))),
  ];
}
