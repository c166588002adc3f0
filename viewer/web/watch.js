// Watch: the sessions of a live Daedalus, and the current game of one session.

import { animationLoop } from "viewer/animation.js";
import { Board } from "viewer/board.js";
import { byId, choiceRow, make, replaceKeepingFocus, showFigure } from "viewer/dom.js";
import { formatCount, formatMean, formatNumber } from "viewer/format.js";
import { Game, outcomeText } from "viewer/game.js";
import { nameLabel, scrollToBoard, smallScreen } from "viewer/layout.js";
import { followAddress, saveInAddress } from "viewer/navigation.js";
import { poll } from "viewer/requests.js";
import { drawScene, sceneLegend } from "viewer/scene.js";
import { fetchApi } from "viewer/server.js";

/** @import { Address } from "viewer/address.js" */
/** @import { GameUpdate, Session, SessionList } from "viewer/api.js" */

/**
 * @typedef {object} PlayingGame
 * @property {number} number The number of the game in its session.
 * @property {Game} game
 * @property {number} position
 * @property {number} speed In steps a second.
 * @property {number} leaveAt When to go on to the next game.
 */

/**
 * @typedef {object} Followed
 * @property {number} number
 * @property {Session | null} [session] As it was last seen.
 * @property {boolean} [isGone]
 * @property {number} [serverId]
 * @property {PlayingGame} [playing]
 * @property {number[]} passedOver Sessions that the user saw in the list, and did not choose.
 */

const POLL_MS = { sessions: 700, game: 120 };
const PAUSE_AFTER_GAME_MS = 1000;
const SILENT_AFTER_SECONDS = 8;

/** @type {Followed | null} */
let followed = null;
/** @type {Session[]} */
let sessions = [];
let shownList = "";

const redraw = animationLoop((seconds) => {
  const playing = followed?.playing;
  if (!playing) return false;
  const { game } = playing;
  playing.position = Math.min(playing.position + playing.speed * seconds, game.length);
  drawScene(board, game, playing.position, { zoom: smallScreen.matches });
  const isOver = game.outcome !== null && game.step === game.length;
  if (isOver) playing.leaveAt = Math.min(playing.leaveAt, performance.now() + PAUSE_AFTER_GAME_MS);
  showFigure("steps", formatNumber(game.step), `of ${formatNumber(game.maxSteps)}`);
  showFigure("rooms", formatNumber(game.knownRooms), "");
  const silence = followed?.session && isSilent(followed.session) ? followed.session.silent_seconds : 0;
  let state = isOver ? outcomeText(game) : "Searching";
  if (silence) state = `${isOver ? `${state}. ` : ""}Silent for ${formatSilence(silence)}`;
  byId("state").textContent = followed?.isGone ? "The session has ended" : state;
  byId("state").classList.toggle("bad", isOver ? !game.won : silence > 0);
  return playing.position < game.length;
});
const board = new Board(byId("stage"), redraw);

/** @param {number} seconds */
const formatSilence = (seconds) => (seconds < 120 ? `${seconds} s` : `${formatNumber(Math.floor(seconds / 60))} min`);

/** @param {Session} session */
function sessionBadge(session) {
  if (session.done) return "ended";
  if (session.practice) return "practice";
  return isSilent(session) ? "silent" : "";
}

function showFollowed() {
  const { session, playing } = followed ?? {};
  const number = playing ? ` · game ${formatNumber(playing.number)}` : "";
  byId("title").replaceChildren(session ? nameLabel(session.name) : "Watch", make("small", {}, number));
  byId("waiting").hidden = Boolean(playing);
  byId("stage").hidden = byId("state").hidden = !playing;
  if (!playing) for (const id of ["steps", "rooms", "mean", "solved"]) showFigure(id, "–", "");
  if (!playing || !session) return;
  const { mean, ci95, solved, games } = session.score;
  showFigure("mean", mean?.toFixed(1) ?? "–", ci95 === null ? "" : `± ${ci95.toFixed(1)}`);
  showFigure("solved", formatNumber(solved), `of ${formatNumber(games)}`);
  redraw();
}

function showSessions() {
  const listed = sessions.map((each) => ({ number: each.number, name: each.name, badge: sessionBadge(each), score: each.score }));
  const latestList = JSON.stringify([followed?.number, listed]);
  if (latestList === shownList) return;
  shownList = latestList;
  const rows = listed.map(({ number, name, badge, score }) => {
    const cells = [
      nameLabel(name),
      badge && make("span", "badge plain", badge),
      make("span", "value", formatMean(score)),
    ];
    return choiceRow(cells, number === followed?.number, () => page.go({ session: number }).then(scrollToBoard));
  });
  replaceKeepingFocus(byId("sessions"), rows);
}

