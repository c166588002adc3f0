// The worst game of a practice run, which plays beside the code.

import { Address } from "viewer/address.js";
import { analyse } from "viewer/analysis.js";
import { reducedMotion } from "viewer/animation.js";
import { Board } from "viewer/board.js";
import { byId, make, typedById } from "viewer/dom.js";
import { Game } from "viewer/game.js";
import { NoteView, Notes } from "viewer/notes.js";
import { Playback } from "viewer/playback.js";
import { attempt } from "viewer/requests.js";
import { reviewCard } from "viewer/review.js";
import { drawScene, sceneLegend } from "viewer/scene.js";
import { request } from "viewer/server.js";
import { Timeline } from "viewer/timeline.js";

/** @import { GameDetail } from "viewer/api.js" */
/** @import { AnalysedGame } from "viewer/review.js" */
/** @import { Run } from "./run-report.js" */

/** A game plays for about this long. */
const SECONDS = 20;

const fogOption = typedById("fog", HTMLInputElement);

/** @type {AnalysedGame | null} */
let shown = null;
/** @type {Run | null} */
let wanted = null;

const playback = new Playback(byId("playback"), (position) => {
  if (!shown) return;
  timeline.setCursor(position);
  const { game, detail, notes } = shown;
  drawScene(board, game, position, { fog: fogOption.checked, noTreasure: detail.all_rooms, marks: notes.marksAt(position) });
  noteView.show(notes, game, position);
});
const timeline = new Timeline(byId("timeline"), playback.slider);
const board = new Board(byId("stage"), playback.redraw);
const noteView = new NoteView();
byId("notes").append(noteView.element);
fogOption.onchange = playback.redraw;
byId("legend").append(...sceneLegend());

/** @param {Run | null} run */
export function showWorstGame(run) {
  wanted = run;
  if (playback.isPlaying) playback.play(false);
  byId("worst-game").hidden = true;
  if (!run?.worst_game) return;
  const { opponent } = run.worst_game;
  attempt(async () => {
    /** @type {GameDetail} */
    const detail = await (await request(`/editor/runs/${run.id}/worst-game`)).json();
    if (wanted !== run) return;
    const game = new Game(detail.recording);
    shown = { name: "This game", detail, game, analysis: analyse(game, detail), notes: new Notes(detail.notes ?? []) };
    const title = run.role === "icarus" ? "Its worst game" : "Its easiest maze";
    byId("game-title").replaceChildren(title, make("small", {}, ` · ${opponent}`));
    byId("review").replaceChildren(reviewCard(shown, (step) => playback.seek(step)));
    byId("worst-game").hidden = false;
    timeline.load([shown]);
    playback.load(game.length, new Address({}), Math.max(4, game.length / SECONDS));
    if (!reducedMotion.matches) playback.play(true);
  });
}
