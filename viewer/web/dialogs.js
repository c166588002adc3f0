// The Leaderboard's dialog, which shows the details of one pairing or one entry.

import { dataSource } from "viewer/data.js";
import { byId, make, showNotice, typedById } from "viewer/dom.js";
import { formatCount, formatMean, formatNumber } from "viewer/format.js";
import { queryString, saveInUrl } from "viewer/url.js";

/** @import { Entry, Pairing, Side } from "viewer/api.js" */

/** @type {Side[]} */
export const BOTH_SIDES = ["icarus", "daedalus"];

const dialog = typedById("details", HTMLDialogElement);
dialog.onclose = () => saveInUrl({ pairing: null });
// A click on the backdrop has the dialog itself as its target.
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

/** @type {(title: (Node | string)[], body: Node[]) => void} */
function openDialog(title, body) {
  byId("details-title").replaceChildren(...title);
  byId("details-body").replaceChildren(...body);
  if (!dialog.open) dialog.showModal();
  // The end of a log tells why a program stopped.
  for (const log of dialog.querySelectorAll("pre")) log.scrollTop = log.scrollHeight;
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

/** @param {Pairing} pairing */
export async function openPairing(pairing) {
  const logs = await dataSource.logs(pairing.id);
  saveInUrl({ pairing: pairing.id });
  const body = pairing.not_played ? [make("p", {}, `Not played. ${pairing.not_played}`)] : pairingResult(pairing);
  for (const side of BOTH_SIDES) {
    const faults = pairing.faults.filter((fault) => fault.side === side);
    if (faults.length === 0 && logs[side] === "") continue;
    body.push(make("h3", {}, "Log of ", nameOf(pairing[side])));
    if (!pairing.not_played) body.push(...faults.map(({ text }) => make("p", "notice", text)));
    body.push(logs[side] === "" ? make("p", "quiet", "It printed nothing.") : logBox(logs[side]));
  }
  openDialog([nameOf(pairing.icarus), make("small", {}, " against "), nameOf(pairing.daedalus)], body);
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
  const href = `replay.html${queryString({ run: pairing.id })}`;
  if (games > 0) parts.push(make("a", { className: "button primary", href }, `Replay ${formatCount(games, "game")}`));
  return parts;
}

/**
 * @param {Side} side
 * @param {Entry} entry
 * @param {Pairing[]} pairings Those of the whole tournament.
 */
export function openEntry(side, entry, pairings) {
  const { audit } = entry;
  /** @type {HTMLElement[]} */
  const body = [
    figureList({
      Rank: String(entry.rank ?? "None"),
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
  const faults = pairings
    .filter((pairing) => pairing[side] === entry.name)
    .flatMap((pairing) => faultItems(side, pairing));
  if (faults.length > 0) body.push(make("h3", {}, "Faults"), make("ul", "button-list", ...faults));
  openDialog([nameOf(entry.name)], body);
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
 */
function faultItems(side, pairing) {
  const opponent = side === "icarus" ? pairing.daedalus : pairing.icarus;
  const onclick = () => openPairing(pairing).catch(showNotice);
  const faults = pairing.faults.filter((fault) => fault.side === side);
  return faults.map(({ text }) => {
    const description = make("span", {}, "Against ", nameOf(opponent), `: ${text}`);
    return make("li", {}, make("button", { type: "button", onclick }, "Log"), description);
  });
}
