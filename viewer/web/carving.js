// A maze part of the way through its construction, from the server's list of events.

import { FLOOR, SIDES, look } from "./board.js";

/** Each is the first of four where the event has a side. */
const CODES = { opened: 0, closed: 4, marked: 8, unmarked: 9, cleared: 10 };
const ALL_WALLS = 15;

export class Carving {
  #done = 0;
  #events;
  #walls;
  #marks;

  /**
   * @param {number} width
   * @param {number} height
   * @param {ArrayBuffer} events
   */
  constructor(width, height, events) {
    this.width = width;
    this.height = height;
    this.length = events.byteLength / 4;
    this.#events = new DataView(events);
    this.#walls = new Uint8Array(width * height).fill(ALL_WALLS);
    this.#marks = new Uint8Array(width * height);
  }

  /** @param {number} count How many events have happened. */
  seek(count) {
    if (count < this.#done) {
      this.#walls.fill(ALL_WALLS);
      this.#marks.fill(0);
      this.#done = 0;
    }
    for (; this.#done < count; this.#done++) {
      const word = this.#events.getUint32(4 * this.#done, true);
      this.#apply(word >> 4, word & 15);
    }
  }

  /** @type {(x: number, y: number) => number} */
  lookOf = (x, y) => {
    const room = y * this.width + x;
    const [walls, isMarked] = [this.#walls[room], this.#marks[room]];
    if (walls === ALL_WALLS) return look(isMarked ? FLOOR.marked : FLOOR.solid, 0, walls);
    return look(isMarked ? FLOOR.marked : FLOOR.plain, walls);
  };

  /**
   * @param {number} room
   * @param {number} code
   */
  #apply(room, code) {
    const { width, height } = this;
    if (code === CODES.cleared) {
      this.#walls = this.#walls.map((_, index) => {
        const [x, y] = [index % width, Math.floor(index / width)];
        return +(y === 0) + 2 * +(x === width - 1) + 4 * +(y === height - 1) + 8 * +(x === 0);
      });
    } else if (code >= CODES.marked) {
      this.#marks[room] = +(code === CODES.marked);
    } else {
      const [near, far] = [SIDES[code % 4], SIDES[(code + 2) % 4]];
      const [beyond, stands] = [room + near.y * width + near.x, code >= CODES.closed];
      this.#walls[room] = stands ? this.#walls[room] | near.wall : this.#walls[room] & ~near.wall;
      this.#walls[beyond] = stands ? this.#walls[beyond] | far.wall : this.#walls[beyond] & ~far.wall;
    }
  }
}
