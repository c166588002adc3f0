// Drafts live in the browser's storage, which all tabs share. Every edit is written at once.
//
// Each account has its own, since a class shares its computers. Without a session they stay on show only in the tabs
// that their owner had open, until the owner signs out. What is typed without a session goes to whoever signs in next.

/** @typedef {{ code: string, savedAt: number, isUnclaimed?: boolean }} Draft */

const OWNER = "labyrinth/owner";
const GUEST = "guest";
/** For each piece of code, how many drafts are kept after something else has taken their place. */
const EARLIER_DRAFTS = 10;
/** An edit that removes more characters than this may be a slip, and undo does not outlast the page. */
const LARGE_EDIT = 200;

/** The account that was last signed in, if this tab has seen its session. */
function owner() {
  const last = localStorage.getItem(OWNER);
  return last !== null && last === sessionStorage.getItem(OWNER) ? last : GUEST;
}

/** @type {(kind: "draft" | "earlier", name: string, whose?: string) => string} */
const keyOf = (kind, name, whose = owner()) => `labyrinth/${whose}/${kind}/${name}`;
/** @param {string} key */
const read = (key) => JSON.parse(localStorage.getItem(key) ?? "null");

/** @type {(name: string) => Draft | null} */
export const readDraft = (name) => read(keyOf("draft", name));

/** @type {(name: string) => Draft[]} The newest first. */
export const earlierDrafts = (name) => read(keyOf("earlier", name)) ?? [];

/**
 * @param {string} name
 * @param {string} code
 * @param {{ seen: string | null, isSignedIn: boolean }} writer `seen` is the draft that this edit began from. If
 *   another tab has saved a different one meanwhile, that one is kept as an earlier draft.
 */
export function saveDraft(name, code, { seen, isSignedIn }) {
  const stored = readDraft(name)?.code;
  if (stored !== seen || removedLength(stored ?? "", code) > LARGE_EDIT) keepAsEarlier(name);
  localStorage.setItem(keyOf("draft", name), JSON.stringify({ code, savedAt: Date.now(), isUnclaimed: !isSignedIn }));
}

/** @type {(before: string, after: string) => number} */
function removedLength(before, after) {
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  return before.length - start - end;
}

/** @param {string} name */
export function keepAsEarlier(name) {
  const draft = readDraft(name);
  if (draft) addEarlier(name, draft);
}

/** @type {(name: string, draft: Draft) => void} */
function addEarlier(name, draft) {
  const others = earlierDrafts(name).filter(({ code }) => code !== draft.code);
  localStorage.setItem(keyOf("earlier", name), JSON.stringify([draft, ...others].slice(0, EARLIER_DRAFTS)));
}

/** @param {number} account It is signed in now, and takes over what was typed without a session. */
export function claimDrafts(account) {
  const previous = owner();
  const prefix = keyOf("draft", "", previous);
  for (const storage of [localStorage, sessionStorage]) storage.setItem(OWNER, String(account));
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(prefix))) {
    const [name, draft] = [key.slice(prefix.length), read(key)];
    if (previous !== GUEST && !draft.isUnclaimed) continue;
    if (previous === GUEST) {
      for (const earlier of (read(keyOf("earlier", name, GUEST)) ?? []).reverse()) addEarlier(name, earlier);
    }
    saveDraft(name, draft.code, { seen: draft.code, isSignedIn: true });
    if (previous === GUEST) for (const each of [key, keyOf("earlier", name, GUEST)]) localStorage.removeItem(each);
    else localStorage.setItem(key, JSON.stringify({ ...draft, isUnclaimed: false }));
  }
}

export const putDraftsAway = () => localStorage.removeItem(OWNER);

/** @type {(name: string) => any} A small thing that the editor remembers between visits. */
export const recall = (name) => read(`labyrinth/memory/${name}`);

/** @type {(name: string, value: unknown) => void} */
export const remember = (name, value) => localStorage.setItem(`labyrinth/memory/${name}`, JSON.stringify(value));
