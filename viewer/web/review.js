// The analysis of a game, in words.

import { counted, grouped, legend, make } from "./dom.js";

/** @typedef {import("./analysis.js").Stretch} Stretch */

/**
 * @typedef {object} Reviewed
 * @property {string} name
 * @property {import("./library.js").Shown} shown
 * @property {import("./journey.js").Journey} journey
 * @property {import("./analysis.js").Analysis} analysis
 */

const MOMENTS_OF_A_KIND = 2;

/** @param {Stretch[]} stretches */
const costliest = (stretches) => [...stretches].sort((one, other) => other.cost - one.cost).slice(0, MOMENTS_OF_A_KIND);

/**
 * @param {Reviewed} game
 * @param {(step: number) => void} seek
 */
export function review(game, seek) {
  const { fresh, back, wasted } = game.analysis;
  const shares = Object.entries({ fresh, back, wasted }).filter(([, steps]) => steps > 0).map(([kind, steps]) => {
    const share = make("span", kind);
    share.style.flexGrow = String(steps);
    return share;
  });
  const keys = legend({
    fresh: `${grouped(fresh)} into new rooms`,
    back: `${grouped(back)} going back`,
    wasted: `${grouped(wasted)} wasted`,
  });
  const moments = turningPoints(game).map(({ step, text }) =>
    make("li", {}, make("button", { type: "button", onclick: () => seek(step) }, `Step ${grouped(step)}`), text),
  );
  return make("section", "card padded review",
    make("h2", {}, make("bdi", {}, game.name), make("small", {}, " · where the steps went")),
    make("div", "shares", ...shares),
    make("div", "legend bare", ...keys),
    make("p", {}, conclusion(game)),
    make("ul", "moments", ...moments),
  );
}

/** @param {Reviewed} game */
function conclusion({ shown, journey, analysis: { wasted, shortest } }) {
  const sentences = [
    shown.fault,
    shown.all_rooms && journey.won && "He was made to enter every room. The cost is his mean over all hiding places.",
    !journey.won && shown.cost !== null && `The game was not finished, so it costs ${counted(shown.cost, "step")}.`,
    shortest.length > 0 && `The treasure lay ${counted(shortest.length - 1, "step")} from the start.`,
    wasted > 0
      ? `Shorter ways over rooms that he knew would have saved ${counted(wasted, "step")}.`
      : journey.length > 0 && "He took the shortest known way to each new room.",
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @param {Reviewed} game */
function turningPoints({ analysis: { detours, wrongTurns, distances } }) {
  const turns = costliest(wrongTurns).map(({ from, to, cost }) => {
    const after = distances[to] === distances[from] ? `took ${counted(cost, "step")} to get as near again` : "never got as near again";
    return { step: from, text: `Turned away ${counted(distances[from], "step")} from the treasure, and ${after}.` };
  });
  const wastes = costliest(detours).map(({ from, to, cost }) => ({
    step: from,
    text: `Walked ${counted(to - from, "step")} where ${grouped(to - from - cost)} would have done.`,
  }));
  return [...turns, ...wastes].sort((one, other) => one.step - other.step);
}
