// The list of games beside a replay: one page of one set of games.

import { dataSource, findPairing } from "viewer/data.js";
import { byId, choiceRow, make, meter, replaceKeepingFocus, setOptions, typedById } from "viewer/dom.js";
import { formatCount, formatMean, formatNumber } from "viewer/format.js";

/** @import { Address, Fields } from "viewer/address.js" */
/** @import { GameRow, GameSet } from "viewer/api.js" */

/**
 * @typedef {object} ListPage
 * @property {GameSet[]} sets
 * @property {GameSet} set
 * @property {string} order
 * @property {number} page Counted from 1.
 * @property {GameRow[]} rows
 */

/** As the `game` of an address, it stands for the last game on the page of the list. */
export const LAST_GAME = "last";

const setList = typedById("game-set", HTMLSelectElement);
const orderList = typedById("order", HTMLSelectElement);
const [earlier, later] = ["earlier", "later"].map((id) => typedById(id, HTMLButtonElement));

/** A page that embeds Replay can choose the order with `data-order` on an element around it. */
const DEFAULT_ORDER = orderList.closest("[data-order]")?.getAttribute("data-order") ?? "worst";

/** @param {GameSet} set */
const pagesOf = ({ games }) => Math.max(1, Math.ceil(games / dataSource.rowsPerPage));

/** @param {GameSet} set */
const addressOf = ({ id, player, daedalus }) => ({ run: daedalus === null ? id : player, against: daedalus });

/**
 * @param {Address} address
 * @param {GameSet[]} sets Not empty.
 * @returns {Promise<ListPage>}
 */
export async function loadList(address, sets) {
  const isNamed = address.text("run") !== null;
  const found = findPairing(address, "run", sets, ({ player }) => player);
  if (isNamed && !found) address.set({ page: null, game: null, step: null, rival: null });
  const set = found ?? sets[0];
  const order = address.option(orderList) ?? DEFAULT_ORDER;
  const namedPage = address.integer("page", 1, pagesOf(set));
  const game = address.text("game") === LAST_GAME ? null : address.integer("game", 1);
  /** @param {GameRow[]} listed */
  const lacksGame = (listed) => game !== null && !listed.some((row) => row.game === game);
  let page = namedPage ?? 1;
  let rows = await dataSource.rows(set.id, order, page - 1);
  if (game !== null && namedPage === null && lacksGame(rows)) {
    page = 1 + ((await dataSource.pageOfGame(set.id, order, game)) ?? 0);
    rows = await dataSource.rows(set.id, order, page - 1);
  }
  // Without a page, an address means the page of its game.
  const needsPage = page > 1 || (namedPage !== null && lacksGame(rows));
  address.set({ ...addressOf(set), order: order !== DEFAULT_ORDER && order, page: needsPage && page });
  return { sets, set, order, page, rows };
}

export class GameList {
  /** @type {ListPage | null} */
  #list = null;
  /** The game that is shown, or that is being loaded. */
  #game = 0;
  #go;

  /** @param {(changes: Fields, showsBoard: boolean) => Promise<unknown>} go */
  constructor(go) {
    this.#go = go;
    const firstGame = { page: null, game: null, step: null };
    setList.onchange = () => {
      if (this.#list) go({ ...addressOf(this.#list.sets[setList.selectedIndex]), ...firstGame }, true);
    };
    orderList.onchange = () => go({ order: orderList.value, ...firstGame }, false);
    earlier.onclick = () => this.#list && go({ page: this.#list.page - 1 }, false);
    later.onclick = () => this.#list && go({ page: this.#list.page + 1 }, false);
  }

  /** @param {1 | -1} offset 1 opens the next game of the list, and -1 the one before. */
  async openNeighbour(offset) {
    if (!this.#list) return;
    const { set, rows, page } = this.#list;
    const next = rows[rows.findIndex(({ game }) => game === this.#game) + offset];
    if (next) {
      await this.#open(next.game);
    } else if (page + offset >= 1 && page + offset <= pagesOf(set)) {
      await this.#go({ page: page + offset, game: offset < 0 && LAST_GAME, step: null }, true);
    }
  }

  /** @param {number} game */
  #open(game) {
    this.#game = game;
    return this.#go({ game, step: null }, true);
  }

  /**
   * @param {ListPage} list
   * @param {number} game
   */
  show(list, game) {
    const { sets, set, order, page, rows } = list;
    const hasMoved = game !== this.#game || JSON.stringify(rows) !== JSON.stringify(this.#list?.rows);
    [this.#list, this.#game] = [list, game];
    /** @param {GameSet} each */
    const option = ({ id, player, daedalus }) =>
      new Option(daedalus === null ? player : `${player} · ${daedalus}`, String(id));
    setOptions(setList, sets.map(option), String(set.id));
    orderList.value = order;
    const mean = set.mean === null ? "" : `, mean ${formatMean(set)} steps`;
    byId("score").textContent = `${formatCount(set.games, "game")}${mean}`;
    byId("page").textContent = `Page ${formatNumber(page)} of ${formatNumber(pagesOf(set))}`;
    earlier.disabled = page === 1;
    later.disabled = page === pagesOf(set);

    const highest = Math.max(1, ...rows.filter(({ solved }) => solved).map(({ cost }) => cost ?? 0));
    const lines = rows.map(({ game: number, cost, solved }) => {
      const cells = [
        make("span", "name", `Game ${formatNumber(number)}`),
        solved ? meter((cost ?? 0) / highest, true) : make("span", "badge bad", cost === null ? "void" : "lost"),
        make("span", "value", cost === null ? "–" : formatNumber(cost)),
      ];
      return choiceRow(cells, number === game, () => this.#open(number));
    });
    replaceKeepingFocus(byId("games"), lines);
    if (hasMoved) scrollToRow(rows.findIndex((row) => row.game === game));
  }
}

/**
 * Not `scrollIntoView`, which on a phone would scroll the maze out of sight.
 * @param {number} index With -1, the list shows its top.
 */
function scrollToRow(index) {
  const list = byId("games");
  const height = list.scrollHeight / list.children.length;
  list.scrollTop = Math.min(Math.max(list.scrollTop, (index + 1) * height - list.clientHeight), index * height);
}
