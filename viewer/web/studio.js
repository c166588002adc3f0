// Studio: choose a maze, watch it being carved, solve it and download it.

import { reducedMotion } from "viewer/animation.js";
import { Board } from "viewer/board.js";
import { Carving } from "viewer/carving.js";
import { byId, make, showFigure, showNotice, typedById } from "viewer/dom.js";
import { formatCount, formatNumber } from "viewer/format.js";
import { onKey } from "viewer/keyboard.js";
import { drawRoute, drawStart, drawTreasure } from "viewer/markers.js";
import { Playback } from "viewer/playback.js";
import { randomSeed } from "viewer/seed.js";
import { fetchApi, request } from "viewer/server.js";
import { Trace } from "viewer/trace.js";
import { queryString, saveInUrl, urlInteger, urlText } from "viewer/url.js";

/** @import { StudioMaze, StudioSettings } from "viewer/api.js" */
/** @import { Style } from "viewer/board.js" */

/** @type {Record<string, Style>} */
const CELL_STYLES = { small: { largest: 28 }, medium: { cell: 36 }, large: { cell: 52 } };
const DOWNLOADS = { svg: "SVG", png: "PNG", gif: "GIF", txt: "Text", json: "JSON", mazes: ".mazes" };
const CARVING_SECONDS = 10;
const LONGEST_SHARED_TRACE = 2000;

const form = typedById("choice", HTMLFormElement);
const [algorithm, cells] = ["algorithm", "cells"].map((id) => typedById(id, HTMLSelectElement));
const [seed, graph, solve] = ["seed", "graph", "solve"].map((id) => typedById(id, HTMLInputElement));
const fields = [algorithm, ...["width", "height", "braid"].map((id) => typedById(id, HTMLInputElement)), seed];

/** @type {{ choice: Record<string, string>, carving: Carving, solution: Trace, trace: Trace } | null} */
let shown = null;
let latestRequest = 0;

const playback = new Playback(byId("playback"), (position) => {
  if (!shown) return;
  const { carving, solution, trace } = shown;
  const { width, height } = carving;
  carving.seek(Math.floor(position));
  const context = board.draw({ x: 0, y: 0, width, height }, carving.appearanceOf, {
    graph: graph.checked,
    ...CELL_STYLES[cells.value],
  });
  byId("traced").hidden = !isCarved() || trace.moves === "";
  if (!isCarved()) return;
  if (solve.checked) drawRoute(context, solution.rooms, "link", Math.max(0.34, 3 / board.cell));
  drawRoute(context, trace.rooms, "icarus", Math.max(0.22, 2 / board.cell));
  drawStart(context, solution.rooms[0], board.cell);
  drawTreasure(context, solution.end, board.cell);
});
const board = new Board(byId("stage"), playback.redraw);

const isCarved = () => playback.position === playback.length;

/** @param {{ step: number | null, trace: string }} start Without a step, the carving plays from its start. */
async function build({ step, trace } = { step: null, trace: "" }) {
  if (!form.reportValidity()) return;
  const choice = Object.fromEntries(fields.map(({ id, value }) => [id, value.trim()]));
  const thisRequest = ++latestRequest;
  /** @type {[StudioMaze, ArrayBuffer]} */
  const [maze, events] = await Promise.all([
    fetchApi("maze", choice),
    request(`api/events${queryString(choice)}`).then((response) => response.arrayBuffer()),
  ]);
  if (thisRequest !== latestRequest) return;
  const { width, height, dead_ends } = maze;
  const carving = new Carving(width, height, events);
  shown = { choice, carving, solution: new Trace(maze, maze.solution), trace: new Trace(maze, trace) };
  showNotice("");
  saveInUrl(choice);
  byId("title").replaceChildren(choice.algorithm, make("small", {}, ` · ${width} × ${height}`));
  byId("summary").textContent = `${algorithm.selectedOptions[0].title}.`;
  showFigure("length", formatNumber(maze.solution.length), "steps");
  showFigure("dead-ends", formatNumber(dead_ends), `${Math.round((100 * dead_ends) / (width * height))}%`);
  showOptions();
  changeTrace(() => {});
  playback.speed = urlInteger("speed") ?? Math.max(8, carving.length / CARVING_SECONDS);
  playback.load(carving.length, step ?? carving.length);
  if (step === null && trace === "" && !reducedMotion.matches) playback.play(true);
}

function showOptions() {
  if (!shown) return;
  const { choice } = shown;
  saveInUrl({ graph: graph.checked, solve: Number(solve.checked), cells: cells.value });
  // With larger cells, dragging a finger must scroll the maze. Taps still trace.
  byId("stage").classList.toggle("no-touch-scroll", cells.value === "small");
  byId("downloads").replaceChildren(
    ...Object.entries(DOWNLOADS).map(([format, name]) =>
      make(
        "a",
        {
          className: "button",
          download: "",
          href: `api/download${queryString({ ...choice, format, solve: solve.checked })}`,
        },
        name,
      ),
    ),
  );
  const braid = Number(choice.braid) > 0 ? ` --braid ${choice.braid}` : "";
  byId("command").textContent =
    `maze ${choice.width}x${choice.height} -a ${choice.algorithm} --seed ${choice.seed}${braid}${solve.checked ? " -s" : ""}`;
  playback.redraw();
}

/** @param {(trace: Trace) => unknown} change */
function changeTrace(change) {
  if (!shown) return;
  const { trace, solution } = shown;
  change(trace);
  const steps = formatCount(trace.moves.length, "step");
  const extra = trace.moves.length - solution.moves.length;
  byId("traced").textContent = !trace.arrived
    ? `Traced ${steps}`
    : `Solved in ${steps}${extra > 0 ? `, ${extra} more than needed` : ""}`;
  saveInUrl({ trace: trace.moves.length <= LONGEST_SHARED_TRACE && (trace.moves || null) });
  playback.redraw();
}

function listenForTracing() {
  board.element.onpointerdown = (event) => {
    if (!isCarved()) return;
    const room = board.roomAt(event);
    board.element.setPointerCapture(event.pointerId);
    changeTrace((trace) => trace.cutAt(room) || trace.extendToward(room));
  };
  board.element.onpointermove = (event) => {
    if (board.element.hasPointerCapture(event.pointerId))
      changeTrace((trace) => trace.extendToward(board.roomAt(event)));
  };
  onKey((key) => {
    const index = ["w", "d", "s", "a"].indexOf(key);
    return index >= 0 && isCarved() ? () => changeTrace((trace) => trace.step(index)) : undefined;
  });
}

async function openStudio() {
  /** @type {StudioSettings} */
  const settings = await fetchApi("studio");
  algorithm.append(...settings.algorithms.map(([name, title]) => make("option", { title }, name)));
  /** @type {Record<string, string | number>} */
  const initial = settings.choice;
  for (const field of fields) field.value = urlText(field.id) ?? String(initial[field.id]);
  cells.value = urlText("cells") ?? "";
  cells.value ||= settings.cells;
  graph.checked = urlText("graph") !== null;
  solve.checked = Boolean(urlInteger("solve") ?? settings.solved);
  await build({ step: urlInteger("step"), trace: urlText("trace") ?? "" });
}

form.onchange = () => build().catch(showNotice);
graph.onchange = cells.onchange = showOptions;
solve.onchange = () => {
  if (solve.checked) playback.seek(playback.length);
  showOptions();
};
byId("another").onclick = () => {
  seed.value = randomSeed();
  build().catch(showNotice);
};
byId("scrubber").append(playback.slider);
listenForTracing();
openStudio().catch(showNotice);
