// The data of a page that has no server. `static_data.rs` writes it.

/** @import { GameIndex } from "viewer/api.js" */
/** @import { DataSource } from "viewer/data.js" */

const ROWS_PER_PAGE = 50;

/**
 * A data file is a script, since a page that is opened from disk can't fetch JSON.
 * @param {string} name
 * @returns {Promise<any>}
 */
const loadFile = (name) =>
  new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: `data/${name}.js`, data: null });
    script.onload = () => resolve(document.head.removeChild(script).data);
    script.onerror = () => reject(new Error(`This site has no file data/${name}.js.`));
    document.head.append(script);
  });

/**
 * @param {Record<string, unknown>} embedded The pieces that are in the page itself. Others come from files.
 * @returns {DataSource}
 */
export function staticData(embedded) {
  /** @type {(name: string) => Promise<any>} */
  const load = async (name) => embedded[name] ?? loadFile(name);

  /** @type {Map<number, Promise<GameIndex>>} */
  const indexes = new Map();
  /** @type {(set: number) => Promise<GameIndex>} */
  const indexOf = (set) => {
    const index = indexes.get(set) ?? load(`${set}/index`);
    indexes.set(set, index);
    return index;
  };

  return {
    isLive: false,
    rowsPerPage: ROWS_PER_PAGE,
    standings: () => load("standings"),
    logs: (pairing) => load(`${pairing}/logs`),
    catalogue: () => load("runs"),
    async rows(set, order, page) {
      const sign = { worst: -1, best: 1 }[order] ?? 0;
      const rows = [...(await indexOf(set)).rows].sort((one, other) => sign * ((one.cost ?? 0) - (other.cost ?? 0)));
      return rows.slice(page * ROWS_PER_PAGE, (page + 1) * ROWS_PER_PAGE);
    },
    async game(set, game) {
      const chunk = (await indexOf(set)).chunk_starts.filter((start) => start <= game).at(-1);
      const detail = chunk && (await load(`${set}/${chunk}`))[game];
      if (!detail) throw new Error(`This pairing has no game ${game}.`);
      return detail;
    },
  };
}
