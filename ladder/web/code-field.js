// A field for source code. It is a plain text area with invisible text, over a coloured copy of that text.
// So typing, selecting, undo, screen readers and a phone's keyboard are all the browser's own.

import { make } from "viewer/dom.js";
import { highlight, syntaxOf } from "./highlight.js";

export class CodeField {
  #area = make("textarea", { id: "source", spellcheck: false, wrap: "off", autocapitalize: "none", autocomplete: "off" });
  #copy = make("div", "code-copy");
  #numbers = make("div", "code-numbers");
  #syntax = syntaxOf("");
  /** The tokens of each line of the copy, as JSON. @type {string[]} */
  #shownLines = [];
  /** After Escape, Tab moves the focus as it does elsewhere. */
  #letsTabPass = false;

  /**
   * @param {HTMLElement} parent
   * @param {(code: string) => void} onEdit
   */
  constructor(parent, onEdit) {
    const area = this.#area;
    area.setAttribute("autocorrect", "off");
    area.setAttribute("aria-describedby", "code-keys");
    const gutter = make("div", { className: "code-gutter", ariaHidden: "true" }, this.#numbers);
    parent.append(gutter, make("div", "code-text", make("div", { ariaHidden: "true" }, this.#copy), area));
    area.oninput = () => {
      onEdit(area.value);
      this.markLine(null);
      this.#draw();
    };
    area.onscroll = () => this.#followScroll();
    area.onkeydown = (event) => this.#onKey(event);
    // The keyboard of a phone does not name its keys, but it does say what they will do.
    area.addEventListener("beforeinput", (event) => this.#onInput(event));
  }

  get code() {
    return this.#area.value;
  }

  /**
   * Shows other code. Undo does not go back past it.
   * @param {string} path
   * @param {string} code
   */
  load(path, code) {
    this.#syntax = syntaxOf(path);
    this.#area.ariaLabel = `Code of ${path}`;
    this.#area.value = code;
    this.#area.setSelectionRange(0, 0);
    this.markLine(null);
    this.#draw();
  }

  /** @param {string} code It replaces all, as one step that can be undone. */
  replace(code) {
    this.#area.select();
    this.#insert(code);
    this.#area.setSelectionRange(0, 0);
    this.#area.scrollTo(0, 0);
  }

  /** @param {"undo" | "redo"} command */
  travel(command) {
    this.#area.focus();
    document.execCommand(command);
  }

  /** @param {number | null} number A line to show as wrong, from 1, until the next edit. */
  markLine(number) {
    for (const parent of [this.#copy, this.#numbers]) {
      parent.querySelector(".wrong")?.classList.remove("wrong");
      if (number) parent.children[number - 1]?.classList.add("wrong");
    }
    if (number) this.#area.scrollTo(0, (number - 1) * this.#copy.children[0].clientHeight - this.#area.clientHeight / 3);
  }

  /** @param {number} number */
  goToLine(number) {
    const start = this.code.split("\n", number - 1).reduce((sum, line) => sum + line.length + 1, 0);
    this.#area.focus();
    this.#area.setSelectionRange(start, start);
    this.markLine(number);
  }

  /** @param {1 | -1} levels Changes the indentation of the selected lines. */
  indent(levels) {
    const { value, selectionStart: from, selectionEnd: to } = this.#area;
    const { indent } = this.#syntax;
    const start = this.#startOfLine(from);
    // A selection of whole lines ends at the start of the next one.
    const lastBreak = value.indexOf("\n", to > from ? to - 1 : to);
    const end = lastBreak < 0 ? value.length : lastBreak;
    const before = value.slice(start, end);
    const oneLevel = new RegExp(`^(\\t| {1,${indent === "\t" ? 4 : indent.length}})`);
    const lines = before.split("\n").map((line) => (levels < 0 ? line.replace(oneLevel, "") : indent + line));
    const after = lines.join("\n");
    if (after === before) return;
    this.#area.setSelectionRange(start, end);
    this.#insert(after);
    const caret = Math.max(start, to + after.length - before.length);
    this.#area.setSelectionRange(to > from ? start : caret, caret);
  }

  /** @param {number} position */
  #startOfLine = (position) => this.code.slice(0, position).lastIndexOf("\n") + 1;

  /** @param {string} text Of all ways to change a text area, only this command keeps its history. */
  #insert(text) {
    this.#area.focus();
    document.execCommand(text ? "insertText" : "delete", false, text);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { key, shiftKey, ctrlKey, altKey, metaKey } = event;
    const { selectionStart, selectionEnd } = this.#area;
    if (key === "Tab" && !this.#letsTabPass && !ctrlKey && !altKey && !metaKey) {
      event.preventDefault();
      if (shiftKey || selectionStart < selectionEnd) this.indent(shiftKey ? -1 : 1);
      else this.#insert(this.#syntax.indent);
    }
    if (key !== "Shift") this.#letsTabPass = key === "Escape";
  }

  /** @param {InputEvent} event */
  #onInput(event) {
    const { value, selectionStart, selectionEnd } = this.#area;
    const { indent } = this.#syntax;
    const lineSoFar = value.slice(this.#startOfLine(selectionStart), selectionStart);
    const isInIndentation = selectionStart === selectionEnd && !lineSoFar.trim() && lineSoFar.endsWith(indent);
    if (event.inputType === "insertLineBreak") {
      event.preventDefault();
      const opensBlock = /[:{[(]\s*$/.test(lineSoFar);
      this.#insert(`\n${lineSoFar.match(/^\s*/)?.[0]}${opensBlock ? indent : ""}`);
    } else if (isInIndentation && (event.inputType === "deleteContentBackward" || event.data === "}")) {
      event.preventDefault();
      this.#area.setSelectionRange(selectionStart - indent.length, selectionStart);
      this.#insert(event.data ?? "");
    }
  }

  /** Replaces only the lines between the first and the last that changed. */
  #draw() {
    const lines = highlight(this.code, this.#syntax);
    const [before, after] = [this.#shownLines, lines.map((tokens) => JSON.stringify(tokens))];
    const common = Math.min(before.length, after.length);
    let [head, tail] = [0, 0];
    while (head < common && before[head] === after[head]) head++;
    while (head + tail < common && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
    for (const line of [...this.#copy.children].slice(head, before.length - tail)) line.remove();
    const changed = document.createDocumentFragment();
    for (const tokens of lines.slice(head, after.length - tail)) {
      changed.append(make("div", {}, ...tokens.map(([kind, text]) => (kind ? make("span", kind, text) : text))));
    }
    this.#copy.insertBefore(changed, this.#copy.children[head] ?? null);
    for (let count = before.length; count < after.length; count++) this.#numbers.append(make("div", {}, String(count + 1)));
    for (let count = before.length; count > after.length; count--) this.#numbers.lastChild?.remove();
    this.#shownLines = after;
    this.#followScroll();
  }

  #followScroll() {
    const { scrollLeft, scrollTop } = this.#area;
    this.#copy.style.translate = `${-scrollLeft}px ${-scrollTop}px`;
    this.#numbers.style.translate = `0 ${-scrollTop}px`;
  }
}
