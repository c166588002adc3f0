// A maze while it is being carved, rebuilt from the server's list of events.

import { FLOOR, SIDES, appearance } from "viewer/board.js";

/** `opened` and `closed` each take four codes: the index of the side is added. */
const CODES = { opened: 0, closed: 4, marked: 8, unmarked: 9, cleared: 10 };
const ALL_WALLS = 15;

export class Carving {
  #applied = 0;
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

  /**
   * A maze that is complete from the start, since it comes from a file.
   * @param {{ width: number, height: number, walls: string }} maze
   */
  static finished({ width, height, walls }) {
    const carving = new Carving(width, height, new ArrayBuffer(0));
    carving.#walls = Uint8Array.from(walls, (digit) => parseInt(digit, 16));
    return carving;
  }

  /** @param {number} count How many events have happened. */
  seek(count) {
    if (count < this.#applied) {
      this.#walls.fill(ALL_WALLS);
      this.#marks.fill(0);
      this.#applied = 0;
    }
    for (; this.#applied < count; this.#applied++) {
      const word = this.#events.getUint32(4 * this.#applied, true);
      this.#apply(word >> 4, word & 15);
    }
  }

  /** @type {(x: number, y: number) => number} */
  appearanceOf = (x, y) => {
    const room = y * this.width + x;
    const walls = this.#walls[room];
    const isMarked = this.#marks[room];
    if (walls === ALL_WALLS) return appearance(isMarked ? FLOOR.marked : FLOOR.solid, 0, walls);
    return appearance(isMarked ? FLOOR.marked : FLOOR.plain, walls);
  };

  /**
   * @param {number} room
   * @param {number} code
   */
  #apply(room, code) {
    const { width, height } = this;
    if (code === CODES.cleared) {
      this.#walls = this.#walls.map((_, index) => {
        const x = index % width;
        const y = Math.floor(index / width);
        return +(y === 0) + 2 * +(x === width - 1) + 4 * +(y === height - 1) + 8 * +(x === 0);
      });
    } else if (code >= CODES.marked) {
      this.#marks[room] = +(code === CODES.marked);
    } else {
      const near = SIDES[code % 4];
      const far = SIDES[(code + 2) % 4];
      const neighbour = room + near.y * width + near.x;
      const isClosed = code >= CODES.closed;
      this.#walls[room] = isClosed ? this.#walls[room] | near.wall : this.#walls[room] & ~near.wall;
      this.#walls[neighbour] = isClosed ? this.#walls[neighbour] | far.wall : this.#walls[neighbour] & ~far.wall;
    }
  }
}
