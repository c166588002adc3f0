// Stands in for `library.js` in a static site. Data comes as scripts, which unlike JSON also load from a folder.

/** @typedef {{ rows: import("./library.js").Row[], firsts: number[] }} Index A run's games, and the first in each file. */

export const PAGE_ROWS = 50;

/**
 * @param {string} name
 * @returns {Promise<any>}
 */
const load = (name) =>
  new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: `data/${name}.js`, data: null });
    script.onload = () => resolve(document.head.removeChild(script).data);
    script.onerror = () => reject(new Error(`This site has no file data/${name}.js.`));
    document.head.append(script);
  });

/** @type {Map<number, Promise<Index>>} */
const indexes = new Map();

/**
 * @param {number} run
 * @returns {Promise<Index>}
 */
function indexOf(run) {
  const index = indexes.get(run) ?? load(`${run}/index`);
  indexes.set(run, index);
  return index;
}

/** @type {typeof import("./library.js").library} */
export const library = {
  isLive: false,
  standings: () => load("standings"),
  logs: (run) => load(`${run}/logs`),
  catalogue: () => load("runs"),
  async rows(run, order, page) {
    const way = { worst: -1, best: 1 }[order] ?? 0;
    const rows = [...(await indexOf(run)).rows].sort((one, other) => way * ((one.cost ?? 0) - (other.cost ?? 0)));
    return rows.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS);
  },
  async game(run, game) {
    const first = (await indexOf(run)).firsts.filter((first) => first <= game).at(-1);
    const shown = first && (await load(`${run}/${first}`))[game];
    if (!shown) throw new Error(`This pairing has no game ${game}.`);
    return shown;
  },
};
