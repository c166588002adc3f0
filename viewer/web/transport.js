// Play, pause, step and speed, for anything that unfolds in numbered steps.

import { frames, grouped, icon, make, onKey, remember } from "./dom.js";

const OUTLINES = {
  play: "M8 5v14l11-7z",
  pause: "M7 5h2v14H7zM15 5h2v14h-2z",
  first: "M6 6v12M18 6l-7 6 7 6",
  back: "M15 6l-7 6 7 6",
  forward: "M9 6l7 6-7 6",
  last: "M18 6v12M6 6l7 6-7 6",
};

/** In steps a second. */
const SPEEDS = [1, 2, 4, 8, 15, 30, 60, 120, 250, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000];

export class Transport {
  length = 0;
  /** A step, or a point between two. */
  moment = 0;
  #playing = false;
  #toggle = make("button", { type: "button", className: "primary", onclick: () => this.play(!this.#playing) });
  #place = make("span", "place");
  #speed = make("input", { type: "range", min: "0", max: String(SPEEDS.length - 1), ariaLabel: "Speed" });
  #speedText = make("span");
  /** The slider over all steps. The page puts it where it likes. */
  scrubber = make("input", { type: "range", min: "0", ariaLabel: "Step" });

  /**
   * @param {HTMLElement} host
   * @param {(moment: number) => void} draw
   */
  constructor(host, draw) {
    this.redraw = frames((seconds) => {
      if (this.#playing) this.moment = Math.min(this.moment + this.speed * seconds, this.length);
      if (this.#playing && this.moment === this.length) this.seek(this.length);
      this.scrubber.value = String(Math.floor(this.moment));
      this.#place.textContent = `Step ${grouped(Math.floor(this.moment))} of ${grouped(this.length)}`;
      draw(this.moment);
      return this.#playing;
    });
    /** @type {(outline: string, label: string, target: () => number) => HTMLElement} */
    const jump = (outline, label, target) =>
      make("button", { type: "button", title: label, ariaLabel: label, onclick: () => this.seek(target()) }, icon(outline));
    host.append(
      jump(OUTLINES.first, "To the start", () => 0),
      jump(OUTLINES.back, "Step back", () => this.moment - 1),
      this.#toggle,
      jump(OUTLINES.forward, "Step forward", () => this.moment + 1),
      jump(OUTLINES.last, "To the end", () => this.length),
      this.#place,
      make("label", {}, "Speed", this.#speed, this.#speedText),
    );
    this.scrubber.oninput = () => this.seek(this.scrubber.valueAsNumber);
    this.#speed.oninput = () => this.#shiftSpeed(0);
    this.#setPlaying(false);
    onKey((key, event) => this.#actionOf(key, event.shiftKey ? 10 : 1));
  }

  get speed() {
    return SPEEDS[this.#speed.valueAsNumber];
  }

  /** Takes the slowest speed that is no slower than the one given. */
  set speed(wanted) {
    this.#speed.valueAsNumber = SPEEDS.filter((speed) => speed < wanted).length;
    this.#speedText.textContent = this.#speed.ariaValueText = `${grouped(this.speed)}/s`;
  }

  /**
   * @param {number} length
   * @param {number} step Where to stand.
   */
  load(length, step) {
    this.length = length;
    this.scrubber.max = String(length);
    this.seek(step);
  }

  /** @param {number} step Where to pause. */
  seek(step) {
    this.moment = Math.max(0, Math.min(Math.floor(step), this.length));
    remember({ step: this.moment < this.length && this.moment });
    this.#setPlaying(false);
  }

  /** @param {boolean} wanted */
  play(wanted) {
    if (!wanted) return this.seek(this.moment);
    if (this.moment === this.length) this.moment = 0;
    remember({ step: null });
    this.#setPlaying(true);
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    this.#playing = playing;
    this.#toggle.title = this.#toggle.ariaLabel = playing ? "Pause" : "Play";
    this.#toggle.replaceChildren(icon(playing ? OUTLINES.pause : OUTLINES.play));
    this.redraw();
  }

  /** @param {number} notches */
  #shiftSpeed(notches) {
    this.speed = SPEEDS[this.#speed.valueAsNumber + notches] ?? this.speed;
    remember({ speed: this.speed });
  }

  /**
   * @param {string} key
   * @param {number} stride
   */
  #actionOf(key, stride) {
    /** @type {Record<string, () => void>} */
    const actions = {
      " ": () => this.play(!this.#playing),
      arrowleft: () => this.seek(this.moment - stride),
      arrowright: () => this.seek(this.moment + stride),
      home: () => this.seek(0),
      end: () => this.seek(this.length),
      "-": () => this.#shiftSpeed(-1),
      "+": () => this.#shiftSpeed(1),
      "=": () => this.#shiftSpeed(1),
    };
    return actions[key];
  }
}
