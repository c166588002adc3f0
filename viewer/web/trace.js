// A way from the top-left room, drawn by hand. It never crosses a wall or itself.

import { SIDES } from "./board.js";
import { wallsIn } from "./journey.js";

/** @typedef {import("./board.js").Point} Point */

export class Trace {
  /** @type {Point[]} */
  rooms = [{ x: 0, y: 0 }];
  moves = "";
  /** Each room's place in `rooms`, by its index in the maze. */
  #places = new Map([[0, 0]]);
  #maze;

  /**
   * @param {{ width: number, height: number, walls: string }} maze
   * @param {string} moves
   */
  constructor(maze, moves) {
    this.#maze = maze;
    for (const letter of moves) this.step("urdl".indexOf(letter));
  }

  get end() {
    return this.rooms[this.rooms.length - 1];
  }

  get arrived() {
    return this.end.x === this.#maze.width - 1 && this.end.y === this.#maze.height - 1;
  }

  /**
   * @param {number} index A place in `SIDES`.
   * @returns {boolean} Whether that side was open.
   */
  step(index) {
    const [side, { x, y }] = [SIDES[index], this.end];
    if (!side || wallsIn(this.#maze, x, y) & side.wall) return false;
    const next = { x: x + side.x, y: y + side.y };
    if (!this.cutAt(next)) {
      this.#places.set(this.#indexOf(next), this.rooms.push(next) - 1);
      this.moves += side.name[0];
    }
    return true;
  }

  /** @param {Point} target Goes toward it for as long as doors allow, since a quick pointer skips rooms. */
  reachFor(target) {
    /** @type {(side: Point, index: number) => boolean} */
    const stepsNearer = (side, index) =>
      side.x * (target.x - this.end.x) + side.y * (target.y - this.end.y) > 0 && this.step(index);
    while (SIDES.some(stepsNearer));
  }

  /**
   * @param {Point} room
   * @returns {boolean} Whether it was on the way, which now ends there.
   */
  cutAt(room) {
    const place = room.x >= 0 && room.x < this.#maze.width ? this.#places.get(this.#indexOf(room)) : undefined;
    if (place === undefined) return false;
    for (const dropped of this.rooms.splice(place + 1)) this.#places.delete(this.#indexOf(dropped));
    this.moves = this.moves.slice(0, place);
    return true;
  }

  /** @param {Point} room */
  #indexOf({ x, y }) {
    return y * this.#maze.width + x;
  }
}
