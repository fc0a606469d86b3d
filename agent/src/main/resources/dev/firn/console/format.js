// Figures as people read them.

const TIME_UNITS = [[7200, 3600, 'h'], [120, 60, 'min'], [1, 1, 's'], [1e-3, 1e-3, 'ms'], [0, 1e-6, 'µs']];
const BYTE_UNITS = [[2 ** 30, 'GB'], [2 ** 20, 'MB'], [2 ** 10, 'KB'], [0, 'B']];
const WHOLE = new Intl.NumberFormat('en', {maximumFractionDigits: 0});
const BRIEF = new Intl.NumberFormat('en', {maximumSignificantDigits: 2});
const CLOCK = new Intl.DateTimeFormat('en-GB', {timeStyle: 'medium'});
const DAY = new Intl.DateTimeFormat('en-GB', {day: 'numeric', month: 'short'});

export const NONE = '–';

export const count = (value) => (value === null ? NONE : WHOLE.format(value));

export const number = (value) => (value < 10 ? BRIEF.format(Number(value.toFixed(2))) : count(value));

/** Only all is 100%, and only none is 0%. */
export function share(value) {
  if (value > 0 && value < 0.005) return '<1%';
  return `${Math.min(Math.round(100 * value), value < 1 ? 99 : 100)}%`;
}

export function time(seconds) {
  if (!(seconds > 0)) return seconds === 0 ? '0' : NONE;
  const [, size, unit] = TIME_UNITS.find(([least]) => seconds >= least);
  return `${number(seconds / size)} ${unit}`;
}

export function bytes(value) {
  const [size, unit] = BYTE_UNITS.find(([least]) => value >= least);
  return `${number(value / (size || 1))} ${unit}`;
}

/** In the browser's time zone, with the day unless it is today. */
export function clock(instant) {
  const date = new Date(instant);
  const today = date.toDateString() === new Date().toDateString();
  return today ? CLOCK.format(date) : `${DAY.format(date)} ${CLOCK.format(date)}`;
}

export const times = (value) => (value === 1 ? 'once' : `${count(value)} times`);

export function source({system, host, port, database}) {
  return [system, host && (port ? `${host}:${port}` : host), database].filter(Boolean).join(' · ');
}

export const sum = (items, figure) => items.reduce((total, item) => total + figure(item), 0);

export const ratio = (part, whole) => (whole > 0 ? part / whole : 0);
