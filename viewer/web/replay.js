// Replay: a finished game, alone or beside another game in the same maze.

import { analyse } from "viewer/analysis.js";
import { Board } from "viewer/board.js";
import { dataSource } from "viewer/data.js";
import { byId, make, showNotice, typedById } from "viewer/dom.js";
import { formatCount, formatNumber } from "viewer/format.js";
import { GameList } from "viewer/game-list.js";
import { Game, outcomeText } from "viewer/game.js";
import { onKey } from "viewer/keyboard.js";
import { Playback } from "viewer/playback.js";
import { reviewCard } from "viewer/review.js";
import { drawScene, sceneLegend, wholeArea } from "viewer/scene.js";
import { Timeline } from "viewer/timeline.js";
import { saveInUrl, urlInteger, urlText } from "viewer/url.js";

/** @import { Catalogue, GameDetail, GameSet } from "viewer/api.js" */
/** @import { AnalysedGame } from "viewer/review.js" */

/** @typedef {{ key: string, name: string, group: string, load: () => Promise<GameDetail> }} Comparison */

/** A maze with a longer side gets more space, and the Zoom option. */
const LARGE_MAZE_SIDE = 40;

const compareField = typedById("compare", HTMLSelectElement);
const [fogOption, routeOption, zoomOption] = ["fog", "way", "zoom"].map((id) => typedById(id, HTMLInputElement));

/** @type {AnalysedGame[]} */
let shownGames = [];
let comparisonKey = urlText("rival") ?? "";
/** The step that the address names. It holds only for the first game that is opened. */
let initialStep = urlInteger("step");
let latestRequest = 0;

const playback = new Playback(byId("playback"), (position) => {
  timeline.setCursor(position);
  shownGames.forEach(({ game, analysis, detail }, index) => {
    const { board, roomCount } = panels[index];
    drawScene(board, game, position, {
      fog: fogOption.checked,
      zoom: zoomOption.checked,
      noTreasure: detail.all_rooms,
      route: routeOption.checked ? analysis.shortest : [],
    });
    roomCount.textContent = formatCount(game.knownRooms, "room");
  });
});
const timeline = new Timeline(byId("timeline"), playback.slider);

const panels = [0, 1].map((index) => {
  const name = make("b");
  const roomCount = make("span", "quiet");
  const result = make("span");
  const stage = make("div", { className: "stage", role: "img", ariaLabel: "The maze and the rooms that were walked" });
  const caption = make("div", "caption", make("i", "key line"), name, roomCount, result);
  const element = make("div", { className: `player-${index}`, hidden: index > 0 }, caption, stage);
  byId("boards").append(element);
  return { element, name, roomCount, result, board: new Board(stage, playback.redraw) };
});

/** @type {(name: string, detail: GameDetail) => AnalysedGame} */
function analysedGame(name, detail) {
  const game = new Game(detail.tape);
  // If the size of the maze is unknown, this makes the board large enough for all rooms from the first step on.
  game.seek(game.length);
  return { name, detail, game, analysis: analyse(game, detail) };
}

/**
 * @param {Catalogue} catalogue
 * @param {GameSet} set
 * @param {number} number
 */
async function openGame(catalogue, set, number) {
  const thisRequest = ++latestRequest;
  const detail = await dataSource.game(set.id, number);
  const comparisons = comparisonsFor(catalogue, set, number, detail);
  const comparison = comparisons.find(({ key }) => key === comparisonKey);
  const games = [analysedGame(set.player, detail)];
  if (comparison) games.push(analysedGame(comparison.name, await comparison.load()));
  if (thisRequest !== latestRequest) return;

  showNotice(catalogue.warnings.map((warning) => `In ${catalogue.title}, ${warning}.`).join("\n"));
  const opponent = set.daedalus === null ? "" : ` · ${set.daedalus}`;
  byId("title").replaceChildren(`Game ${formatNumber(number)}`, make("small", {}, opponent));
  offerComparisons(comparisons, comparison);
  compareField.onchange = () => {
    comparisonKey = compareField.value;
    saveInUrl({ rival: comparisonKey || null });
    openGame(catalogue, set, number).catch(showNotice);
  };
  showGames(games);
}

