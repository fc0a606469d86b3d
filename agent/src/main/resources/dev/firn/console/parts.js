// The pieces that several views share.

import {h} from './dom.js';
import {clock, time, times} from './format.js';

const KEYWORDS = new RegExp(
  '\\b(select|distinct|from|where|(?:left |right |inner |cross )?join|on|and|or|group by|order by|'
  + 'having|limit|offset|union|with|insert into|values|update|set|delete|returning)\\b', 'i');
const FINDINGS = {
  n_plus_one: 'N+1 loop',
  pool_queuing: 'Pool queuing',
  huge_result: 'Huge result',
  long_transaction: 'Long transaction',
  exploding_join: 'Exploding join',
  spill: 'Spill to disk',
};

export const card = (title, aside, ...content) =>
  h('section.card', h('div.head', h('h2', title), aside && h('div.aside', aside)), content);

export const empty = (text) => h('p.empty', text);

export const missing = (text) => [h('h1', 'Not found'), h('section.card', empty(text))];

export const badge = (text, tone = '', title = null) => h(`span.badge.${tone}`, {title}, text);

export const tiles = (...all) => h('dl.tiles', all.filter(Boolean).map(([label, value, note, tone]) =>
  h(`div.${tone ?? ''}`, h('dt', label), h('dd', value), note && h('dd.note', note))));

export const facts = (...all) => h('dl.facts', all.filter(([, value]) => value).map(([label, value]) =>
  [h('dt', label), h('dd', value)]));

/** Takes each choice as its label, its address and whether it is the current one. */
export const choices = (name, all) => h('nav.choices', {'aria-label': name},
  all.map(([label, href, current]) => h('a', {href, 'aria-current': current}, label)));

const highlighted = (sql) => sql.split(KEYWORDS).map((part, i) => (i % 2 ? h('b', part) : part));

export const sqlBlock = (query) => h('pre.sql', {tabindex: 0}, highlighted(query.text));

/** Hides a long list of columns, which would push the tables out of sight. */
export function sqlLink(query, href = `#/queries/${query.id}`) {
  const brief = query.text.replace(/^(select) (?!.{0,27} from ).*?(?= from )/is, '$1 …');
  return h('a.sql', {href, title: query.text}, highlighted(brief));
}

/** Shortens a.b.Shop.order(Shop.java:12) to Shop.order(Shop.java:12). */
export const caller = (site) => site
  && h('code.caller', {title: site.frames.join('\n')}, site.frames[0].replace(/^[^(]*\.(?=[^.(]+\.[^.(]+\()/, ''));

export const stack = (site) => h('pre.stack', site.frames.join('\n'));

export const findings = (all, {withQuery = true} = {}) => h('div.findings', all.map((finding) =>
  h('article.finding',
    h('div.head',
      badge(FINDINGS[finding.kind] ?? finding.kind, 'warn'),
      h('span.aside', `${time(finding.time)} · ${times(finding.times)} · last at ${clock(finding.lastSeen)}`)),
    h('h3', finding.what),
    h('p.quiet', finding.why),
    h('p', finding.action),
    h('div.where', withQuery && finding.query && sqlLink(finding.query), caller(finding.caller)))));

export const outcome = ({outcome: label, reason}, words) => badge(
  label === 'hit' || label === 'would_hit' ? label.replace('_', ' ') : `${label}: ${reason}`,
  {hit: 'good', would_hit: 'maybe'}[label],
  words.reasons[reason]);
