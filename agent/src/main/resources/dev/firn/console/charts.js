// Charts made of plain elements, which follow the page's width and colours by themselves.

import {h} from './dom.js';
import {number, ratio, share, sum, time} from './format.js';

const percent = (part, whole) => `${(100 * Math.min(ratio(part, whole), 1)).toFixed(2)}%`;

const key = ({tone, label}, value) => h('span.key', h(`i.${tone}`), label, value && h('b', value));

/** The next round number, whose half is round too. */
function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 2, 3, 4, 6, 8, 10].find((step) => step * power >= value);
}

/**
 * Stacked columns. Each series has a label and a tone. Each column has a label and one value for
 * each series, or none where nothing was recorded.
 */
export function columnChart({name, series, columns, ticks, least = 1}) {
  const peak = Math.max(0, ...columns.map(({values}) => sum(values, (value) => value)));
  const top = ceiling(Math.max(peak, least));
  const column = ({label, values}) => h('div.column',
    values.map((value, i) => h(`i.${series[i].tone}`, {style: `height: ${percent(value, top)}`})),
    values.length > 0 && h('div.tip', label, values.map((value, i) => key(series[i], number(value)))));
  return h('figure.chart', {role: 'img', 'aria-label': `${name}, at most ${number(peak)}`},
    h('div.scale', [top, top / 2, 0].map((value) => h('span', number(value)))),
    h('div.plot', columns.map(column)),
    h('div.ticks', ticks.map((tick) => h('span', tick))));
}

export const legend = (series) => h('div.legend', series.map((each) => key(each)));

export const meter = (part, whole, tone = 'database') =>
  h('span.meter', h(`i.${tone}`, {style: `width: ${percent(part, whole)}`}));

/** Takes each row as its label, its figure, its part of the whole and its tone. */
export const ranking = (rows) => h('ul.ranking', rows.map(([label, figure, part, tone]) =>
  h('li', h('span', label), h('b', figure), meter(part, 1, tone))));

const PHASES = [
  {key: 'connection', label: 'Waiting for a connection', tone: 'queued'},
  {key: 'queue', label: 'In Firn’s queue', tone: 'failed'},
  {key: 'executing', label: 'Executing', tone: 'database'},
  {key: 'fetching', label: 'Fetching', tone: 'fetching'},
];

export const phaseLegend = () => legend(PHASES);

export function splitBar(times) {
  const parts = PHASES.filter((phase) => times[phase.key] > 0);
  return h('span.meter.split',
    {title: parts.map((phase) => `${phase.label}: ${time(times[phase.key])}`).join('\n')},
    parts.map((phase) => h(`i.${phase.tone}`, {style: `width: ${percent(times[phase.key], times.total)}`})));
}

/** Where the time of these executions went, on average. */
export function timeSplit(executions) {
  const all = executions.map((execution) => execution.times);
  const means = PHASES.map((phase) => {
    const known = all.filter((times) => times[phase.key] !== null);
    return {...phase, mean: known.length ? sum(known, (times) => times[phase.key]) / known.length : null};
  });
  const total = sum(means, ({mean}) => mean ?? 0);
  return ranking(means.map(({label, mean, tone}) => [
    label,
    mean ? `${time(mean)} · ${share(mean / total)}` : mean === 0 ? 'none' : 'not sampled',
    ratio(mean, total),
    tone]));
}
