// Explains a ranking that is not in the order of its means.

import { make } from "viewer/dom.js";

/**
 * @param {{ name: string, rank: number | null, mean: number | null }[]} entries Best first.
 * @param {boolean} isIcarus
 * @returns {(Node | string)[]} Empty if there is nothing to explain.
 */
export function explainOrder(entries, isIcarus) {
  const ranked = entries.filter(({ rank }) => rank !== null);
  // Within one rank the means are in order, so it is enough to compare neighbours.
  const gaps = ranked.slice(1).map(({ mean }, index) => (mean ?? 0) - (ranked[index].mean ?? 0));
  const index = gaps.findIndex((gap) => (isIcarus ? gap < 0 : gap > 0));
  if (index < 0) return [];
  return [
    make("bdi", {}, ranked[index].name),
    " ranks above ",
    make("bdi", {}, ranked[index + 1].name),
    " despite a worse mean. Its results vary more from the others’, so fewer entries are significantly better.",
  ];
}
