// An Icarus who searches depth first. README.md describes the protocol.

import { createInterface } from "node:readline";

/** @typedef {"up" | "right" | "down" | "left"} Direction */
/** @typedef {"top" | "right" | "bottom" | "left"} Side */
/** @typedef {{ event: "awake" | "moved" | "end", survey: Record<Side, boolean> }} Message */
/** @typedef {{ name: Direction, side: Side, dx: number, dy: number, back: Direction }} Move */

/** @type {Record<Direction, Move>} */
const MOVES = {
  up: { name: "up", side: "top", dx: 0, dy: -1, back: "down" },
  right: { name: "right", side: "right", dx: 1, dy: 0, back: "left" },
  down: { name: "down", side: "bottom", dx: 0, dy: 1, back: "up" },
  left: { name: "left", side: "left", dx: -1, dy: 0, back: "right" },
};

/** What he remembers during one game. */
class Icarus {
  x = 0;
  y = 0;
  visited = new Set(["0,0"]);
  /** @type {Move[]} */
  wayBack = [];

  /**
   * @param {Record<Side, boolean>} walls
   * @returns {Direction | "giveup"}
   */
  choose(walls) {
    // To mark this room in a replay, uncomment the next line. Other text on standard error is shown too.
    // console.error(`@room ${this.x} ${this.y} orange ${this.wayBack.length}`);

    // A better choice starts here: this takes the first room that he has not seen.
    for (const move of Object.values(MOVES)) {
      if (!walls[move.side] && !this.visited.has(`${this.x + move.dx},${this.y + move.dy}`)) {
        this.wayBack.push(MOVES[move.back]);
        return this.go(move);
      }
    }
    const back = this.wayBack.pop();
    return back ? this.go(back) : "giveup";
  }

  /**
   * @param {Move} move
   * @returns {Direction}
   */
  go(move) {
    this.x += move.dx;
    this.y += move.dy;
    this.visited.add(`${this.x},${this.y}`);
    return move.name;
  }
}

let icarus = new Icarus();
for await (const line of createInterface({ input: process.stdin })) {
  /** @type {Message} */
  const message = JSON.parse(line);
  if (message.event === "awake") icarus = new Icarus();
  if (message.event !== "end") console.log(icarus.choose(message.survey));
}
