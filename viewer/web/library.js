// The games of a record or a tournament, from a running `arena view`.

import { ask } from "./dom.js";

/** @typedef {{ id: number, player: string, daedalus: string | null, games: number, mean: number | null, ci95: number | null }} Run */
/** @typedef {{ title: string, warnings: string[], runs: Run[], flavours: string[] }} Catalogue */
/** @typedef {{ game: number, cost: number | null, solved: boolean }} Row */

/**
 * @typedef {object} Shown
 * @property {import("./journey.js").Tape} tape
 * @property {number | null} cost
 * @property {boolean} [all_rooms]
 * @property {string} [fault]
 * @property {number[][]} [twins] Other games in the same maze, as run and game.
 */

/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {number | null} rank
 * @property {number | null} mean
 * @property {number | null} ci95
 * @property {number} games
 * @property {number} unsolved
 * @property {string[]} faults
 * @property {{ label: string, is_finding: boolean, details: string[] } | null} audit
 */

/**
 * @typedef {object} Pairing
 * @property {number} id That of its run.
 * @property {string} icarus
 * @property {string} daedalus
 * @property {number | null} mean
 * @property {number | null} ci95
 * @property {number} games
 * @property {number} solved
 * @property {number} void Further games, which Daedalus spoilt.
 * @property {string | null} method Null until it is finished.
 * @property {{ side: string, label: string, text: string }[]} faults
 */

/** @typedef {{ title: string, complete: boolean, outdated: boolean, icarus: Entry[], daedalus: Entry[], pairings: Pairing[] }} Standings */

export const PAGE_ROWS = 50;

export const library = {
  isLive: true,
  /** @type {() => Promise<Standings>} */
  standings: () => ask("standings"),
  /** @type {(run: number) => Promise<{ icarus: string, daedalus: string }>} */
  logs: (run) => ask("logs", { run }),
  /** @type {() => Promise<Catalogue>} */
  catalogue: () => ask("runs"),
  /** @type {(run: number, order: string, page: number) => Promise<Row[]>} */
  rows: (run, order, page) => ask("games", { run, order, page }),
  /** @type {(run: number, game: number, flavour?: string) => Promise<Shown>} */
  game: (run, game, flavour) => ask("game", { run, game, flavour }),
};
