// Rooms and walls on a canvas. Only the rooms that changed are painted again, which keeps 200×200 smooth.

import { make, reducedMotion } from "./dom.js";

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {Point & { width: number, height: number }} Frame A rectangle of rooms. */
/** @typedef {{ graph?: boolean, cell?: number, largest?: number, glide?: boolean }} Style Sizes are in CSS pixels. */

/** Clockwise from the top, as the bits of a room's walls are. */
export const SIDES = [
  { name: "up", wall: 1, x: 0, y: -1 },
  { name: "right", wall: 2, x: 1, y: 0 },
  { name: "down", wall: 4, x: 0, y: 1 },
  { name: "left", wall: 8, x: -1, y: 0 },
];

export const FLOOR = { fog: 0, plain: 1, doorInFog: 2, door: 3, marked: 4, solid: 5, walked: 6 };
export const MOST_VISITS = 5;
const FLOOR_COLOURS = ["", "floor", "", "floor", "marked", "hover", "heat-1", "heat-2", "heat-3", "heat-4", "heat-5"];

const LARGEST_CANVAS = 4096;
const darkScheme = matchMedia("(prefers-color-scheme: dark)");

/**
 * How a room is drawn, as one number.
 * @param {number} floor
 * @param {number} walls
 * @param {number} faintWalls
 */
export const look = (floor, walls, faintWalls = 0) => (floor << 8) | (faintWalls << 4) | walls;

/** @type {Map<string, string>} */
const colours = new Map();
darkScheme.addEventListener("change", () => colours.clear());

/** @param {string} name A colour of the style sheet. */
export function colour(name) {
  const value = colours.get(name) ?? getComputedStyle(document.body).getPropertyValue(`--${name}`);
  colours.set(name, value);
  return value;
}

const newLayer = () => /** @type {CanvasRenderingContext2D} */ (make("canvas").getContext("2d"));

