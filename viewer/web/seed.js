// Seeds are always text in the pages, since a JavaScript number rounds whole numbers above 2^53.

/** Short enough to read aloud. */
export const randomSeed = () => String(Math.floor(Math.random() * 1e6));

/**
 * The JSON of `fields` and of `seed`, which becomes a JSON number with all its digits.
 * @param {Record<string, string | number>} fields
 * @param {string} seed
 */
export function jsonWithSeed(fields, seed) {
  if (!/^\d+$/.test(seed) || BigInt(seed) >= 2n ** 64n) {
    throw new Error(`A seed is a whole number from 0 to ${2n ** 64n - 1n}`);
  }
  const members = Object.entries(fields).map(([name, value]) => `${JSON.stringify(name)}:${JSON.stringify(value)}`);
  return `{${[...members, `"seed":${BigInt(seed)}`].join()}}`;
}
