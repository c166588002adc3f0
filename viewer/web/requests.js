// What happens around a request: a long wait and a failure are said, and the notice goes when it is no longer true.

import { setNotice } from "viewer/notices.js";

const SAY_WAITING_AFTER_MS = 3000;
const POLL_AFTER_FAILURE_MS = 2000;
const PROBE_LIMIT_MS = 10_000;

/** The server has answered, and said no. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** The server has not answered. */
export class NoAnswer extends Error {
  /** @param {boolean} hasTimedOut */
  constructor(hasTimedOut) {
    super("The server does not answer. It may have been stopped, or the connection is lost.");
    this.hasTimedOut = hasTimedOut;
  }
}

/** The page itself is older than its data, so only a reload can help. */
export class OutdatedPage extends Error {}

/** @type {(error: unknown, status: number) => boolean} */
export const isRefusal = (error, status) => error instanceof Refusal && error.status === status;

/** The notices of one series of requests. Only the latest request of the series is waited for. */
class Series {
  #timer = 0;
  #latest = 0;
  #waitingTopic = Symbol();

  /**
   * @template T
   * @param {() => Promise<T>} task
   */
  async waitFor(task) {
    const number = ++this.#latest;
    const say = () => setNotice(this.#waitingTopic, { text: "Still waiting for the server…" });
    this.#timer ||= window.setTimeout(say, SAY_WAITING_AFTER_MS);
    try {
      return await task();
    } finally {
      if (number === this.#latest) {
        clearTimeout(this.#timer);
        this.#timer = 0;
        setNotice(this.#waitingTopic, null);
      }
    }
  }

  /**
   * @param {unknown} error
   * @param {() => void} repeat
   */
  sayFailure(error, repeat) {
    const retry = error instanceof OutdatedPage ? () => location.reload() : isRefusal(error, 400) ? undefined : repeat;
    setNotice(this, { text: error instanceof Error ? error.message : String(error), retry });
  }
}

const actions = new Series();
/** @type {(() => void) | null} */
let repeatFailedAction = null;

/**
 * Does what the user asked for. A failure is said, until it is tried again, a lost server is back, or the user
 * asks for something else.
 * @param {() => Promise<boolean | void>} action
 * @returns {Promise<boolean>} False if it failed, or if it returned false.
 */
export async function attempt(action) {
  repeatFailedAction = null;
  setNotice(actions, null);
  try {
    return (await actions.waitFor(action)) ?? true;
  } catch (error) {
    repeatFailedAction = () => attempt(action);
    actions.sayFailure(error, repeatFailedAction);
    if (error instanceof NoAnswer) repeatWhenServerIsBack(repeatFailedAction, error);
    return false;
  }
}

const isServerThere = () =>
  fetch(location.pathname, { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(PROBE_LIMIT_MS) }).then(
    () => true,
    () => false,
  );

/**
 * @param {() => void} repeat
 * @param {NoAnswer} failure
 */
async function repeatWhenServerIsBack(repeat, failure) {
  // If only this request failed, it might fail again and again. The user then decides.
  if (!failure.hasTimedOut && (await isServerThere())) return;
  while (repeatFailedAction === repeat) {
    await new Promise((resolve) => setTimeout(resolve, POLL_AFTER_FAILURE_MS));
    if (repeatFailedAction === repeat && (await isServerThere()) && repeatFailedAction === repeat) repeat();
  }
}

/** @param {string} text What was wrong with the latest action, although the page could go on. */
export const reportProblem = (text) => setNotice(actions, { text });

/**
 * Calls `read` again and again while the page is visible. It waits for each answer, so requests never pile up.
 * @param {() => Promise<void>} read
 * @param {() => number} intervalMs
 */
export async function poll(read, intervalMs) {
  const series = new Series();
  let failure = "";
  let hasFailed = false;
  let wake = () => {};
  const retry = () => {
    failure = "";
    wake();
  };
  for (;;) {
    await new Promise((resolve) => {
      wake = () => resolve(null);
      setTimeout(wake, hasFailed ? POLL_AFTER_FAILURE_MS : intervalMs());
    });
    if (document.hidden) continue;
    try {
      await series.waitFor(read);
      setNotice(series, null);
      // The server is back, so what failed while it was away can work now.
      if (hasFailed) repeatFailedAction?.();
      [failure, hasFailed] = ["", false];
    } catch (error) {
      // A notice that was dismissed does not return every two seconds.
      if (String(error) !== failure) series.sayFailure(error, retry);
      [failure, hasFailed] = [String(error), true];
    }
  }
}