/** @param {number | null} number */
function follow(number) {
  if (number === followed?.number) return;
  const chosen = sessions.find((session) => session.number === number);
  const rivals = chosen && isSilent(chosen) ? sessions.filter(isPlaying) : sessions;
  const passedOver = chosen && !isPlaying(chosen) ? rivals.map((session) => session.number) : [];
  followed = number === null ? null : { number, session: chosen, passedOver };
  saveInAddress({ session: number });
  showFollowed();
  showSessions();
}

/** @param {Session} session */
const isActive = ({ game, done }) => game > 0 && !done;
/** @param {Session} session */
const isSilent = (session) => isActive(session) && session.silent_seconds >= SILENT_AFTER_SECONDS;
/** @param {Session} session */
const isPlaying = (session) => isActive(session) && !isSilent(session);

/** Follows the newest session that plays, unless the one that is followed still has something to show. */
function followNewest() {
  const { number = -1, session, playing, isGone, passedOver = [] } = followed ?? {};
  const isPlayedOut = !playing || (playing.number === session?.game && playing.leaveAt < performance.now());
  const hasGoneSilent = !isGone && session && isSilent(session);
  if (followed && !isGone && !hasGoneSilent && !(session && !isActive(session) && isPlayedOut)) return;
  const others = sessions.filter((other) => other.number !== number && !passedOver.includes(other.number));
  // A quick bot can begin and end between two looks at the list.
  const ended = others.filter((other) => other.done && other.number > number);
  // A silent bot is shown only if there is nothing else to show.
  const idle = hasGoneSilent ? undefined : (ended.at(-1) ?? (followed ? undefined : others.filter(isSilent).at(-1)));
  const next = others.filter(isPlaying).at(-1) ?? idle;
  if (next) follow(next.number);
}

async function readSessions() {
  /** @type {SessionList} */
  const { open, totals, sessions: listed } = await fetchApi("sessions");
  sessions = listed;
  const unlisted =
    open > listed.length ? ` The oldest ${listed.length} of ${formatNumber(open)} sessions are listed.` : "";
  const mean = totals.games > 0 ? `, mean ${formatMean(totals)}` : "";
  byId("totals").textContent = `In all, without practice: ${formatCount(totals.games, "game")}${mean}.${unlisted}`;
  showSessions();
}

/**
 * What to ask the server for: the latest game, the next game, or the rest of this one.
 * @param {PlayingGame | undefined} playing
 */
function nextSteps(playing) {
  if (!playing) return {};
  if (playing.leaveAt < performance.now()) return { game: playing.number + 1 };
  return { game: playing.number, from: playing.game.length };
}

async function readGame() {
  const watched = followed;
  if (!watched) return;
  const { playing } = watched;
  /** @type {GameUpdate} */
  const update = await fetchApi("watch", { session: watched.number, ...nextSteps(playing) });
  const { server_id: serverId, session, game: number, recording } = update;
  if (playing && serverId !== watched.serverId) {
    // Another server has taken the port. Its games have the same numbers, but are other games.
    Object.assign(watched, { playing: undefined, passedOver: [] });
  } else if (recording && number === playing?.number) {
    playing.game.extend(recording);
    if (recording.moves) playing.speed = Math.max(6, (playing.game.length - playing.position) / 0.3);
  } else if (recording && !(playing?.game.outcome && playing.leaveAt >= performance.now())) {
    // A game that is already over is shown from its start, in a few seconds.
    const steps = recording.moves.length;
    const speed = recording.outcome ? Math.max(20, steps / 4) : Math.max(6, steps / 0.3);
    watched.playing = { number, game: new Game(recording), position: 0, speed, leaveAt: Infinity };
  }
  Object.assign(watched, { serverId, isGone: !session, session: session ?? (watched.playing && watched.session) });
  showFollowed();
}

/** @param {Address} address */
async function load(address) {
  const number = address.integer("session");
  await readSessions();
  if (number === null || (await fetchApi("watch", { session: number })).session) return number;
  return address.reject("session", "that session is not open");
}

byId("legend").append(...sceneLegend());
byId("command").textContent = `icarus --url ${location.origin} --session --speed 8`;
const page = followAddress(load, (_, address) => {
  follow(address.integer("session"));
  if (!followed) followNewest();
});
poll(
  () => readSessions().then(followNewest),
  () => POLL_MS.sessions,
);
poll(readGame, () => POLL_MS.game);
