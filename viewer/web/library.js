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

export const PAGE_ROWS = 50;

export const library = {
  /** @type {() => Promise<Catalogue>} */
  catalogue: () => ask("runs"),
  /** @type {(run: number, order: string, page: number) => Promise<Row[]>} */
  rows: (run, order, page) => ask("games", { run, order, page }),
  /** @type {(run: number, game: number, flavour?: string) => Promise<Shown>} */
  game: (run, game, flavour) => ask("game", { run, game, flavour }),
};
