import {h} from './dom.js';
import {count} from './format.js';
import {route, withOptions} from './route.js';

const MAX_ROWS = 200;

/** A column of figures. Its value sorts it, and is shown through the format. */
export const figure = (key, title, value, format, hint) =>
  ({key, title, hint, value, kind: 'figure', cell: (row) => format(value(row), row)});

/** The column that takes the width left over. */
export const wide = (title, cell) => ({title, cell, kind: 'wide'});

export const plain = (title, cell) => ({title, cell, kind: 'plain'});

/** With a default order, the figures sort by the options in the address. */
export function table(columns, rows, defaultOrder) {
  const {sort, order} = route().options;
  const withKey = (key) => key && columns.find((column) => column.key === key);
  const sorted = defaultOrder && (withKey(sort) || withKey(defaultOrder));
  const sign = order === 'asc' ? 1 : -1;
  const ordered = sorted ? [...rows].sort((a, b) => sign * (sorted.value(a) - sorted.value(b))) : rows;

  const heading = (column) => {
    const current = column === sorted;
    const href = withOptions({sort: column.key, order: current && sign < 0 ? 'asc' : ''});
    return h(`th.${column.kind}`,
      {scope: 'col', title: column.hint, 'aria-sort': current && (sign < 0 ? 'descending' : 'ascending')},
      sorted && column.key ? h('a', {href}, column.title) : column.title);
  };
  return h('div.scroll',
    h('table',
      h('thead', h('tr', columns.map(heading))),
      h('tbody', ordered.slice(0, MAX_ROWS).map((row) =>
        h('tr', columns.map((column) => h(`td.${column.kind}`, column.cell(row))))))),
    rows.length > MAX_ROWS && h('p.empty', `The first ${MAX_ROWS} of ${count(rows.length)}.`));
}
