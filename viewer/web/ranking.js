// One ranking, as a table.

import { make } from "viewer/dom.js";
import { formatMean, formatNumber } from "viewer/format.js";
import { intervalPlot } from "viewer/interval-plot.js";

/** @import { Entry } from "viewer/api.js" */

/**
 * Returns the head and the body of the table.
 * @param {Entry[]} entries
 * @param {{ isIcarus: boolean, onBadge: (entry: Entry) => void }} options
 */
export function rankingTable(entries, { isIcarus, onBadge }) {
  const plot = intervalPlot(entries.map((entry) => ({ ...entry, isOutlier: isBroken(entry) })));
  const head = make(
    "tr",
    {},
    make("th", { scope: "col", ariaLabel: "Rank" }, "#"),
    make("th", { scope: "col" }, "Entry"),
    make("th", { scope: "col", ariaLabel: "Interval" }, plot.axis()),
    make("th", { scope: "col" }, "Mean"),
  );
  const rows = entries.map((entry) =>
    make(
      "tr",
      entry.rank === 1 ? "first" : "",
      make("td", {}, make("span", "rank", String(entry.rank ?? "–"))),
      make("th", { scope: "row" }, make("bdi", {}, entry.name), " ", ...badges(entry, isIcarus, onBadge)),
      make("td", {}, plot.row(entry)),
      make("td", {}, formatMean(entry)),
    ),
  );
  return [make("thead", {}, head), make("tbody", {}, ...rows)];
}

/** @param {Entry} entry */
const isBroken = ({ faults, unsolved, games }) => faults.length > 0 || unsolved > games / 10;

/**
 * @param {Entry} entry
 * @param {boolean} isIcarus
 * @param {(entry: Entry) => void} onBadge
 */
function badges(entry, isIcarus, onBadge) {
  const { audit, faults, unsolved } = entry;
  /** @type {(text: string, isBad: boolean) => HTMLElement} */
  const badge = (text, isBad) =>
    make(
      "button",
      { type: "button", className: isBad ? "badge bad" : "badge plain", onclick: () => onBadge(entry) },
      text,
    );
  return [
    ...(audit ? [badge(audit.label, audit.is_finding)] : []),
    ...faults.map((label) => badge(label, true)),
    ...(isIcarus && unsolved > 0 ? [make("span", "badge plain", `${formatNumber(unsolved)} unsolved`)] : []),
  ];
}
