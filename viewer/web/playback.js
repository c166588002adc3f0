// The controls to play, pause and step through a game or the carving of a maze.

import { animationLoop } from "viewer/animation.js";
import { icon, make } from "viewer/dom.js";
import { formatNumber } from "viewer/format.js";
import { onKey } from "viewer/input.js";
import { saveInAddress } from "viewer/navigation.js";

/** @import { Address } from "viewer/address.js" */

const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M7 5h2v14H7zM15 5h2v14h-2z",
  first: "M6 6v12M18 6l-7 6 7 6",
  back: "M15 6l-7 6 7 6",
  forward: "M9 6l7 6-7 6",
  last: "M18 6v12M6 6l7 6-7 6",
};

/** In steps a second. */
const SPEEDS = [1, 2, 4, 8, 15, 30, 60, 120, 250, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000];

/** How often the address gets the step while playing. */
const SAVE_EVERY_MS = 400;

export class Playback {
  length = 0;
  /** The current step. While playing, it has a fraction. */
  position = 0;
  #playing = false;
  #savedAt = 0;
  #toggle = make("button", { type: "button", className: "primary", onclick: () => this.play(!this.#playing) });
  #stepText = make("span", "step-text");
  #speed = make("input", { type: "range", min: "0", max: String(SPEEDS.length - 1), ariaLabel: "Speed" });
  #speedText = make("span");
  /** The slider over all steps. The page must place it. */
  slider = make("input", { type: "range", min: "0", ariaLabel: "Step" });

  /**
   * @param {HTMLElement} parent
   * @param {(position: number) => void} draw
   */
  constructor(parent, draw) {
    this.redraw = animationLoop((seconds) => {
      if (this.#playing) this.position = Math.min(this.position + this.speed * seconds, this.length);
      if (this.#playing && this.position === this.length) this.seek(this.length);
      if (this.#playing && performance.now() - this.#savedAt > SAVE_EVERY_MS) this.#saveStep();
      this.slider.value = String(Math.floor(this.position));
      this.#stepText.textContent = `Step ${formatNumber(Math.floor(this.position))} of ${formatNumber(this.length)}`;
      draw(this.position);
      return this.#playing;
    });
    /** @type {(outline: string, label: string, target: () => number) => HTMLElement} */
    const jumpButton = (outline, label, target) =>
      make(
        "button",
        { type: "button", title: label, ariaLabel: label, onclick: () => this.seek(target()) },
        icon(outline),
      );
    parent.append(
      jumpButton(ICONS.first, "To the start", () => 0),
      jumpButton(ICONS.back, "Step back", () => this.position - 1),
      this.#toggle,
      jumpButton(ICONS.forward, "Step forward", () => this.position + 1),
      jumpButton(ICONS.last, "To the end", () => this.length),
      this.#stepText,
      make("label", {}, "Speed", this.#speed, this.#speedText),
    );
    this.slider.oninput = () => this.seek(this.slider.valueAsNumber);
    this.#speed.oninput = () => this.#changeSpeed(0);
    this.#setPlaying(false);
    onKey((key, event) => this.#actionFor(key, event.shiftKey ? 10 : 1));
  }

  get isPlaying() {
    return this.#playing;
  }

  get speed() {
    return SPEEDS[this.#speed.valueAsNumber];
  }

  /** Rounds up to one of `SPEEDS`. */
  set speed(wanted) {
    this.#speed.valueAsNumber = SPEEDS.filter((speed) => speed < wanted).length;
    this.#speedText.textContent = this.#speed.ariaValueText = `${formatNumber(this.speed)}/s`;
  }

  /**
   * @param {number} length
   * @param {Address} address Gives the step to pause at, which is otherwise the last, and the speed.
   * @param {number} usualSpeed
   */
  load(length, address, usualSpeed) {
    this.speed = address.integer("speed", SPEEDS[0], SPEEDS.at(-1)) ?? usualSpeed;
    this.length = length;
    this.slider.max = String(length);
    this.seek(address.integer("step", 0, length) ?? length);
  }

  /** @param {number} step Where to pause. */
  seek(step) {
    this.position = Math.max(0, Math.min(Math.floor(step), this.length));
    this.#saveStep();
    this.#setPlaying(false);
  }

  /** @param {boolean} wanted */
  play(wanted) {
    if (!wanted) return this.seek(this.position);
    if (this.position === this.length) this.position = 0;
    this.#saveStep();
    this.#setPlaying(true);
  }

  #saveStep() {
    this.#savedAt = performance.now();
    saveInAddress({ step: Math.floor(this.position) });
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    this.#playing = playing;
    this.#toggle.title = this.#toggle.ariaLabel = playing ? "Pause" : "Play";
    this.#toggle.replaceChildren(icon(playing ? ICONS.pause : ICONS.play));
    this.redraw();
  }

  /** @param {number} change */
  #changeSpeed(change) {
    this.speed = SPEEDS[this.#speed.valueAsNumber + change] ?? this.speed;
    saveInAddress({ speed: this.speed });
  }

  /**
   * @param {string} key
   * @param {number} stride
   */
  #actionFor(key, stride) {
    /** @type {Record<string, () => void>} */
    const actions = {
      " ": () => this.play(!this.#playing),
      arrowleft: () => this.seek(this.position - stride),
      arrowright: () => this.seek(this.position + stride),
      home: () => this.seek(0),
      end: () => this.seek(this.length),
      "-": () => this.#changeSpeed(-1),
      "+": () => this.#changeSpeed(1),
      "=": () => this.#changeSpeed(1),
    };
    return actions[key];
  }
}
