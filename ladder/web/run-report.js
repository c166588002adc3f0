// The figures of a practice run. They are those of the API: nothing is worked out here.

import { byId, legend, make, meter } from "viewer/dom.js";
import { formatCount } from "viewer/format.js";

/**
 * @typedef {object} Change
 * @property {number} before
 * @property {number} difference
 * @property {number | null} ci95
 * @property {"better" | "worse" | "same" | "unclear"} verdict
 */
/**
 * @typedef {object} Run What `GET /api/v1/runs/{id}` answers.
 * @property {number} id
 * @property {"icarus" | "daedalus"} role
 * @property {string} state
 * @property {boolean} is_over
 * @property {string | null} note
 * @property {number | null} mean
 * @property {Change | null} change
 * @property {{ name: string, games: number, unsolved: number, mean: number, change: Change | null }[]} opponents
 * @property {{ name: string, mean: number, means: number[] }[]} builtins
 * @property {Record<string, number> | null} steps
 * @property {{ opponent: string } | null} worst_game
 * @property {{ message: string, file: string | null, line: number | null } | null} error
 * @property {string[]} warnings
 * @property {string} log
 */

const VERDICTS = {
  better: "The change helped",
  worse: "The change made it worse",
  same: "No change in the score",
  unclear: "Too close to call",
};

/** Each kind of step: its name in a run, its CSS class, its label, and what a bot can do about it. */
const STEP_KINDS = [
  ["new_rooms", "new-rooms", "into new rooms", ""],
  ["ruled_out_rooms", "ruled-out", "into rooms that never hold it", "Some opponents have habits that it could learn."],
  ["walking_back", "walking-back", "walking back", ""],
  ["detours", "detours", "in detours", "A shorter way through known rooms would save the detours."],
  ["lost_games", "lost", "for lost games", "A game that is not won costs the whole step limit."],
];

/** @param {number} steps */
const fixed = (steps) => steps.toFixed(1);
/** @param {number} steps */
const signed = (steps) => `${steps < 0 ? "−" : "+"}${fixed(Math.abs(steps))}`;

/** @param {Run} run One sentence, for a screen reader. */
export function summary({ error, mean, change }) {
  if (error || mean === null) return `The run failed${error?.line ? ` in line ${error.line}` : ""}.`;
  return `The run scored ${fixed(mean)} steps. ${change ? `${VERDICTS[change.verdict]}.` : ""}`;
}

/** @type {(id: string, children: (Node | string)[] | null) => void} */
function fill(id, children) {
  byId(id).hidden = children === null;
  byId(id).replaceChildren(...(children ?? []));
}

/**
 * @param {Run | null} run
 * @param {(() => void) | null} goToError If the error is in the file that is shown.
 */
export function showReport(run, goToError) {
  byId("welcome").hidden = run !== null;
  fill("problem", run && problem(run, goToError));
  fill("score", run && score(run));
  fill("steps", run && steps(run));
  fill("opponents", run && opponents(run));
  byId("printed").hidden = !run?.log || run.error !== null;
  byId("log").textContent = run?.log ?? "";
  // The cause of a crash is at the end.
  for (const log of byId("problem").querySelectorAll("pre")) log.scrollTop = log.scrollHeight;
}

/** @type {(run: Run, goToError: (() => void) | null) => (Node | string)[] | null} */
function problem({ error, warnings, log }, goToError) {
  const remarks = warnings.map((warning) => make("p", "notice", warning));
  if (!error) return remarks.length > 0 ? remarks : null;
  const place = error.line ? ` in line ${error.line} of ${error.file}` : "";
  const link = goToError ? make("button", { type: "button", onclick: goToError }, `Go to line ${error.line}`) : "";
  return [
    make("div", "placing", make("h2", {}, `It failed${place}`), link),
    make("p", "notice", error.message),
    log ? make("pre", { tabIndex: 0 }, log) : "",
    ...remarks,
  ];
}

