// Drawing a route in the Studio, by mouse, finger or keys, and undoing it.

import { byId, typedById } from "viewer/dom.js";
import { formatCount } from "viewer/format.js";
import { onGestures, onKey } from "viewer/input.js";
import { saveInAddress } from "viewer/navigation.js";
import { Trace } from "viewer/trace.js";

/** @import { Address } from "viewer/address.js" */
/** @import { StudioMaze } from "viewer/api.js" */
/** @import { Board } from "viewer/board.js" */

/** A finger this near the end of the route draws. Any other scrolls. */
const REACH_PIXELS = 22;
const MOST_UNDOS = 200;

const undoButton = typedById("undo", HTMLButtonElement);

export class Tracing {
  /** @type {Trace | null} */
  trace = null;
  /** @type {StudioMaze | null} */
  #maze = null;
  /** The moves before each change. @type {string[]} */
  #undos = [];
  /** The press whose changes are undone together. @type {PointerEvent | null} */
  #gesture = null;
  #onChange;

  /**
   * @param {Board} board
   * @param {() => void} onChange
   */
  constructor(board, onChange) {
    this.#onChange = onChange;
    /** @param {PointerEvent} event */
    const jumpTo = (event) => {
      const room = board.roomAt(event);
      this.#change((trace) => trace.cutAt(room) || trace.extendToward(room), event);
    };
    onGestures(board.element, {
      startsDrag: (start) => {
        if (start.pointerType === "mouse") jumpTo(start);
        const reach = Math.max(REACH_PIXELS, 0.75 * board.cell);
        return start.pointerType === "mouse" || (!!this.trace && board.pixelsBetween(start, this.trace.end) <= reach);
      },
      onDrag: (event, start) => this.#change((trace) => trace.extendToward(board.roomAt(event)), start),
      onTap: (event) => event.pointerType === "mouse" || jumpTo(event),
    });
    onKey((key) => {
      if (key === "z" || key === "ctrl+z") return () => this.#undo();
      const index = ["w", "d", "s", "a"].indexOf(key);
      return index < 0 ? undefined : () => this.#change((trace) => trace.step(index), null);
    });
    undoButton.onclick = () => this.#undo();
  }

  /**
   * @param {StudioMaze} maze
   * @param {Address} address
   */
  load(maze, address) {
    const moves = address.moves("trace");
    if (maze !== this.#maze) this.#undos = [];
    this.#maze = maze;
    this.trace = new Trace(maze, moves);
    if (this.trace.moves !== moves) {
      address.reject("trace", "it does not fit this maze");
      this.trace = new Trace(maze, "");
    }
    this.#showLength();
  }

  /**
   * @param {(trace: Trace) => unknown} change
   * @param {PointerEvent | null} gesture
   */
  #change(change, gesture) {
    if (!this.trace) return;
    const before = this.trace.moves;
    change(this.trace);
    if (this.trace.moves !== before && (!gesture || gesture !== this.#gesture)) {
      this.#undos = [...this.#undos.slice(1 - MOST_UNDOS), before];
      this.#gesture = gesture;
    }
    this.#save();
  }

  #undo() {
    const moves = this.#undos.pop();
    if (moves === undefined || !this.#maze) return;
    this.trace = new Trace(this.#maze, moves);
    this.#save();
  }

  #save() {
    saveInAddress({ trace: this.trace?.moves });
    this.#showLength();
    this.#onChange();
  }

  #showLength() {
    const { moves = "", arrived = false } = this.trace ?? {};
    const steps = formatCount(moves.length, "step");
    const extra = moves.length - (this.#maze?.solution?.length ?? 0);
    const text = arrived ? `Solved in ${steps}${extra > 0 ? `, ${extra} more than needed` : ""}` : `Traced ${steps}`;
    byId("traced").textContent = moves === "" ? "To trace a route, drag from the ring" : text;
    undoButton.disabled = this.#undos.length === 0;
  }
}
