// Requests to the server.

import { showNotice } from "viewer/dom.js";
import { queryString } from "viewer/url.js";

/** @import { Fields } from "viewer/url.js" */

const RETRY_MS = 2000;

/**
 * Like `fetch`, but throws the server's own message if it refuses.
 * @param {string} path
 * @param {RequestInit} [options]
 */
export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server does not answer. It may have been stopped.");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.message ?? `${path}: ${response.statusText}`);
}

/**
 * @param {string} route The part after `api/`.
 * @param {Fields} fields
 */
export const fetchApi = async (route, fields = {}) => (await request(`api/${route}${queryString(fields)}`)).json();

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Calls `read` again and again. It waits for each answer, so requests never pile up.
 * @param {() => Promise<void>} read
 * @param {number} intervalMs
 */
export async function poll(read, intervalMs) {
  let hasFailed = false;
  for (;;) {
    try {
      if (!document.hidden) await read();
      if (hasFailed) showNotice("");
      hasFailed = false;
      await sleep(intervalMs);
    } catch (error) {
      hasFailed = true;
      showNotice(error);
      await sleep(RETRY_MS);
    }
  }
}