/** @param {Run} run */
function score({ role, mean, change, builtins, opponents }) {
  if (mean === null) return null;
  const you = { name: "This run", mean };
  const players = [you, ...(change ? [{ name: "Your last run", mean: change.before }] : []), ...builtins];
  players.sort((one, other) => (one.mean - other.mean) * (role === "icarus" ? 1 : -1));
  const highest = Math.max(...players.map((player) => player.mean));
  const rows = players.map((player) =>
    make(
      "li",
      player === you ? "own" : "",
      make("span", {}, player.name),
      meter(player.mean / highest, player !== you),
      make("span", "value", fixed(player.mean)),
    ),
  );
  const unit = make("small", {}, ` mean steps · ${role === "icarus" ? "fewer" : "more"} is better`);
  const hasHints = role === "icarus" && document.getElementById("hints");
  const headline = make("h2", "headline", make("b", {}, fixed(mean)), unit);
  const heading = make("div", "placing", headline, hasHints ? make("button", { type: "button", onclick: showHints }, "Hints") : "");
  return [heading, verdict(change, opponents), make("ol", "ladder-of-run", ...rows)];
}

function showHints() {
  byId("hints").querySelector("summary")?.focus();
  byId("hints").scrollIntoView({ block: "nearest" });
}

/** @type {(change: Change | null, opponents: Run["opponents"]) => HTMLElement} */
function verdict(change, opponents) {
  if (!change) return make("p", "quiet", "Change the code and run it again, to see whether that helps.");
  const interval = change.ci95 === null ? "" : ` ± ${fixed(change.ci95)}`;
  const amount = change.verdict === "same" ? "" : `: ${signed(change.difference)}${interval} steps in the same mazes`;
  const differences = opponents.map(({ name, change }) => ({ name, steps: change?.difference ?? 0 }));
  const [largest] = differences.sort((one, other) => Math.abs(other.steps) - Math.abs(one.steps));
  const place = Math.abs(largest.steps) >= 1 ? ` The largest change is ${signed(largest.steps)}, against ${largest.name}.` : "";
  return make("p", "verdict", make("b", change.verdict, VERDICTS[change.verdict]), `${amount}.${place}`);
}

/** @param {Run} run */
function steps({ role, steps }) {
  if (!steps) return null;
  const kinds = STEP_KINDS.filter(([name]) => steps[name] >= 0.05);
  const shares = kinds.map(([name, style]) => {
    const share = make("span", style);
    share.style.flexGrow = String(steps[name]);
    return share;
  });
  const keys = Object.fromEntries(kinds.map(([name, style, label]) => [style, `${fixed(steps[name])} ${label}`]));
  const advice = kinds.filter(([name]) => role === "icarus" && steps[name] >= 1).map((kind) => kind[3]);
  if (steps.bumps >= 0.05) advice.push(`It walks into a wall ${fixed(steps.bumps)} times a game.`);
  return [
    make("h2", {}, "Where the steps went", make("small", {}, " · in an average game")),
    make("div", "shares", ...shares),
    make("div", "legend bare", ...legend(keys)),
    advice.join("") ? make("p", {}, advice.join(" ")) : "",
  ];
}

/** @param {Run} run */
function opponents({ opponents, change: overall, builtins: [best] }) {
  if (opponents.length === 0) return null;
  const headings = ["Steps", ...(overall ? ["Change"] : []), ...(best ? [best.name] : [])];
  const rows = opponents.map(({ name, games, unsolved, mean, change }, index) => {
    const lost = unsolved > 0 ? make("span", "badge bad", `lost ${unsolved} of ${formatCount(games, "game")}`) : "";
    const row = make("tr", {}, make("th", { scope: "row" }, `${name} `, lost), make("td", "number", fixed(mean)));
    const difference = change && change.verdict !== "same" ? signed(change.difference) : "–";
    if (overall) row.append(make("td", `number ${change?.verdict}`, difference));
    if (best) row.append(make("td", "number quiet", fixed(best.means[index])));
    return row;
  });
  const head = make("tr", {}, make("th", { scope: "col" }, "Opponent"));
  head.append(...headings.map((text) => make("th", { scope: "col", className: "number" }, text)));
  return [
    make("div", "heading", make("h2", {}, "Against each opponent")),
    make("table", "list", make("thead", {}, head), make("tbody", {}, ...rows)),
    overall ? make("p", "foot", "A change in bold is more than luck.") : "",
  ];
}
