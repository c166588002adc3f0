// What the style sheet can't do alone on a small screen.

import { make } from "viewer/dom.js";

/** The same as the style sheet's condition for one column. */
export const smallScreen = matchMedia("(max-width: 860px), (max-width: 1000px) and (max-height: 500px)");

const NAME_END_LETTERS = 8;
const LABEL_GAP_PIXELS = 6;

/** Scrolls the board and its controls into view. The style sheet makes them fit together. */
export function scrollToBoard() {
  document.querySelector(".screen")?.scrollIntoView({ block: "nearest" });
}

/**
 * A name on one line. If it does not fit, it loses its middle, since names often differ only at the end.
 * @param {string} name
 */
export function nameLabel(name) {
  const letters = [...new Intl.Segmenter().segment(name)].map(({ segment }) => segment);
  const split = letters.length > 2 * NAME_END_LETTERS ? -NAME_END_LETTERS : letters.length;
  const parts = [letters.slice(0, split), letters.slice(split)].map((part) => make("span", {}, part.join("")));
  return make("bdi", { className: "name", title: name }, ...parts);
}

/** @param {HTMLElement} axis Of its evenly spaced labels, it shows as many as fit, whatever its width. */
export function thinOutLabels(axis) {
  new ResizeObserver(() => {
    const labels = /** @type {HTMLElement[]} */ ([...axis.children]);
    if (labels.length < 2) return;
    const needed = Math.max(...labels.map(({ offsetWidth }) => offsetWidth)) + LABEL_GAP_PIXELS;
    const stride = Math.ceil(needed / (labels[1].offsetLeft - labels[0].offsetLeft));
    labels.forEach((label, index) => (label.style.visibility = index % stride === 0 ? "" : "hidden"));
  }).observe(axis);
}
