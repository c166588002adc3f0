// One ranking as a table, with each interval drawn on a shared axis.

import { grouped, make, withInterval } from "./dom.js";

/** @typedef {import("./library.js").Entry} Entry */

/**
 * @param {Entry[]} entries
 * @param {boolean} areBots
 * @param {(entry: Entry) => void} explain
 */
export function rankingRows(entries, areBots, explain) {
  const { low, high, ticks } = axisFor(entries);
  /** @param {number} steps */
  const along = (steps) => `${100 * Math.min(Math.max((steps - low) / (high - low), 0), 1)}%`;
  /** @type {(className: string, steps: number, text?: string) => HTMLElement} */
  const placed = (className, steps, text = "") => {
    const element = make("span", className, text);
    element.style.left = along(steps);
    return element;
  };
  /** @param {Entry} entry */
  const interval = ({ mean, ci95 }) => {
    if (mean === null) return [];
    if (mean < low || mean > high) return [placed("beyond", mean, mean < low ? "←" : "→")];
    const [from, to] = [Math.max(mean - (ci95 ?? 0), low), Math.min(mean + (ci95 ?? 0), high)];
    const bar = placed("interval", (from + to) / 2);
    bar.style.width = along(low + to - from);
    return [bar, placed("estimate", mean)];
  };
  /** @param {Node[]} marks */
  const plot = (marks) => make("div", { className: "plot", ariaHidden: "true" }, ...marks);

  const head = make("tr", {},
    make("th", { scope: "col", ariaLabel: "Rank" }, "#"),
    make("th", { scope: "col" }, "Entry"),
    make("th", { scope: "col", ariaLabel: "Interval" }, plot(ticks.map((tick) => placed("tick", tick, grouped(tick))))),
    make("th", { scope: "col" }, "Mean"),
  );
  const rows = entries.map((entry) =>
    make("tr", entry.rank === 1 ? "first" : "",
      make("td", {}, make("span", "rank", String(entry.rank ?? "–"))),
      make("th", { scope: "row" }, make("bdi", {}, entry.name), " ", ...remarks(entry, areBots, explain)),
      make("td", {}, plot([...ticks.map((tick) => placed("rule", tick)), ...interval(entry)])),
      make("td", {}, withInterval(entry)),
    ),
  );
  return [make("thead", {}, head), make("tbody", {}, ...rows)];
}

/**
 * @param {Entry} entry
 * @param {boolean} isBot
 * @param {(entry: Entry) => void} explain
 */
function remarks(entry, isBot, explain) {
  const { audit, faults, unsolved } = entry;
  /** @type {(text: string, isBad: boolean) => HTMLElement} */
  const badge = (text, isBad) =>
    make("button", { type: "button", className: isBad ? "badge bad" : "badge plain", onclick: () => explain(entry) }, text);
  return [
    ...(audit ? [badge(audit.label, audit.is_finding)] : []),
    ...faults.map((label) => badge(label, true)),
    ...(isBot && unsolved > 0 ? [make("span", "badge plain", `${grouped(unsolved)} unsolved`)] : []),
  ];
}

/**
 * A broken entry can lie so far off that the others would share one dot, so the axis leaves it out.
 * @param {Entry[]} entries
 */
function axisFor(entries) {
  const scored = entries.filter(({ mean }) => mean !== null);
  const sound = scored.filter(({ faults, unsolved, games }) => faults.length === 0 && unsolved <= games / 10);
  const ends = (sound.length > 1 ? sound : scored).flatMap(({ mean, ci95 }) => [-1, 1].map((way) => (mean ?? 0) + way * (ci95 ?? 0)));
  if (ends.length === 0) return { low: 0, high: 1, ticks: [] };
  const margin = Math.max((Math.max(...ends) - Math.min(...ends)) / 20, 0.5);
  const [low, high] = [Math.max(Math.min(...ends) - margin, 0), Math.max(...ends) + margin];
  const power = 10 ** Math.floor(Math.log10((high - low) / 4));
  const gap = power * ([1, 2, 5].find((factor) => (high - low) / (factor * power) <= 4) ?? 10);
  const first = Math.ceil(low / gap);
  return { low, high, ticks: Array.from({ length: Math.floor(high / gap) - first + 1 }, (_, index) => (first + index) * gap) };
}
