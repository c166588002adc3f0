// Watch: the sessions of a live Daedalus, and the game of one.

import { Board } from "./board.js";
import { ask, counted, frames, grouped, make, notify, part, poll, refill, remember, row, showFigure, wholeSetting, withInterval } from "./dom.js";
import { Journey, ending } from "./journey.js";
import { drawScene, sceneLegend } from "./scene.js";

/** @typedef {{ games: number, solved: number, mean: number | null, ci95: number | null }} Score */
/** @typedef {{ number: number, name: string, practice: boolean, game: number, score: Score }} Session */
/** @typedef {{ run: number, session: Session | null, game: number, from: number, tape: import("./journey.js").Tape | null }} Glimpse */

/**
 * @typedef {object} Showing
 * @property {number} session
 * @property {number} game
 * @property {Journey} journey
 * @property {number} moment
 * @property {number} speed In steps a second.
 * @property {number} leaveAt When to go on to the next game.
 */

const POLL_MS = { lobby: 700, game: 120 };
const LINGER_MS = 1000;

let followed = wholeSetting("session");
let hasEnded = false;
/** @type {Showing | null} */
let showing = null;
let listed = "";
let serverRun = 0;

const redraw = frames((seconds) => {
  if (!showing) return false;
  const { journey } = showing;
  showing.moment = Math.min(showing.moment + showing.speed * seconds, journey.length);
  drawScene(board, journey, showing.moment);
  const isOver = journey.outcome !== null && journey.step === journey.length;
  if (isOver) showing.leaveAt = Math.min(showing.leaveAt, performance.now() + LINGER_MS);
  showFigure("steps", grouped(journey.step), `of ${grouped(journey.maxSteps)}`);
  showFigure("rooms", grouped(journey.known), "");
  const state = hasEnded ? "The session has ended" : isOver ? ending(journey) : "Searching";
  Object.assign(part("state"), { textContent: state, hidden: false });
  part("state").classList.toggle("bad", isOver && !journey.won);
  return showing.moment < journey.length;
});
const board = new Board(part("stage"), redraw);

/** @param {number} number */
function follow(number) {
  [followed, hasEnded] = [number, false];
  remember({ session: number });
}

async function readLobby() {
  /** @type {{ open: number, totals: Score, sessions: Session[] }} */
  const { open, totals, sessions } = await ask("sessions");
  const playing = sessions.filter((session) => session.game > 0);
  if ((followed === null || hasEnded) && playing.length > 0) follow(playing[playing.length - 1].number);

  const unlisted = open > sessions.length ? ` The oldest ${sessions.length} of ${grouped(open)} sessions are listed.` : "";
  const mean = totals.games > 0 ? `, mean ${withInterval(totals)}` : "";
  part("totals").textContent = `In all, without practice: ${counted(totals.games, "game")}${mean}.${unlisted}`;
  const listing = JSON.stringify([followed, sessions]);
  if (listing === listed) return;
  listed = listing;
  refill(part("sessions"), sessions.map(({ number, name, practice, score }) => {
    const cells = [
      make("bdi", { className: "name", title: name }, name),
      practice ? make("span", "badge plain", "practice") : "",
      make("span", "value", withInterval(score)),
    ];
    return row(cells, number === followed, () => {
      follow(number);
      readLobby().catch(notify);
    });
  }));
}

async function readGame() {
  const session = followed;
  if (session === null) return;
  const held = showing?.session === session ? showing : null;
  const place = !held ? {} : held.leaveAt < performance.now() ? { game: held.game + 1 } : { game: held.game, from: held.journey.length };
  /** @type {Glimpse} */
  const glimpse = await ask("watch", { session, ...place });
  const isAnotherServer = held && glimpse.run !== serverRun;
  serverRun = glimpse.run;
  if (isAnotherServer) showing = null;
  if (isAnotherServer || session !== followed) return;
  hasEnded = glimpse.session === null;
  redraw();
  if (!glimpse.session) return;

  const { game, tape, session: { name, score } } = glimpse;
  showFigure("mean", score.mean?.toFixed(1) ?? "–", score.ci95 === null ? "" : `± ${score.ci95.toFixed(1)}`);
  showFigure("solved", grouped(score.solved), `of ${grouped(score.games)}`);
  if (held?.journey.outcome && held.leaveAt >= performance.now()) return;
  if (held && tape && game === held.game) {
    held.journey.extend(tape);
    held.speed = Math.max(6, (held.journey.length - held.moment) / 0.3);
  } else if (tape) {
    // A game that is already over is shown from its start, in a few seconds.
    const speed = tape.outcome ? Math.max(20, tape.moves.length / 4) : Math.max(6, tape.moves.length / 0.3);
    showing = { session, game, journey: new Journey(tape), moment: 0, speed, leaveAt: Infinity };
  } else if (!held) {
    showing = null;
  }
  part("title").replaceChildren(make("bdi", {}, name), make("small", {}, showing ? ` · game ${grouped(showing.game)}` : ""));
  part("waiting").hidden = showing !== null;
  part("stage").hidden = part("state").hidden = showing === null;
}

part("legend").append(...sceneLegend());
part("command").textContent = `icarus --url ${location.origin} --session --speed 8`;
poll(readLobby, POLL_MS.lobby);
poll(readGame, POLL_MS.game);
