// Requests to the server. Each has a time limit, and fails with a sentence for the user.

import { queryString } from "viewer/address.js";
import { NoAnswer, Refusal } from "viewer/requests.js";

/** @import { Fields } from "viewer/address.js" */

/** @typedef {RequestInit & { limitSeconds?: number }} RequestOptions */

/**
 * Like `fetch`, but waits for the whole body, and throws a `Refusal` unless the status is good.
 * @param {string} path
 * @param {RequestOptions} options
 */
export async function request(path, { limitSeconds = 30, ...options } = {}) {
  const signal = AbortSignal.timeout(1000 * limitSeconds);
  const response = await fetch(path, { ...options, signal })
    .then(async (head) => new Response(await head.arrayBuffer(), head))
    .catch(() => {
      throw new NoAnswer(signal.aborted);
    });
  if (response.ok) return response;
  const { message, error } = await response.json().catch(() => ({}));
  // The game's server gives its reason as `message`, and a ladder as `error`.
  const reason = message ?? error;
  throw new Refusal(reason ?? `The server could not answer (status ${response.status}).`, response.status);
}

/**
 * @param {string} route The part after `api/`.
 * @param {Fields} fields
 * @param {RequestOptions} [options]
 */
export const fetchApi = async (route, fields = {}, options) =>
  (await request(`api/${route}${queryString(fields)}`, options)).json();

/**
 * @template T
 * @param {() => Promise<T>} read
 * @returns {() => Promise<T>} It reads only once, unless that fails.
 */
export function remembered(read) {
  /** @type {T | undefined} */
  let value;
  return async () => (value ??= await read());
}
