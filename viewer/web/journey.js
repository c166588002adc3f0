// The rooms that one game passes through, and what was known of them at each step.

import { SIDES } from "./board.js";

/** @typedef {{ width: number, height: number, start: number[], treasure: number[], walls: string }} Plan */

/**
 * @typedef {object} Tape A game, or some more steps of one, as the server gives it.
 * @property {string} moves
 * @property {string} [seen] The walls before the first move and after each. Left out if `maze` tells them.
 * @property {Plan} [maze]
 * @property {number} max_steps
 * @property {string | null} outcome
 */

/**
 * @typedef {object} Room
 * @property {number} x
 * @property {number} y
 * @property {number | null} walls Null until they are seen.
 * @property {number} glimpsed The step at which a door to it was first seen.
 * @property {number} entered The step at which it was first entered.
 * @property {number} visits Up to the step that is shown.
 */

/** @type {(x: number, y: number) => number} */
const placeKey = (x, y) => x * 32768 + y;

/** @type {(maze: { width: number, walls: string }, x: number, y: number) => number} */
export function wallsIn({ width, walls }, x, y) {
  const code = walls.charCodeAt(y * width + x);
  return code - (code < 97 ? 48 : 87);
}

export class Journey {
  /** @type {Map<number, Room>} */
  #rooms = new Map();
  /** @type {Room[]} Where Icarus is after each step, from step 0. */
  path = [];
  /** @type {string | null} */
  outcome = null;
  /** The step that is shown. */
  step = 0;
  /** The rooms entered up to that step. */
  known = 1;

  /** @param {Tape} tape */
  constructor(tape) {
    this.maze = tape.maze;
    this.maxSteps = tape.max_steps;
    const [x, y] = tape.maze?.start ?? [0, 0];
    /** The corners of the rooms entered up to the furthest step that has been shown. */
    this.reach = { left: x, right: x, top: y, bottom: y };
    this.#enter(x, y, tape.seen?.[0]).visits = 1;
    this.extend(tape);
  }

  get length() {
    return this.path.length - 1;
  }

  get won() {
    return this.outcome === "victory";
  }

  /** @param {Tape} tape The steps after those that are held. */
  extend({ moves, seen, outcome }) {
    for (let index = 0; index < moves.length; index++) {
      const [from, side] = [this.path[this.length], SIDES["urdl".indexOf(moves[index])]];
      this.#enter(from.x + side.x, from.y + side.y, seen?.[index + 1]);
    }
    this.outcome = outcome;
  }

  /** @param {number} step The step to show, or the nearest that there is. */
  seek(step) {
    const [target, reach] = [Math.min(Math.floor(step), this.length), this.reach];
    while (this.step < target) {
      const room = this.path[++this.step];
      if (room.visits++ > 0) continue;
      this.known++;
      [reach.left, reach.right] = [Math.min(reach.left, room.x), Math.max(reach.right, room.x)];
      [reach.top, reach.bottom] = [Math.min(reach.top, room.y), Math.max(reach.bottom, room.y)];
    }
    while (this.step > target) {
      if (--this.path[this.step--].visits === 0) this.known--;
    }
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  room(x, y) {
    return this.#rooms.get(placeKey(x, y));
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {string | undefined} digit
   */
  #enter(x, y, digit) {
    const room = this.#glimpse(x, y);
    if (room.entered === Infinity) {
      room.entered = this.path.length;
      const walls = (room.walls = this.maze ? wallsIn(this.maze, x, y) : digit ? parseInt(digit, 16) : null);
      for (const side of SIDES) if (walls !== null && !(walls & side.wall)) this.#glimpse(x + side.x, y + side.y);
    }
    this.path.push(room);
    return room;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #glimpse(x, y) {
    const room = this.room(x, y) ?? { x, y, walls: null, glimpsed: this.path.length, entered: Infinity, visits: 0 };
    this.#rooms.set(placeKey(x, y), room);
    return room;
  }
}

/** @param {Journey} journey One that has ended. */
export function ending({ won, outcome }) {
  return won ? "Found the treasure" : outcome === "out_of_steps" ? "Out of steps" : "Abandoned";
}
