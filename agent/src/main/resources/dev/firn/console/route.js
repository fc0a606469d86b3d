// All that selects a view is in the address, as in #/queries?sort=p95, so any view can be linked to.

export function route() {
  const [path, ...query] = location.hash.replace(/^#\/?/, '').split('?');
  const [page, id = ''] = path.split('/');
  return {path, page, id, options: Object.fromEntries(new URLSearchParams(query.join('?')))};
}

/** A link to this view with other options. An empty one is dropped. */
export function withOptions(changes, {path, options} = route()) {
  const kept = Object.entries({...options, ...changes}).filter(([, value]) => value);
  return `#/${path}${kept.length ? `?${new URLSearchParams(kept)}` : ''}`;
}
