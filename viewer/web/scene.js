// One moment of a game, on a board.

import { FLOOR, MOST_VISITS, look } from "./board.js";
import { legend, reducedMotion } from "./dom.js";
import { wallsIn } from "./journey.js";
import { drawIcarus, drawStart, drawTrail, drawTreasure, drawWay } from "./marks.js";

/** @typedef {import("./journey.js").Journey} Journey */
/** @typedef {import("./board.js").Frame} Frame */
/** @typedef {import("./board.js").Point} Point */

/**
 * @typedef {object} View
 * @property {boolean} [fog] Hide what Icarus has not seen, even if the whole maze is at hand.
 * @property {boolean} [zoom] Show only the rooms around him.
 * @property {boolean} [noTreasure] The game was a walk through all rooms.
 * @property {Point[]} [way] A way to draw under his trail.
 */

const TRAIL_STEPS = 14;
const SMALLEST_FRAME = { width: 7, height: 5 };
const ZOOMED_FRAME = { width: 36, height: 24 };

export const sceneLegend = () =>
  legend({
    icarus: "Icarus",
    start: "Start",
    treasure: "Treasure",
    door: "Not yet entered",
    heat: `Walked 1 to ${MOST_VISITS}+ times`,
  });

/**
 * @param {import("./board.js").Board} board
 * @param {Journey} journey
 * @param {number} moment A step, or a point between two.
 * @param {View} view
 */
export function drawScene(board, journey, moment, { fog = false, zoom = false, noTreasure = false, way = [] } = {}) {
  journey.seek(moment);
  const { step, path } = journey;
  const maze = fog ? undefined : journey.maze;
  const [here, next] = [path[step], path[step + 1] ?? path[step]];
  const share = reducedMotion.matches ? 0 : moment % 1;
  const icarus = { x: here.x + (next.x - here.x) * share, y: here.y + (next.y - here.y) * share };

  /** @type {(x: number, y: number) => number} */
  const lookOf = (x, y) => {
    const room = journey.room(x, y);
    if (room?.visits) return look(FLOOR.walked + Math.min(room.visits, MOST_VISITS) - 1, room.walls ?? 0);
    const hasDoor = room && room.glimpsed <= step;
    if (!maze) return look(hasDoor ? FLOOR.doorInFog : FLOOR.fog, 0);
    return look(hasDoor ? FLOOR.door : FLOOR.plain, 0, wallsIn(maze, x, y));
  };
  const whole = wholeFrame(journey);
  const pen = board.draw(zoom ? around(here, whole) : whole, lookOf, { glide: !journey.maze && step > 0 });

  const found = journey.won && step === journey.length;
  const treasure = found ? here : maze && { x: maze.treasure[0], y: maze.treasure[1] };
  drawWay(pen, way, "link", Math.max(0.26, 3 / board.cell));
  drawTrail(pen, [...path.slice(Math.max(0, step - TRAIL_STEPS), step + 1), icarus], board.cell);
  drawStart(pen, path[0], board.cell);
  if (treasure && !noTreasure) drawTreasure(pen, treasure, board.cell);
  if (!found || noTreasure) drawIcarus(pen, icarus, board.cell);
}

/**
 * The maze or, where its size is unknown, the rooms entered and one more on each side.
 * @param {Journey} journey
 * @returns {Frame}
 */
export function wholeFrame({ maze, reach }) {
  if (maze) return { x: 0, y: 0, width: maze.width, height: maze.height };
  /** @type {(low: number, high: number, least: number) => number[]} */
  const span = (low, high, least) => {
    const half = least >> 1;
    const first = high - low + 3 >= least ? low - 1 : Math.min(low - 1, Math.max(-half, high + 2 - least));
    return [first, Math.max(high - low + 3, least)];
  };
  const [x, width] = span(reach.left, reach.right, SMALLEST_FRAME.width);
  const [y, height] = span(reach.top, reach.bottom, SMALLEST_FRAME.height);
  return { x, y, width, height };
}

/**
 * A part of `whole` that holds `room`. It moves by half its size, not at every step.
 * @param {Point} room
 * @param {Frame} whole
 * @returns {Frame}
 */
function around(room, whole) {
  /** @type {(at: number, first: number, all: number, most: number) => number[]} */
  const span = (at, first, all, most) => {
    const [size, stride] = [Math.min(all, most), most / 2];
    return [Math.min(Math.max((Math.round(at / stride) - 1) * stride, first), first + all - size), size];
  };
  const [x, width] = span(room.x, whole.x, whole.width, ZOOMED_FRAME.width);
  const [y, height] = span(room.y, whole.y, whole.height, ZOOMED_FRAME.height);
  return { x, y, width, height };
}
