// Watch: the sessions of a live Daedalus, and the current game of one session.

import { animationLoop } from "viewer/animation.js";
import { Board } from "viewer/board.js";
import { byId, choiceRow, make, replaceKeepingFocus, showFigure, showNotice } from "viewer/dom.js";
import { formatCount, formatMean, formatNumber } from "viewer/format.js";
import { Game, outcomeText } from "viewer/game.js";
import { drawScene, sceneLegend } from "viewer/scene.js";
import { fetchApi, poll } from "viewer/server.js";
import { saveInUrl, urlInteger } from "viewer/url.js";

/** @import { GameUpdate, SessionList } from "viewer/api.js" */

/**
 * @typedef {object} PlayingGame
 * @property {number} session
 * @property {number} number The number of the game in its session.
 * @property {Game} game
 * @property {number} position
 * @property {number} speed In steps a second.
 * @property {number} leaveAt When to go on to the next game.
 */

const POLL_MS = { sessions: 700, game: 120 };
const PAUSE_AFTER_GAME_MS = 1000;

let followed = urlInteger("session");
let hasEnded = false;
/** @type {PlayingGame | null} */
let playing = null;
let shownList = "";
let serverId = 0;

const redraw = animationLoop((seconds) => {
  if (!playing) return false;
  const { game } = playing;
  playing.position = Math.min(playing.position + playing.speed * seconds, game.length);
  drawScene(board, game, playing.position);
  const isOver = game.outcome !== null && game.step === game.length;
  if (isOver) playing.leaveAt = Math.min(playing.leaveAt, performance.now() + PAUSE_AFTER_GAME_MS);
  showFigure("steps", formatNumber(game.step), `of ${formatNumber(game.maxSteps)}`);
  showFigure("rooms", formatNumber(game.knownRooms), "");
  const state = hasEnded ? "The session has ended" : isOver ? outcomeText(game) : "Searching";
  Object.assign(byId("state"), { textContent: state, hidden: false });
  byId("state").classList.toggle("bad", isOver && !game.won);
  return playing.position < game.length;
});
const board = new Board(byId("stage"), redraw);

/** @param {number} number */
function follow(number) {
  followed = number;
  hasEnded = false;
  saveInUrl({ session: number });
}

async function readSessions() {
  /** @type {SessionList} */
  const { open, totals, sessions } = await fetchApi("sessions");
  const active = sessions.filter((session) => session.game > 0);
  if ((followed === null || hasEnded) && active.length > 0) follow(active[active.length - 1].number);

  const unlisted =
    open > sessions.length ? ` The oldest ${sessions.length} of ${formatNumber(open)} sessions are listed.` : "";
  const mean = totals.games > 0 ? `, mean ${formatMean(totals)}` : "";
  byId("totals").textContent = `In all, without practice: ${formatCount(totals.games, "game")}${mean}.${unlisted}`;
  const latestList = JSON.stringify([followed, sessions]);
  if (latestList === shownList) return;
  shownList = latestList;
  replaceKeepingFocus(
    byId("sessions"),
    sessions.map(({ number, name, practice, score }) => {
      const cells = [
        make("bdi", { className: "name", title: name }, name),
        practice ? make("span", "badge plain", "practice") : "",
        make("span", "value", formatMean(score)),
      ];
      return choiceRow(cells, number === followed, () => {
        follow(number);
        readSessions().catch(showNotice);
      });
    }),
  );
}

/**
 * What to ask the server for: the latest game, the next game, or the rest of this one.
 * @param {PlayingGame | null} current
 */
function nextSteps(current) {
  if (!current) return {};
  if (current.leaveAt < performance.now()) return { game: current.number + 1 };
  return { game: current.number, from: current.game.length };
}

async function readGame() {
  const session = followed;
  if (session === null) return;
  const current = playing?.session === session ? playing : null;
  /** @type {GameUpdate} */
  const update = await fetchApi("watch", { session, ...nextSteps(current) });
  const isAnotherServer = current && update.run !== serverId;
  serverId = update.run;
  if (isAnotherServer) playing = null;
  if (isAnotherServer || session !== followed) return;
  hasEnded = update.session === null;
  redraw();
  if (!update.session) return;

  const {
    game: number,
    tape: recording,
    session: { name, score },
  } = update;
  showFigure("mean", score.mean?.toFixed(1) ?? "–", score.ci95 === null ? "" : `± ${score.ci95.toFixed(1)}`);
  showFigure("solved", formatNumber(score.solved), `of ${formatNumber(score.games)}`);
  if (current?.game.outcome && current.leaveAt >= performance.now()) return;
  if (current && recording && number === current.number) {
    current.game.extend(recording);
    current.speed = Math.max(6, (current.game.length - current.position) / 0.3);
  } else if (recording) {
    // A game that is already over is shown from its start, in a few seconds.
    const speed = recording.outcome
      ? Math.max(20, recording.moves.length / 4)
      : Math.max(6, recording.moves.length / 0.3);
    playing = { session, number, game: new Game(recording), position: 0, speed, leaveAt: Infinity };
  } else if (!current) {
    playing = null;
  }
  byId("title").replaceChildren(
    make("bdi", {}, name),
    make("small", {}, playing ? ` · game ${formatNumber(playing.number)}` : ""),
  );
  byId("waiting").hidden = playing !== null;
  byId("stage").hidden = byId("state").hidden = playing === null;
}

byId("legend").append(...sceneLegend());
byId("command").textContent = `icarus --url ${location.origin} --session --speed 8`;
poll(readSessions, POLL_MS.sessions);
poll(readGame, POLL_MS.game);
