// The address holds what a page shows. A control changes the address, and the page then shows what it names.
// So a link, a reload and Back need no code of their own.

import { Address, asText } from "viewer/address.js";
import { attempt, reportProblem } from "viewer/requests.js";

/** @import { Fields } from "viewer/address.js" */

/** Safari allows 100 changes of the address in ten seconds. So after a burst, they are spread out. */
const WRITES = { burst: 40, everyMs: 200 };
/** A longer value goes after the `#`, which is not sent to the server and so meets none of its limits. */
const LONGEST_QUERY_VALUE = 2000;

/** The address of what is shown. The browser's own may be a moment behind. */
let current = readUrl();
let isNewEntry = false;
/** While the page loads another entry of the history, what it still shows must not be written there. */
let isTraversing = false;
let nextWriteAt = -Infinity;
let timer = 0;

/** @returns {Record<string, string>} */
function readUrl() {
  return Object.fromEntries([...new URLSearchParams(location.search), ...new URLSearchParams(location.hash.slice(1))]);
}

function writeUrl() {
  clearTimeout(timer);
  timer = 0;
  if (isTraversing) return;
  const [query, fragment] = [new URLSearchParams(), new URLSearchParams()];
  for (const [name, value] of Object.entries(current)) {
    if (value !== "") (value.length > LONGEST_QUERY_VALUE ? fragment : query).set(name, value);
  }
  const url = Object.assign(new URL(location.href), { search: String(query), hash: String(fragment) });
  if (url.href !== location.href) {
    nextWriteAt = Math.max(nextWriteAt, performance.now() - WRITES.burst * WRITES.everyMs) + WRITES.everyMs;
    history[isNewEntry ? "pushState" : "replaceState"](null, "", url);
  }
  isNewEntry = false;
}

function writeSoon() {
  const wait = nextWriteAt - performance.now();
  if (wait <= 0) queueMicrotask(writeUrl);
  else timer ||= window.setTimeout(writeUrl, wait);
}

/**
 * Notes what the page already shows, such as a step or an option. Back does not undo it.
 * @param {Fields} changes
 */
export function saveInAddress(changes) {
  const before = JSON.stringify(current);
  current = asText({ ...current, ...changes });
  if (JSON.stringify(current) !== before) writeSoon();
}

/**
 * Shows what the address names, now and whenever it changes. Only the latest request is shown, and only once
 * all of it has arrived. If it fails, the earlier view is shown again, so the controls agree with the rest.
 * @template View
 * @param {(address: Address) => Promise<View>} load Fetches what is needed, and leaves the page alone.
 * @param {(view: View, address: Address) => void} show Sets the page and its controls. It may get a view twice.
 */
export function followAddress(load, show) {
  /** @type {View | undefined} */
  let shown;
  /** What has been chosen, and is not shown yet. @type {Fields} */
  let pending = {};
  let latestRequest = 0;
  let opening = Promise.resolve(false);

  /** @type {(view: View, problems: string[]) => void} */
  function present(view, problems) {
    const address = new Address(current);
    show((shown = view), address);
    current = asText({ ...current, ...address.changes });
    const all = [...problems, ...address.problems];
    if (all.length > 0) reportProblem(all.join("\n"));
  }

  /**
   * @param {Fields} changes
   * @param {"choice" | "history" | "refresh"} cause
   */
  async function open(changes, cause) {
    const request = ++latestRequest;
    pending = changes;
    const entry = cause === "history" ? readUrl() : null;
    isTraversing ||= entry !== null;
    const address = new Address({ ...(entry ?? current), ...changes });
    try {
      const view = await load(address);
      if (request !== latestRequest) return false;
      // The entry that is being left gets its last changes first.
      if (cause === "choice" && !isNewEntry) writeUrl();
      isNewEntry = cause === "choice" || (isNewEntry && cause === "refresh");
      isTraversing = false;
      current = asText({ ...(entry ?? current), ...changes, ...address.changes });
      pending = {};
      present(view, address.problems);
      writeSoon();
      return true;
    } catch (error) {
      if (request !== latestRequest) return false;
      pending = {};
      // The entry that could not be shown stays as it is.
      isNewEntry ||= isTraversing;
      isTraversing = false;
      if (shown !== undefined) present(shown, []);
      throw error;
    }
  }

  const openFromHistory = () => (opening = attempt(() => open({}, "history")));
  addEventListener("popstate", openFromHistory);
  openFromHistory();

  return {
    /**
     * Opens something else. Back returns from it.
     * @param {Fields} changes
     * @returns {Promise<boolean>} Whether it is shown.
     */
    go(changes) {
      const chosen = { ...pending, ...changes };
      return (opening = attempt(() => open(chosen, "choice")));
    },
    /** Loads the same address again, after the data has changed. */
    async refresh() {
      for (let awaited; awaited !== opening; ) await (awaited = opening);
      await (shown === undefined ? openFromHistory() : open({}, "refresh"));
    },
  };
}
