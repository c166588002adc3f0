// Files in the Studio: opening one that the user drops or chooses, and saving one that the server makes.

import { queryString } from "viewer/address.js";
import { byId, make, typedById } from "viewer/dom.js";
import { attempt } from "viewer/requests.js";
import { request } from "viewer/server.js";

/** A thousand puzzles or a large GIF take long to make. */
const DOWNLOAD_SECONDS = 600;
/** The server takes requests of up to 32 KiB, headers included. */
const PART_BYTES = 20_000;

/**
 * Sends a file to the server.
 * @param {File} file
 * @param {number | null} keep The number of a file that the server must not forget.
 * @returns {Promise<number>} The number by which the server knows it.
 */
async function upload(file, keep) {
  /** @type {(start: number, id: number | null) => Promise<number>} */
  const sendPart = async (start, id) => {
    const body = await file.slice(start, start + PART_BYTES).arrayBuffer();
    return (await request(`api/upload${queryString({ name: file.name, file: id, keep })}`, { method: "POST", body })).json();
  };
  const id = await sendPart(0, null);
  for (let start = PART_BYTES; start < file.size; start += PART_BYTES) await sendPart(start, id);
  return id;
}

/**
 * @param {(id: number) => Promise<void>} open Called with the number of each uploaded file.
 * @param {() => number | null} shownFile
 */
export function listenForFiles(open, shownFile) {
  /** @param {File | undefined} file */
  const take = (file) => file && attempt(() => upload(file, shownFile()).then(open));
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
    for (const id of ["stage", "picture"]) byId(id).classList.toggle("drop-target", isOver);
  };
  document.ondragover = (event) => highlight(event, true);
  document.ondragleave = (event) => highlight(event, false);
  document.ondrop = (event) => {
    highlight(event, false);
    take(event.dataTransfer?.files[0]);
  };
}

/** @param {string} path It is fetched, since a plain link could not say why it failed. */
export function download(path) {
  attempt(async () => {
    const response = await request(path, { limitSeconds: DOWNLOAD_SECONDS });
    const name = response.headers.get("content-disposition")?.split("filename=")[1];
    const href = URL.createObjectURL(await response.blob());
    make("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
  });
}
