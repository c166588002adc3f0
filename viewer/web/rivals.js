// The games that Replay can put beside another one, since they are in the same maze.

import { dataSource } from "viewer/data.js";
import { make, setOptions } from "viewer/dom.js";
import { formatNumber } from "viewer/format.js";

/** @import { Address } from "viewer/address.js" */
/** @import { Catalogue, GameDetail, GameSet } from "viewer/api.js" */

/** @typedef {{ key: string, name: string, group: string, load: () => Promise<GameDetail> }} Rival */

/** @param {GameSet} set In a record, a player can have the name of a flavour. */
const keyOf = ({ id, player, daedalus }) => (daedalus === null ? String(id) : player);

/** @type {(catalogue: Catalogue, set: GameSet, number: number, detail: GameDetail) => Rival[]} */
export function rivalsFor({ game_sets: sets, flavours }, set, number, detail) {
  const players = (detail.same_maze ?? []).flatMap(([id, otherNumber]) => {
    const other = sets.find((each) => each.id === id);
    if (!other) return [];
    const name = otherNumber === number ? other.player : `${other.player}, game ${formatNumber(otherNumber)}`;
    return { key: keyOf(other), name, group: "In the same maze", load: () => dataSource.game(id, otherNumber) };
  });
  /** @param {string} name */
  const builtIn = (name) => ({ key: name, name, group: "Built in", load: () => dataSource.game(set.id, number, name) });
  return [...players, ...flavours.map(builtIn)];
}

/**
 * The key of the rival that an address names. It stays there also while a game without that rival is shown.
 * @type {(address: Address, catalogue: Catalogue) => string | null}
 */
export function rivalIn(address, { game_sets: sets, flavours }) {
  const text = address.text("rival");
  if (text === null || flavours.includes(text)) return text;
  const set = sets.find((each) => keyOf(each) === text) ?? sets.find(({ id }) => String(id) === text);
  if (!set) return address.reject("rival", "no player has that name");
  address.set({ rival: keyOf(set) });
  return keyOf(set);
}

/** @type {(list: HTMLSelectElement, rivals: Rival[], chosen: Rival | undefined) => void} */
export function offerRivals(list, rivals, chosen) {
  const groups = [...new Set(rivals.map(({ group }) => group))].map((label) => {
    const members = rivals.filter(({ group }) => group === label);
    return make("optgroup", { label }, ...members.map(({ name, key }) => new Option(name, key)));
  });
  setOptions(list, [new Option(chosen ? "Show alone" : "Compare with…", ""), ...groups], chosen?.key ?? "");
  list.hidden = rivals.length === 0;
}
