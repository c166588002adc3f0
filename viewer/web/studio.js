// Studio: choose a maze or open a file, watch the carving, solve it and download it.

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
import { listenForFiles, listenForSheets } from "viewer/studio-files.js";
import { Trace } from "viewer/trace.js";
import { queryString, saveInUrl, urlInteger, urlText } from "viewer/url.js";

/** @import { OpenedMaze, StudioMaze, StudioSettings } from "viewer/api.js" */
/** @import { Style } from "viewer/board.js" */
/** @import { Fields } from "viewer/url.js" */

/**
 * Where the shown maze comes from.
 * @typedef {object} Source
 * @property {string} downloadRoute
 * @property {Fields} fields What that route needs to find the maze.
 * @property {string[]} formats The formats that it offers.
 * @property {(isSolved: boolean) => string} command The command that gives the same maze.
 */

/** @type {Record<string, Style>} */
const CELL_STYLES = { small: { largest: 28 }, medium: { cell: 36 }, large: { cell: 52 } };
const DOWNLOADS = {
  svg: "SVG",
  png: "PNG",
  gif: "GIF",
  txt: "Text",
  json: "JSON",
  mazes: ".mazes",
  tiles: "Tiles",
  csv: "CSV",
  pixels: "Pixels",
};
const CARVING_SECONDS = 10;
const LONGEST_SHARED_TRACE = 2000;

const form = typedById("choice", HTMLFormElement);
const [algorithm, cells] = ["algorithm", "cells"].map((id) => typedById(id, HTMLSelectElement));
const [seed, graph, solve] = ["seed", "graph", "solve"].map((id) => typedById(id, HTMLInputElement));
const fields = [algorithm, ...["width", "height", "braid"].map((id) => typedById(id, HTMLInputElement)), seed];

const [pick, wall] = ["pick", "wall"].map((id) => typedById(id, HTMLInputElement));

/** @type {{ source: Source, maze: StudioMaze, carving: Carving, solution: Trace, trace: Trace } | null} */
let shown = null;
let latestRequest = 0;
/** The server's number for the last file that was opened. */
let fileId = 0;

const playback = new Playback(byId("playback"), (position) => {
  if (!shown) return;
  const { maze, carving, solution, trace } = shown;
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
  for (const [x, y] of maze.goals) drawTreasure(context, { x, y }, board.cell);
});
const board = new Board(byId("stage"), playback.redraw);

const isCarved = () => playback.position === playback.length;

/** The fields of the form, or null if one is invalid. */
function currentChoice() {
  return form.reportValidity() ? Object.fromEntries(fields.map(({ id, value }) => [id, value.trim()])) : null;
}

/** @param {{ step: number | null, trace: string }} start Without a step, the carving plays from its start. */
async function build({ step, trace } = { step: null, trace: "" }) {
  const choice = currentChoice();
  if (!choice) return;
  const thisRequest = ++latestRequest;
  /** @type {[StudioMaze, ArrayBuffer]} */
  const [maze, events] = await Promise.all([
    fetchApi("maze", choice),
    request(`api/events${queryString(choice)}`).then((response) => response.arrayBuffer()),
  ]);
  if (thisRequest !== latestRequest) return;
  const carving = new Carving(maze.width, maze.height, events);
  const braid = Number(choice.braid) > 0 ? ` --braid ${choice.braid}` : "";
  const command = `maze ${choice.width}x${choice.height} -a ${choice.algorithm} --seed ${choice.seed}${braid}`;
  /** @type {Source} */
  const source = {
    downloadRoute: "download",
    fields: choice,
    formats: Object.keys(DOWNLOADS),
    command: (isSolved) => (isSolved ? `${command} -s` : command),
  };
  saveInUrl(choice);
  byId("summary").textContent = `${algorithm.selectedOptions[0].title}.`;
  byId("opened").hidden = true;
  show(choice.algorithm, source, maze, carving, trace);
  playback.speed = urlInteger("speed") ?? Math.max(8, carving.length / CARVING_SECONDS);
  playback.load(carving.length, step ?? carving.length);
  if (step === null && trace === "" && !reducedMotion.matches) playback.play(true);
}

async function openFile() {
  const query = { file: fileId, pick: pick.value || 1, wall: wall.value || null };
  const thisRequest = ++latestRequest;
  // The fields show even if reading fails, since naming the walls may be the cure.
  byId("opened").hidden = false;
  byId("report").replaceChildren();
  /** @type {OpenedMaze} */
  const { name, count, maze, report } = await fetchApi("file", query);
  if (thisRequest !== latestRequest) return;
  pick.max = String(count);
  pick.disabled = count === 1;
  byId("report").replaceChildren(...report.map((line) => make("p", {}, line)));
  const flags = `${count > 1 ? ` --pick ${query.pick}` : ""}${query.wall ? ` --wall ${shellWord(query.wall)}` : ""}`;
  /** @type {Source} */
  const source = {
    downloadRoute: "file/download",
    fields: query,
    formats: Object.keys(DOWNLOADS).filter((format) => format !== "gif"),
    command: (isSolved) => `maze ${isSolved ? "solve" : "convert"} ${shellWord(name)}${flags}`,
  };
  show(name, source, maze, Carving.finished(maze), "");
  playback.load(0, 0);
}

/** @param {string} text It is quoted if a shell would not take it as one word. */
const shellWord = (text) => (/^[\w.][\w.-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** @type {(title: string, source: Source, maze: StudioMaze, carving: Carving, trace: string) => void} */
function show(title, source, maze, carving, trace) {
  const { width, height, rooms, dead_ends, solution } = maze;
  shown = { source, maze, carving, solution: new Trace(maze, solution ?? ""), trace: new Trace(maze, trace) };
  showNotice("");
  byId("title").replaceChildren(title, make("small", {}, ` · ${width} × ${height}`));
  if (solution === null) showFigure("length", "None", "");
  else showFigure("length", formatNumber(solution.length), "steps");
  showFigure("dead-ends", formatNumber(dead_ends), `${Math.round((100 * dead_ends) / rooms)}%`);
  showOptions();
  changeTrace(() => {});
}

function showOptions() {
  if (!shown) return;
  const { source } = shown;
  saveInUrl({ graph: graph.checked, solve: Number(solve.checked), cells: cells.value });
  // With larger cells, dragging a finger must scroll the maze. Taps still trace.
  byId("stage").classList.toggle("no-touch-scroll", cells.value === "small");
  const offered = Object.entries(DOWNLOADS).filter(([format]) => source.formats.includes(format));
  byId("downloads").replaceChildren(
    ...offered.map(([format, name]) => {
      const href = `api/${source.downloadRoute}${queryString({ ...source.fields, format, solve: solve.checked })}`;
      return make("a", { className: "button", download: "", href }, name);
    }),
  );
  byId("command").textContent = source.command(solve.checked);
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
pick.onchange = wall.onchange = () => openFile().catch(showNotice);
listenForFiles((id) => {
  [fileId, pick.value, wall.value] = [id, "1", ""];
  return openFile();
});
listenForSheets(currentChoice);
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
