// Draws the intervals of the standings, and keeps an unfinished submission's page up to date.
// Every page can be read, and every form sent, without this script.

import { intervalPlot } from "viewer/interval-plot.js";

const REFRESH_MILLISECONDS = 1000;

/** @param {string | undefined} text */
const numberOrNull = (text) => (Number.isNaN(Number(text)) ? null : Number(text));

/** @param {HTMLTableElement} table */
function drawIntervals(table) {
  const rows = [...table.tBodies[0].rows];
  const entries = rows.map((row) => ({
    mean: numberOrNull(row.dataset.mean),
    ci95: numberOrNull(row.dataset.ci95),
    isOutlier: row.querySelector(".badge.bad") !== null,
  }));
  const plot = intervalPlot(entries);
  table.rows[0].cells[2].append(plot.axis());
  rows.forEach((row, index) => row.cells[2].append(plot.row(entries[index])));
}

/** Replaces only the parts that changed, so that the focus and the scroll position stay. */
async function refresh() {
  const response = await fetch(location.href);
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll("[data-refresh]")) {
    const fresh = page.getElementById(part.id);
    if (fresh && !fresh.isEqualNode(part)) part.replaceChildren(...fresh.childNodes);
  }
}

document.querySelectorAll("table").forEach((table) => table.matches(".ranking") && drawIntervals(table));

while (document.querySelector("[data-unfinished]")) {
  await new Promise((resolve) => setTimeout(resolve, REFRESH_MILLISECONDS));
  // The site may be restarting. The next round tries again.
  await refresh().catch(() => {});
}
