// Replay: a finished game, alone or beside another game in the same maze.

import { analyse } from "viewer/analysis.js";
import { Board } from "viewer/board.js";
import { dataSource, keepCurrent } from "viewer/data.js";
import { byId, make, typedById } from "viewer/dom.js";
import { formatCount, formatNumber } from "viewer/format.js";
import { GameList, LAST_GAME, loadList } from "viewer/game-list.js";
import { Game, outcomeText } from "viewer/game.js";
import { onKey } from "viewer/input.js";
import { nameLabel, scrollToBoard, smallScreen } from "viewer/layout.js";
import { followAddress, saveInAddress } from "viewer/navigation.js";
import { NoteView, Notes } from "viewer/notes.js";
import { setNotice } from "viewer/notices.js";
import { Playback } from "viewer/playback.js";
import { Refusal, isRefusal } from "viewer/requests.js";
import { reviewCard } from "viewer/review.js";
import { offerRivals, rivalIn, rivalsFor } from "viewer/rivals.js";
import { drawScene, sceneLegend, wholeArea } from "viewer/scene.js";
import { Timeline } from "viewer/timeline.js";

/** @import { Address, Fields } from "viewer/address.js" */
/** @import { Catalogue, GameDetail } from "viewer/api.js" */
/** @import { ListPage } from "viewer/game-list.js" */
/** @import { AnalysedGame } from "viewer/review.js" */
/** @import { Rival } from "viewer/rivals.js" */

/**
 * @typedef {object} View
 * @property {Catalogue} catalogue
 * @property {ListPage} [list] Absent while no game is finished.
 * @property {number} [number]
 * @property {{ name: string, detail: GameDetail }[]} games The game, and perhaps its rival's.
 * @property {Rival[]} [rivals]
 * @property {Rival} [rival]
 */

/** A maze with a longer side gets more space, and the Zoom option. */
const LARGE_MAZE_SIDE = { desktop: 40, phone: 24 };

const compareField = typedById("compare", HTMLSelectElement);
const [fogOption, routeOption, zoomOption] = ["fog", "way", "zoom"].map((id) => typedById(id, HTMLInputElement));

/** @type {AnalysedGame[]} */
let shownGames = [];
let shownKey = "";
let shownWarnings = "";

