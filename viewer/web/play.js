// Play: a person is Icarus, through the same routes as a bot.

import { animationLoop } from "viewer/animation.js";
import { Board, SIDES } from "viewer/board.js";
import { byId, make, typedById } from "viewer/dom.js";
import { formatCount, formatNumber } from "viewer/format.js";
import { outcomeText } from "viewer/game.js";
import { scrollToBoard, smallScreen } from "viewer/layout.js";
import { followAddress, saveInAddress } from "viewer/navigation.js";
import { showResults } from "viewer/play-results.js";
import { Practice, endSession } from "viewer/practice.js";
import { attempt } from "viewer/requests.js";
import { drawScene, sceneLegend } from "viewer/scene.js";
import { randomSeed, seedIn } from "viewer/seed.js";
import { fetchApi, remembered } from "viewer/server.js";
import { Steering } from "viewer/steering.js";

/** @import { Address } from "viewer/address.js" */
/** @import { MazeKindInfo } from "viewer/api.js" */
/** @import { Game } from "viewer/game.js" */

/** @typedef {{ maze: string, sizes: number[], practice: Practice }} View */

const SERVERS_OWN = "server";
const STEPS_A_SECOND = 12;

const kindField = typedById("maze", HTMLSelectElement);
const sizeFields = ["width", "height"].map((id) => typedById(id, HTMLInputElement));

/** @type {Practice | null} */
let practice = null;
/** The person's game, or after its end any flavour's. @type {Game | null} */
let shownGame = null;
let position = 0;

const redraw = animationLoop((seconds) => {
  if (!shownGame) return false;
  const behind = shownGame.length - position;
  position = Math.min(position + Math.max(1, behind) * STEPS_A_SECOND * seconds, shownGame.length);
  drawScene(board, shownGame, position, { zoom: !shownGame.maze || smallScreen.matches });
  return position < shownGame.length;
});
const board = new Board(byId("stage"), redraw);

const offerKinds = remembered(async () => {
  /** @type {MazeKindInfo[]} */
  const kinds = await fetchApi("kinds");
  kindField.replaceChildren(
    ...kinds.map(({ name, summary }) => make("option", { title: summary }, name)),
    make("option", { value: SERVERS_OWN, title: "The kind and size that bots get here." }, "this server's own"),
  );
  return kinds;
});

function describeKind() {
  byId("summary").textContent = kindField.selectedOptions[0].title;
  for (const field of sizeFields) field.disabled = kindField.value === SERVERS_OWN;
}

/** @type {(address: Address) => Promise<View>} */
async function load(address) {
  const [firstKind] = await offerKinds();
  const maze = address.option(kindField) ?? firstKind.name;
  const sizes = sizeFields.map(({ id, min, max, defaultValue }) => address.integer(id, +min, +max) ?? +defaultValue);
  const chosen = maze === SERVERS_OWN ? {} : { maze, width: sizes[0], height: sizes[1] };
  const seed = seedIn(address) ?? randomSeed();
  const moves = address.moves("moves");
  const practice = new Practice({ ...chosen, seed });
  await practice.begin(moves, address.flag("given_up") ?? false);
  if (practice.moves !== moves) {
    address.problems.push(`Only ${formatCount(practice.moves.length, "move")} of those in the address fit this maze.`);
  }
  address.set({ maze, width: null, height: null, ...chosen, seed });
  return { maze, sizes, practice };
}

/** @param {View} view */
function show(view) {
  if (view.practice === practice) return;
  practice = view.practice;
  kindField.value = view.maze;
  sizeFields.forEach((field, index) => (field.valueAsNumber = view.sizes[index]));
  describeKind();
  byId("results").hidden = true;
  byId("controls").hidden = false;
  position = practice.game.length;
  showProgress(practice);
  if (practice.game.outcome) compare(practice);
  byId("stage").focus({ preventScroll: true });
}

/** @param {Practice} practice */
function showProgress({ game, moves, hasGivenUp }) {
  saveInAddress({ moves, given_up: hasGivenUp });
  const ending = game.won ? `You found it in ${formatCount(game.length, "step")}` : outcomeText(game);
  const title = game.outcome ? ending : "Find the treasure";
  // A screen reader would read the same text again.
  if (byId("title").textContent !== title) byId("title").textContent = title;
  const doors = steering.showDoors(game);
  typedById("give-up", HTMLButtonElement).disabled = game.outcome !== null;
  const open = doors.map((side) => side.name).join(", ");
  byId("doors").textContent = game.outcome ? "" : `Step ${game.length}. Open: ${open}.`;
  showGame(game);
}

/** @param {Game} game */
function showGame(game) {
  shownGame = game;
  byId("count").hidden = false;
  byId("count").textContent = `${formatNumber(game.length)} of ${formatCount(game.maxSteps, "step")}`;
  redraw();
}

/** @param {Practice} finished */
const compare = (finished) =>
  attempt(async () => {
    const comparison = await finished.compare();
    if (finished !== practice) return;
    byId("controls").hidden = true;
    byId("results").hidden = false;
    showResults(finished.game, comparison, (game) => {
      position = game.length;
      showGame(game);
      scrollToBoard();
    });
  });

/** @param {(practice: Practice) => Promise<void>} action */
function play(action) {
  const playing = practice;
  if (!playing || playing.game.outcome) return;
  return attempt(async () => {
    try {
      await action(playing);
    } finally {
      if (playing === practice && byId("results").hidden) showProgress(playing);
    }
    if (playing === practice && playing.game.outcome) compare(playing);
  });
}

/** @param {number} index An index into `SIDES`. */
const move = (index) => play((practice) => practice.move(SIDES[index]));

const isPlaying = () => practice?.game.outcome === null;

const steering = new Steering(byId("stage"), byId("pad"), { isPlaying, move });

const page = followAddress(load, show);
byId("legend").append(...sceneLegend());
byId("give-up").onclick = () => play((practice) => practice.giveUp());
kindField.onchange = describeKind;
byId("settings").onsubmit = (event) => {
  event.preventDefault();
  const [width, height] = sizeFields.map((field) => !field.disabled && field.value);
  const choice = { maze: kindField.value, width, height, seed: randomSeed(), moves: null, given_up: null };
  page.go(choice).then(scrollToBoard);
};
addEventListener("pagehide", () => endSession());
