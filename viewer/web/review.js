// The card below a replay, which explains where the steps of a game went.

import { legend, make } from "viewer/dom.js";
import { formatCount, formatNumber } from "viewer/format.js";

/** @import { Analysis } from "viewer/analysis.js" */
/** @import { GameDetail, StepRange } from "viewer/api.js" */
/** @import { Game } from "viewer/game.js" */
/** @import { Notes } from "viewer/notes.js" */

/**
 * @typedef {object} AnalysedGame
 * @property {string} name
 * @property {GameDetail} detail
 * @property {Game} game
 * @property {Analysis} analysis
 * @property {Notes} notes
 */

const KEY_STEPS_OF_A_KIND = 2;

/** @param {StepRange[]} ranges */
const costliest = (ranges) => [...ranges].sort((one, other) => other.cost - one.cost).slice(0, KEY_STEPS_OF_A_KIND);

/**
 * @param {AnalysedGame} analysed
 * @param {(step: number) => void} seek
 */
export function reviewCard(analysed, seek) {
  const { new_rooms: intoNewRooms, walking_back: walkingBack } = analysed.detail.steps;
  const { detourSteps } = analysed.analysis;
  const shares = Object.entries({ "new-rooms": intoNewRooms, "walking-back": walkingBack, detours: detourSteps })
    .filter(([, steps]) => steps > 0)
    .map(([kind, steps]) => {
      const share = make("span", kind);
      share.style.flexGrow = String(steps);
      return share;
    });
  const keys = legend({
    "new-rooms": `${formatNumber(intoNewRooms)} into new rooms`,
    "walking-back": `${formatNumber(walkingBack)} walking back`,
    detours: `${formatNumber(detourSteps)} in detours`,
  });
  const items = keySteps(analysed).map(({ step, text }) =>
    make("li", {}, make("button", { type: "button", onclick: () => seek(step) }, `Step ${formatNumber(step)}`), text),
  );
  return make(
    "section",
    "card padded review",
    make("h2", {}, make("bdi", {}, analysed.name), make("small", {}, " · where the steps went")),
    make("div", "shares", ...shares),
    make("div", "legend bare", ...keys),
    make("p", {}, conclusion(analysed)),
    make("ul", "button-list", ...items),
  );
}

/** @param {AnalysedGame} analysed */
function conclusion({ detail, game, analysis: { detourSteps, shortest } }) {
  const { ruled_out_rooms: ruledOut, bumps } = detail.steps;
  const sentences = [
    detail.fault,
    detail.all_rooms && game.won && "Icarus was made to enter every room. The cost is his mean over all hiding places.",
    !game.won && detail.cost !== null && `The game was not finished, so it costs ${formatCount(detail.cost, "step")}.`,
    shortest.length > 0 && `The treasure lay ${formatCount(shortest.length - 1, "step")} from the start.`,
    detourSteps > 0
      ? `Shorter routes over known rooms would have saved ${formatCount(detourSteps, "step")}.`
      : game.length > 0 && "Icarus took the shortest known route to each new room.",
    ruledOut > 0 && `He entered ${formatCount(ruledOut, "room")} in which this Daedalus never hides the treasure.`,
    bumps > 0 && `He walked into a wall ${formatCount(bumps, "time")}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @param {AnalysedGame} analysed */
function keySteps({ analysis: { detours, wrongTurns, distances } }) {
  const turns = costliest(wrongTurns).map(({ from, to, cost }) => {
    const after =
      distances[to] === distances[from]
        ? `took ${formatCount(cost, "step")} to get as near again`
        : "never got as near again";
    return { step: from, text: `Turned away ${formatCount(distances[from], "step")} from the treasure, and ${after}.` };
  });
  const longWalks = costliest(detours).map(({ from, to, cost }) => ({
    step: from,
    text: `Walked ${formatCount(to - from, "step")} where ${formatNumber(to - from - cost)} would have done.`,
  }));
  return [...turns, ...longWalks].sort((one, other) => one.step - other.step);
}
