// The page's address holds what the page shows, so that it can be bookmarked and shared.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Fields */

/** Browsers limit how often the address may change. */
const SAVE_EVERY_MS = 300;

/** @type {Fields | null} */
let unsaved = null;
let savedAt = -Infinity;

/** @param {string} name */
export const urlText = (name) => new URLSearchParams(location.search).get(name);

/**
 * Null unless the parameter is a whole number. It is not for seeds, which a number would round.
 * @param {string} name
 */
export function urlInteger(name) {
  const text = urlText(name) ?? "";
  return /^\d+$/.test(text) ? Number(text) : null;
}

/** @param {Fields} fields Those that are null, undefined or false are left out. */
export function queryString(fields) {
  const given = Object.entries(fields).filter(([, value]) => (value ?? false) !== false);
  return `?${new URLSearchParams(given.map(([name, value]) => [name, value === true ? "1" : String(value)]))}`;
}

/** @param {Fields} changes */
export function saveInUrl(changes) {
  if (!unsaved) setTimeout(save, savedAt + SAVE_EVERY_MS - performance.now());
  unsaved = { ...unsaved, ...changes };
}

function save() {
  const current = Object.fromEntries(new URLSearchParams(location.search));
  history.replaceState(null, "", queryString({ ...current, ...unsaved }));
  unsaved = null;
  savedAt = performance.now();
}
