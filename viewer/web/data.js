// The data of Replay and the Leaderboard: from `arena view`, or without a server from `static-data.js`.

import { fetchApi } from "viewer/server.js";
import { staticData } from "viewer/static-data.js";

/** @import { Catalogue, GameDetail, GameRow, PairingLogs, Standings } from "viewer/api.js" */

/**
 * @typedef {object} DataSource
 * @property {boolean} isLive Whether the data can change while the page is open.
 * @property {number} rowsPerPage
 * @property {() => Promise<Standings>} standings
 * @property {(pairing: number) => Promise<PairingLogs>} logs
 * @property {() => Promise<Catalogue>} catalogue
 * @property {(set: number, order: string, page: number) => Promise<GameRow[]>} rows
 * @property {(set: number, game: number, flavour?: string) => Promise<GameDetail>} game
 */

/** @type {DataSource} */
const serverData = {
  isLive: true,
  rowsPerPage: 50,
  standings: () => fetchApi("standings"),
  logs: (pairing) => fetchApi("logs", { run: pairing }),
  catalogue: () => fetchApi("runs"),
  rows: (set, order, page) => fetchApi("games", { run: set, order, page }),
  game: (set, game, flavour) => fetchApi("game", { run: set, game, flavour }),
};

// Only a page without a server has this element.
const embedded = document.getElementById("page-data");

export const dataSource = embedded ? staticData(JSON.parse(embedded.textContent)) : serverData;
