// One ranking, as a table. Entries without a rank are listed below the others, each with the reason.

import { make } from "viewer/dom.js";
import { formatMean, formatNumber } from "viewer/format.js";
import { intervalPlot } from "viewer/interval-plot.js";

/** @import { Entry } from "viewer/api.js" */

/** @typedef {{ isIcarus: boolean, onOpen: (entry: Entry) => void }} RankingOptions */

const COLUMNS = 4;
const SHORT_COMMIT_LENGTH = 7;

/**
 * Returns the head and the bodies of the table.
 * @param {Entry[]} entries
 * @param {RankingOptions} options
 */
export function rankingTable(entries, options) {
  const plot = intervalPlot(entries.map(plotted));
  const head = make(
    "tr",
    {},
    make("th", { scope: "col", ariaLabel: "Rank" }, "#"),
    make("th", { scope: "col" }, "Entry"),
    make("th", { scope: "col", ariaLabel: "Interval" }, plot.axis()),
    make("th", { scope: "col" }, "Mean"),
  );
  /** @param {Entry} entry */
  const row = (entry) =>
    make(
      "tr",
      entry.rank === 1 ? "entry first" : "entry",
      make("td", {}, make("span", "rank", String(entry.rank ?? "–")), ...rankRange(entry)),
      nameCell(entry, options),
      make("td", {}, entry.rank === null ? "" : plot.row(plotted(entry))),
      make("td", {}, formatMean(entry)),
    );
  const ranked = entries.filter(({ rank }) => rank !== null);
  const unranked = entries.filter(({ rank, house }) => rank === null && !house);
  const houses = entries.filter(({ house }) => house);
  /** @param {string} text */
  const title = (text) => make("tr", "group", make("th", { scope: "rowgroup", colSpan: COLUMNS }, text));
  const parts = [make("thead", {}, head), make("tbody", {}, ...ranked.map(row))];
  if (unranked.length > 0) {
    const rows = unranked.flatMap((entry) => [row(entry), reasonRow(entry)]);
    parts.push(make("tbody", "unranked", title("Without a rank"), ...rows));
  }
  if (houses.length > 0) {
    const text = "The house's mazes or baselines, which have no rank";
    parts.push(make("tbody", "houses", title(text), ...houses.map(row)));
  }
  return parts;
}

/** @param {Entry} entry */
function rankRange({ rank_range }) {
  if (!rank_range || rank_range[0] === rank_range[1]) return [];
  return [make("small", { className: "rank-range", title: "The places that luck allows" }, rank_range.join("–"))];
}

/** @param {Entry} entry */
const plotted = (entry) => ({ ...entry, hasFault: entry.faults.length > 0 });

/** @param {Entry} entry */
const reasonRow = ({ why_unranked }) =>
  make("tr", "reason", make("td"), make("td", { colSpan: COLUMNS - 1 }, make("p", "quiet", why_unranked ?? "")));

/**
 * @param {Entry} entry
 * @param {RankingOptions} options
 */
function nameCell(entry, { isIcarus, onOpen }) {
  const { audit, faults, unsolved, commit, time_per_move } = entry;
  /** @type {(className: string, content: Node | string) => HTMLElement} */
  const button = (className, content) =>
    make("button", { type: "button", className, onclick: () => onOpen(entry) }, content);

  const cell = make("th", { scope: "row" }, button("entry-name", make("bdi", {}, entry.name)), " ");
  if (audit) cell.append(button(audit.is_finding ? "badge bad" : "badge plain", audit.label));
  cell.append(...faults.map((label) => button("badge bad", label)));
  if (entry.why_not_counted && entry.rank !== null) cell.append(button("badge plain", "not counted"));
  if (entry.same_moves_as.length > 0) cell.append(button("badge plain", "same moves"));
  if (isIcarus && unsolved > 0) cell.append(make("span", "badge plain", `${formatNumber(unsolved)} unsolved`));

  const facts = [commit?.slice(0, SHORT_COMMIT_LENGTH), time_per_move && `${time_per_move} a move`].filter(Boolean);
  if (facts.length > 0) cell.append(make("p", "facts", facts.join(" · ")));
  return cell;
}
