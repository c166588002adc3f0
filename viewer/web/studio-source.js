// Where the Studio's maze comes from: an algorithm and a seed, or a file that was sent to the server.

import { queryString } from "viewer/address.js";
import { Carving } from "viewer/carving.js";
import { Refusal } from "viewer/requests.js";
import { seedIn } from "viewer/seed.js";
import { fetchApi, request } from "viewer/server.js";

/** @import { Address } from "viewer/address.js" */
/** @import { MazeChoice, OpenedFile, StudioMaze } from "viewer/api.js" */

/** @typedef {{ file: number, pick: number, wall: string | null, ends: string | null }} FileChoice */

/**
 * @typedef {object} Source
 * @property {string} key Is the same only for the same maze.
 * @property {string} title
 * @property {{ maze: StudioMaze, carving: Carving } | null} grid Null for a picture that is shown only as a picture.
 * @property {(isSolved: boolean) => string} command The command that gives the same maze.
 * @property {OpenedFile} [opened] For a file.
 */

const LARGEST_SIDE = 200;

/**
 * @param {Address} address
 * @param {HTMLSelectElement} algorithms
 * @param {MazeChoice} defaults
 * @returns {MazeChoice}
 */
export function mazeChoiceIn(address, algorithms, defaults) {
  const braid = address.matching("braid", (text) => Number(text) >= 0 && Number(text) <= 1, "a number from 0 to 1");
  return {
    algorithm: address.option(algorithms) ?? defaults.algorithm,
    width: address.integer("width", 1, LARGEST_SIDE) ?? defaults.width,
    height: address.integer("height", 1, LARGEST_SIDE) ?? defaults.height,
    braid: Number(braid ?? defaults.braid),
    seed: seedIn(address) ?? defaults.seed,
  };
}

/** @type {(address: Address) => FileChoice | null} */
export function fileChoiceIn(address) {
  const file = address.integer("file");
  if (file === null) return null;
  return { file, pick: address.integer("pick", 1) ?? 1, wall: address.text("wall"), ends: address.text("ends") };
}

/** @type {(choice: MazeChoice) => Promise<Source>} */
export async function generate(choice) {
  const { algorithm, width, height, seed, braid } = choice;
  /** @type {[StudioMaze, ArrayBuffer]} */
  const [maze, events] = await Promise.all([
    fetchApi("maze", choice),
    request(`api/events${queryString(choice)}`).then((response) => response.arrayBuffer()),
  ]);
  const command = `maze ${width}x${height} -a ${algorithm} --seed ${seed}${braid > 0 ? ` --braid ${braid}` : ""}`;
  return {
    key: command,
    title: algorithm,
    grid: { maze, carving: new Carving(width, height, events) },
    command: (isSolved) => (isSolved ? `${command} -s` : command),
  };
}

/**
 * @param {FileChoice} choice
 * @param {Address} address
 * @param {boolean} hasEarlierView A file that can't be read then throws, so that the earlier view stays.
 * @returns {Promise<Source | null>} Null if the server can't read the file. The address then has the cause.
 */
export async function openFile(choice, address, hasEarlierView) {
  /** @type {OpenedFile | null} */
  const opened = await fetchApi("file", choice).catch((error) => {
    if (hasEarlierView || !(error instanceof Refusal) || error.status >= 500) throw error;
    address.problems.push(error.message);
    if (error.status === 404) address.set({ file: null, pick: null, wall: null, ends: null });
    address.set({ trace: null, step: null });
    return null;
  });
  if (!opened) return null;
  const { name, count, maze, picture, end_flags: endFlags } = opened;
  const flags = `${count > 1 ? ` --pick ${choice.pick}` : ""}${choice.wall ? ` --wall ${shellWord(choice.wall)}` : ""}`;
  return {
    key: queryString(choice),
    title: name,
    grid: maze && { maze, carving: Carving.finished(maze) },
    command: (isSolved) => {
      const words = `${shellWord(name)}${flags}${endFlags}`;
      if (picture && (isSolved || !maze)) return `maze solve ${words} -o solved.png`;
      return `maze ${isSolved ? "solve" : "convert"} ${words}`;
    },
    opened,
  };
}

/** @param {string} text It is quoted if a shell would not take it as one word. */
const shellWord = (text) => (/^[\w.][\w.-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
