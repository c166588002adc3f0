// Leaderboard: both rankings and every pairing of a tournament, updated while it runs.

import { dataSource, keepCurrent } from "viewer/data.js";
import { BOTH_SIDES, DetailsDialog, entryAddress, loadDetails, pairingAddress } from "viewer/dialogs.js";
import { byId, make, replaceKeepingFocus, typedById } from "viewer/dom.js";
import { formatCount, formatNumber } from "viewer/format.js";
import { heatMap } from "viewer/heatmap.js";
import { followAddress, saveInAddress } from "viewer/navigation.js";
import { rankingTable } from "viewer/ranking.js";

/** @import { Address } from "viewer/address.js" */
/** @import { Standings } from "viewer/api.js" */
/** @import { Side } from "viewer/dialogs.js" */
/** @import { Details } from "viewer/dialogs.js" */

/** @typedef {{ standings: Standings, details: Details | null }} View */

const shadeField = typedById("shade", HTMLSelectElement);

/** @type {Standings | null} */
let shownStandings = null;

/** @param {Standings} standings */
function progressText({ complete, running, pairings }) {
  if (complete) return "";
  const left = pairings.every(({ method }) => method) ? "Audits or checks are still pending" : "The run is not complete";
  const isStopped = dataSource.isLive && !running;
  return `${left}, so the rankings may change.${isStopped ? " The run has stopped: “arena run” resumes it." : ""}`;
}

/** @param {Standings} standings */
function showSummary(standings) {
  const { title, complete, outdated, icarus, daedalus, pairings } = standings;
  const played = pairings.filter((pairing) => pairing.not_played === null);
  const games = played.reduce((sum, pairing) => sum + pairing.games + pairing.void, 0);
  const entries = `${formatCount(icarus.length, "bot")} against ${formatCount(daedalus.length, "maze builder")}`;
  const summary = [
    `${entries}, in ${formatCount(games, "game")}.`,
    progressText(standings),
    outdated ? "The tournament's file has changed since this run." : "",
  ];
  const isEmpty = icarus.length + daedalus.length === 0;
  document.title = `${title} · Labyrinth`;
  byId("title").textContent = title;
  byId("summary").textContent = isEmpty ? "There are no results: “arena run” plays the tournament." : summary.join(" ");
  byId("results").hidden = isEmpty;

  const finished = pairings.filter((pairing) => pairing.method).length;
  byId("running").hidden = complete || isEmpty;
  byId("finished").textContent = `${formatNumber(finished)} of ${formatCount(pairings.length, "pairing")} played`;
  Object.assign(typedById("progress", HTMLProgressElement), { max: pairings.length, value: finished });
}

/**
 * @param {Standings} standings
 * @param {Side} side
 */
function showRanking(standings, side) {
  const isIcarus = side === "icarus";
  const table = rankingTable(standings[side], { isIcarus, onOpen: (entry) => page.go(entryAddress(side, entry)) });
  replaceKeepingFocus(byId(side), table);

  const leftOut = standings[isIcarus ? "daedalus" : "icarus"].filter((opponent) => opponent.why_not_counted);
  const items = leftOut.flatMap(({ name, why_not_counted }, index) => [
    index === 0 ? "This ranking leaves out the games against " : ", ",
    make("bdi", {}, name),
    ` (${why_not_counted})`,
  ]);
  byId(`${side}-left-out`).replaceChildren(...items, ...(items.length > 0 ? ["."] : []));
}

function showHeatMap() {
  if (!shownStandings) return;
  const byGap = shadeField.value === "gap";
  const { table, keys } = heatMap(shownStandings, byGap, (pairing) => page.go(pairingAddress(pairing)));
  replaceKeepingFocus(byId("pairings"), table);
  byId("scale").replaceChildren(...keys);
}

// A phone shows no scroll bar, and its edge may fall just between two columns.
const [pairingsFrame, pairingsTable] = [byId("pairings-frame"), byId("pairings")];
const heatMapObserver = new ResizeObserver(() => {
  byId("scroll-hint").hidden = pairingsFrame.scrollWidth <= pairingsFrame.clientWidth;
});
for (const element of [pairingsFrame, pairingsTable]) heatMapObserver.observe(element);

const currentStandings = keepCurrent(dataSource.standings, () => page.refresh());

/** @type {(address: Address) => Promise<View>} */
async function load(address) {
  const standings = await currentStandings();
  return { standings, details: await loadDetails(address, standings) };
}

/** @type {(view: View, address: Address) => void} */
function show({ standings, details }, address) {
  const shade = address.option(shadeField) ?? "gap";
  if (standings !== shownStandings || shade !== shadeField.value) {
    shownStandings = standings;
    shadeField.value = shade;
    showSummary(standings);
    for (const side of BOTH_SIDES) showRanking(standings, side);
    showHeatMap();
  }
  dialog.show(details);
}

const page = followAddress(load, show);
const dialog = new DetailsDialog(page.go);
shadeField.onchange = () => {
  saveInAddress({ shade: shadeField.value });
  showHeatMap();
};
