// The list of games beside a replay: one page of one run.

import { control, counted, grouped, make, meter, notify, part, refill, remember, row, setting, wholeSetting, withInterval } from "./dom.js";
import { PAGE_ROWS, library } from "./library.js";

/** @typedef {import("./library.js").Run} Run */

export class Shelf {
  #runField = control("run", HTMLSelectElement);
  #orderField = control("order", HTMLSelectElement);
  #page = 0;
  /** @type {import("./library.js").Row[]} */
  #rows = [];
  #requests = 0;
  #game = 0;
  /** @type {Run[]} */
  #runs;
  /** @type {(run: Run, game: number) => void} */
  #open;

  /**
   * @param {Run[]} runs
   * @param {(run: Run, game: number) => void} open
   */
  constructor(runs, open) {
    [this.#runs, this.#open] = [runs, open];
    for (const { id, player, daedalus } of runs) {
      this.#runField.add(new Option(daedalus === null ? player : `${player} · ${daedalus}`, String(id)));
    }
    this.#runField.onchange = this.#orderField.onchange = () => this.#turnTo(0, (rows) => rows[0]?.game);
    part("earlier").onclick = () => this.#turnTo(this.#page - 1, () => undefined);
    part("later").onclick = () => this.#turnTo(this.#page + 1, () => undefined);
  }

  /** Shows the page and opens the game that the address names. */
  restore() {
    this.#runField.value = setting("run") ?? String(this.#runs[0].id);
    if (!this.#run) throw new Error("The games that this address names are not here. Choose others from the list.");
    this.#orderField.value = setting("order") ?? "";
    this.#orderField.value ||= "worst";
    const page = Math.min(Math.max(wholeSetting("page") ?? 1, 1), this.#pages) - 1;
    this.#turnTo(page, (rows) => wholeSetting("game") ?? rows[0]?.game);
  }

  /** @param {1 | -1} by Opens the next game of the list, or the one before. */
  shift(by) {
    const next = this.#rows[this.#rows.findIndex(({ game }) => game === this.#game) + by];
    if (next) this.#choose(next.game);
    else if (this.#page + by >= 0 && this.#page + by < this.#pages) this.#turnTo(this.#page + by, (rows) => rows.at(by > 0 ? 0 : -1)?.game);
  }

  get #run() {
    return this.#runs[this.#runField.selectedIndex];
  }

  get #pages() {
    return Math.max(1, Math.ceil(this.#run.games / PAGE_ROWS));
  }

  /**
   * @param {number} page
   * @param {(rows: import("./library.js").Row[]) => number | undefined} pick The game to open, if any.
   */
  async #turnTo(page, pick) {
    const [run, order, request] = [this.#run, this.#orderField.value, ++this.#requests];
    const rows = await library.rows(run.id, order, page).catch(notify);
    if (!rows || request !== this.#requests) return;
    [this.#rows, this.#page] = [rows, page];
    remember({ run: run.id, order: order !== "worst" && order, page: page > 0 && page + 1 });
    part("score").textContent = `${counted(run.games, "game")}, mean ${withInterval(run)} steps`;
    part("page").textContent = `Page ${grouped(page + 1)} of ${grouped(this.#pages)}`;
    control("earlier", HTMLButtonElement).disabled = page === 0;
    control("later", HTMLButtonElement).disabled = page + 1 >= this.#pages;
    part("games").scrollTop = 0;
    const game = pick(rows);
    if (game === undefined) this.#list();
    else this.#choose(game);
  }

  /** @param {number} game */
  #choose(game) {
    this.#game = game;
    remember({ game });
    this.#list();
    this.#open(this.#run, game);
  }

  #list() {
    const highest = Math.max(1, 2 * (this.#run.mean ?? 0), ...this.#rows.map(({ cost }) => cost ?? 0));
    const list = part("games");
    const lines = this.#rows.map(({ game, cost, solved }) => {
      const cells = [
        make("span", "name", `Game ${grouped(game)}`),
        solved ? meter((cost ?? 0) / highest, true) : make("span", "badge bad", cost === null ? "void" : "lost"),
        make("span", "value", cost === null ? "–" : grouped(cost)),
      ];
      return row(cells, game === this.#game, () => this.#choose(game));
    });
    refill(list, lines);
    const line = lines[this.#rows.findIndex(({ game }) => game === this.#game)];
    if (!line) return;
    // Not `scrollIntoView`, which on a phone would scroll the maze out of sight.
    list.scrollTop = Math.min(Math.max(list.scrollTop, line.offsetTop + line.offsetHeight - list.clientHeight), line.offsetTop);
  }
}
