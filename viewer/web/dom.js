// Elements, the address bar and the server. Text only ever enters the page as text nodes.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function control(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`The page has no ${type.name} #${id}`);
}

/** @param {string} id */
export const part = (id) => control(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties Or only the class.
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
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {string} outline A path on a grid of 24. */
export const icon = (outline) =>
  shape("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, shape("path", { d: outline }));

/**
 * One line of a list to choose from.
 * @param {(Node | string)[]} cells
 * @param {boolean} chosen
 * @param {() => void} choose
 */
export const row = (cells, chosen, choose) =>
  make("li", {}, make("button", { type: "button", ariaCurrent: String(chosen), onclick: choose }, ...cells));

/**
 * Replaces the children of `host`, and keeps the keyboard's place among them.
 * @param {HTMLElement} host
 * @param {Node[]} children
 */
export function refill(host, children) {
  const stops = () => [...host.querySelectorAll("button, a")];
  const place = stops().findIndex((stop) => stop === document.activeElement);
  host.replaceChildren(...children);
  const stop = stops()[place];
  if (stop instanceof HTMLElement) stop.focus({ preventScroll: true });
}

/**
 * @param {number} share From 0 to 1.
 * @param {boolean} good
 */
export function meter(share, good) {
  const bar = make("span", good ? "meter" : "meter bad");
  bar.style.setProperty("--share", `${100 * share}%`);
  return bar;
}

/** @param {Record<string, string>} keys What each class of swatch means. */
export const legend = (keys) =>
  Object.entries(keys).map(([key, meaning]) => make("span", {}, make("i", `key ${key}`), meaning));

/** @type {(id: string, figure: string, aside: string) => void} */
export const showFigure = (id, figure, aside) => part(id).replaceChildren(`${figure} `, make("small", {}, aside));

/** Short enough to read aloud. */
export const freshSeed = () => Math.floor(Math.random() * 1e6);

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {(number: number) => string} */
export const grouped = new Intl.NumberFormat("en", { maximumFractionDigits: 1 }).format;

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {{ mean: number | null, ci95: number | null }} score */
export const withInterval = ({ mean, ci95 }) =>
  mean === null ? "–" : `${mean.toFixed(1)}${ci95 === null ? "" : ` ± ${ci95.toFixed(1)}`}`;

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** @typedef {Record<string, string | number | boolean | null | undefined>} Fields */

/** @param {string} name */
export const setting = (name) => new URLSearchParams(location.search).get(name);

/** @param {string} name */
export function wholeSetting(name) {
  const text = setting(name) ?? "";
  return /^\d+$/.test(text) ? Number(text) : null;
}

/** @param {Fields} fields Those that are null, undefined or false are left out. */
export function query(fields) {
  const given = Object.entries(fields).filter(([, value]) => (value ?? false) !== false);
  return `?${new URLSearchParams(given.map(([name, value]) => [name, value === true ? "1" : String(value)]))}`;
}

/** Browsers limit how often the address may change. */
const SAVE_EVERY_MS = 300;
/** @type {Fields | null} */
let unsaved = null;
let savedAt = -Infinity;

function save() {
  history.replaceState(null, "", query({ ...Object.fromEntries(new URLSearchParams(location.search)), ...unsaved }));
  [unsaved, savedAt] = [null, performance.now()];
}

/** @param {Fields} changes State to put in the address. */
export function remember(changes) {
  if (!unsaved) setTimeout(save, savedAt + SAVE_EVERY_MS - performance.now());
  unsaved = { ...unsaved, ...changes };
}

/**
 * Fetches from the server, and throws its own message if it refuses.
 * @param {string} path
 * @param {RequestInit} [options]
 */
export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server does not answer. It may have been stopped.");
  });
  if (response.ok) return response;
  throw new Error((await response.json().catch(() => ({}))).message ?? `${path}: ${response.statusText}`);
}

/**
 * @param {string} route
 * @param {Fields} fields
 */
export const ask = async (route, fields = {}) => (await request(`api/${route}${query(fields)}`)).json();

/** @param {unknown} trouble An error or a text to show at the top of the page. Empty text clears it. */
export function notify(trouble) {
  const text = trouble instanceof Error ? trouble.message : String(trouble);
  if (part("notice").textContent !== text) part("notice").textContent = text;
  part("notice").hidden = text === "";
}

/**
 * Asks again only after an answer, so that requests never pile up.
 * @param {() => Promise<void>} read
 * @param {number} interval
 */
export async function poll(read, interval) {
  let hasFailed = false;
  for (;;) {
    try {
      if (!document.hidden) await read();
      if (hasFailed) notify("");
      hasFailed = false;
      await pause(interval);
    } catch (error) {
      hasFailed = true;
      notify(error);
      await pause(2000);
    }
  }
}

/**
 * Runs `action` for a key, unless the key belongs to the browser or to the focused control.
 * @param {(key: string, event: KeyboardEvent) => (() => void) | undefined} action
 */
export function onKey(action) {
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    const holders = [
      "select, input:not([type=range], [type=checkbox])",
      ...(key === " " ? ["button:not([aria-current=true]), [type=checkbox]"] : []),
      ...(/^(Arrow|Home|End)/.test(key) ? ["[type=range]"] : []),
    ];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target instanceof Element && target.matches(holders.join())) return;
    const act = action(key.toLowerCase(), event);
    if (!act) return;
    event.preventDefault();
    act();
  });
}

/**
 * Makes a function that asks for one call of `draw` at the next frame. Frames go on while `draw` returns true.
 * @param {(seconds: number) => boolean | void} draw Given the time since its last call in this run of frames.
 */
export function frames(draw) {
  let [waiting, last] = [false, 0];
  /** @param {number} now */
  const frame = (now) => {
    waiting = false;
    const goesOn = draw(last ? Math.min((now - last) / 1000, 0.25) : 0);
    last = goesOn ? now : 0;
    if (goesOn) wake();
  };
  const wake = () => {
    if (!waiting) requestAnimationFrame(frame);
    waiting = true;
  };
  return wake;
}
