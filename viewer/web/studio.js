// Studio: choose a maze or open a file, watch the carving, solve it and download it.

import { queryString } from "viewer/address.js";
import { reducedMotion } from "viewer/animation.js";
import { Board } from "viewer/board.js";
import { byId, make, showFigure, typedById } from "viewer/dom.js";
import { formatNumber } from "viewer/format.js";
import { setField } from "viewer/input.js";
import { nameLabel, scrollToBoard } from "viewer/layout.js";
import { drawRoute, drawStart, drawTreasure } from "viewer/markers.js";
import { followAddress, saveInAddress } from "viewer/navigation.js";
import { Playback } from "viewer/playback.js";
import { VALID_SEEDS, isSeed, randomSeed } from "viewer/seed.js";
import { fetchApi, remembered } from "viewer/server.js";
import { download, listenForFiles } from "viewer/studio-files.js";
import { PictureView } from "viewer/studio-picture.js";
import { fileChoiceIn, generate, mazeChoiceIn, openFile } from "viewer/studio-source.js";
import { Trace } from "viewer/trace.js";
import { Tracing } from "viewer/tracing.js";

/** @import { Address, Fields } from "viewer/address.js" */
/** @import { MazeChoice, StudioSettings } from "viewer/api.js" */
/** @import { Style } from "viewer/board.js" */
/** @import { FileChoice, Source } from "viewer/studio-source.js" */

/** @typedef {{ settings: StudioSettings, choice: MazeChoice, file: FileChoice | null, source: Source }} View */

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

const [form, sheetForm] = ["choice", "sheet"].map((id) => typedById(id, HTMLFormElement));
const [algorithm, cells] = ["algorithm", "cells"].map((id) => typedById(id, HTMLSelectElement));
const [width, height, braid, seed] = ["width", "height", "braid", "seed"].map((id) => typedById(id, HTMLInputElement));
const [graph, solve, pick, wall] = ["graph", "solve", "pick", "wall"].map((id) => typedById(id, HTMLInputElement));
const rooms = typedById("rooms", HTMLInputElement);
const fields = [algorithm, width, height, braid, seed];

/** @type {(Source & { file: FileChoice | null, solution: Trace | null }) | null} */
let shown = null;
/** The server's number for the file that is chosen, or null if the form's maze is. @type {number | null} */
let chosenFile = null;
/** The latest file, if it could not be read. Naming its walls may be the cure. @type {number | null} */
let failedFile = null;

const playback = new Playback(byId("playback"), (position) => {
  if (!shown?.grid || !shown.solution || !tracing.trace || showsPicture()) return;
  const [{ maze, carving }, solution] = [shown.grid, shown.solution];
  carving.seek(Math.floor(position));
  const area = { x: 0, y: 0, width: maze.width, height: maze.height };
  const context = board.draw(area, carving.appearanceOf, { graph: graph.checked, ...CELL_STYLES[cells.value] });
  if (position < playback.length) return;
  if (solve.checked) drawRoute(context, solution.rooms, "link", Math.max(0.34, 3 / board.cell));
  drawRoute(context, tracing.trace.rooms, "icarus", Math.max(0.22, 2 / board.cell));
  drawStart(context, solution.rooms[0], board.cell);
  for (const [x, y] of maze.goals) drawTreasure(context, { x, y }, board.cell);
  board.follow(tracing.trace.end, 1);
});
const board = new Board(byId("stage"), playback.redraw);
const finishCarving = () => playback.seek(playback.length);
const tracing = new Tracing(board, finishCarving);
const pictureView = new PictureView(byId("picture"), (ends) => openMaze({ ends, solve: 1 }));
const showsPicture = () => !!shown?.opened?.picture && !(shown.grid && rooms.checked);

const readSettings = remembered(async () => {
  /** @type {StudioSettings} */
  const settings = await fetchApi("studio");
  algorithm.replaceChildren(...settings.algorithms.map(([name, title]) => make("option", { title }, name)));
  return settings;
});

/** @type {(address: Address) => Promise<View>} */
async function load(address) {
  const settings = await readSettings();
  const choice = mazeChoiceIn(address, algorithm, settings.choice);
  address.set(choice);
  const file = fileChoiceIn(address);
  const source = (file && (await openFile(file, address, shown !== null))) ?? (await generate(choice));
  return { settings, choice, file: fileChoiceIn(address), source };
}

/** @type {(view: View, address: Address) => void} */
function show({ settings, choice, file, source }, address) {
  for (const field of fields) setField(field, choice[/** @type {keyof MazeChoice} */ (field.id)]);
  byId("summary").textContent = `${algorithm.selectedOptions[0].title}.`;
  cells.value = address.option(cells) ?? settings.cells;
  graph.checked = address.flag("graph") ?? false;
  solve.checked = address.flag("solve") ?? settings.solved;
  rooms.checked = address.flag("rooms") ?? false;
  showFile(file, source);

  const isSame = source.key === shown?.key;
  if (!shown || !isSame) {
    shown = { ...source, file, solution: source.grid && new Trace(source.grid.maze, source.grid.maze.solution ?? "") };
  }
  showFigures(shown);
  if (shown.grid) tracing.load(shown.grid.maze, address);
  showOptions();
  if (!shown.grid) return playback.load(0, address, 8);
  const { carving } = shown.grid;
  if (isSame && playback.isPlaying) return;
  const isFresh = !isSame && address.text("step") === null && address.text("trace") === null;
  playback.load(carving.length, address, Math.max(8, carving.length / CARVING_SECONDS));
  if (isFresh && !reducedMotion.matches) playback.play(true);
}

