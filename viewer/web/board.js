// Rooms and walls on a canvas. Only the rooms that changed are painted again, which keeps 200×200 smooth.

import { reducedMotion } from "viewer/animation.js";
import { make } from "viewer/dom.js";

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {Point & { width: number, height: number }} Area A rectangle of rooms. */
/**
 * Sizes are in CSS pixels. Without `cell`, the rooms fit the stage as far as `smallest` and `largest` allow.
 * @typedef {{ graph?: boolean, cell?: number, smallest?: number, largest?: number, glide?: boolean }} Style
 */

/** Clockwise from the top. `wall` is the side's bit in a wall digit. */
export const SIDES = [
  { name: "up", wall: 1, x: 0, y: -1 },
  { name: "right", wall: 2, x: 1, y: 0 },
  { name: "down", wall: 4, x: 0, y: 1 },
  { name: "left", wall: 8, x: -1, y: 0 },
];

/** The kinds of floor. `walked` is that of a room with one visit, and each further visit adds 1. */
export const FLOOR = { fog: 0, plain: 1, doorInFog: 2, door: 3, marked: 4, solid: 5, walked: 6 };
export const MOST_VISITS = 5;
/** The colour of each kind of floor. Empty where nothing is painted. */
const FLOOR_COLOURS = ["", "floor", "", "floor", "marked", "hover", "heat-1", "heat-2", "heat-3", "heat-4", "heat-5"];

const LARGEST_CANVAS = 4096;
const darkScheme = matchMedia("(prefers-color-scheme: dark)");

/**
 * Packs how a room is drawn into one number, which is quick to compare.
 * @param {number} floor
 * @param {number} walls
 * @param {number} faintWalls
 */
export const appearance = (floor, walls, faintWalls = 0) => (floor << 8) | (faintWalls << 4) | walls;

/** @type {Map<string, string>} */
const colours = new Map();
darkScheme.addEventListener("change", () => colours.clear());

/** @param {string} name A CSS variable, without its dashes. */
export function colour(name) {
  const value = colours.get(name) ?? getComputedStyle(document.body).getPropertyValue(`--${name}`);
  colours.set(name, value);
  return value;
}

const newLayer = () => /** @type {CanvasRenderingContext2D} */ (make("canvas").getContext("2d"));

