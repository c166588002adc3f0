// Keyboard shortcuts.

/**
 * Adds shortcuts. Keys that the browser or the focused control needs are left alone.
 * @param {(key: string, event: KeyboardEvent) => (() => void) | undefined} actionFor Gets the key in lower case.
 */
export function onKey(actionFor) {
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target instanceof Element && usesKey(target, key)) return;
    if (!isMazeInView()) return;
    const action = actionFor(key.toLowerCase(), event);
    if (!action) return;
    event.preventDefault();
    action();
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
  if (control.matches("select, input:not([type=range], [type=checkbox])")) return true;
  if (key === " ") return control.matches("button:not([aria-current=true]), [type=checkbox], summary");
  return /^(Arrow|Home|End)/.test(key) && control.matches("[type=range]");
}
