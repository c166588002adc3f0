// The data of Replay and the Leaderboard: from `arena view`, or without a server from `static-data.js`.

import { poll } from "viewer/requests.js";
import { fetchApi } from "viewer/server.js";
import { staticData } from "viewer/static-data.js";

/** @import { Address } from "viewer/address.js" */
/** @import { Catalogue, GameDetail, GameRow, PairingLogs, Standings } from "viewer/api.js" */

/**
 * @typedef {object} DataSource
 * @property {boolean} isLive Whether the data can change while the page is open.
 * @property {number} rowsPerPage
 * @property {() => Promise<Standings>} standings
 * @property {(pairing: number) => Promise<PairingLogs>} logs
 * @property {() => Promise<Catalogue>} catalogue
 * @property {(set: number, order: string, page: number) => Promise<GameRow[]>} rows
 * @property {(set: number, order: string, game: number) => Promise<number | null>} pageOfGame Counted from 0.
 * @property {(set: number, game: number, flavour?: string) => Promise<GameDetail>} game
 */

const REFRESH_MS = 1500;

/** @type {DataSource} */
const serverData = {
  isLive: true,
  rowsPerPage: 50,
  standings: () => fetchApi("standings"),
  logs: (pairing) => fetchApi("logs", { pairing }),
  catalogue: () => fetchApi("catalogue"),
  rows: (set, order, page) => fetchApi("games", { set, order, page }),
  pageOfGame: (set, order, game) => fetchApi("page-of-game", { set, order, game }),
  game: (set, game, flavour) => fetchApi("game", { set, game, flavour }),
};

// Only a page without a server has this element.
const embedded = document.getElementById("page-data");

export const dataSource = embedded ? staticData(JSON.parse(embedded.textContent)) : serverData;

/**
 * Keeps a piece of the data up to date, while a tournament runs or its store is replaced.
 * @template T
 * @param {() => Promise<T>} read
 * @param {() => Promise<void>} onChange
 * @returns {() => Promise<T>} Gives the latest that was read.
 */
export function keepCurrent(read, onChange) {
  /** @type {T | undefined} */
  let latest;
  let isShown = true;
  async function check() {
    const fresh = await read();
    if (JSON.stringify(fresh) !== JSON.stringify(latest)) [latest, isShown] = [fresh, false];
    if (!isShown) await onChange();
    isShown = true;
  }
  if (dataSource.isLive) poll(check, () => REFRESH_MS);
  return async () => (latest ??= await read());
}

/**
 * Finds the pairing that an address names by `key` and `against`. Names stay true when a tournament is played
 * again, and ids do not. Without `against`, `key` is an id, as for a record and in addresses of release 0.1.0.
 * @template {{ id: number, daedalus: string | null }} Item
 * @param {Address} address
 * @param {string} key
 * @param {Item[]} items
 * @param {(item: Item) => string} icarusOf
 */
export function findPairing(address, key, items, icarusOf) {
  const [wanted, against] = [address.text(key), address.text("against")];
  const found = items.find((item) =>
    against === null ? String(item.id) === wanted : icarusOf(item) === wanted && item.daedalus === against,
  );
  if (found) return found;
  if (wanted !== null) address.reject(key, `there are no such games${against === null ? "" : ` against ${against}`}`);
  address.set({ against: null });
  return null;
}
