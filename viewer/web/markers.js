// Icarus, the start, the treasure and routes, which are drawn above the rooms.
// Units are rooms, and `cell` is a room's side in CSS pixels.

import { colour, drawDisc } from "viewer/board.js";

/** @import { Point } from "viewer/board.js" */
/** @import { Mark } from "viewer/notes.js" */

/** @typedef {(context: CanvasRenderingContext2D, at: Point, cell: number) => void} Marker */

/**
 * Makes a marker from a drawing. In very small rooms the marker is larger than a room, so that it stays visible.
 * @param {(context: CanvasRenderingContext2D) => void} draw
 * @returns {Marker}
 */
const marker = (draw) => (context, at, cell) => {
  const scale = Math.max(1, 20 / cell);
  context.save();
  context.transform(scale, 0, 0, scale, at.x, at.y);
  draw(context);
  context.restore();
};

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Path2D} outline
 * @param {string} colourName
 * @param {number} width
 */
function stroke(context, outline, colourName, width) {
  context.strokeStyle = colour(colourName);
  context.lineWidth = width;
  context.stroke(outline);
}

const WINGS = new Path2D(
  "M0 -.04Q.2 -.1 .43 -.26Q.44 -.1 .33 -.04Q.35 .07 .24 .09Q.2 .17 0 .14" +
    "Q-.2 .17 -.24 .09Q-.35 .07 -.33 -.04Q-.44 -.1 -.43 -.26Q-.2 -.1 0 -.04Z",
);
const GEM = new Path2D("M-.16 -.22H.16L.3 -.05L0 .28L-.3 -.05Z");
const FACETS = new Path2D("M-.3 -.05H.3M-.05 -.22L-.11 -.05L0 .28L.11 -.05L.05 -.22");
const RING = new Path2D("M.17 0A.17 .17 0 0 0 -.17 0A.17 .17 0 0 0 .17 0");

export const drawIcarus = marker((context) => {
  stroke(context, WINGS, "card", 0.08);
  context.fillStyle = colour("icarus");
  context.fill(WINGS);
  drawDisc(context, 0, 0.03, 0.21, "card");
  drawDisc(context, 0, 0.03, 0.17, "icarus");
});

export const drawTreasure = marker((context) => {
  stroke(context, GEM, "card", 0.14);
  context.fillStyle = colour("treasure");
  context.fill(GEM);
  stroke(context, FACETS, "treasure-edge", 0.025);
  stroke(context, GEM, "treasure-edge", 0.045);
});

export const drawStart = marker((context) => {
  drawDisc(context, 0, 0, 0.17, "card");
  stroke(context, RING, "ink", 0.07);
});

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point[]} rooms
 * @param {string} colourName
 * @param {number} width
 */
export function drawRoute(context, rooms, colourName, width) {
  const outline = new Path2D();
  for (const { x, y } of rooms) outline.lineTo(x, y);
  stroke(context, outline, colourName, width);
}

/**
 * Draws the last steps. Older steps are thinner, which shows the direction.
 * @param {CanvasRenderingContext2D} context
 * @param {Point[]} rooms
 * @param {number} cell
 */
export function drawTrail(context, rooms, cell) {
  for (let end = 1; end < rooms.length; end++) {
    const width = (0.02 + 0.13 * (end / rooms.length) ** 1.5) * Math.max(1, 14 / cell);
    drawRoute(context, rooms.slice(end - 1, end + 1), "icarus", width);
  }
}

/** Below this size of a room, in CSS pixels, a label can't be read. */
const SMALLEST_LABELLED_CELL = 14;
const LABEL_LENGTH = 8;

/** @typedef {(context: CanvasRenderingContext2D, marks: Mark[], start: Point, cell: number) => void} MarkPainter */

/** Draws the colours that a bot has put on rooms. @type {MarkPainter} */
export function drawMarkColours(context, marks, start) {
  context.globalAlpha = 0.55;
  for (const mark of marks.filter((each) => each.colour)) {
    context.fillStyle = mark.colour;
    context.fillRect(start.x + mark.x - 0.42, start.y + mark.y - 0.42, 0.84, 0.84);
  }
  context.globalAlpha = 1;
}

/** @type {MarkPainter} */
export function drawMarkLabels(context, marks, start, cell) {
  if (cell < SMALLEST_LABELLED_CELL) return;
  context.save();
  // Text is drawn in pixels, since browsers round a font size that is a fraction.
  context.transform(1 / cell, 0, 0, 1 / cell, start.x, start.y);
  context.font = `600 ${Math.round(Math.max(9, 0.3 * cell))}px sans-serif`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.fillStyle = colour("ink");
  context.strokeStyle = colour("card");
  context.lineWidth = 3;
  for (const mark of marks.filter((each) => each.label)) {
    const label = [...mark.label].slice(0, LABEL_LENGTH).join("");
    const [x, y, width] = [mark.x * cell, (mark.y - 0.24) * cell, 0.84 * cell];
    context.strokeText(label, x, y, width);
    context.fillText(label, x, y, width);
  }
  context.restore();
}
