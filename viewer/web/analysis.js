// Follows how near Icarus was to the treasure. The kinds of his steps come from the server.

import { SIDES } from "viewer/board.js";
import { wallsAt } from "viewer/game.js";

/** @import { GameDetail, MazeLayout, StepRange } from "viewer/api.js" */
/** @import { Point } from "viewer/board.js" */
/** @import { Game } from "viewer/game.js" */

/**
 * @typedef {object} Analysis
 * @property {number} detourSteps Steps that a shorter known route would have saved.
 * @property {StepRange[]} detours The parts of the game with such steps.
 * @property {number[]} distances The distance to the treasure after each step. Empty if it is unknown.
 * @property {StepRange[]} wrongTurns Each begins with a step away from the treasure, and ends when Icarus is as near again.
 * @property {Point[]} shortest The shortest route from the start to the treasure.
 */

/**
 * @param {Game} game
 * @param {GameDetail} detail
 * @returns {Analysis}
 */
export function analyse(game, detail) {
  const { path, maze } = game;
  const { detours } = detail.steps;
  const steps = { detourSteps: detours.reduce((sum, { cost }) => sum + cost, 0), detours };
  if (!maze || detail.all_rooms) return { ...steps, distances: [], wrongTurns: [], shortest: [] };

  const distanceOf = distancesToTreasure(maze);
  const distances = path.map(distanceOf);
  /** @type {Point[]} */
  const shortest = [path[0]];
  for (let remaining = distances[0] - 1; remaining >= 0; remaining--) {
    shortest.push(
      openNeighbours(maze, shortest[shortest.length - 1]).filter((room) => distanceOf(room) === remaining)[0],
    );
  }
  return { ...steps, distances, wrongTurns: findWrongTurns(distances), shortest };
}

/** @type {(maze: MazeLayout, room: Point) => Point[]} */
const openNeighbours = (maze, { x, y }) =>
  SIDES.filter((side) => !(wallsAt(maze, x, y) & side.wall)).map((side) => ({ x: x + side.x, y: y + side.y }));

/** @param {MazeLayout} maze */
function distancesToTreasure(maze) {
  const distances = new Int32Array(maze.walls.length).fill(-1);
  /** @param {Point} room */
  const indexOf = ({ x, y }) => y * maze.width + x;
  const queue = [{ x: maze.treasure[0], y: maze.treasure[1] }];
  distances[indexOf(queue[0])] = 0;
  for (const room of queue) {
    for (const next of openNeighbours(maze, room).filter((next) => distances[indexOf(next)] < 0)) {
      distances[indexOf(next)] = distances[indexOf(room)] + 1;
      queue.push(next);
    }
  }
  return (/** @type {Point} */ room) => distances[indexOf(room)];
}

/** @param {number[]} distances */
function findWrongTurns(distances) {
  /** @type {StepRange[]} */
  const turns = [];
  for (let from = 0; from + 1 < distances.length; from++) {
    if (distances[from + 1] < distances[from]) continue;
    const asNearAgain = distances.indexOf(distances[from], from + 1);
    const to = asNearAgain < 0 ? distances.length - 1 : asNearAgain;
    turns.push({ from, to, cost: to - from });
    from = to - 1;
  }
  return turns;
}
