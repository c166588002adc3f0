// How a person moves Icarus: with keys, with a pad of four buttons, or with a swipe.

import { SIDES } from "viewer/board.js";
import { icon, make } from "viewer/dom.js";
import { onGestures, onKey } from "viewer/input.js";

/** @import { Game } from "viewer/game.js" */

const KEYS = [
  ["arrowup", "w"],
  ["arrowright", "d"],
  ["arrowdown", "s"],
  ["arrowleft", "a"],
];
const ARROWS = ["M6 15l6-6 6 6", "M9 6l6 6-6 6", "M6 9l6 6 6-6", "M15 6l-6 6 6 6"];
const SWIPE_PIXELS = 32;

export class Steering {
  #buttons;

  /**
   * @param {HTMLElement} stage Swipes on it move Icarus.
   * @param {HTMLElement} pad It gets the buttons.
   * @param {{ isPlaying: () => boolean, move: (index: number) => unknown }} game `move` gets an index into `SIDES`.
   */
  constructor(stage, pad, { isPlaying, move }) {
    this.#buttons = SIDES.map((side, index) => {
      const button = make("button", { type: "button", ariaLabel: side.name, onclick: () => move(index) }, icon(ARROWS[index]));
      button.style.gridArea = side.name;
      return button;
    });
    pad.append(...this.#buttons);

    /** A swipe is one step, however long it is, since every step counts. @type {PointerEvent | null} */
    let usedSwipe = null;
    onGestures(stage, {
      startsDrag: isPlaying,
      onDrag(event, start) {
        const distances = SIDES.map(({ x, y }) => x * (event.clientX - start.clientX) + y * (event.clientY - start.clientY));
        if (start === usedSwipe || Math.max(...distances) < SWIPE_PIXELS) return;
        usedSwipe = start;
        move(distances.indexOf(Math.max(...distances)));
      },
    });
    onKey((key) => {
      const index = KEYS.findIndex((keys) => keys.includes(key));
      return index >= 0 && isPlaying() ? () => move(index) : undefined;
    });
  }

  /**
   * Dims the buttons that lead into a wall, and returns the sides of the others.
   * @param {Game} game
   */
  showDoors(game) {
    const walls = game.path[game.length].walls ?? 15;
    const doors = game.outcome ? [] : SIDES.filter((side) => !(walls & side.wall));
    this.#buttons.forEach((button, index) => (button.ariaDisabled = String(!doors.includes(SIDES[index]))));
    return doors;
  }
}
