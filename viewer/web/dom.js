// Finding and making elements. Text only ever enters the page as text nodes, never as HTML.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function typedById(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`The page has no ${type.name} #${id}`);
}

/** @param {string} id */
export const byId = (id) => typedById(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties A string sets only the class.
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {Node[]} children
 */
export function makeSvg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {string} outline An SVG path on a grid of 24 by 24. */
export const icon = (outline) =>
  makeSvg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, makeSvg("path", { d: outline }));

/**
 * One line of a list to choose from.
 * @param {(Node | string)[]} cells
 * @param {boolean} isChosen
 * @param {() => void} onChoose
 */
export const choiceRow = (cells, isChosen, onChoose) =>
  make("li", {}, make("button", { type: "button", ariaCurrent: String(isChosen), onclick: onChoose }, ...cells));

/** @type {Node | null} */
let pressed = null;
/** @type {Map<Element, Node[]>} */
const postponed = new Map();

addEventListener("pointerdown", ({ target, button }) => (pressed = button === 0 ? /** @type {Node} */ (target) : null));
for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, () => {
    pressed = null;
    // After the click, which follows this event.
    setTimeout(() => [...postponed].forEach(([parent, children]) => replaceKeepingFocus(parent, children)));
  });
}

/**
 * Replaces the children of `parent`. If one of its buttons or links had the focus, its replacement gets it.
 * While one is pressed, this waits, since the click would be lost.
 * @param {Element} parent
 * @param {Node[]} children
 */
export function replaceKeepingFocus(parent, children) {
  if (parent.contains(pressed)) return void postponed.set(parent, children);
  postponed.delete(parent);
  const focusable = () => [...parent.querySelectorAll("button, a")];
  const index = focusable().findIndex((element) => element === document.activeElement);
  parent.replaceChildren(...children);
  const replacement = focusable()[index];
  if (replacement instanceof HTMLElement) replacement.focus({ preventScroll: true });
}

/**
 * Fills a list. The same options are not put in again, since that would close the list while it is open.
 * @param {HTMLSelectElement} list
 * @param {HTMLElement[]} options
 * @param {string} chosen
 */
export function setOptions(list, options, chosen) {
  const isSame = options.length === list.children.length && options.every((one, at) => one.isEqualNode(list.children[at]));
  if (!isSame) list.replaceChildren(...options);
  if (list.value !== chosen) list.value = chosen;
}

/**
 * A small bar that is partly filled.
 * @param {number} share From 0 to 1.
 * @param {boolean} isGood
 */
export function meter(share, isGood) {
  const bar = make("span", isGood ? "meter" : "meter bad");
  bar.style.setProperty("--share", `${100 * share}%`);
  return bar;
}

/** @param {Record<string, string>} keys The CSS class of each colour sample, and what it means. */
export const legend = (keys) =>
  Object.entries(keys).map(([key, meaning]) => make("span", {}, make("i", `key ${key}`), meaning));

/** @type {(id: string, figure: string, smallText: string) => void} */
export const showFigure = (id, figure, smallText) =>
  byId(id).replaceChildren(`${figure} `, make("small", {}, smallText));
