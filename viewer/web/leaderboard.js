// Leaderboard: both rankings and every pairing of a tournament, updated while it runs.

import { dataSource } from "viewer/data.js";
import { BOTH_SIDES, openEntry, openPairing } from "viewer/dialogs.js";
import { byId, make, replaceKeepingFocus, showNotice, typedById } from "viewer/dom.js";
import { formatCount, formatNumber } from "viewer/format.js";
import { heatMap } from "viewer/heatmap.js";
import { rankingTable } from "viewer/ranking.js";
import { poll } from "viewer/server.js";
import { saveInUrl, urlInteger, urlText } from "viewer/url.js";

/** @import { Side, Standings } from "viewer/api.js" */

const REFRESH_MS = 1500;

const shadeField = typedById("shade", HTMLSelectElement);

/** @type {Standings | null} */
let standings = null;

/** @param {Standings} standings */
function showSummary({ title, complete, outdated, icarus, daedalus, pairings }) {
  const played = pairings.filter((pairing) => pairing.not_played === null);
  const games = played.reduce((sum, pairing) => sum + pairing.games + pairing.void, 0);
  const entries = `${formatCount(icarus.length, "bot")} against ${formatCount(daedalus.length, "maze builder")}`;
  document.title = `${title} · Labyrinth`;
  byId("title").textContent = title;
  byId("summary").textContent = [
    `${entries}, in ${formatCount(games, "game")}.`,
    complete ? "" : "The run is not complete, so the rankings may change.",
    outdated ? "The tournament's file has changed since this run." : "",
  ].join(" ");

  const finished = pairings.filter((pairing) => pairing.method).length;
  byId("running").hidden = complete;
  byId("finished").textContent = `${formatNumber(finished)} of ${formatCount(pairings.length, "pairing")} played`;
  Object.assign(typedById("progress", HTMLProgressElement), { max: pairings.length, value: finished });
}

/**
 * @param {Standings} standings
 * @param {Side} side
 */
function showRanking(standings, side) {
  const isIcarus = side === "icarus";
  const table = rankingTable(standings[side], {
    isIcarus,
    onOpen: (entry) => openEntry(side, entry, standings.pairings),
  });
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
  if (!standings) return;
  const byGap = shadeField.value === "gap";
  const { table, keys } = heatMap(standings, byGap, (pairing) => openPairing(pairing).catch(showNotice));
  replaceKeepingFocus(byId("pairings"), table);
  byId("scale").replaceChildren(...keys);
}

async function refresh() {
  const before = standings;
  const latest = await dataSource.standings();
  if (JSON.stringify(latest) === JSON.stringify(before)) return;
  standings = latest;
  showSummary(latest);
  for (const side of BOTH_SIDES) showRanking(latest, side);
  showHeatMap();
  const linked = before ? undefined : latest.pairings.find(({ id }) => id === urlInteger("pairing"));
  if (linked?.method) await openPairing(linked);
}

shadeField.value = urlText("shade") === "mean" ? "mean" : "gap";
shadeField.onchange = () => {
  saveInUrl({ shade: shadeField.value });
  showHeatMap();
};
if (dataSource.isLive) poll(refresh, REFRESH_MS);
else refresh().catch(showNotice);
