// A person's game on a live Daedalus. Its settings and moves define it, so it outlives its session:
// when that is gone, a new one gets the same maze and walks the same moves.

import { Game } from "viewer/game.js";
import { Refusal, isRefusal } from "viewer/requests.js";
import { jsonWithSeed } from "viewer/seed.js";
import { fetchApi, request } from "viewer/server.js";

/** @import { GameComparison, Recording } from "viewer/api.js" */

/** @typedef {{ seed: string, maze?: string, width?: number, height?: number }} PracticeSettings */

/** The protocol's limit. */
const LONGEST_WALK = 10_000;
const QUICK = { limitSeconds: 6 };

/** The page has one session at most. @type {{ id: string, owner: Practice | null } | null} */
let session = null;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let failures = 0;

/**
 * Keys come faster than the server answers, so every task waits for the one before.
 * @template T
 * @param {() => Promise<T>} task
 */
function enqueue(task) {
  const result = queue.then(task);
  queue = result.catch(() => failures++);
  return result;
}

/** An open session would keep Daedalus from stopping. If this fails, the session expires by itself. */
export function endSession(ending = session) {
  if (ending === session) session = null;
  if (ending) request(`sessions/${ending.id}/done`, { keepalive: true }).catch(() => {});
}

/** @param {string} route */
const send = (route) => request(`sessions/${session?.id}/${route}`, QUICK);

export class Practice {
  #settings;
  /** Whether the server may have counted a move that the page does not know of. */
  #isUnsure = false;
  moves = "";
  game = new Game({ moves: "", max_steps: 0, outcome: null });

  /** @param {PracticeSettings} settings */
  constructor(settings) {
    this.#settings = settings;
  }

  get hasGivenUp() {
    return this.game.outcome === "abandoned";
  }

  /**
   * @param {string} moves They are walked as far as they fit the maze.
   * @param {boolean} hasGivenUp
   */
  begin(moves, hasGivenUp) {
    return enqueue(() => this.#openSession(moves, hasGivenUp));
  }

  /** @param {{ name: string, wall: number }} side */
  move(side) {
    return this.#play(`move/${side.name}`, () => !((this.game.path[this.game.length].walls ?? 0) & side.wall));
  }

  /** The protocol has no request to give up. Waking again abandons the game. */
  giveUp() {
    return this.#play("awake", () => true);
  }

  /** @returns {Promise<GameComparison>} */
  compare() {
    return enqueue(async () => {
      await this.#catchUp();
      const comparison = await fetchApi("debrief", { id: session?.id, game: 1 });
      endSession();
      return comparison;
    });
  }

  /**
   * @param {string} route
   * @param {() => boolean} isPossible
   */
  #play(route, isPossible) {
    const failuresBefore = failures;
    return enqueue(async () => {
      // A key that was pressed before a failure was meant for another room.
      if (failures !== failuresBefore || this.game.outcome || !isPossible()) return;
      if ((this.#isUnsure || session?.owner !== this) && (await this.#catchUp())) return;
      this.#isUnsure = true;
      // The answer is not trusted: it can be lost, and a browser may then send the request again by itself.
      const error = await send(route).then(() => null, (/** @type {Error} */ error) => error);
      if ((await this.#catchUp()) || !error) return;
      if (!isRefusal(error, 404)) throw error;
      this.#isUnsure = true;
      await send(route);
      await this.#catchUp();
    });
  }

  /** @returns {Promise<boolean>} Whether the game has gone on. */
  async #catchUp() {
    const { moves, game } = this;
    const { outcome } = game;
    const news = session?.owner === this ? await this.#read(moves.length).catch(nullIfMissing) : null;
    if (news) {
      game.extend(news);
      this.moves += news.moves;
    } else {
      await this.#openSession(moves, this.hasGivenUp);
    }
    this.#isUnsure = false;
    if (!this.moves.startsWith(moves)) {
      throw new Refusal(`The server has another maze now, so the game goes on from step ${this.moves.length}.`, 400);
    }
    return this.moves !== moves || this.game.outcome !== outcome;
  }

  /** @type {(from: number) => Promise<Recording>} */
  #read = (from) => fetchApi("progress", { id: session?.id, game: 1, from }, QUICK);

  /**
   * @param {string} moves
   * @param {boolean} hasGivenUp
   */
  async #openSession(moves, hasGivenUp) {
    const { seed, ...maze } = this.#settings;
    const body = jsonWithSeed({ name: "browser", ...maze }, seed);
    const { id } = await (await request("sessions", { method: "POST", body, ...QUICK })).json();
    // Only now, since Daedalus may stop when his last session ends.
    endSession();
    const opened = (session = { id, owner: /** @type {Practice | null} */ (null) });
    await send("awake");
    try {
      for (let from = 0; from < moves.length; from += LONGEST_WALK) {
        await send(`walk/${moves.slice(from, from + LONGEST_WALK)}`);
      }
      if (hasGivenUp) await send("awake");
    } catch (error) {
      if (!isRefusal(error, 409)) throw error;
    }
    const recording = await this.#read(0);
    this.game = new Game(recording);
    this.moves = recording.moves;
    opened.owner = this;
  }
}

/** @param {unknown} error */
function nullIfMissing(error) {
  if (isRefusal(error, 404)) return null;
  throw error;
}