export class Board {
  #ground = newLayer();
  #top = newLayer();
  #looks = new Int16Array();
  #layout = "";
  /** @type {Frame} */
  #frame = { x: 0, y: 0, width: 0, height: 0 };
  #graph = false;
  #stage;
  #space = { width: 0, height: 0 };
  /** Pixels of the canvas to one of CSS. */
  #density = 1;
  /** In pixels of the canvas, as are the two below. */
  #cell = 0;
  #wall = 0;
  #margin = 0;
  element = make("div", "board", this.#ground.canvas, this.#top.canvas);

  /**
   * @param {HTMLElement} stage
   * @param {() => void} redraw Called when the size or the colours change.
   */
  constructor(stage, redraw) {
    this.#stage = stage;
    stage.append(this.element);
    new ResizeObserver(() => {
      this.#space = { width: stage.offsetWidth, height: stage.offsetHeight };
      redraw();
    }).observe(stage);
    darkScheme.addEventListener("change", redraw);
  }

  /** The side of a room, in CSS pixels. */
  get cell() {
    return this.#cell / this.#density;
  }

  /**
   * Paints the rooms of `frame`, and returns a clean layer above them, on which (x, y) is a room's centre.
   * @param {Frame} frame
   * @param {(x: number, y: number) => number} lookOf
   * @param {Style} style
   */
  draw(frame, lookOf, style = {}) {
    this.#arrange(frame, style);
    const { width, height } = frame;
    const changed = [];
    for (let y = 0, room = 0; y < height; y++) {
      for (let x = 0; x < width; x++, room++) {
        const now = lookOf(frame.x + x, frame.y + y);
        if (now !== this.#looks[room]) changed.push(room);
        this.#looks[room] = now;
      }
    }
    // Painting one room alone means painting the eight around it too.
    if (changed.length * 9 > width * height) this.#paint({ x: 0, y: 0, width, height });
    else for (const room of changed) this.#paint({ x: room % width, y: Math.floor(room / width), width: 1, height: 1 });

    const [top, cell] = [this.#top, this.#cell];
    const centre = this.#margin + (cell + (this.#wall % 2)) / 2;
    top.resetTransform();
    top.clearRect(0, 0, top.canvas.width, top.canvas.height);
    top.setTransform(cell, 0, 0, cell, centre - frame.x * cell, centre - frame.y * cell);
    top.lineCap = top.lineJoin = "round";
    return top;
  }

  /**
   * The room under a pointer. It may lie outside the maze.
   * @param {PointerEvent} event
   * @returns {Point}
   */
  roomAt({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    /** @param {number} offset */
    const rooms = (offset) => Math.floor((offset * this.#density - this.#margin) / this.#cell);
    return { x: this.#frame.x + rooms(clientX - left), y: this.#frame.y + rooms(clientY - top) };
  }

  /**
   * @param {Frame} frame
   * @param {Style} style
   */
  #arrange(frame, { graph = false, cell: fixed, largest = 64, glide = false }) {
    const border = this.#space.width < 500 ? 20 : 32;
    const fitting = Math.min(
      (this.#space.width - border) / frame.width,
      (this.#space.height - border) / frame.height,
      largest,
    );
    // In tiny rooms a wall must be thinner than a pixel of the screen, or it would hide the floor.
    this.#density = Math.max(devicePixelRatio, (fixed ?? fitting) < 6 ? 2 : 1);
    const limit = LARGEST_CANVAS / Math.max(frame.width, frame.height);
    const cell = Math.max(2, Math.floor(Math.min((fixed ?? fitting) * this.#density, limit)));
    const layout = [frame.width, frame.height, cell, graph, darkScheme.matches, this.#density].join();
    const [before, cellBefore] = [this.#frame, this.#cell];
    this.#frame = frame;
    if (layout === this.#layout) return;

    [this.#layout, this.#cell, this.#graph] = [layout, cell, graph];
    this.#wall = Math.max(1, Math.round(Math.min(cell / 10, 4 * this.#density)));
    this.#margin = this.#wall + Math.ceil(6 * this.#density);
    this.#looks = new Int16Array(frame.width * frame.height).fill(-1);
    const [width, height] = [frame.width, frame.height].map((rooms) => rooms * cell + 2 * this.#margin);
    for (const { canvas } of [this.#ground, this.#top]) Object.assign(canvas, { width, height });
    this.element.style.width = `${width / this.#density}px`;
    this.element.style.height = `${height / this.#density}px`;
    const overflows = Math.max(width / this.#space.width, height / this.#space.height) > this.#density;
    this.#stage.style.overflow = overflows ? "auto" : "";
    if (glide && cellBefore > 2 && !reducedMotion.matches) this.#glideFrom(before, cellBefore);
  }

  /**
   * Starts the board where its rooms were in an earlier frame, and eases it into place.
   * @param {Frame} before
   * @param {number} cellBefore
   */
  #glideFrom(before, cellBefore) {
    const [frame, scale] = [this.#frame, cellBefore / this.#cell];
    const x = ((frame.x + frame.width / 2 - before.x - before.width / 2) * cellBefore) / this.#density;
    const y = ((frame.y + frame.height / 2 - before.y - before.height / 2) * cellBefore) / this.#density;
    const transform = [`translate(${x}px, ${y}px) scale(${scale})`, "none"];
    this.element.animate({ transform }, { duration: 280, easing: "ease-out" });
  }

  /** @param {Frame} area Counted from the corner of the board. */
  #paint(area) {
    const [pen, cell, wall, { width, height }] = [this.#ground, this.#cell, this.#wall, this.#frame];
    /** @type {[number, number, number, number]} Walls reach beyond their rooms. */
    const pixels = [area.x * cell - wall, area.y * cell - wall, area.width * cell + 2 * wall, area.height * cell + 2 * wall];
    pen.save();
    pen.translate(this.#margin, this.#margin);
    pen.beginPath();
    pen.rect(...pixels);
    pen.clip();
    pen.clearRect(...pixels);
    /** @type {EachRoom} */
    const eachRoom = (visit) => {
      for (let y = Math.max(area.y - 1, 0); y < Math.min(area.y + area.height + 1, height); y++) {
        for (let x = Math.max(area.x - 1, 0); x < Math.min(area.x + area.width + 1, width); x++) {
          visit(x * cell, y * cell, this.#looks[y * width + x]);
        }
      }
    };
    if (this.#graph) {
      paintGraph(pen, eachRoom, cell, wall);
    } else {
      paintFloors(pen, eachRoom, cell);
      paintWalls(pen, eachRoom, cell, wall);
    }
    pen.restore();
  }
}

/** @typedef {(visit: (x: number, y: number, look: number) => void) => void} EachRoom */
/** @typedef {(pen: CanvasRenderingContext2D, eachRoom: EachRoom, cell: number, wall: number) => void} Painter */

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {string} name
 */
export function disc(pen, x, y, radius, name) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = colour(name);
  pen.fill();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {EachRoom} eachRoom
 * @param {number} cell
 */
function paintFloors(pen, eachRoom, cell) {
  let held = "";
  eachRoom((x, y, room) => {
    const floor = room >> 8;
    const name = FLOOR_COLOURS[floor];
    if (name) {
      if (name !== held) pen.fillStyle = colour((held = name));
      pen.fillRect(x, y, cell, cell);
    }
    if (cell >= 10 && floor !== FLOOR.plain && floor <= FLOOR.door) {
      const isFog = floor === FLOOR.fog;
      disc(pen, x + cell / 2, y + cell / 2, cell * (isFog ? 0.04 : 0.08), (held = isFog ? "dot" : "heat-5"));
    }
  });
}

/** @type {Painter} */
function paintWalls(pen, eachRoom, cell, wall) {
  const half = wall >> 1;
  for (const shift of [4, 0]) {
    pen.fillStyle = colour(shift ? "faint-wall" : "wall");
    /** @type {(x: number, y: number, width: number, height: number) => void} */
    const bar = (x, y, width, height) => {
      // Plain rectangles are much quicker, and a thin wall has no end to round.
      if (wall < 4) return pen.fillRect(x - half, y - half, width + wall, height + wall);
      pen.beginPath();
      pen.roundRect(x - half, y - half, width + wall, height + wall, wall / 2);
      pen.fill();
    };
    eachRoom((x, y, room) => {
      const walls = room >> shift;
      if (walls & 1) bar(x, y, cell, 0);
      if (walls & 2) bar(x + cell, y, 0, cell);
      if (walls & 4) bar(x, y + cell, cell, 0);
      if (walls & 8) bar(x, y, 0, cell);
    });
  }
}

/** @type {Painter} */
function paintGraph(pen, eachRoom, cell, wall) {
  const inset = (cell - wall + 1) >> 1;
  pen.fillStyle = colour("quiet");
  eachRoom((x, y, room) => {
    if (!(room & look(0, 2, 2))) pen.fillRect(x + inset, y + inset, cell + wall, wall);
    if (!(room & look(0, 4, 4))) pen.fillRect(x + inset, y + inset, wall, cell + wall);
  });
  eachRoom((x, y, room) => {
    const floor = room >> 8;
    const name = floor === FLOOR.marked ? "icarus" : floor === FLOOR.solid ? "dot" : "wall";
    if (cell >= 8 || floor === FLOOR.marked) disc(pen, x + inset + wall / 2, y + inset + wall / 2, cell * 0.2, name);
  });
}
