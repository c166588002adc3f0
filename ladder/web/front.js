// The front page's maze: first a bot searches it, and then the visitor walks another and is compared with that bot.

import { animationLoop, reducedMotion } from "viewer/animation.js";
import { Board, SIDES } from "viewer/board.js";
import { byId, choiceRow, make, meter, replaceKeepingFocus } from "viewer/dom.js";
import { formatCount } from "viewer/format.js";
import { Game } from "viewer/game.js";
import { nameLabel } from "viewer/layout.js";
import { attempt } from "viewer/requests.js";
import { drawScene } from "viewer/scene.js";
import { request } from "viewer/server.js";
import { Steering } from "viewer/steering.js";

/** @import { GameDetail } from "viewer/api.js" */

const STEPS_A_SECOND = { bot: 4, visitor: 12 };
/** The bot's game begins again after this many steps' time. */
const PAUSE_STEPS = 10;

/** @type {{ player: string, is_champion: boolean, games: GameDetail[] }} */
let showcase = { player: "", is_champion: false, games: [] };
/** The index of the game whose maze the visitor walks. The first is the one that is watched. */
let walkedIndex = 0;
/** @type {"watching" | "walking" | "comparing"} */
let phase = "watching";
/** @type {Game | null} */
let shown = null;
let position = 0;

const redraw = animationLoop((seconds) => {
  if (!shown) return false;
  const last = shown.length + (phase === "watching" ? PAUSE_STEPS : 0);
  const speed = phase === "walking" ? STEPS_A_SECOND.visitor * Math.max(1, last - position) : STEPS_A_SECOND.bot;
  position = reducedMotion.matches ? last : Math.min(position + speed * seconds, last);
  if (phase === "watching" && position === last && !reducedMotion.matches) position = 0;
  const isFound = shown.won && position >= shown.length;
  drawScene(board, shown, Math.min(position, shown.length), { fog: phase !== "comparing" && !isFound });
  describe(shown);
  return position < last;
});
const board = new Board(byId("stage"), redraw);
const steering = new Steering(byId("stage"), byId("pad"), { isPlaying: () => phase === "walking", move });

/** @type {(id: string, text: string) => void} A screen reader would read the same text again. */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** @param {Game} game */
function describe({ path, step, won, length }) {
  setText("count", formatCount(step, "step"));
  if (phase === "comparing") return;
  const doors = SIDES.filter((side) => !((path[step].walls ?? 0) & side.wall)).map(({ name }) => name);
  const ways = new Intl.ListFormat("en", { type: "disjunction" }).format(doors);
  const sight = phase === "walking" ? `You can go ${ways}.` : `All that he knows of this room: he can go ${ways}.`;
  setText("sight", won && step === length ? `Found in ${formatCount(step, "step")}. This was the maze.` : sight);
}

/** @type {(next: typeof phase, title: string, game: Game) => void} */
function enter(next, title, game) {
  [phase, shown, position] = [next, game, 0];
  setText("title", title);
  for (const id of ["pad", "give-up"]) byId(id).hidden = phase !== "walking";
  byId("walk").hidden = phase === "walking";
  byId("players").hidden = phase !== "comparing";
  byId("count").hidden = false;
  byId("sight").ariaLive = phase === "watching" ? "off" : "polite";
  byId("stage").role = phase === "walking" ? "application" : "img";
  redraw();
}

function walk() {
  walkedIndex = (walkedIndex % (showcase.games.length - 1)) + 1;
  const game = new Game({ ...showcase.games[walkedIndex].recording, moves: "", outcome: null });
  enter("walking", "Use the arrow keys, or swipe", game);
  steering.showDoors(game);
  byId("stage").focus({ preventScroll: true });
  byId("stage").closest("section")?.scrollIntoView({ block: "nearest" });
}

/** @param {number} index An index into `SIDES`. */
function move(index) {
  if (phase !== "walking" || !shown) return;
  const [here, side] = [shown.path[shown.length], SIDES[index]];
  if ((here.walls ?? 0) & side.wall) return;
  const isFound = String([here.x + side.x, here.y + side.y]) === String(shown.maze?.treasure);
  const outcome = isFound ? "victory" : shown.length + 1 >= shown.maxSteps ? "out_of_steps" : null;
  shown.extend({ moves: side.name[0], max_steps: shown.maxSteps, outcome });
  steering.showDoors(shown);
  redraw();
  if (outcome) compare(shown);
}

/** @param {Game} own */
function compare(own) {
  const rival = new Game(showcase.games[walkedIndex].recording);
  const rivalName = `${showcase.player}, ${showcase.is_champion ? "the champion" : "a built-in bot"}`;
  const players = [{ name: "You", game: own }, { name: rivalName, game: rival }];
  const longest = Math.max(own.length, rival.length);
  /** @param {Game} chosen */
  function choose(chosen) {
    const rows = players.map(({ name, game }) => {
      const steps = make("span", "value", game.won ? String(game.length) : "lost");
      return choiceRow([nameLabel(name), meter(game.won ? game.length / longest : 1, game.won), steps], game === chosen, () => choose(game));
    });
    replaceKeepingFocus(byId("players"), rows);
    enter("comparing", own.won ? `You found it in ${formatCount(own.length, "step")}` : "The treasure was here", chosen);
  }
  choose(rival);
  setText("sight", `Now watch ${showcase.player} in the same maze. One game is mostly luck, so the ladder plays thousands.`);
  setText("walk", "Walk another");
  byId("walk").focus({ preventScroll: true });
}

byId("walk").onclick = walk;
byId("give-up").onclick = () => shown && compare(shown);
attempt(async () => {
  showcase = await (await request("/front/games")).json();
  enter("watching", "Icarus is searching", new Game(showcase.games[0].recording));
});
