// A chart of one or two games over their steps, which is also the slider.

import { make, shape } from "./dom.js";

/** @typedef {{ journey: import("./journey.js").Journey, analysis: import("./analysis.js").Analysis }} Charted */

const CHART_WIDTH = 1000;

export class Timeline {
  #chart = shape("svg", { viewBox: `0 0 ${CHART_WIDTH} 100`, preserveAspectRatio: "none", "aria-hidden": "true" });
  #label = make("span", "quiet");
  #cursor = make("span", "cursor");
  #length = 1;

  /**
   * @param {HTMLElement} host
   * @param {HTMLInputElement} scrubber
   */
  constructor(host, scrubber) {
    host.append(this.#chart, this.#label, this.#cursor, scrubber);
  }

  /** @param {Charted[]} games The detours of the first are shaded. */
  load(games) {
    const byDistance = games.every(({ analysis }) => analysis.distances.length > 0);
    const curves = games.map(({ journey, analysis }) => (byDistance ? analysis.distances : roomsKnown(journey)));
    const highest = curves.flat().reduce((most, value) => Math.max(most, value), 1);
    this.#length = Math.max(1, ...games.map(({ journey }) => journey.length));
    /** @param {number} step */
    const across = (step) => ((CHART_WIDTH * step) / this.#length).toFixed(1);

    const { detours } = games[0].analysis;
    const shaded = detours.map(({ from, to }) => `M${across(from)} 0H${across(to)}V100H${across(from)}Z`);
    const stride = Math.ceil(this.#length / CHART_WIDTH);
    const lines = curves.map((values, index) => {
      const steps = [...values.keys()].filter((step) => step % stride === 0 || step === values.length - 1);
      const line = `M${steps.map((step) => `${across(step)} ${98 - (70 * values[step]) / highest}`).join("L")}`;
      const area = shape("path", { class: "area", d: `${line}V100H0Z` });
      return shape("g", { class: `player-${index}` }, area, shape("path", { class: "curve", d: line }));
    });
    this.#chart.replaceChildren(shape("path", { class: "waste", d: shaded.join("") }), ...lines);
    const measure = byDistance ? "Distance to the treasure" : "Rooms known";
    this.#label.textContent = detours.length > 0 ? `${measure}, with detours shaded` : measure;
  }

  /** @param {number} moment */
  point(moment) {
    this.#cursor.style.left = `${(100 * moment) / this.#length}%`;
  }
}

/** @param {import("./journey.js").Journey} journey */
function roomsKnown({ path }) {
  let known = 0;
  return path.map((room, step) => (known += Number(room.entered === step)));
}
