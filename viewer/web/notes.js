// What a bot printed during a game: the text beside the move, and the marks that it put on rooms.

import { SIDES } from "viewer/board.js";
import { make } from "viewer/dom.js";
import { formatNumber } from "viewer/format.js";

/** @import { Game } from "viewer/game.js" */

/** @typedef {{ step: number, text: string }} Note */
/**
 * @typedef {object} Mark
 * @property {number} x Rooms to the right of the start.
 * @property {number} y Rooms below the start.
 * @property {string} colour Empty if the room has only a label.
 * @property {string} label
 */
/** @typedef {Note & { changes: (Mark | typeof CLEAR)[] }} ParsedNote Its text is without the lines of marks. */

const CLEAR = "@clear";
const ROOM_LINE = /^@room\s+([-+]?\d+)\s+([-+]?\d+)(?:\s+(\S+)(.*))?$/;

/** CSS also knows words that are colours only inside a page. */
const NO_COLOURS = /^(inherit|initial|unset|revert|currentcolor)$/i;

/** @param {string} word */
const isColour = (word) => /^#?\w+$/.test(word) && !NO_COLOURS.test(word) && CSS.supports("color", word);

/** @type {(line: string) => Mark | null} */
function parseMark(line) {
  const found = ROOM_LINE.exec(line);
  if (!found) return null;
  const [, x, y, word = "", rest = ""] = found;
  const [colour, label] = isColour(word) ? [word, rest] : ["", word + rest];
  return { x: Number(x), y: Number(y), colour, label: label.trim() };
}

/** @type {(note: Note) => ParsedNote} */
function parse({ step, text }) {
  /** @type {ParsedNote["changes"]} */
  const changes = [];
  const lines = [];
  for (const line of text.split(/\r?\n/)) {
    const change = line.trim() === CLEAR ? CLEAR : parseMark(line.trim());
    if (change) changes.push(change);
    else lines.push(line);
  }
  return { step, text: lines.join("\n").trimEnd(), changes };
}

/** The notes of one game. */
export class Notes {
  #notes;
  /** The marks after the first `#applied` notes, by room. @type {Map<string, Mark>} */
  #marks = new Map();
  #applied = 0;

  /** @param {Note[]} notes */
  constructor(notes) {
    this.#notes = notes.map(parse).sort((one, other) => one.step - other.step);
    this.texts = this.#notes.filter(({ text }) => text !== "");
  }

  /**
   * The marks that are on the maze at a step. A mark stays until its room gets another, or until `@clear`.
   * @param {number} step
   */
  marksAt(step) {
    if (this.#applied > 0 && this.#notes[this.#applied - 1].step > step) {
      this.#marks.clear();
      this.#applied = 0;
    }
    for (; this.#notes[this.#applied]?.step <= step; this.#applied++) {
      for (const change of this.#notes[this.#applied].changes) {
        if (change === CLEAR) this.#marks.clear();
        else this.#marks.set(`${change.x},${change.y}`, change);
      }
    }
    return [...this.#marks.values()];
  }
}

/**
 * @param {Game} game
 * @param {number} step
 */
function describeMove({ path }, step) {
  const [here, next] = [path[step], path[step + 1]];
  const side = here && next && SIDES.find(({ x, y }) => here.x + x === next.x && here.y + y === next.y);
  return `Note at step ${formatNumber(step)}, ${side ? `before going ${side.name}` : "at the end"}`;
}

/** Shows the latest note of a game. It is hidden if the game has none. */
export class NoteView {
  #heading = make("p", "quiet");
  #text = make("pre", { tabIndex: 0 });
  /** @type {Note | undefined | null} */
  #shown = null;
  element = make("section", { className: "note", ariaLabel: "The bot's note", hidden: true }, this.#heading, this.#text);

  /**
   * @param {Notes} notes
   * @param {Game} game
   * @param {number} step
   */
  show({ texts }, game, step) {
    const note = texts.filter((each) => each.step <= step).at(-1);
    this.element.hidden = texts.length === 0;
    this.element.classList.toggle("earlier", note?.step !== Math.floor(step));
    // To set the same text again would undo the reader's selection.
    if (note === this.#shown) return;
    this.#shown = note;
    this.#heading.textContent = note ? describeMove(game, note.step) : "No note yet";
    this.#text.textContent = note?.text ?? "";
  }
}
