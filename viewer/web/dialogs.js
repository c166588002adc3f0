// The Leaderboard's dialog, which shows the details of one pairing or one entry.

import { queryString } from "viewer/address.js";
import { dataSource, findPairing } from "viewer/data.js";
import { byId, make, replaceKeepingFocus, typedById } from "viewer/dom.js";
import { formatCount, formatMean, formatNumber } from "viewer/format.js";
import { toggleDialog } from "viewer/notices.js";

/** @import { Address, Fields } from "viewer/address.js" */
/** @import { Entry, Pairing, PairingLogs, Standings } from "viewer/api.js" */

/** @typedef {"icarus" | "daedalus"} Side */

/** @typedef {{ pairing: Pairing, logs: PairingLogs | null }} PairingDetails Without logs until it is finished. */
/** @typedef {{ side: Side, entry: Entry, pairings: Pairing[] }} EntryDetails With the entry's own pairings. */
/** @typedef {PairingDetails | EntryDetails} Details */
/** @typedef {{ title: (Node | string)[], body: Node[] }} Content */

/** @type {Side[]} */
export const BOTH_SIDES = ["icarus", "daedalus"];

const CLOSED = { pairing: null, against: null, icarus: null, daedalus: null };

/** @param {Pairing} pairing */
export const pairingAddress = ({ icarus, daedalus }) => ({ ...CLOSED, pairing: icarus, against: daedalus });

/** @type {(side: Side, entry: Entry) => Fields} */
export const entryAddress = (side, { name }) => ({ ...CLOSED, [side]: name });

/** @type {(address: Address, standings: Standings) => Promise<Details | null>} */
export async function loadDetails(address, standings) {
  // An empty store may be about to be filled again, so the address stays as it is.
  if (standings.icarus.length === 0) return null;
  const pairing = findPairing(address, "pairing", standings.pairings, ({ icarus }) => icarus);
  if (pairing) {
    address.set(pairingAddress(pairing));
    return { pairing, logs: pairing.method ? await dataSource.logs(pairing.id) : null };
  }
  for (const side of BOTH_SIDES) {
    const name = address.text(side);
    const entry = standings[side].find((each) => each.name === name);
    if (entry) return { side, entry, pairings: standings.pairings.filter((each) => each[side] === name) };
    if (name !== null) address.reject(side, "no entry has that name");
  }
  return null;
}

export class DetailsDialog {
  #element = typedById("details", HTMLDialogElement);
  #shown = "";
  #go;

  /** @param {(changes: Fields) => unknown} go */
  constructor(go) {
    this.#go = go;
    const element = this.#element;
    // This event comes late, when the address may already have closed the dialog or opened it again.
    element.onclose = () => this.#shown && !element.open && go(CLOSED);
    // A click on the backdrop has the dialog itself as its target.
    element.onclick = ({ target }) => void (target === element && element.close());
  }

