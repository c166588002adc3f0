// Works out where the steps of a finished game went.

import { SIDES } from "viewer/board.js";
import { wallsAt } from "viewer/game.js";

/** @import { MazeLayout } from "viewer/api.js" */
/** @import { Point } from "viewer/board.js" */
/** @import { Game, Room } from "viewer/game.js" */

/** @typedef {{ from: number, to: number, cost: number }} StepRange A part of a game, and the steps lost in it. */

/**
 * @typedef {object} Analysis
 * @property {number} intoNewRooms Steps into a new room.
 * @property {number} goingBack Steps into known rooms that were needed to reach the next new room.
 * @property {number} wasted Steps that a shorter known route would have saved.
 * @property {StepRange[]} detours The parts of the game with wasted steps.
 * @property {number[]} distances The distance to the treasure after each step. Empty if it is unknown.
 * @property {StepRange[]} wrongTurns Each begins with a step away from the treasure, and ends when Icarus is as near again.
 * @property {Point[]} shortest The shortest route from the start to the treasure.
 */

/**
 * @param {Game} game
 * @param {boolean} hasTreasure
 * @returns {Analysis}
 */
export function analyse(game, hasTreasure) {
  const { path, maze } = game;
  const detours = findDetours(game);
  const intoNewRooms = path.filter((room, step) => room.enteredAt === step).length - 1;
  const wasted = detours.reduce((sum, { cost }) => sum + cost, 0);
  const steps = { intoNewRooms, goingBack: game.length - intoNewRooms - wasted, wasted, detours };
  if (!maze || !hasTreasure) return { ...steps, distances: [], wrongTurns: [], shortest: [] };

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

/**
 * Compares each walk from one new room to the next with the shortest route over the rooms known by then.
 * @param {Game} game
 */
function findDetours(game) {
  /** @type {StepRange[]} */
  const detours = [];
  for (let from = 0, to = 1; to <= game.length; to++) {
    if (game.path[to].enteredAt !== to && to < game.length) continue;
    const cost = to - from - knownDistance(game, from, to);
    if (cost > 0) detours.push({ from, to, cost });
    from = to;
  }
  return detours;
}

/**
 * The length of the shortest route between the rooms of two steps, over the rooms that were known at the first.
 * @param {Game} game
 * @param {number} from
 * @param {number} to
 */
function knownDistance(game, from, to) {
  let frontier = [game.path[from]];
  const reached = new Set(frontier);
  // On a grid, all routes between two rooms are even or all are odd. So a shorter one saves at least two steps.
  for (let distance = 0; distance <= to - from - 2; distance++) {
    if (reached.has(game.path[to])) return distance;
    /** @type {Room[]} */
    const nextFrontier = [];
    for (const { x, y, walls, enteredAt } of frontier) {
      for (const side of enteredAt <= from ? SIDES : []) {
        const next = (walls ?? 15) & side.wall ? undefined : game.room(x + side.x, y + side.y);
        if (!next || reached.has(next)) continue;
        reached.add(next);
        nextFrontier.push(next);
      }
    }
    frontier = nextFrontier;
  }
  return to - from;
}
