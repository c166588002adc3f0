// Notices float at the top of the window, so that they are seen wherever the page is scrolled to.

import { make } from "viewer/dom.js";

/** @typedef {{ text: string, retry?: () => void }} Notice */

/** At most one for each topic. @type {Map<unknown, Notice>} */
const notices = new Map();
const region = make("div", { id: "notice", role: "alert", hidden: true });
document.body.append(region);

/**
 * @param {unknown} topic
 * @param {Notice | null} notice It replaces the topic's earlier one.
 */
export function setNotice(topic, notice) {
  if (!notice && !notices.has(topic)) return;
  if (notice) notices.set(topic, notice);
  else notices.delete(topic);
  const texts = new Set([...notices.values()].map(({ text }) => text));
  region.replaceChildren(...[...texts].map(noticeElement));
  region.hidden = texts.size === 0;
}

/** @param {string} text Several topics can have the same, when the server is gone. */
function noticeElement(text) {
  const same = [...notices].filter(([, notice]) => notice.text === text);
  const dismiss = () => same.forEach(([topic]) => setNotice(topic, null));
  const retries = same.flatMap(([, { retry }]) => retry ?? []);
  const retry = () => {
    dismiss();
    for (const each of retries) each();
  };
  return make(
    "div",
    "notice",
    make("p", {}, text),
    retries.length > 0 ? make("button", { type: "button", onclick: retry }, "Try again") : "",
    make("button", { type: "button", ariaLabel: "Dismiss", title: "Dismiss", onclick: dismiss }, "×"),
  );
}

/**
 * Opens a modal dialog, or closes it. Nothing outside an open one can be seen or pressed, so notices move into it.
 * @param {HTMLDialogElement} dialog
 * @param {boolean} isOpen
 */
export function toggleDialog(dialog, isOpen) {
  if (isOpen && !dialog.open) dialog.showModal();
  if (!isOpen) dialog.close();
  const parent = isOpen ? dialog : document.body;
  if (region.parentNode !== parent) parent.append(region);
}