const playback = new Playback(byId("playback"), (position) => {
  timeline.setCursor(position);
  shownGames.forEach(({ game, analysis, detail, notes }, index) => {
    const { board, roomCount, noteView } = panels[index];
    drawScene(board, game, position, {
      fog: fogOption.checked,
      zoom: zoomOption.checked,
      noTreasure: detail.all_rooms,
      route: routeOption.checked ? analysis.shortest : [],
      marks: notes.marksAt(position),
    });
    noteView.show(notes, game, position);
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
  const element = make("div", { className: `player-${index}`, hidden: true }, caption, stage);
  byId("boards").append(element);
  const noteView = new NoteView();
  noteView.element.classList.add(`player-${index}`);
  byId("notes").append(noteView.element);
  return { element, name, roomCount, result, noteView, board: new Board(stage, playback.redraw) };
});

const currentCatalogue = keepCurrent(dataSource.catalogue, () => page.refresh());

/** @type {(address: Address) => Promise<View>} */
async function load(address) {
  const catalogue = await currentCatalogue();
  if (catalogue.game_sets.length === 0) return { catalogue, games: [] };
  const list = await loadList(address, catalogue.game_sets);
  const { number, detail } = await loadGame(address, list);
  address.set({ game: number });
  if (!detail) return { catalogue, list, number, games: [] };

  const rivals = rivalsFor(catalogue, list.set, number, detail);
  const rivalKey = rivalIn(address, catalogue);
  const rival = rivals.find(({ key }) => key === rivalKey);
  const games = [{ name: list.set.player, detail }];
  if (rival) games.push({ name: rival.name, detail: await rival.load() });
  return { catalogue, list, number, games, rivals, rival };
}

/** @type {(address: Address, list: ListPage) => Promise<{ number: number, detail?: GameDetail }>} */
async function loadGame(address, list) {
  const named = address.text("game") === LAST_GAME ? list.rows.at(-1)?.game : address.integer("game", 1);
  const number = named ?? list.rows[0].game;
  try {
    return { number, detail: await dataSource.game(list.set.id, number) };
  } catch (error) {
    if (named && isRefusal(error, 404)) {
      address.reject("game", "there is no such game");
      return loadGame(address, list);
    }
    if (!(error instanceof Refusal) || error.status !== 422) throw error;
    // One damaged game must not keep the list of the others away.
    address.problems.push(error.message);
    return { number };
  }
}

/** @type {(view: View, address: Address) => void} */
function show({ catalogue, list, number = 0, games, rivals = [], rival }, address) {
  const warnings = catalogue.warnings.map((warning) => `In ${catalogue.title}, ${warning}.`).join("\n");
  if (warnings !== shownWarnings) setNotice("record", warnings ? { text: warnings } : null);
  shownWarnings = warnings;
  byId("replay").hidden = !list;
  byId("no-games").hidden = Boolean(list);
  if (!list) return;

  byId("source").textContent = `Games in ${catalogue.title}`;
  gameList.show(list, number);
  const { daedalus } = list.set;
  const opponent = daedalus === null ? [] : [make("small", {}, " · "), make("small", {}, nameLabel(daedalus))];
  byId("title").replaceChildren(make("span", {}, `Game ${formatNumber(number)}`), ...opponent);
  offerRivals(compareField, rivals, rival);

  const key = JSON.stringify(games.map(({ name, detail }) => [name, number, detail.recording]));
  const isSame = key === shownKey;
  shownKey = key;
  if (!isSame) showGames(games.map(analysedGame));
  showOptions(address);
  const length = Math.max(0, ...shownGames.map(({ game }) => game.length));
  if (!isSame || !playback.isPlaying) playback.load(length, address, Math.max(8, length / 40));
}

/** @type {(played: { name: string, detail: GameDetail }) => AnalysedGame} */
function analysedGame({ name, detail }) {
  const game = new Game(detail.recording);
  // If the size of the maze is unknown, this makes the board large enough for all rooms from the first step on.
  game.seek(game.length);
  return { name, detail, game, analysis: analyse(game, detail), notes: new Notes(detail.notes ?? []) };
}

/** @param {AnalysedGame} analysed */
function resultText({ game, detail }) {
  if (detail.cost === null) return "Void";
  if (!game.won) return outcomeText(game);
  if (detail.all_rooms) return `Mean ${formatNumber(detail.cost)} steps`;
  return `Found in ${formatCount(game.length, "step")}`;
}

/** @param {number} step */
function jumpTo(step) {
  playback.seek(step);
  scrollToBoard();
}

/** @param {AnalysedGame[]} games */
function showGames(games) {
  shownGames = games;
  panels.forEach(({ element, name, result, noteView }, index) => {
    const analysed = games[index];
    element.hidden = noteView.element.hidden = !analysed;
    if (!analysed) return;
    name.replaceChildren(nameLabel(analysed.name));
    result.className = analysed.game.won ? "badge" : "badge bad";
    result.textContent = resultText(analysed);
  });
  byId("screen").classList.toggle("two-boards", games.length > 1);
  byId("reviews").replaceChildren(...games.map((analysed) => reviewCard(analysed, jumpTo)));
  timeline.load(games);
}

/** @param {Address} address */
function showOptions(address) {
  const first = shownGames.at(0);
  const { width = 0, height = 0 } = first ? wholeArea(first.game) : {};
  const isLarge = Math.max(width, height) > LARGE_MAZE_SIDE[smallScreen.matches ? "phone" : "desktop"];
  fogOption.checked = address.flag("fog") ?? false;
  routeOption.checked = address.flag("way") ?? false;
  zoomOption.checked = address.flag("zoom") ?? (isLarge && smallScreen.matches);
  byId("screen").classList.toggle("large-maze", isLarge);
  byId("zoom-option").hidden = !isLarge && !zoomOption.checked;
  byId("fog-option").hidden = !first?.game.maze;
  byId("route-option").hidden = !first?.analysis.shortest.length;
}

/** @type {(changes: Fields, showsBoard: boolean) => Promise<void>} */
async function go(changes, showsBoard) {
  if ((await page.go(changes)) && showsBoard) scrollToBoard();
}

const page = followAddress(load, show);
const gameList = new GameList(go);
compareField.onchange = () => {
  // Past the end of the first game, the new rival may have no such step.
  const step = Math.floor(playback.position);
  go({ rival: compareField.value, step: step < shownGames[0].game.length && step }, true);
};
for (const option of [fogOption, routeOption, zoomOption]) {
  option.onchange = () => {
    saveInAddress({ [option.id]: Number(option.checked) });
    playback.redraw();
  };
}
onKey(
  (key) =>
    ({ n: () => gameList.openNeighbour(1), p: () => gameList.openNeighbour(-1), f: () => fogOption.click() })[key],
);
byId("legend").append(...sceneLegend());
