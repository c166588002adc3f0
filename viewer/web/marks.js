// What is drawn above the rooms. Units are rooms, and `cell` is a room's side in CSS pixels.

import { colour, disc } from "./board.js";

/** @typedef {import("./board.js").Point} Point */
/** @typedef {(pen: CanvasRenderingContext2D, at: Point, cell: number) => void} Mark */

/**
 * Draws at `at`, larger than a room where rooms are too small to see.
 * @param {(pen: CanvasRenderingContext2D) => void} draw
 * @returns {Mark}
 */
const mark = (draw) => (pen, at, cell) => {
  const scale = Math.max(1, 20 / cell);
  pen.save();
  pen.transform(scale, 0, 0, scale, at.x, at.y);
  draw(pen);
  pen.restore();
};

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Path2D} outline
 * @param {string} name
 * @param {number} width
 */
function stroke(pen, outline, name, width) {
  [pen.strokeStyle, pen.lineWidth] = [colour(name), width];
  pen.stroke(outline);
}

const WINGS = new Path2D(
  "M0 -.04Q.2 -.1 .43 -.26Q.44 -.1 .33 -.04Q.35 .07 .24 .09Q.2 .17 0 .14" +
    "Q-.2 .17 -.24 .09Q-.35 .07 -.33 -.04Q-.44 -.1 -.43 -.26Q-.2 -.1 0 -.04Z",
);
const GEM = new Path2D("M-.16 -.22H.16L.3 -.05L0 .28L-.3 -.05Z");
const FACETS = new Path2D("M-.3 -.05H.3M-.05 -.22L-.11 -.05L0 .28L.11 -.05L.05 -.22");
const RING = new Path2D("M.17 0A.17 .17 0 0 0 -.17 0A.17 .17 0 0 0 .17 0");

export const drawIcarus = mark((pen) => {
  stroke(pen, WINGS, "card", 0.08);
  pen.fillStyle = colour("icarus");
  pen.fill(WINGS);
  disc(pen, 0, 0.03, 0.21, "card");
  disc(pen, 0, 0.03, 0.17, "icarus");
});

export const drawTreasure = mark((pen) => {
  stroke(pen, GEM, "card", 0.14);
  pen.fillStyle = colour("treasure");
  pen.fill(GEM);
  stroke(pen, FACETS, "treasure-edge", 0.025);
  stroke(pen, GEM, "treasure-edge", 0.045);
});

export const drawStart = mark((pen) => {
  disc(pen, 0, 0, 0.17, "card");
  stroke(pen, RING, "ink", 0.07);
});

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point[]} rooms
 * @param {string} name Its colour.
 * @param {number} width
 */
export function drawWay(pen, rooms, name, width) {
  const outline = new Path2D();
  for (const { x, y } of rooms) outline.lineTo(x, y);
  stroke(pen, outline, name, width);
}

/**
 * The last steps, thinning toward the oldest, so that the direction can be read.
 * @param {CanvasRenderingContext2D} pen
 * @param {Point[]} rooms
 * @param {number} cell
 */
export function drawTrail(pen, rooms, cell) {
  for (let end = 1; end < rooms.length; end++) {
    const width = (0.02 + 0.13 * (end / rooms.length) ** 1.5) * Math.max(1, 14 / cell);
    drawWay(pen, rooms.slice(end - 1, end + 1), "icarus", width);
  }
}
