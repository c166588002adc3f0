// Draws a game on a board, as it is at one step.

import { reducedMotion } from "viewer/animation.js";
import { FLOOR, MOST_VISITS, appearance } from "viewer/board.js";
import { legend } from "viewer/dom.js";
import { wallsAt } from "viewer/game.js";
import {
  drawIcarus,
  drawMarkColours,
  drawMarkLabels,
  drawRoute,
  drawStart,
  drawTrail,
  drawTreasure,
} from "viewer/markers.js";

/** @import { Area, Board, Point } from "viewer/board.js" */
/** @import { Game } from "viewer/game.js" */
/** @import { Mark } from "viewer/notes.js" */

/**
 * @typedef {object} View
 * @property {boolean} [fog] Hide what Icarus has not seen, even if the whole maze is known.
 * @property {boolean} [zoom] Keep the rooms large. If they don't fit, the board scrolls and follows Icarus.
 * @property {boolean} [noTreasure] The game was a walk through all rooms.
 * @property {Point[]} [route] A route to draw under Icarus's last steps.
 * @property {Mark[]} [marks] What the bot has put on rooms.
 */

const TRAIL_STEPS = 14;
const SMALLEST_AREA = { width: 7, height: 5 };
const SMALLEST_ZOOMED_CELL = 14;
/** How many rooms ahead of Icarus stay in view. */
const ROOMS_IN_VIEW = 4;

export const sceneLegend = () =>
  legend({
    icarus: "Icarus",
    start: "Start",
    treasure: "Treasure",
    door: "Not yet entered",
    heat: `Walked 1 to ${MOST_VISITS}+ times`,
  });

/**
 * @param {Board} board
 * @param {Game} game
 * @param {number} position A step. With a fraction, Icarus is between two rooms.
 * @param {View} view
 */
export function drawScene(board, game, position, view = {}) {
  const { fog = false, zoom = false, noTreasure = false, route = [], marks = [] } = view;
  game.seek(position);
  const { step, path } = game;
  const maze = fog ? undefined : game.maze;
  const here = path[step];
  const next = path[step + 1] ?? path[step];
  const share = reducedMotion.matches ? 0 : position % 1;
  const icarus = { x: here.x + (next.x - here.x) * share, y: here.y + (next.y - here.y) * share };

  /** @type {(x: number, y: number) => number} */
  const appearanceOf = (x, y) => {
    const room = game.room(x, y);
    if (room?.visits) return appearance(FLOOR.walked + Math.min(room.visits, MOST_VISITS) - 1, room.walls ?? 0);
    const hasDoor = room && room.doorSeenAt <= step;
    if (!maze) return appearance(hasDoor ? FLOOR.doorInFog : FLOOR.fog, 0);
    return appearance(hasDoor ? FLOOR.door : FLOOR.plain, 0, wallsAt(maze, x, y));
  };
  const style = { glide: !game.maze && step > 0, smallest: zoom ? SMALLEST_ZOOMED_CELL : 0 };
  const context = board.draw(wholeArea(game), appearanceOf, style);
  board.follow(icarus, ROOMS_IN_VIEW);

  const found = game.won && step === game.length;
  const treasure = found ? here : maze && { x: maze.treasure[0], y: maze.treasure[1] };
  drawMarkColours(context, marks, path[0], board.cell);
  drawRoute(context, route, "link", Math.max(0.26, 3 / board.cell));
  drawTrail(context, [...path.slice(Math.max(0, step - TRAIL_STEPS), step + 1), icarus], board.cell);
  drawStart(context, path[0], board.cell);
  if (treasure && !noTreasure) drawTreasure(context, treasure, board.cell);
  if (!found || noTreasure) drawIcarus(context, icarus, board.cell);
  drawMarkLabels(context, marks, path[0], board.cell);
}

/**
 * The area of the whole maze. If its size is unknown: the rooms entered, and one more on each side.
 * @param {Game} game
 * @returns {Area}
 */
export function wholeArea({ maze, bounds }) {
  if (maze) return { x: 0, y: 0, width: maze.width, height: maze.height };
  /** @type {(low: number, high: number, minimum: number) => number[]} */
  const span = (low, high, minimum) => {
    const half = minimum >> 1;
    const first = high - low + 3 >= minimum ? low - 1 : Math.min(low - 1, Math.max(-half, high + 2 - minimum));
    return [first, Math.max(high - low + 3, minimum)];
  };
  const [x, width] = span(bounds.left, bounds.right, SMALLEST_AREA.width);
  const [y, height] = span(bounds.top, bounds.bottom, SMALLEST_AREA.height);
  return { x, y, width, height };
}