/** @param {Source} source */
function showFigures({ title, grid, opened }) {
  const [maze, picture] = [grid?.maze, opened?.picture];
  byId("title").replaceChildren(nameLabel(title), maze ? make("small", {}, ` · ${maze.width} × ${maze.height}`) : "");
  const steps = maze?.solution?.length ?? picture?.steps ?? null;
  if (steps !== null) showFigure("length", formatNumber(steps), "steps");
  else if (picture?.route.length) showFigure("length", "Found", "no steps");
  else showFigure("length", "None", "");
  if (maze) showFigure("dead-ends", formatNumber(maze.dead_ends), `${Math.round((100 * maze.dead_ends) / maze.rooms)}%`);
  else showFigure("dead-ends", "–", "");
}

/** @type {(file: FileChoice | null, source: Source) => void} */
function showFile(file, { opened }) {
  chosenFile = opened ? (file?.file ?? null) : null;
  byId("opened").hidden = !file && failedFile === null;
  byId("report").replaceChildren(...(opened?.report ?? []).map((line) => make("p", {}, line)));
  setField(pick, file?.pick ?? 1);
  setField(wall, file?.wall ?? "");
  pick.max = String(opened?.count ?? "");
  pick.disabled = opened?.count === 1;
}

function showOptions() {
  if (!shown) return;
  saveInAddress({ graph: graph.checked, solve: Number(solve.checked), cells: cells.value, rooms: rooms.checked });
  const { grid, file, opened } = shown;
  hideAll(".for-board", showsPicture());
  hideAll(".for-picture", !showsPicture());
  hideAll(".for-new", !!opened);
  hideAll("label:has(#rooms)", !opened?.picture || !grid);
  byId("sheet-heading").textContent = opened ? "Print this maze" : "Puzzles to print";
  if (opened?.picture && showsPicture()) {
    const path = `api/file/download${queryString({ file: file?.file, wall: file?.wall, format: "png" })}`;
    pictureView.show(opened.picture, path, solve.checked);
  }
  for (const { format, link } of downloads) {
    link.href = downloadPath(format);
    link.hidden = (format === "gif" && chosenFile !== null) || (format !== "png" && !grid);
  }
  byId("command").textContent = shown.command(solve.checked);
  playback.redraw();
}

/** @type {(selector: string, isHidden: boolean) => void} */
const hideAll = (selector, isHidden) =>
  document.querySelectorAll(selector).forEach((element) => element.toggleAttribute("hidden", isHidden));

const formFields = () => Object.fromEntries(fields.map(({ id, value }) => [id, value.trim()]));
const fileFields = () => ({ pick: pick.value || null, wall: wall.value || null });
/** The fields belong to a file that failed, if there is one. */
const chosenFileFields = () => ({ ...shown?.file, ...(failedFile === null && fileFields()) });

function isFormValid() {
  seed.setCustomValidity(isSeed(seed.value.trim()) ? "" : `A seed is ${VALID_SEEDS}.`);
  return form.reportValidity();
}

/** @param {string} format The path is made from the fields, since their maze may not be on the page yet. */
function downloadPath(format) {
  const maze = chosenFile === null ? formFields() : chosenFileFields();
  return `api/${chosenFile === null ? "" : "file/"}download${queryString({ ...maze, format, solve: solve.checked })}`;
}

/** @param {Fields} changes */
const openMaze = (changes) => page.go({ ...changes, step: null, trace: null });

/**
 * If the file can't be read, the maze on the page stays.
 * @param {number} file
 * @param {Fields} settings
 */
async function openNewFile(file, settings) {
  const isShown = await openMaze({ file, ...settings, ends: null, rooms: null });
  failedFile = isShown ? null : file;
  if (!isShown) {
    byId("opened").hidden = false;
    return;
  }
  if (shown?.opened?.picture) solve.checked = true;
  showOptions();
  scrollToBoard();
}

async function carve() {
  chosenFile = failedFile = null;
  return isFormValid() && openMaze({ ...formFields(), file: null, pick: null, wall: null, ends: null });
}

const downloads = Object.entries(DOWNLOADS).map(([format, name]) => {
  const link = make("a", { className: "button", download: "" }, name);
  link.onclick = (event) => {
    event.preventDefault();
    // On a phone a tap on a link leaves the focus in the field, whose change would then not be seen.
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    if (chosenFile !== null || isFormValid()) download(downloadPath(format));
  };
  return { format, link };
});

const page = followAddress(load, show);
form.onchange = async ({ target }) => (await carve()) && target === algorithm && scrollToBoard();
byId("another").onclick = async () => {
  seed.value = randomSeed();
  if (await carve()) scrollToBoard();
};
pick.onchange = () => {
  failedFile = null;
  if (chosenFile !== null && pick.reportValidity()) openMaze(fileFields());
};
wall.onchange = () => (failedFile === null ? openMaze(fileFields()) : openNewFile(failedFile, { ...fileFields(), pick: null }));
listenForFiles(
  (file) => openNewFile(file, { pick: null, wall: null }),
  () => chosenFile,
);
sheetForm.onsubmit = (event) => {
  event.preventDefault();
  const settings = Object.fromEntries([...new FormData(sheetForm)].map(([name, value]) => [name, String(value)]));
  if (chosenFile !== null) download(`api/file/sheet${queryString({ ...chosenFileFields(), ...settings })}`);
  else if (isFormValid()) download(`api/sheet${queryString({ ...formFields(), ...settings })}`);
};
graph.onchange = rooms.onchange = cells.onchange = showOptions;
solve.onchange = () => {
  if (solve.checked) finishCarving();
  showOptions();
};
byId("downloads").append(...downloads.map(({ link }) => link));
byId("scrubber").append(playback.slider);