  /** @param {Details | null} details */
  show(details) {
    const json = details ? JSON.stringify(details) : "";
    const hasChanged = json !== this.#shown;
    this.#shown = json;
    if (details && hasChanged) {
      const { title, body } = "entry" in details ? entryContent(details, this.#go) : pairingContent(details);
      byId("details-title").replaceChildren(...title);
      replaceKeepingFocus(byId("details-body"), body);
    }
    const wasOpen = this.#element.open;
    toggleDialog(this.#element, details !== null);
    // The end of a log tells why a program stopped.
    if (hasChanged || !wasOpen) for (const log of this.#element.querySelectorAll("pre")) log.scrollTop = log.scrollHeight;
  }
}

/** @param {string} name It is isolated, so that a right-to-left name does not reorder the text around it. */
const nameOf = (name) => make("bdi", {}, name);

/** @param {string} text */
const logBox = (text) => make("pre", { className: "log", tabIndex: 0 }, text);

/** @param {Record<string, string | null>} figures Those that are null are left out. */
function figureList(figures) {
  const list = make("dl", "figures bare");
  for (const [label, figure] of Object.entries(figures)) {
    if (figure !== null) list.append(make("div", {}, make("dt", {}, label), make("dd", {}, figure)));
  }
  return list;
}

/** @type {(details: PairingDetails) => Content} */
function pairingContent({ pairing, logs }) {
  const title = [nameOf(pairing.icarus), make("small", {}, " against "), nameOf(pairing.daedalus)];
  if (!logs) return { title, body: [make("p", {}, "Not played yet.")] };
  const body = pairing.not_played ? [make("p", {}, `Not played. ${pairing.not_played}`)] : pairingResult(pairing);
  for (const side of BOTH_SIDES) {
    const faults = pairing.faults.filter((fault) => fault.side === side);
    if (faults.length === 0 && logs[side] === "") continue;
    body.push(make("h3", {}, "Log of ", nameOf(pairing[side])));
    if (!pairing.not_played) body.push(...faults.map(({ text }) => make("p", "notice", text)));
    body.push(logs[side] === "" ? make("p", "quiet", "It printed nothing.") : logBox(logs[side]));
  }
  return { title, body };
}

/** @param {Pairing} pairing */
function pairingResult(pairing) {
  /** @type {HTMLElement[]} */
  const parts = [
    figureList({
      "Mean steps": formatMean(pairing),
      Solved: `${formatNumber(pairing.solved)} of ${formatNumber(pairing.games)}`,
      "Spoilt by Daedalus": pairing.void > 0 ? formatNumber(pairing.void) : null,
    }),
    make("p", "quiet", pairing.method ?? ""),
  ];
  if (!pairing.counted) parts.push(make("p", {}, "These games do not count toward the rank of the bot."));
  const games = pairing.games + pairing.void;
  const href = `replay.html${queryString({ run: pairing.icarus, against: pairing.daedalus })}`;
  if (games > 0) parts.push(make("a", { className: "button primary", href }, `Replay ${formatCount(games, "game")}`));
  return parts;
}

/** @type {(details: EntryDetails, go: (changes: Fields) => unknown) => Content} */
function entryContent({ side, entry, pairings }, go) {
  const { audit } = entry;
  /** @type {HTMLElement[]} */
  const body = [
    figureList({
      Rank: String(entry.rank ?? "None"),
      ...(entry.rank_range && { "Luck allows": [...new Set(entry.rank_range)].join("–") }),
      "Mean steps": formatMean(entry),
      Games: formatNumber(entry.games),
      "Time a move": entry.time_per_move,
    }),
  ];
  if (entry.commit) body.push(make("p", "quiet", `Played at commit ${entry.commit}`));
  if (entry.why_unranked) body.push(make("p", "notice", entry.why_unranked));
  if (entry.why_not_counted) {
    body.push(
      make("p", {}, `Games against this entry do not count for its opponents, because ${entry.why_not_counted}.`),
    );
  }
  if (entry.same_moves_as.length > 0) body.push(sameMoves(entry.same_moves_as));
  if (audit) body.push(make("h3", {}, `Audit: ${audit.label}`), ...audit.details.map((text) => make("p", {}, text)));
  if (audit?.log) body.push(logBox(audit.log));
  const faults = pairings.flatMap((pairing) => faultItems(side, pairing, () => go(pairingAddress(pairing))));
  if (faults.length > 0) body.push(make("h3", {}, "Faults"), make("ul", "button-list", ...faults));
  return { title: [nameOf(entry.name)], body };
}

/** @param {string[]} names */
function sameMoves(names) {
  const listed = names.flatMap((name, index) => (index > 0 ? [", ", nameOf(name)] : [nameOf(name)]));
  const explanation = "Bots that were written apart can do that too, if they follow the same rule.";
  return make("p", {}, "In every game that counts, it made exactly the same moves as ", ...listed, `. ${explanation}`);
}

/**
 * @param {Side} side
 * @param {Pairing} pairing
 * @param {() => unknown} onclick
 */
function faultItems(side, pairing, onclick) {
  const opponent = side === "icarus" ? pairing.daedalus : pairing.icarus;
  const faults = pairing.faults.filter((fault) => fault.side === side);
  return faults.map(({ text }) => {
    const description = make("span", {}, "Against ", nameOf(opponent), `: ${text}`);
    return make("li", {}, make("button", { type: "button", onclick }, "Log"), description);
  });
}
