// Where the steps of a finished game went.

import { SIDES } from "./board.js";
import { wallsIn } from "./journey.js";

/** @typedef {import("./journey.js").Journey} Journey */
/** @typedef {import("./journey.js").Room} Room */
/** @typedef {import("./board.js").Point} Point */
/** @typedef {{ from: number, to: number, cost: number }} Stretch The steps between two, and how many were lost. */

/**
 * @typedef {object} Analysis
 * @property {number} fresh Steps into a new room.
 * @property {number} back Steps over known ground that no known way would have saved.
 * @property {number} wasted Steps that one would have saved.
 * @property {Stretch[]} detours Where those were taken.
 * @property {number[]} distances To the treasure, after each step. Empty if there is no telling.
 * @property {Stretch[]} wrongTurns From a step away from the treasure, until he was as near again.
 * @property {Point[]} shortest
 */

/**
 * @param {Journey} journey
 * @param {boolean} hasTreasure
 * @returns {Analysis}
 */
export function analyse(journey, hasTreasure) {
  const { path, maze } = journey;
  const detours = findDetours(journey);
  const fresh = path.filter((room, step) => room.entered === step).length - 1;
  const wasted = detours.reduce((sum, { cost }) => sum + cost, 0);
  const spent = { fresh, back: journey.length - fresh - wasted, wasted, detours };
  if (!maze || !hasTreasure) return { ...spent, distances: [], wrongTurns: [], shortest: [] };

  const distanceOf = measureFromTreasure(maze);
  const distances = path.map(distanceOf);
  /** @type {Point[]} */
  const shortest = [path[0]];
  for (let left = distances[0] - 1; left >= 0; left--) {
    shortest.push(onward(maze, shortest[shortest.length - 1]).filter((room) => distanceOf(room) === left)[0]);
  }
  return { ...spent, distances, wrongTurns: findWrongTurns(distances), shortest };
}

/** @type {(maze: import("./journey.js").Plan, room: Point) => Point[]} */
const onward = (maze, { x, y }) =>
  SIDES.filter((side) => !(wallsIn(maze, x, y) & side.wall)).map((side) => ({ x: x + side.x, y: y + side.y }));

/** @param {import("./journey.js").Plan} maze */
function measureFromTreasure(maze) {
  const distances = new Int32Array(maze.walls.length).fill(-1);
  /** @param {Point} room */
  const place = ({ x, y }) => y * maze.width + x;
  const queue = [{ x: maze.treasure[0], y: maze.treasure[1] }];
  distances[place(queue[0])] = 0;
  for (const room of queue) {
    for (const next of onward(maze, room).filter((next) => distances[place(next)] < 0)) {
      distances[place(next)] = distances[place(room)] + 1;
      queue.push(next);
    }
  }
  return (/** @type {Point} */ room) => distances[place(room)];
}

/** @param {number[]} distances */
function findWrongTurns(distances) {
  /** @type {Stretch[]} */
  const turns = [];
  for (let from = 0; from + 1 < distances.length; from++) {
    if (distances[from + 1] < distances[from]) continue;
    const back = distances.indexOf(distances[from], from + 1);
    const to = back < 0 ? distances.length - 1 : back;
    turns.push({ from, to, cost: to - from });
    from = to - 1;
  }
  return turns;
}

/**
 * Compares each walk from one new room to the next with the shortest way over the rooms known by then.
 * @param {Journey} journey
 */
function findDetours(journey) {
  /** @type {Stretch[]} */
  const detours = [];
  for (let from = 0, to = 1; to <= journey.length; to++) {
    if (journey.path[to].entered !== to && to < journey.length) continue;
    const cost = to - from - knownDistance(journey, from, to);
    if (cost > 0) detours.push({ from, to, cost });
    from = to;
  }
  return detours;
}

/**
 * @param {Journey} journey
 * @param {number} from
 * @param {number} to
 */
function knownDistance(journey, from, to) {
  let ring = [journey.path[from]];
  const reached = new Set(ring);
  // Steps alternate between two colours of room, so a shorter way is shorter by two at least.
  for (let distance = 0; distance <= to - from - 2; distance++) {
    if (reached.has(journey.path[to])) return distance;
    /** @type {Room[]} */
    const outer = [];
    for (const { x, y, walls, entered } of ring) {
      for (const side of entered <= from ? SIDES : []) {
        const next = (walls ?? 15) & side.wall ? undefined : journey.room(x + side.x, y + side.y);
        if (!next || reached.has(next)) continue;
        reached.add(next);
        outer.push(next);
      }
    }
    ring = outer;
  }
  return to - from;
}
