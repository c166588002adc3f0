// The list of games beside a replay: one page of one set of games.

import { dataSource } from "viewer/data.js";
import { byId, choiceRow, make, meter, replaceKeepingFocus, showNotice, typedById } from "viewer/dom.js";
import { formatCount, formatMean, formatNumber } from "viewer/format.js";
import { saveInUrl, urlInteger, urlText } from "viewer/url.js";

/** @import { GameRow, GameSet } from "viewer/api.js" */

/** A page that embeds Replay can choose the order with `data-order` on an element around it. */
const DEFAULT_ORDER = byId("order").closest("[data-order]")?.getAttribute("data-order") ?? "worst";

export class GameList {
  #setField = typedById("game-set", HTMLSelectElement);
  #orderField = typedById("order", HTMLSelectElement);
  #page = 0;
  /** @type {GameRow[]} */
  #rows = [];
  #latestRequest = 0;
  #game = 0;
  /** @type {GameSet[]} */
  #sets;
  /** @type {(set: GameSet, game: number) => void} */
  #onOpen;

  /**
   * @param {GameSet[]} sets
   * @param {(set: GameSet, game: number) => void} onOpen
   */
  constructor(sets, onOpen) {
    this.#sets = sets;
    this.#onOpen = onOpen;
    for (const { id, player, daedalus } of sets) {
      this.#setField.add(new Option(daedalus === null ? player : `${player} · ${daedalus}`, String(id)));
    }
    this.#setField.onchange = this.#orderField.onchange = () => this.#showPage(0, (rows) => rows[0]?.game);
    byId("earlier").onclick = () => this.#showPage(this.#page - 1, () => undefined);
    byId("later").onclick = () => this.#showPage(this.#page + 1, () => undefined);
  }

  /** Shows the page and opens the game that the address names. */
  restoreFromUrl() {
    this.#setField.value = urlText("run") ?? String(this.#sets[0].id);
    if (!this.#set) throw new Error("The games that this address names are not here. Choose others from the list.");
    this.#orderField.value = urlText("order") ?? "";
    this.#orderField.value ||= DEFAULT_ORDER;
    const page = Math.min(Math.max(urlInteger("page") ?? 1, 1), this.#pages) - 1;
    this.#showPage(page, (rows) => urlInteger("game") ?? rows[0]?.game);
  }

  /** @param {1 | -1} offset 1 opens the next game of the list, and -1 the one before. */
  openNeighbour(offset) {
    const next = this.#rows[this.#rows.findIndex(({ game }) => game === this.#game) + offset];
    const nextPage = this.#page + offset;
    if (next) {
      this.#choose(next.game);
    } else if (nextPage >= 0 && nextPage < this.#pages) {
      this.#showPage(nextPage, (rows) => rows.at(offset > 0 ? 0 : -1)?.game);
    }
  }

  get #set() {
    return this.#sets[this.#setField.selectedIndex];
  }

  get #pages() {
    return Math.max(1, Math.ceil(this.#set.games / dataSource.rowsPerPage));
  }

  /**
   * @param {number} page
   * @param {(rows: GameRow[]) => number | undefined} pick Chooses the game to open, if any.
   */
  async #showPage(page, pick) {
    const set = this.#set;
    const order = this.#orderField.value;
    const thisRequest = ++this.#latestRequest;
    const rows = await dataSource.rows(set.id, order, page).catch(showNotice);
    if (!rows || thisRequest !== this.#latestRequest) return;
    this.#rows = rows;
    this.#page = page;
    saveInUrl({ run: set.id, order: order !== DEFAULT_ORDER && order, page: page > 0 && page + 1 });
    const mean = set.mean === null ? "" : `, mean ${formatMean(set)} steps`;
    byId("score").textContent = `${formatCount(set.games, "game")}${mean}`;
    byId("page").textContent = `Page ${formatNumber(page + 1)} of ${formatNumber(this.#pages)}`;
    typedById("earlier", HTMLButtonElement).disabled = page === 0;
    typedById("later", HTMLButtonElement).disabled = page + 1 >= this.#pages;
    byId("games").scrollTop = 0;
    const game = pick(rows);
    if (game === undefined) this.#list();
    else this.#choose(game);
  }

  /** @param {number} game */
  #choose(game) {
    this.#game = game;
    saveInUrl({ game });
    this.#list();
    this.#onOpen(this.#set, game);
  }

  #list() {
    const highest = Math.max(1, 2 * (this.#set.mean ?? 0), ...this.#rows.map(({ cost }) => cost ?? 0));
    const list = byId("games");
    const lines = this.#rows.map(({ game, cost, solved }) => {
      const cells = [
        make("span", "name", `Game ${formatNumber(game)}`),
        solved ? meter((cost ?? 0) / highest, true) : make("span", "badge bad", cost === null ? "void" : "lost"),
        make("span", "value", cost === null ? "–" : formatNumber(cost)),
      ];
      return choiceRow(cells, game === this.#game, () => this.#choose(game));
    });
    replaceKeepingFocus(list, lines);
    const line = lines[this.#rows.findIndex(({ game }) => game === this.#game)];
    if (!line) return;
    // Not `scrollIntoView`, which on a phone would scroll the maze out of sight.
    list.scrollTop = Math.min(
      Math.max(list.scrollTop, line.offsetTop + line.offsetHeight - list.clientHeight),
      line.offsetTop,
    );
  }
}
