// Every Icarus against every Daedalus, as a table of coloured buttons.

import { make } from "viewer/dom.js";
import { formatMean, formatNumber } from "viewer/format.js";

/** @import { Pairing, Standings } from "viewer/api.js" */

/**
 * @param {Standings} standings
 * @param {boolean} byGap Colour by the gap to the best bot against the same Daedalus, instead of by the mean.
 * @param {(pairing: Pairing) => void} onOpen
 */
export function heatMap({ icarus, daedalus, pairings }, byGap, onOpen) {
  const scored = pairings.filter(({ mean }) => mean !== null);
  /** @type {Map<string, number>} */
  const best = new Map();
  for (const { daedalus, mean } of scored) best.set(daedalus, Math.min(mean ?? 0, best.get(daedalus) ?? Infinity));
  /** @param {Pairing} pairing */
  const heat = ({ daedalus, mean }) => (mean ?? 0) - (byGap ? (best.get(daedalus) ?? 0) : 0);
  // The colour scale leaves out broken pairings, or all others would get the same colour.
  const working = scored.filter(({ faults, solved, games }) => faults.length === 0 && solved >= 0.9 * games);
  const heats = (working.length > 0 ? working : scored).map(heat).sort((one, other) => one - other);
  const low = heats[0] ?? 0;
  const high = Math.max(heats.at(-1) ?? 0, low + 1);

  /** @param {Pairing | undefined} pairing */
  const cell = (pairing) => {
    if (!pairing?.method) return make("td", {}, make("span", { className: "pending", title: "Not played yet" }, "…"));
    const { mean, faults } = pairing;
    const label = [
      `${pairing.icarus} against ${pairing.daedalus}: ${formatMean(pairing)}`,
      ...faults.map(({ label }) => label),
    ].join(", ");
    const button = make(
      "button",
      { type: "button", title: label, ariaLabel: label, onclick: () => onOpen(pairing) },
      mean?.toFixed(1) ?? "–",
    );
    button.classList.toggle("faulty", faults.length > 0);
    if (mean !== null)
      button.style.setProperty("--heat", `${100 * Math.min(Math.max((heat(pairing) - low) / (high - low), 0), 1)}%`);
    return make("td", {}, button);
  };
  const byNames = new Map(pairings.map((pairing) => [JSON.stringify([pairing.icarus, pairing.daedalus]), pairing]));
  /** @type {(name: string, scope: string) => HTMLElement} */
  const header = (name, scope) => make("th", { scope, title: name }, make("bdi", {}, name));
  const rows = icarus.map((bot) =>
    make(
      "tr",
      {},
      header(bot.name, "row"),
      ...daedalus.map((server) => cell(byNames.get(JSON.stringify([bot.name, server.name])))),
    ),
  );
  const columns = daedalus.map(({ name }) => header(name, "col"));
  for (const column of columns) column.style.width = `${100 / columns.length}%`;
  const sign = byGap ? "+" : "";
  const fault = pairings.some(({ faults }) => faults.length > 0)
    ? [make("span", {}, make("i", "key faulty"), "Fault")]
    : [];
  return {
    table: [make("thead", {}, make("tr", {}, make("td"), ...columns)), make("tbody", {}, ...rows)],
    legend: [
      ...fault,
      make("span", {}, `${sign}${formatNumber(low)}`, make("i", "key ramp"), `${sign}${formatNumber(high)}`),
    ],
  };
}
