// Draws the intervals of the standings, and keeps the parts with `data-refresh` up to date.
// Every page can be read, and every form sent, without this script.

import { replaceKeepingFocus } from "viewer/dom.js";
import { intervalPlot } from "viewer/interval-plot.js";
import { Refusal, poll } from "viewer/requests.js";
import { request } from "viewer/server.js";
import { putDraftsAway } from "./drafts.js";

const REFRESH_MS = { unfinished: 1000, other: 5000 };
/** The visitor was signed out, or the page is gone. */
const LASTING_REFUSALS = [401, 403, 404];
/** After this long without an answer, a form can be sent again. */
const RESEND_MS = 5000;

/** @param {string | undefined} text */
const numberOrNull = (text) => (Number.isNaN(Number(text)) ? null : Number(text));

/** @param {HTMLTableElement} table */
function completeRanking(table) {
  const rows = [...table.tBodies[0].rows];
  const entries = rows.map(({ dataset }, index) => ({
    name: dataset.name ?? "",
    rank: numberOrNull(dataset.rank),
    mean: numberOrNull(dataset.mean),
    ci95: numberOrNull(dataset.ci95),
    games: Number(dataset.games),
    unsolved: Number(dataset.unsolved),
    hasFault: rows[index].querySelector(".badge.bad") !== null,
  }));
  const plot = intervalPlot(entries);
  table.rows[0].cells[2].append(plot.axis());
  rows.forEach((row, index) => row.cells[2].append(plot.row(entries[index])));
}

/** @param {ParentNode} parent */
function completeRankings(parent) {
  for (const table of parent.querySelectorAll("table")) if (table.matches(".ranking")) completeRanking(table);
}

/** Each part as the server last sent it. */
const parts = new Map([...document.querySelectorAll("[data-refresh]")].map((part) => [part, part.innerHTML]));
/** A page that is the answer to a form can't be fetched from its own address. */
const source = document.querySelector("[data-refresh-from]")?.getAttribute("data-refresh-from") ?? location.href;

/** Replaces only the parts that changed, so that the focus, the scroll position and typed text stay. */
async function refresh() {
  const response = await request(source).catch((error) => {
    if (!(error instanceof Refusal && LASTING_REFUSALS.includes(error.status))) throw error;
    return new Response();
  });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const [part, html] of parts) {
    const fresh = page.getElementById(part.id);
    // The page has become another one, for example because a season has ended.
    if (!fresh) return location.replace(source.split("#")[0]);
    if (fresh.innerHTML === html) continue;
    parts.set(part, fresh.innerHTML);
    completeRankings(document.adoptNode(fresh));
    replaceKeepingFocus(part, [...fresh.childNodes]);
  }
}

/** @type {WeakMap<EventTarget, number>} */
const sentAt = new WeakMap();

/**
 * A second click would drop the answer to the first, such as the session of a new account.
 * @param {SubmitEvent} event
 */
function ignoreSecondClick(event) {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.method !== "post") return;
  if (event.timeStamp - (sentAt.get(form) ?? -Infinity) < RESEND_MS) event.preventDefault();
  else sentAt.set(form, event.timeStamp);
}

document.addEventListener("submit", ignoreSecondClick);
for (const form of document.querySelectorAll('form:is([action="/sign-out"], [action="/account/delete"])')) {
  form.addEventListener("submit", putDraftsAway);
}
// So that a reload fetches the page, and does not send the form again.
if (source !== location.href) history.replaceState(null, "", source + location.hash);
completeRankings(document);
if (parts.size > 0) poll(refresh, () => REFRESH_MS[document.querySelector("[data-unfinished]") ? "unfinished" : "other"]);
