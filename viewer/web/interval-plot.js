// Means and their 95% intervals, drawn row by row on one shared axis.

import { make } from "viewer/dom.js";
import { formatNumber } from "viewer/format.js";
import { thinOutLabels } from "viewer/layout.js";
import { median, withoutOutliers } from "viewer/outliers.js";

/**
 * @typedef {object} Plotted
 * @property {number | null} rank
 * @property {number | null} mean
 * @property {number | null} ci95
 * @property {boolean} hasFault
 * @property {number} games
 * @property {number} unsolved
 */

/** An interval that is this many times wider than the median is cut off at the edge. */
const WIDEST_INTERVAL = 4;
const MOST_TICKS = 4;

/** @param {Plotted[]} entries */
export function intervalPlot(entries) {
  const { low, high, ticks } = axisFor(entries);
  /** @param {number} steps */
  const percent = (steps) => `${100 * Math.min(Math.max((steps - low) / (high - low), 0), 1)}%`;
  /** @type {(className: string, steps: number, text?: string) => HTMLElement} */
  const markAt = (className, steps, text = "") => {
    const mark = make("span", className, text);
    mark.style.left = percent(steps);
    return mark;
  };
  /** @param {Plotted} entry */
  const marksOf = ({ rank, mean, ci95 }) => {
    if (mean === null || rank === null) return [];
    if (mean < low || mean > high) return [markAt("beyond", mean, mean < low ? "←" : "→")];
    const from = Math.max(mean - (ci95 ?? 0), low);
    const to = Math.min(mean + (ci95 ?? 0), high);
    const bar = markAt("interval", (from + to) / 2);
    bar.style.width = percent(low + to - from);
    // An end without its cap goes on beyond the axis.
    if (from === low) bar.style.borderLeft = "none";
    if (to === high) bar.style.borderRight = "none";
    return [bar, markAt("estimate", mean)];
  };
  /** @param {Node[]} marks */
  const plot = (marks) => make("div", { className: "plot", ariaHidden: "true" }, ...marks);
  return {
    axis() {
      const axis = plot(ticks.map((tick) => markAt("tick", tick, formatNumber(tick))));
      thinOutLabels(axis);
      return axis;
    },
    /** @param {Plotted} entry */
    row: (entry) => plot([...ticks.map((tick) => markAt("rule", tick)), ...marksOf(entry)]),
  };
}

/** @param {Plotted[]} entries */
function axisFor(entries) {
  const fitted = withoutOutliers(entries.filter(({ rank }) => rank !== null));
  if (fitted.length === 0) return { low: 0, high: 1, ticks: [] };
  const widest = WIDEST_INTERVAL * median(fitted.map(({ ci95 }) => ci95 ?? 0));
  const ends = fitted.flatMap(({ mean, ci95 }) => [-1, 1].map((sign) => (mean ?? 0) + sign * Math.min(ci95 ?? 0, widest)));
  const [lowest, highest] = [Math.min(...ends), Math.max(...ends)];
  const margin = Math.max((highest - lowest) / 20, 0.5);
  const low = Math.max(lowest - margin, 0);
  const high = highest + margin;
  return { low, high, ticks: roundTicks(low, high) };
}

/**
 * The multiples, between `low` and `high`, of 1, 2 or 5 times a power of ten.
 * @param {number} low
 * @param {number} high
 */
function roundTicks(low, high) {
  const power = 10 ** Math.floor(Math.log10((high - low) / MOST_TICKS));
  const gap = power * ([1, 2, 5].find((factor) => (high - low) / (factor * power) <= MOST_TICKS) ?? 10);
  const first = Math.ceil(low / gap);
  return Array.from({ length: Math.floor(high / gap) - first + 1 }, (_, index) => (first + index) * gap);
}
