// Studio: choose a maze, watch it being carved, solve it and take it away.

import { Board } from "./board.js";
import { Carving } from "./carving.js";
import { ask, control, counted, freshSeed, grouped, make, notify, onKey, part, query, reducedMotion, remember, request, setting, showFigure, wholeSetting } from "./dom.js";
import { drawStart, drawTreasure, drawWay } from "./marks.js";
import { Trace } from "./trace.js";
import { Transport } from "./transport.js";

/** @typedef {{ width: number, height: number, walls: string, solution: string, dead_ends: number }} Built */

/** @type {Record<string, import("./board.js").Style>} */
const CELL_STYLES = { small: { largest: 28 }, medium: { cell: 36 }, large: { cell: 52 } };
const DOWNLOADS = { svg: "SVG", png: "PNG", gif: "GIF", txt: "Text", json: "JSON", mazes: ".mazes" };
const CARVING_SECONDS = 10;
const LONGEST_SHARED_TRACE = 2000;

const form = control("choice", HTMLFormElement);
const [algorithm, cells] = ["algorithm", "cells"].map((id) => control(id, HTMLSelectElement));
const [seed, graph, solve] = ["seed", "graph", "solve"].map((id) => control(id, HTMLInputElement));
const fields = [algorithm, ...["width", "height", "braid"].map((id) => control(id, HTMLInputElement)), seed];

/** @type {{ choice: Record<string, string>, carving: Carving, solution: Trace, trace: Trace } | null} */
let work = null;
let builds = 0;

const transport = new Transport(part("transport"), (moment) => {
  if (!work) return;
  const { carving, solution, trace } = work;
  const { width, height } = carving;
  carving.seek(Math.floor(moment));
  const pen = board.draw({ x: 0, y: 0, width, height }, carving.lookOf, { graph: graph.checked, ...CELL_STYLES[cells.value] });
  part("traced").hidden = !isCarved() || trace.moves === "";
  if (!isCarved()) return;
  if (solve.checked) drawWay(pen, solution.rooms, "link", Math.max(0.34, 3 / board.cell));
  drawWay(pen, trace.rooms, "icarus", Math.max(0.22, 2 / board.cell));
  drawStart(pen, solution.rooms[0], board.cell);
  drawTreasure(pen, solution.end, board.cell);
});
const board = new Board(part("stage"), transport.redraw);

const isCarved = () => transport.moment === transport.length;

/** @param {{ step: number | null, trace: string }} place Without a step, the carving plays from its start. */
async function build({ step, trace } = { step: null, trace: "" }) {
  if (!form.reportValidity()) return;
  const [choice, number] = [Object.fromEntries(fields.map(({ id, value }) => [id, value.trim()])), ++builds];
  /** @type {[Built, ArrayBuffer]} */
  const [built, events] = await Promise.all([
    ask("maze", choice),
    request(`api/events${query(choice)}`).then((response) => response.arrayBuffer()),
  ]);
  if (number !== builds) return;
  const { width, height, dead_ends } = built;
  const carving = new Carving(width, height, events);
  work = { choice, carving, solution: new Trace(built, built.solution), trace: new Trace(built, trace) };
  notify("");
  remember(choice);
  part("title").replaceChildren(choice.algorithm, make("small", {}, ` · ${width} × ${height}`));
  part("summary").textContent = `${algorithm.selectedOptions[0].title}.`;
  showFigure("length", grouped(built.solution.length), "steps");
  showFigure("dead-ends", grouped(dead_ends), `${Math.round((100 * dead_ends) / (width * height))}%`);
  showOptions();
  retrace(() => {});
  transport.speed = wholeSetting("speed") ?? Math.max(8, carving.length / CARVING_SECONDS);
  transport.load(carving.length, step ?? carving.length);
  if (step === null && trace === "" && !reducedMotion.matches) transport.play(true);
}

function showOptions() {
  if (!work) return;
  const { choice } = work;
  remember({ graph: graph.checked, solve: Number(solve.checked), cells: cells.value });
  // Where the maze may scroll, a finger must be free to scroll it. Taps still trace.
  part("stage").classList.toggle("grabs", cells.value === "small");
  part("downloads").replaceChildren(...Object.entries(DOWNLOADS).map(([format, name]) =>
    make("a", { className: "button", download: "", href: `api/download${query({ ...choice, format, solve: solve.checked })}` }, name),
  ));
  const braid = Number(choice.braid) > 0 ? ` --braid ${choice.braid}` : "";
  part("command").textContent = `maze ${choice.width}x${choice.height} -a ${choice.algorithm} --seed ${choice.seed}${braid}${solve.checked ? " -s" : ""}`;
  transport.redraw();
}

/** @param {(trace: Trace) => unknown} change */
function retrace(change) {
  if (!work) return;
  const { trace, solution } = work;
  change(trace);
  const [steps, extra] = [counted(trace.moves.length, "step"), trace.moves.length - solution.moves.length];
  part("traced").textContent = !trace.arrived ? `Traced ${steps}` : `Solved in ${steps}${extra > 0 ? `, ${extra} more than needed` : ""}`;
  remember({ trace: trace.moves.length <= LONGEST_SHARED_TRACE && (trace.moves || null) });
  transport.redraw();
}

function listenForTracing() {
  board.element.onpointerdown = (event) => {
    if (!isCarved()) return;
    const room = board.roomAt(event);
    board.element.setPointerCapture(event.pointerId);
    retrace((trace) => trace.cutAt(room) || trace.reachFor(room));
  };
  board.element.onpointermove = (event) => {
    if (board.element.hasPointerCapture(event.pointerId)) retrace((trace) => trace.reachFor(board.roomAt(event)));
  };
  onKey((key) => {
    const index = ["w", "d", "s", "a"].indexOf(key);
    return index >= 0 && isCarved() ? () => retrace((trace) => trace.step(index)) : undefined;
  });
}

async function openStudio() {
  /** @type {{ algorithms: string[][], choice: Record<string, string | number>, cells: string, solved: boolean }} */
  const opening = await ask("studio");
  algorithm.append(...opening.algorithms.map(([name, title]) => make("option", { title }, name)));
  for (const field of fields) field.value = setting(field.id) ?? String(opening.choice[field.id]);
  cells.value = setting("cells") ?? "";
  cells.value ||= opening.cells;
  graph.checked = setting("graph") !== null;
  solve.checked = Boolean(wholeSetting("solve") ?? opening.solved);
  await build({ step: wholeSetting("step"), trace: setting("trace") ?? "" });
}

form.onchange = () => build().catch(notify);
graph.onchange = cells.onchange = showOptions;
solve.onchange = () => {
  if (solve.checked) transport.seek(transport.length);
  showOptions();
};
part("another").onclick = () => {
  seed.value = String(freshSeed());
  build().catch(notify);
};
part("scrubber").append(transport.scrubber);
listenForTracing();
openStudio().catch(notify);
