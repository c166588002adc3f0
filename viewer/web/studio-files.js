// Files in the Studio: opening one that the user drops or chooses, and saving a sheet of puzzles.

import { byId, make, showNotice, typedById } from "viewer/dom.js";
import { request } from "viewer/server.js";
import { queryString } from "viewer/url.js";

/** The server takes requests of up to 32 KiB, headers included. */
const PART_BYTES = 20_000;

/**
 * Sends a file to the server.
 * @param {File} file
 * @returns {Promise<number>} The number by which the server knows it.
 */
async function upload(file) {
  /** @type {(start: number, id: number | null) => Promise<number>} */
  const sendPart = async (start, id) => {
    const body = await file.slice(start, start + PART_BYTES).arrayBuffer();
    return (await request(`api/upload${queryString({ name: file.name, file: id })}`, { method: "POST", body })).json();
  };
  const id = await sendPart(0, null);
  for (let start = PART_BYTES; start < file.size; start += PART_BYTES) await sendPart(start, id);
  return id;
}

/** @param {(id: number) => Promise<void>} open Called with the number of each uploaded file. */
export function listenForFiles(open) {
  /** @param {File | undefined} file */
  const take = (file) => file && upload(file).then(open).catch(showNotice);
  const chooser = typedById("file", HTMLInputElement);
  byId("open").onclick = () => chooser.click();
  chooser.onchange = () => {
    take(chooser.files?.[0]);
    // Otherwise the same file could not be chosen twice in a row.
    chooser.value = "";
  };
  /** @type {(event: DragEvent, isOver: boolean) => void} */
  const highlight = (event, isOver) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    byId("stage").classList.toggle("drop-target", isOver);
  };
  document.ondragover = (event) => highlight(event, true);
  document.ondragleave = (event) => highlight(event, false);
  document.ondrop = (event) => {
    highlight(event, false);
    take(event.dataTransfer?.files[0]);
  };
}

/** @param {() => Record<string, string> | null} currentChoice The algorithm, size, braid and seed, if they are valid. */
export function listenForSheets(currentChoice) {
  const form = typedById("sheet", HTMLFormElement);
  const save = async () => {
    const choice = currentChoice();
    if (!choice) return;
    const settings = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));
    const pdf = await (await request(`api/sheet${queryString({ ...choice, ...settings })}`)).blob();
    const href = URL.createObjectURL(pdf);
    make("a", { href, download: "puzzles.pdf" }).click();
    URL.revokeObjectURL(href);
    showNotice("");
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    save().catch(showNotice);
  };
}
