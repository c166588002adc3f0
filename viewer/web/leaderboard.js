// Leaderboard: both rankings and every pairing of a tournament, updated while it runs.

import { dataSource } from "viewer/data.js";
import { byId, make, replaceKeepingFocus, showNotice, typedById } from "viewer/dom.js";
import { formatCount, formatMean, formatNumber } from "viewer/format.js";
import { heatMap } from "viewer/heatmap.js";
import { rankingTable } from "viewer/ranking.js";
import { poll } from "viewer/server.js";
import { queryString, saveInUrl, urlInteger, urlText } from "viewer/url.js";

/** @import { Entry, Pairing, Standings } from "viewer/api.js" */

/** @typedef {"icarus" | "daedalus"} Side */

const REFRESH_MS = 1500;
/** @type {Side[]} */
const BOTH_SIDES = ["icarus", "daedalus"];

const dialog = typedById("pairing", HTMLDialogElement);
const shadeField = typedById("shade", HTMLSelectElement);

/** @type {Standings | null} */
let standings = null;

/** @type {(title: (Node | string)[], body: (Node | string)[]) => void} */
function openDialog(title, body) {
  byId("pairing-title").replaceChildren(...title);
  byId("pairing-body").replaceChildren(...body);
  if (!dialog.open) dialog.showModal();
}

/** @param {Pairing} pairing */
async function openPairing(pairing) {
  const logs = await dataSource.logs(pairing.id);
  saveInUrl({ pairing: pairing.id });
  const figures = Object.entries({
    "Mean steps": formatMean(pairing),
    Solved: `${formatNumber(pairing.solved)} of ${formatNumber(pairing.games)}`,
    ...(pairing.void > 0 && { "Spoilt by Daedalus": formatNumber(pairing.void) }),
  }).map(([name, figure]) => make("div", {}, make("dt", {}, name), make("dd", {}, figure)));
  const replays = pairing.games + pairing.void;
  const sides = BOTH_SIDES.flatMap((side) => {
    const faults = pairing.faults.filter((fault) => fault.side === side).map(({ text }) => make("p", "notice", text));
    if (faults.length === 0 && logs[side] === "") return [];
    const log =
      logs[side] === "" ? make("p", "quiet", "It printed nothing.") : make("pre", { tabIndex: 0 }, logs[side]);
    return [make("h3", {}, "Log of ", make("bdi", {}, pairing[side])), ...faults, log];
  });
  openDialog(
    [make("bdi", {}, pairing.icarus), make("small", {}, " against "), make("bdi", {}, pairing.daedalus)],
    [
      make("dl", "figures bare", ...figures),
      pairing.method ? make("p", "quiet", pairing.method) : "",
      replays > 0
        ? make(
            "a",
            { className: "button primary", href: `replay.html${queryString({ run: pairing.id })}` },
            `Replay ${formatCount(replays, "game")}`,
          )
        : "",
      ...sides,
    ],
  );
  // The end of a log tells why a program stopped.
  for (const log of dialog.querySelectorAll("pre")) log.scrollTop = log.scrollHeight;
}

/**
 * @param {Side} side
 * @param {Entry} entry
 */
function openEntry(side, { name, audit }) {
  const otherSide = side === "icarus" ? "daedalus" : "icarus";
  const faults = (standings?.pairings ?? [])
    .filter((pairing) => pairing[side] === name)
    .flatMap((pairing) =>
      pairing.faults
        .filter((fault) => fault.side === side)
        .map(({ text }) =>
          make(
            "li",
            {},
            make("button", { type: "button", onclick: () => openPairing(pairing).catch(showNotice) }, "Log"),
            make("span", {}, "Against ", make("bdi", {}, pairing[otherSide]), `: ${text}`),
          ),
        ),
    );
  const verdict = audit
    ? [make("h3", {}, `Audit: ${audit.label}`), ...audit.details.map((text) => make("p", {}, text))]
    : [];
  openDialog(
    [make("bdi", {}, name)],
    [...verdict, ...(faults.length > 0 ? [make("h3", {}, "Faults"), make("ul", "button-list", ...faults)] : [])],
  );
}

function drawHeatMap() {
  if (!standings) return;
  const { table, legend } = heatMap(standings, shadeField.value === "gap", (pairing) =>
    openPairing(pairing).catch(showNotice),
  );
  replaceKeepingFocus(byId("pairings"), table);
  byId("scale").replaceChildren(...legend);
}

async function refresh() {
  const before = standings;
  const latest = await dataSource.standings();
  if (JSON.stringify(latest) === JSON.stringify(before)) return;
  standings = latest;
  const { title, complete, outdated, pairings } = latest;
  const finished = pairings.filter((pairing) => pairing.method).length;
  document.title = `${title} · Labyrinth`;
  const games = pairings.reduce((sum, pairing) => sum + pairing.games + pairing.void, 0);
  byId("title").textContent = title;
  byId("terms").textContent = [
    `${formatCount(latest.icarus.length, "bot")} against ${formatCount(latest.daedalus.length, "maze builder")}, in ${formatCount(games, "game")}.`,
    complete ? "" : "The run is not complete, so the rankings may change.",
    outdated ? "The tournament's file has changed since this run." : "",
  ].join(" ");
  byId("running").hidden = complete;
  byId("finished").textContent = `${formatNumber(finished)} of ${formatCount(pairings.length, "pairing")} played`;
  Object.assign(typedById("progress", HTMLProgressElement), { max: pairings.length, value: finished });
  for (const side of BOTH_SIDES)
    replaceKeepingFocus(
      byId(side),
      rankingTable(latest[side], { isIcarus: side === "icarus", onBadge: (entry) => openEntry(side, entry) }),
    );
  drawHeatMap();
  const linked = before ? undefined : pairings.find(({ id }) => id === urlInteger("pairing"));
  if (linked?.method) await openPairing(linked);
}

shadeField.value = urlText("shade") === "mean" ? "mean" : "gap";
shadeField.onchange = () => {
  saveInUrl({ shade: shadeField.value });
  drawHeatMap();
};
dialog.onclose = () => saveInUrl({ pairing: null });
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
if (dataSource.isLive) poll(refresh, REFRESH_MS);
else refresh().catch(showNotice);
