// A route from the start, which the user draws. It never crosses a wall or itself.

import { SIDES } from "viewer/board.js";
import { wallsAt } from "viewer/game.js";

/** @import { StudioMaze } from "viewer/api.js" */
/** @import { Point } from "viewer/board.js" */

export class Trace {
  /** @type {Point[]} */
  rooms;
  moves = "";
  /** From a room's index in the maze to its index in `rooms`. @type {Map<number, number>} */
  #indexes = new Map();
  #maze;

  /**
   * @param {StudioMaze} maze
   * @param {string} moves
   */
  constructor(maze, moves) {
    const [x, y] = maze.start;
    this.#maze = maze;
    this.rooms = [{ x, y }];
    this.#indexes.set(this.#indexOf({ x, y }), 0);
    for (const letter of moves) this.step("urdl".indexOf(letter));
  }

  get end() {
    return this.rooms[this.rooms.length - 1];
  }

  get arrived() {
    return this.#maze.goals.some(([x, y]) => x === this.end.x && y === this.end.y);
  }

  /**
   * @param {number} index An index into `SIDES`.
   * @returns {boolean} Whether that side was open.
   */
  step(index) {
    const side = SIDES[index];
    const { x, y } = this.end;
    if (!side || wallsAt(this.#maze, x, y) & side.wall) return false;
    const next = { x: x + side.x, y: y + side.y };
    if (!this.cutAt(next)) {
      this.#indexes.set(this.#indexOf(next), this.rooms.push(next) - 1);
      this.moves += side.name[0];
    }
    return true;
  }

  /** @param {Point} target The route grows toward it as far as doors allow, since a quick pointer skips rooms. */
  extendToward(target) {
    /** @type {(side: Point, index: number) => boolean} */
    const stepsNearer = (side, index) =>
      side.x * (target.x - this.end.x) + side.y * (target.y - this.end.y) > 0 && this.step(index);
    while (SIDES.some(stepsNearer));
  }

  /**
   * @param {Point} room
   * @returns {boolean} Whether the room is on the route. If so, the route now ends there.
   */
  cutAt(room) {
    const index = room.x >= 0 && room.x < this.#maze.width ? this.#indexes.get(this.#indexOf(room)) : undefined;
    if (index === undefined) return false;
    for (const dropped of this.rooms.splice(index + 1)) this.#indexes.delete(this.#indexOf(dropped));
    this.moves = this.moves.slice(0, index);
    return true;
  }

  /** @param {Point} room */
  #indexOf({ x, y }) {
    return y * this.#maze.width + x;
  }
}