export class Board {
  #roomLayer = newLayer();
  #markerLayer = newLayer();
  /** The appearance with which each room was last painted. */
  #painted = new Int16Array();
  #layoutKey = "";
  #followedKey = "";
  #overflows = false;
  /** @type {Area} */
  #area = { x: 0, y: 0, width: 0, height: 0 };
  #graph = false;
  #stage;
  #space = { width: 0, height: 0 };
  /** Canvas pixels for each CSS pixel. */
  #density = 1;
  /** This and the next two are in canvas pixels. */
  #cell = 0;
  #wall = 0;
  #margin = 0;
  element = make("div", "board", this.#roomLayer.canvas, this.#markerLayer.canvas);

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
   * Paints the rooms of `area`, and returns the cleared layer above them.
   * On that layer, (x, y) is the centre of a room.
   * @param {Area} area
   * @param {(x: number, y: number) => number} appearanceOf
   * @param {Style} style
   */
  draw(area, appearanceOf, style = {}) {
    this.#arrange(area, style);
    const { width, height } = area;
    const changed = [];
    for (let y = 0, room = 0; y < height; y++) {
      for (let x = 0; x < width; x++, room++) {
        const current = appearanceOf(area.x + x, area.y + y);
        if (current !== this.#painted[room]) changed.push(room);
        this.#painted[room] = current;
      }
    }
    // To paint one room also paints its eight neighbours, so with many changes it is quicker to paint all.
    if (changed.length * 9 > width * height) this.#paint({ x: 0, y: 0, width, height });
    else for (const room of changed) this.#paint({ x: room % width, y: Math.floor(room / width), width: 1, height: 1 });

    const markerLayer = this.#markerLayer;
    const cell = this.#cell;
    const centre = this.#margin + (cell + (this.#wall % 2)) / 2;
    markerLayer.resetTransform();
    markerLayer.clearRect(0, 0, markerLayer.canvas.width, markerLayer.canvas.height);
    markerLayer.setTransform(cell, 0, 0, cell, centre - area.x * cell, centre - area.y * cell);
    markerLayer.lineCap = markerLayer.lineJoin = "round";
    return markerLayer;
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
    return { x: this.#area.x + rooms(clientX - left), y: this.#area.y + rooms(clientY - top) };
  }

  /**
   * @param {PointerEvent} event
   * @param {Point} room
   */
  pixelsBetween({ clientX, clientY }, room) {
    const { left, top } = this.element.getBoundingClientRect();
    const { x, y } = this.#centreOf(room);
    return Math.hypot(clientX - left - x, clientY - top - y);
  }

  /**
   * Scrolls a room into view, when it has moved or the board has changed. In between, the user can scroll freely.
   * @param {Point} room
   * @param {number} around How many rooms around it should be in view too.
   */
  follow(room, around) {
    const { x, y } = this.#centreOf(room);
    const key = [x, y, this.#layoutKey, this.#space.width, this.#space.height].join();
    if (!this.#overflows || key === this.#followedKey) return;
    this.#followedKey = key;
    /** @type {(scrolled: number, at: number, size: number) => number} */
    const nearest = (scrolled, at, size) => {
      const border = Math.min((around + 0.5) * this.cell, size / 2);
      return Math.min(Math.max(scrolled, at + border - size), at - border);
    };
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.#stage;
    this.#stage.scrollTo(nearest(scrollLeft, x, clientWidth), nearest(scrollTop, y, clientHeight));
  }

  /** @param {Point} room Its centre is in CSS pixels from the corner of the board. */
  #centreOf({ x, y }) {
    /** @param {number} rooms */
    const pixels = (rooms) => (this.#margin + (rooms + 0.5) * this.#cell) / this.#density;
    return { x: pixels(x - this.#area.x), y: pixels(y - this.#area.y) };
  }

  /**
   * @param {Area} area
   * @param {Style} style
   */
  #arrange(area, { graph = false, cell: fixedCell, smallest = 0, largest = 64, glide = false }) {
    const border = this.#space.width < 500 ? 20 : 32;
    const fittingCell = Math.min(
      (this.#space.width - border) / area.width,
      (this.#space.height - border) / area.height,
      largest,
    );
    const wanted = fixedCell ?? Math.max(fittingCell, smallest, 1);
    const limit = LARGEST_CANVAS / Math.max(area.width, area.height);
    // In tiny rooms a wall must be thinner than a pixel of the screen, or it would hide the floor.
    const sharpest = Math.max(devicePixelRatio, wanted < 6 ? 2 : 1);
    // A canvas at its limit gives up sharpness before it gives up size.
    this.#density = Math.min(sharpest, Math.max(1, Math.floor(limit / wanted)));
    const cell = Math.max(2, Math.floor(Math.min(wanted * this.#density, limit)));
    this.#overflows = cell / this.#density > fittingCell && wanted > fittingCell;
    this.#stage.style.overflow = this.#overflows ? "auto" : "";
    const layoutKey = [area.width, area.height, cell, graph, darkScheme.matches, this.#density].join();
    const before = this.#area;
    const cellBefore = this.#cell;
    this.#area = area;
    if (layoutKey === this.#layoutKey) return;

    this.#layoutKey = layoutKey;
    this.#cell = cell;
    this.#graph = graph;
    this.#wall = Math.max(1, Math.round(Math.min(cell / 10, 4 * this.#density)));
    this.#margin = this.#wall + Math.ceil(6 * this.#density);
    this.#painted = new Int16Array(area.width * area.height).fill(-1);
    const [width, height] = [area.width, area.height].map((rooms) => rooms * cell + 2 * this.#margin);
    for (const { canvas } of [this.#roomLayer, this.#markerLayer]) Object.assign(canvas, { width, height });
    this.element.style.width = `${width / this.#density}px`;
    this.element.style.height = `${height / this.#density}px`;
    const hasGrown = area.width !== before.width || area.height !== before.height;
    const canGlide = glide && !this.#overflows && !reducedMotion.matches;
    if (canGlide && hasGrown && cellBefore > 2) this.#glideFrom(before, cellBefore);
  }

  /**
   * Animates the board from where its rooms were before the area changed.
   * @param {Area} before
   * @param {number} cellBefore
   */
  #glideFrom(before, cellBefore) {
    const area = this.#area;
    const scale = cellBefore / this.#cell;
    const x = ((area.x + area.width / 2 - before.x - before.width / 2) * cellBefore) / this.#density;
    const y = ((area.y + area.height / 2 - before.y - before.height / 2) * cellBefore) / this.#density;
    const transform = [`translate(${x}px, ${y}px) scale(${scale})`, "none"];
    this.element.animate({ transform }, { duration: 280, easing: "ease-out" });
  }

  /** @param {Area} patch The rooms to paint, counted from the corner of the board. */
  #paint(patch) {
    const context = this.#roomLayer;
    const cell = this.#cell;
    const wall = this.#wall;
    const { width, height } = this.#area;
    /** @type {[number, number, number, number]} With a border, since walls stick out of their rooms. */
    const pixels = [
      patch.x * cell - wall,
      patch.y * cell - wall,
      patch.width * cell + 2 * wall,
      patch.height * cell + 2 * wall,
    ];
    context.save();
    context.translate(this.#margin, this.#margin);
    context.beginPath();
    context.rect(...pixels);
    context.clip();
    context.clearRect(...pixels);
    /** @type {EachRoom} */
    const eachRoom = (visit) => {
      for (let y = Math.max(patch.y - 1, 0); y < Math.min(patch.y + patch.height + 1, height); y++) {
        for (let x = Math.max(patch.x - 1, 0); x < Math.min(patch.x + patch.width + 1, width); x++) {
          visit(x * cell, y * cell, this.#painted[y * width + x]);
        }
      }
    };
    if (this.#graph) {
      paintGraph(context, eachRoom, cell, wall);
    } else {
      paintFloors(context, eachRoom, cell);
      paintWalls(context, eachRoom, cell, wall);
    }
    context.restore();
  }
}

/** @typedef {(visit: (x: number, y: number, appearance: number) => void) => void} EachRoom */
/** @typedef {(context: CanvasRenderingContext2D, eachRoom: EachRoom, cell: number, wall: number) => void} Painter */

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {string} name
 */
export function drawDisc(context, x, y, radius, name) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fillStyle = colour(name);
  context.fill();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {EachRoom} eachRoom
 * @param {number} cell
 */
function paintFloors(context, eachRoom, cell) {
  let currentColour = "";
  eachRoom((x, y, room) => {
    const floor = room >> 8;
    const name = FLOOR_COLOURS[floor];
    if (name) {
      if (name !== currentColour) context.fillStyle = colour((currentColour = name));
      context.fillRect(x, y, cell, cell);
    }
    if (cell >= 10 && floor !== FLOOR.plain && floor <= FLOOR.door) {
      const isFog = floor === FLOOR.fog;
      drawDisc(
        context,
        x + cell / 2,
        y + cell / 2,
        cell * (isFog ? 0.04 : 0.08),
        (currentColour = isFog ? "dot" : "heat-5"),
      );
    }
  });
}

/** @type {Painter} */
function paintWalls(context, eachRoom, cell, wall) {
  const half = wall >> 1;
  for (const shift of [4, 0]) {
    context.fillStyle = colour(shift ? "faint-wall" : "wall");
    /** @type {(x: number, y: number, width: number, height: number) => void} */
    const bar = (x, y, width, height) => {
      // Plain rectangles are much quicker, and round ends would not show on a thin wall.
      if (wall < 4) return context.fillRect(x - half, y - half, width + wall, height + wall);
      context.beginPath();
      context.roundRect(x - half, y - half, width + wall, height + wall, wall / 2);
      context.fill();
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
function paintGraph(context, eachRoom, cell, wall) {
  const inset = (cell - wall + 1) >> 1;
  context.fillStyle = colour("quiet");
  eachRoom((x, y, room) => {
    if (!(room & appearance(0, 2, 2))) context.fillRect(x + inset, y + inset, cell + wall, wall);
    if (!(room & appearance(0, 4, 4))) context.fillRect(x + inset, y + inset, wall, cell + wall);
  });
  eachRoom((x, y, room) => {
    const floor = room >> 8;
    const name = floor === FLOOR.marked ? "icarus" : floor === FLOOR.solid ? "dot" : "wall";
    if (cell >= 8 || floor === FLOOR.marked)
      drawDisc(context, x + inset + wall / 2, y + inset + wall / 2, cell * 0.2, name);
  });
}
