// One game: the rooms that Icarus passed through, and what he knew of them at each step.

import { SIDES } from "viewer/board.js";

/** @import { Recording } from "viewer/api.js" */

/**
 * @typedef {object} Room
 * @property {number} x
 * @property {number} y
 * @property {number | null} walls Null until they are seen.
 * @property {number} doorSeenAt The step at which a door to it was first seen.
 * @property {number} enteredAt The step at which it was first entered.
 * @property {number} visits How often it was entered, up to the step that is shown.
 */

/** @type {(x: number, y: number) => number} */
const roomKey = (x, y) => x * 32768 + y;

/**
 * The wall bits of a room. The hexadecimal digit is decoded by hand, since this runs for each room in each frame.
 * @type {(maze: { width: number, walls: string }, x: number, y: number) => number}
 */
export function wallsAt({ width, walls }, x, y) {
  const code = walls.charCodeAt(y * width + x);
  return code - (code < 97 ? 48 : 87);
}

export class Game {
  /** @type {Map<number, Room>} */
  #rooms = new Map();
  /** @type {Room[]} Where Icarus is after each step, from step 0. */
  path = [];
  /** @type {string | null} */
  outcome = null;
  /** The step that is shown. */
  step = 0;
  /** How many rooms were entered up to that step. */
  knownRooms = 1;

  /** @param {Recording} recording */
  constructor(recording) {
    this.maze = recording.maze;
    this.maxSteps = recording.max_steps;
    const [x, y] = recording.maze?.start ?? [0, 0];
    /** The rectangle around all rooms entered, up to the furthest step that has been shown. */
    this.bounds = { left: x, right: x, top: y, bottom: y };
    this.#enter(x, y, recording.seen?.[0]).visits = 1;
    this.extend(recording);
  }

  get length() {
    return this.path.length - 1;
  }

  get won() {
    return this.outcome === "victory";
  }

  /** @param {Recording} recording The next steps of the game. */
  extend({ moves, seen, outcome }) {
    for (let index = 0; index < moves.length; index++) {
      const from = this.path[this.length];
      const side = SIDES["urdl".indexOf(moves[index])];
      this.#enter(from.x + side.x, from.y + side.y, seen?.[index + 1]);
    }
    this.outcome = outcome;
  }

  /** @param {number} step The step to show. Past the end, the last step is shown. */
  seek(step) {
    const target = Math.min(Math.floor(step), this.length);
    const bounds = this.bounds;
    while (this.step < target) {
      const room = this.path[++this.step];
      if (room.visits++ > 0) continue;
      this.knownRooms++;
      bounds.left = Math.min(bounds.left, room.x);
      bounds.right = Math.max(bounds.right, room.x);
      bounds.top = Math.min(bounds.top, room.y);
      bounds.bottom = Math.max(bounds.bottom, room.y);
    }
    while (this.step > target) {
      if (--this.path[this.step--].visits === 0) this.knownRooms--;
    }
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  room(x, y) {
    return this.#rooms.get(roomKey(x, y));
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {string | undefined} digit
   */
  #enter(x, y, digit) {
    const room = this.#addRoom(x, y);
    if (room.enteredAt === Infinity) {
      room.enteredAt = this.path.length;
      if (this.maze) room.walls = wallsAt(this.maze, x, y);
      else if (digit) room.walls = parseInt(digit, 16);
      for (const side of SIDES) {
        if (room.walls !== null && !(room.walls & side.wall)) this.#addRoom(x + side.x, y + side.y);
      }
    }
    this.path.push(room);
    return room;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #addRoom(x, y) {
    const room = this.room(x, y) ?? { x, y, walls: null, doorSeenAt: this.path.length, enteredAt: Infinity, visits: 0 };
    this.#rooms.set(roomKey(x, y), room);
    return room;
  }
}

/** @param {Game} game One that is not being played. */
export function outcomeText({ won, outcome }) {
  if (won) return "Found the treasure";
  if (outcome === null) return "Never began";
  return outcome === "out_of_steps" ? "Out of steps" : "Abandoned";
}
