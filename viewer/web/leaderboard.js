// Leaderboard: both rankings and every pairing of a tournament, kept fresh while it runs.

import { control, counted, grouped, make, notify, part, poll, query, refill, remember, setting, wholeSetting, withInterval } from "./dom.js";
import { heatMap } from "./heatmap.js";
import { library } from "./library.js";
import { rankingRows } from "./ranking.js";

/** @typedef {import("./library.js").Pairing} Pairing */
/** @typedef {import("./library.js").Entry} Entry */
/** @typedef {"icarus" | "daedalus"} Side */

const REFRESH_MS = 1500;
/** @type {Side[]} */
const BOTH_SIDES = ["icarus", "daedalus"];

const dialog = control("pairing", HTMLDialogElement);
const shade = control("shade", HTMLSelectElement);

/** @type {import("./library.js").Standings | null} */
let standings = null;

/** @type {(title: (Node | string)[], body: (Node | string)[]) => void} */
function openDialog(title, body) {
  part("pairing-title").replaceChildren(...title);
  part("pairing-body").replaceChildren(...body);
  if (!dialog.open) dialog.showModal();
}

/** @param {Pairing} pairing */
async function openPairing(pairing) {
  const logs = await library.logs(pairing.id);
  remember({ pairing: pairing.id });
  const figures = Object.entries({
    "Mean steps": withInterval(pairing),
    Solved: `${grouped(pairing.solved)} of ${grouped(pairing.games)}`,
    ...(pairing.void > 0 && { "Spoilt by Daedalus": grouped(pairing.void) }),
  }).map(([name, figure]) => make("div", {}, make("dt", {}, name), make("dd", {}, figure)));
  const replays = pairing.games + pairing.void;
  const sides = BOTH_SIDES.flatMap((side) => {
    const faults = pairing.faults.filter((fault) => fault.side === side).map(({ text }) => make("p", "notice", text));
    if (faults.length === 0 && logs[side] === "") return [];
    const log = logs[side] === "" ? make("p", "quiet", "It printed nothing.") : make("pre", { tabIndex: 0 }, logs[side]);
    return [make("h3", {}, "Log of ", make("bdi", {}, pairing[side])), ...faults, log];
  });
  openDialog([make("bdi", {}, pairing.icarus), make("small", {}, " against "), make("bdi", {}, pairing.daedalus)], [
    make("dl", "figures bare", ...figures),
    pairing.method ? make("p", "quiet", pairing.method) : "",
    replays > 0 ? make("a", { className: "button primary", href: `replay.html${query({ run: pairing.id })}` }, `Replay ${counted(replays, "game")}`) : "",
    ...sides,
  ]);
  // The end of a log is what tells why a program stopped.
  for (const log of dialog.querySelectorAll("pre")) log.scrollTop = log.scrollHeight;
}

/**
 * @param {Side} side
 * @param {Entry} entry
 */
function openEntry(side, { name, audit }) {
  const rival = side === "icarus" ? "daedalus" : "icarus";
  const faults = (standings?.pairings ?? []).filter((pairing) => pairing[side] === name).flatMap((pairing) =>
    pairing.faults.filter((fault) => fault.side === side).map(({ text }) =>
      make("li", {},
        make("button", { type: "button", onclick: () => openPairing(pairing).catch(notify) }, "Log"),
        make("span", {}, "Against ", make("bdi", {}, pairing[rival]), `: ${text}`),
      ),
    ),
  );
  const verdict = audit ? [make("h3", {}, `Audit: ${audit.label}`), ...audit.details.map((text) => make("p", {}, text))] : [];
  openDialog([make("bdi", {}, name)], [...verdict, ...(faults.length > 0 ? [make("h3", {}, "Faults"), make("ul", "moments", ...faults)] : [])]);
}

function drawHeatMap() {
  if (!standings) return;
  const { table, legend } = heatMap(standings, shade.value === "gap", (pairing) => openPairing(pairing).catch(notify));
  refill(part("pairings"), table);
  part("scale").replaceChildren(...legend);
}

async function refresh() {
  const [before, latest] = [standings, await library.standings()];
  if (JSON.stringify(latest) === JSON.stringify(before)) return;
  standings = latest;
  const { title, complete, outdated, pairings } = latest;
  const finished = pairings.filter((pairing) => pairing.method).length;
  document.title = `${title} · Labyrinth`;
  const games = pairings.reduce((sum, pairing) => sum + pairing.games + pairing.void, 0);
  part("title").textContent = title;
  part("terms").textContent = [
    `${counted(latest.icarus.length, "bot")} against ${counted(latest.daedalus.length, "maze builder")}, in ${counted(games, "game")}.`,
    complete ? "" : "The run is not complete, so the rankings may change.",
    outdated ? "The tournament's file has changed since this run." : "",
  ].join(" ");
  part("running").hidden = complete;
  part("finished").textContent = `${grouped(finished)} of ${counted(pairings.length, "pairing")} played`;
  Object.assign(control("progress", HTMLProgressElement), { max: pairings.length, value: finished });
  for (const side of BOTH_SIDES) refill(part(side), rankingRows(latest[side], side === "icarus", (entry) => openEntry(side, entry)));
  drawHeatMap();
  const linked = before ? undefined : pairings.find(({ id }) => id === wholeSetting("pairing"));
  if (linked?.method) await openPairing(linked);
}

shade.value = setting("shade") === "mean" ? "mean" : "gap";
shade.onchange = () => {
  remember({ shade: shade.value });
  drawHeatMap();
};
dialog.onclose = () => remember({ pairing: null });
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
if (library.isLive) poll(refresh, REFRESH_MS);
else refresh().catch(notify);
