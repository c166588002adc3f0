// The data of a page that has no server. `static_data.rs` writes it.

import { queryString } from "viewer/address.js";
import { OutdatedPage, Refusal } from "viewer/requests.js";

/** @import { Fields } from "viewer/address.js" */
/** @import { GameIndex, GameRow } from "viewer/api.js" */
/** @import { DataSource } from "viewer/data.js" */

const ROWS_PER_PAGE = 50;

/**
 * A data file is a script, since a page that is opened from disk can't fetch JSON.
 * @param {string} name
 * @param {Fields} query Hosts ignore it, but caches keep a copy for each.
 * @returns {Promise<{ data: any, version: unknown }>}
 */
const loadScript = (name, query) =>
  new Promise((resolve, reject) => {
    const src = `data/${name}.js${queryString(query)}`;
    const script = Object.assign(document.createElement("script"), { src, data: null, version: null });
    script.onload = () => resolve(document.head.removeChild(script));
    script.onerror = () => {
      script.remove();
      const advice = "Check the connection. If the site was published again, reload the page.";
      reject(new Error(`The file data/${name}.js can't be loaded. ${advice}`));
    };
    document.head.append(script);
  });

/**
 * @param {string} name
 * @param {string} version That of the page.
 */
async function loadFile(name, version) {
  // The second request passes a cache that has kept a file of another version.
  for (const query of [{ version }, { version, time: Date.now() }]) {
    const file = await loadScript(name, query);
    if (file.version === version) return file.data;
  }
  throw new OutdatedPage("This site was published again, and the page and its data no longer match.");
}

/** @type {Record<string, (one: GameRow, other: GameRow) => number>} */
const ORDERS = {
  worst: (one, other) => voidLast(one, other) || (other.cost ?? 0) - (one.cost ?? 0),
  best: (one, other) => voidLast(one, other) || (one.cost ?? 0) - (other.cost ?? 0),
  number: (one, other) => one.game - other.game,
};

/** @type {(one: GameRow, other: GameRow) => number} */
const voidLast = (one, other) => Number(one.cost === null) - Number(other.cost === null);

/**
 * @param {Record<string, any>} embedded The pieces that are in the page itself. Others come from files.
 * @returns {DataSource}
 */
export function staticData(embedded) {
  /** @type {(name: string) => Promise<any>} */
  const load = async (name) => embedded[name] ?? loadFile(name, embedded.version);
  /** @type {(set: number) => Promise<GameIndex>} */
  const indexOf = async (set) => (embedded[`${set}/index`] ??= await load(`${set}/index`));
  /** @type {(set: number, order: string) => Promise<GameRow[]>} */
  const sortedRows = async (set, order) => [...(await indexOf(set)).rows].sort(ORDERS[order]);

  return {
    isLive: false,
    rowsPerPage: ROWS_PER_PAGE,
    standings: () => load("standings"),
    logs: (pairing) => load(`${pairing}/logs`),
    catalogue: () => load("runs"),
    async rows(set, order, page) {
      return (await sortedRows(set, order)).slice(page * ROWS_PER_PAGE, (page + 1) * ROWS_PER_PAGE);
    },
    async pageOfGame(set, order, game) {
      const index = (await sortedRows(set, order)).findIndex((row) => row.game === game);
      return index < 0 ? null : Math.floor(index / ROWS_PER_PAGE);
    },
    async game(set, game) {
      const chunk = (await indexOf(set)).chunk_starts.filter((start) => start <= game).at(-1);
      const detail = chunk && (await load(`${set}/${chunk}`))[game];
      if (!detail) throw new Refusal(`This pairing has no game ${game}.`, 404);
      return detail;
    },
  };
}
