// Keys, mouse and fingers: which of them are meant for the maze, and which for a control or for scrolling.

/** A pointer that moves less than this many pixels makes a tap. */
const TAP_PIXELS = 10;

/** The control that was last pressed with a pointer. It has the focus only by the way. @type {EventTarget | null} */
let pointedControl = null;
let isUsingKeyboard = false;
/** The field whose text is not finished yet. @type {EventTarget | null} */
let editedField = null;

addEventListener("pointerdown", ({ target }) => {
  isUsingKeyboard = false;
  if (!(target instanceof Element)) return;
  pointedControl = target.closest("label")?.control ?? target.closest("button, select, input");
});
addEventListener("keydown", ({ key }) => {
  isUsingKeyboard = true;
  if (key === "Tab") pointedControl = null;
});
addEventListener("input", ({ target }) => (editedField = target), true);
addEventListener("focusout", () => (editedField = null), true);
addEventListener(
  "change",
  ({ target }) => {
    editedField = null;
    // A list that kept the focus would take letters as a search for another of its options.
    if (target instanceof HTMLSelectElement && (target === pointedControl || !isUsingKeyboard)) target.blur();
  },
  true,
);

/**
 * Sets a field, unless the user is typing in it.
 * @param {HTMLInputElement | HTMLSelectElement} field
 * @param {string | number} value
 */
export function setField(field, value) {
  if (field !== editedField) field.value = String(value);
}

/**
 * Adds shortcuts. Keys that the browser or the focused control needs are left alone.
 * A held key repeats only when its last action is finished, so that nothing goes on after its release.
 * @param {(key: string, event: KeyboardEvent) => (() => unknown) | undefined} actionFor Gets a key such as "w",
 *   "arrowup" or "ctrl+z".
 */
export function onKey(actionFor) {
  let unfinished = 0;
  addEventListener("keydown", async (event) => {
    const { target, key } = event;
    // A form that the browser fills in sends this event without a key.
    if (!key || event.altKey || !(target instanceof HTMLElement) || usesKey(target, key) || !isMazeInView()) return;
    const action = actionFor(`${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${key.toLowerCase()}`, event);
    if (!action) return;
    event.preventDefault();
    if (target === pointedControl) target.blur();
    if (event.repeat && unfinished > 0) return;
    unfinished++;
    await action();
    unfinished--;
  });
}

/** On a long page, Space, Home and End must still scroll while the maze is out of view. */
function isMazeInView() {
  const boxes = [...document.querySelectorAll(".stage")].map((stage) => stage.getBoundingClientRect());
  return boxes.some(({ top, bottom }) => bottom > 0 && top < innerHeight);
}

/**
 * @param {Element} control
 * @param {string} key
 */
function usesKey(control, key) {
  if (control.matches("textarea, input:not([type=range], [type=checkbox])")) return true;
  if (control === pointedControl) return false;
  if (control.matches("select")) return /^(ArrowUp|ArrowDown|Home|End| )$/.test(key);
  if (control.matches("[type=range]")) return /^(Arrow|Home|End)/.test(key);
  return key === " " && control.matches("button:not([aria-current=true]), [type=checkbox], summary");
}

/**
 * @typedef {object} Gestures
 * @property {(start: PointerEvent) => boolean} startsDrag If not, a finger scrolls as usual.
 * @property {(event: PointerEvent, start: PointerEvent) => void} onDrag
 * @property {(event: PointerEvent) => void} [onTap] A short press that did not scroll.
 */

/**
 * Follows the first finger or the main button of a mouse.
 * @param {HTMLElement} element
 * @param {Gestures} gestures
 */
export function onGestures(element, { startsDrag, onDrag, onTap }) {
  /** @type {{ start: PointerEvent, isDrag: boolean, hasMoved: boolean } | null} */
  let press = null;
  element.onpointerdown = (start) => {
    // With Ctrl, a click on a Mac opens the menu.
    const isPlain = start.isPrimary && start.button === 0 && !start.ctrlKey;
    press = isPlain ? { start, isDrag: startsDrag(start), hasMoved: false } : null;
    if (press?.isDrag) element.setPointerCapture(start.pointerId);
  };
  // Unlike `touch-action`, this can decide for each touch whether it scrolls.
  element.addEventListener("touchstart", (event) => press?.isDrag && event.preventDefault(), { passive: false });
  element.onpointermove = (event) => {
    if (event.pointerId !== press?.start.pointerId) return;
    const { start } = press;
    press.hasMoved ||= Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) >= TAP_PIXELS;
    if (press.isDrag && (press.hasMoved || event.pointerType === "mouse")) onDrag(event, start);
  };
  element.onpointerup = (event) => {
    if (press && !press.hasMoved) onTap?.(event);
    press = null;
  };
  element.onpointercancel = element.oncontextmenu = () => void (press = null);
}
