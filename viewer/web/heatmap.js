// Every Icarus against every Daedalus, as a table of coloured buttons.

import { legend, make } from "viewer/dom.js";
import { formatMean, formatNumber } from "viewer/format.js";
import { nameLabel } from "viewer/layout.js";
import { withoutOutliers } from "viewer/outliers.js";

/** @import { Entry, Pairing, Standings } from "viewer/api.js" */

/**
 * Returns the head and body of the table, and the keys of its legend.
 * @param {Standings} standings
 * @param {boolean} byGap Colour by the gap to the best bot against the same Daedalus, instead of by the mean.
 * @param {(pairing: Pairing) => void} onOpen
 */
export function heatMap({ icarus, daedalus, pairings }, byGap, onOpen) {
  const { low, high, shareOf } = colourScale(pairings, byGap);
  const byNames = new Map(pairings.map((pairing) => [JSON.stringify([pairing.icarus, pairing.daedalus]), pairing]));
  /** @type {(bot: Entry, server: Entry) => HTMLElement} */
  const cell = (bot, server) => {
    const pairing = byNames.get(JSON.stringify([bot.name, server.name]));
    if (!pairing?.method) return make("td", {}, make("span", { className: "pending", title: "Not played yet" }, "…"));
    return make("td", {}, pairingButton(pairing, shareOf(pairing), onOpen));
  };
  const rows = icarus.map((bot) =>
    make("tr", {}, header(bot.name, "row"), ...daedalus.map((server) => cell(bot, server))),
  );
  const columns = daedalus.map(({ name }) => header(name, "col"));
  for (const column of columns) column.style.width = `${100 / columns.length}%`;

  const sign = byGap ? "+" : "";
  const keys = [make("span", {}, `${sign}${formatNumber(low)}`, make("i", "key ramp"), `${sign}${formatNumber(high)}`)];
  if (pairings.some(isLeftOut)) keys.unshift(...legend({ "left-out": "Not counted for the bot" }));
  if (pairings.some(({ faults }) => faults.length > 0)) keys.unshift(...legend({ faulty: "Fault" }));
  return { table: [make("thead", {}, make("tr", {}, make("td"), ...columns)), make("tbody", {}, ...rows)], keys };
}

/** @type {(name: string, scope: string) => HTMLElement} */
const header = (name, scope) => make("th", { scope }, nameLabel(name));

/** @param {Pairing} pairing */
const isLeftOut = ({ counted, not_played }) => !counted && not_played === null;

/**
 * @param {Pairing} pairing
 * @param {number} share Its place on the colour scale, from 0 to 1.
 * @param {(pairing: Pairing) => void} onOpen
 */
function pairingButton(pairing, share, onOpen) {
  const isPlayed = pairing.not_played === null;
  const label = [
    `${pairing.icarus} against ${pairing.daedalus}: ${isPlayed ? formatMean(pairing) : "not played"}`,
    ...pairing.faults.map((fault) => fault.label),
    ...(isLeftOut(pairing) ? ["not counted for the bot"] : []),
  ].join(", ");
  const text = isPlayed ? (pairing.mean?.toFixed(1) ?? "–") : "not played";
  const button = make(
    "button",
    { type: "button", title: label, ariaLabel: label, onclick: () => onOpen(pairing) },
    text,
  );
  button.classList.toggle("faulty", pairing.faults.length > 0);
  button.classList.toggle("not-played", !isPlayed);
  button.classList.toggle("left-out", isLeftOut(pairing));
  button.style.setProperty("--heat", `${100 * share}%`);
  return button;
}

/**
 * @param {Pairing[]} pairings
 * @param {boolean} byGap
 */
function colourScale(pairings, byGap) {
  const counted = pairings.filter((pairing) => pairing.counted);
  const typical = withoutOutliers(
    counted.map((each) => ({ ...each, hasFault: each.faults.length > 0, unsolved: each.games - each.solved })),
  );
  /** @type {Map<string, number>} */
  const bestMeans = new Map();
  for (const { daedalus, mean } of typical) {
    bestMeans.set(daedalus, Math.min(mean ?? 0, bestMeans.get(daedalus) ?? Infinity));
  }
  /** @param {Pairing} pairing */
  const valueOf = ({ daedalus, mean }) => (mean ?? 0) - (byGap ? (bestMeans.get(daedalus) ?? mean ?? 0) : 0);
  const values = typical.map(valueOf).sort((one, other) => one - other);
  const low = values[0] ?? 0;
  const high = Math.max(values.at(-1) ?? 0, low + 1);
  /** @param {Pairing} pairing */
  const shareOf = (pairing) => Math.min(Math.max((valueOf(pairing) - low) / (high - low), 0), 1);
  return { low, high, shareOf };
}
