// A chart of one or two games, step by step. It also serves as the slider.

import { make, makeSvg } from "viewer/dom.js";

/** @import { Analysis } from "viewer/analysis.js" */
/** @import { Game } from "viewer/game.js" */

/** @typedef {{ game: Game, analysis: Analysis }} ChartedGame */

const CHART_WIDTH = 1000;

export class Timeline {
  #chart = makeSvg("svg", { viewBox: `0 0 ${CHART_WIDTH} 100`, preserveAspectRatio: "none", "aria-hidden": "true" });
  #label = make("span", "quiet");
  #cursor = make("span", "cursor");
  #length = 1;

  /**
   * @param {HTMLElement} parent
   * @param {HTMLInputElement} slider
   */
  constructor(parent, slider) {
    parent.append(this.#chart, this.#label, this.#cursor, slider);
  }

  /** @param {ChartedGame[]} games The detours of the first are shaded. */
  load(games) {
    const byDistance = games.every(({ analysis }) => analysis.distances.length > 0);
    const curves = games.map(({ game, analysis }) => (byDistance ? analysis.distances : roomsKnown(game)));
    const highest = curves.flat().reduce((maximum, value) => Math.max(maximum, value), 1);
    this.#length = Math.max(1, ...games.map(({ game }) => game.length));
    /** @param {number} step */
    const xOf = (step) => ((CHART_WIDTH * step) / this.#length).toFixed(1);

    const detours = games.at(0)?.analysis.detours ?? [];
    const shaded = detours.map(({ from, to }) => `M${xOf(from)} 0H${xOf(to)}V100H${xOf(from)}Z`);
    const stride = Math.ceil(this.#length / CHART_WIDTH);
    const lines = curves.map((values, index) => {
      const steps = [...values.keys()].filter((step) => step % stride === 0 || step === values.length - 1);
      const line = `M${steps.map((step) => `${xOf(step)} ${98 - (70 * values[step]) / highest}`).join("L")}`;
      const area = makeSvg("path", { class: "area", d: `${line}V100H0Z` });
      return makeSvg("g", { class: `player-${index}` }, area, makeSvg("path", { class: "curve", d: line }));
    });
    this.#chart.replaceChildren(makeSvg("path", { class: "waste", d: shaded.join("") }), ...lines);
    const measure = byDistance ? "Distance to the treasure" : "Rooms known";
    this.#label.textContent = detours.length > 0 ? `${measure}, with detours shaded` : measure;
  }

  /** @param {number} position */
  setCursor(position) {
    this.#cursor.style.left = `${(100 * position) / this.#length}%`;
  }
}

/** @param {Game} game */
function roomsKnown({ path }) {
  let known = 0;
  return path.map((room, step) => (known += Number(room.enteredAt === step)));
}