/** @type {(catalogue: Catalogue, set: GameSet, number: number, detail: GameDetail) => Comparison[]} */
function comparisonsFor(catalogue, set, number, detail) {
  const players = (detail.twins ?? []).map(([id, otherNumber]) => {
    const player = catalogue.runs.find((other) => other.id === id)?.player ?? `Run ${id}`;
    const name = otherNumber === number ? player : `${player}, game ${formatNumber(otherNumber)}`;
    return { key: String(id), name, group: "In the same maze", load: () => dataSource.game(id, otherNumber) };
  });
  const flavours = catalogue.flavours.map((name) => ({
    key: name,
    name,
    group: "Built in",
    load: () => dataSource.game(set.id, number, name),
  }));
  return [...players, ...flavours];
}

/**
 * @param {Comparison[]} comparisons
 * @param {Comparison | undefined} chosen
 */
function offerComparisons(comparisons, chosen) {
  const groups = [...new Set(comparisons.map(({ group }) => group))].map((label) => {
    const members = comparisons.filter(({ group }) => group === label);
    return make("optgroup", { label }, ...members.map(({ name, key }) => new Option(name, key)));
  });
  compareField.replaceChildren(new Option(chosen ? "Show alone" : "Compare with…", ""), ...groups);
  compareField.value = chosen?.key ?? "";
  compareField.hidden = comparisons.length === 0;
}

/** @param {AnalysedGame} analysed */
function resultText({ game, detail }) {
  if (!game.won) return detail.fault ? "Fault" : outcomeText(game);
  if (detail.all_rooms) return `Mean ${formatNumber(detail.cost ?? 0)} steps`;
  return `Found in ${formatCount(game.length, "step")}`;
}

/** @param {number} step */
function jumpTo(step) {
  playback.seek(step);
  byId("boards").scrollIntoView({ block: "nearest" });
}

/** @param {AnalysedGame[]} games One or two. */
function showGames(games) {
  shownGames = games;
  panels.forEach(({ element, name, result }, index) => {
    const analysed = games[index];
    element.hidden = !analysed;
    if (!analysed) return;
    name.textContent = analysed.name;
    result.className = analysed.game.won ? "badge" : "badge bad";
    result.textContent = resultText(analysed);
  });
  const { width, height } = wholeArea(games[0].game);
  const isLarge = Math.max(width, height) > LARGE_MAZE_SIDE;
  byId("boards").classList.toggle("large-maze", isLarge);
  byId("zoom-option").hidden = !isLarge && !zoomOption.checked;
  byId("fog-option").hidden = !games[0].game.maze;
  byId("route-option").hidden = games[0].analysis.shortest.length === 0;
  byId("reviews").replaceChildren(...games.map((analysed) => reviewCard(analysed, jumpTo)));
  timeline.load(games);
  const length = Math.max(...games.map(({ game }) => game.length));
  playback.speed = urlInteger("speed") ?? Math.max(8, length / 40);
  playback.load(length, initialStep ?? length);
  initialStep = null;
}

async function startReplay() {
  const catalogue = await dataSource.catalogue();
  if (catalogue.runs.length === 0) throw new Error("No games are finished yet.");
  byId("source").textContent = `Games in ${catalogue.title}`;
  const list = new GameList(catalogue.runs, (set, number) => openGame(catalogue, set, number).catch(showNotice));
  onKey(
    (key) => ({ n: () => list.openNeighbour(1), p: () => list.openNeighbour(-1), f: () => fogOption.click() })[key],
  );
  list.restoreFromUrl();
}

for (const option of [fogOption, routeOption, zoomOption]) {
  option.checked = urlText(option.id) !== null;
  option.onchange = () => {
    saveInUrl({ [option.id]: option.checked });
    playback.redraw();
  };
}
byId("legend").append(...sceneLegend());
startReplay().catch(showNotice);
