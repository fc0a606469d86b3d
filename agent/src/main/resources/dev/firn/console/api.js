const PATIENCE_MILLIS = 10_000;

let words;

/** A report, or null if Firn keeps none by that name. */
export async function get(path) {
  // Built from the origin, since fetch refuses an address that holds a password.
  const address = new URL(`api/${path}`, location.origin + location.pathname);
  const response = await fetch(address, {signal: AbortSignal.timeout(PATIENCE_MILLIS)});
  if (response.status === 404) return null;
  if (!response.ok) throw new Error((await response.text()).trim());
  return response.json();
}

export async function getById(kind, id) {
  return /^[0-9a-f]+$/i.test(id) ? get(`${kind}/${id.toLowerCase()}`) : null;
}

/** The reasons and causes in plain words. */
export async function wording() {
  words ??= await get('wording');
  return words;
}
