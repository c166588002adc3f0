// Seeds are always text in the pages, since a JavaScript number rounds whole numbers above 2^53.

/** @import { Address } from "viewer/address.js" */

export const VALID_SEEDS = `a whole number from 0 to ${2n ** 64n - 1n}`;

/** Short enough to read aloud. */
export const randomSeed = () => String(Math.floor(Math.random() * 1e6));

/** @param {string} text */
export const isSeed = (text) => /^\d+$/.test(text) && BigInt(text) < 2n ** 64n;

/** @param {Address} address */
export const seedIn = (address) => address.matching("seed", isSeed, VALID_SEEDS);

/**
 * The JSON of `fields` and of `seed`, which becomes a JSON number with all its digits.
 * @param {Record<string, string | number>} fields
 * @param {string} seed
 */
export function jsonWithSeed(fields, seed) {
  const members = Object.entries(fields).map(([name, value]) => `${JSON.stringify(name)}:${JSON.stringify(value)}`);
  return `{${[...members, `"seed":${BigInt(seed)}`].join()}}`;
}
