// Replay: a finished game, alone or beside another in the same maze.

import { analyse } from "./analysis.js";
import { Board } from "./board.js";
import { control, counted, grouped, make, notify, onKey, part, remember, setting, wholeSetting } from "./dom.js";
import { Journey, ending } from "./journey.js";
import { library } from "./library.js";
import { review } from "./review.js";
import { drawScene, sceneLegend, wholeFrame } from "./scene.js";
import { Shelf } from "./shelf.js";
import { Timeline } from "./timeline.js";
import { Transport } from "./transport.js";

/** @typedef {import("./review.js").Reviewed} Reviewed */
/** @typedef {import("./library.js").Shown} Shown */
/** @typedef {{ key: string, name: string, group: string, load: () => Promise<Shown> }} Rival */

const LARGEST_EASY_SIDE = 40;

const rivalField = control("rival", HTMLSelectElement);
const [fog, way, zoom] = ["fog", "way", "zoom"].map((id) => control(id, HTMLInputElement));

/** @type {Reviewed[]} */
let onShow = [];
let rivalKey = setting("rival") ?? "";
let firstStep = wholeSetting("step");
let openings = 0;

const transport = new Transport(part("transport"), (moment) => {
  timeline.point(moment);
  onShow.forEach(({ journey, analysis, shown }, index) => {
    const { board, tally } = seats[index];
    const view = { fog: fog.checked, zoom: zoom.checked, noTreasure: shown.all_rooms, way: way.checked ? analysis.shortest : [] };
    drawScene(board, journey, moment, view);
    tally.textContent = counted(journey.known, "room");
  });
});
const timeline = new Timeline(part("timeline"), transport.scrubber);

const seats = [0, 1].map((index) => {
  const [name, tally, result] = [make("b"), make("span", "quiet"), make("span")];
  const stage = make("div", { className: "stage", role: "img", ariaLabel: "The maze and the rooms that were walked" });
  const caption = make("div", "caption", make("i", "key line"), name, tally, result);
  const seat = make("div", { className: `player-${index}`, hidden: index > 0 }, caption, stage);
  part("boards").append(seat);
  return { seat, name, tally, result, board: new Board(stage, transport.redraw) };
});

/** @type {(name: string, shown: Shown) => Reviewed} */
function prepare(name, shown) {
  const journey = new Journey(shown.tape);
  // Where only the rooms seen are known, this makes the frame hold them all from the first step on.
  journey.seek(journey.length);
  return { name, shown, journey, analysis: analyse(journey, !shown.all_rooms) };
}

/**
 * @param {import("./library.js").Catalogue} catalogue
 * @param {import("./library.js").Run} run
 * @param {number} game
 */
async function openGame(catalogue, run, game) {
  const opening = ++openings;
  const shown = await library.game(run.id, game);
  /** @type {Rival[]} */
  const rivals = [
    ...(shown.twins ?? []).map(([id, twin]) => {
      const player = catalogue.runs.find((other) => other.id === id)?.player ?? `Run ${id}`;
      const name = twin === game ? player : `${player}, game ${grouped(twin)}`;
      return { key: String(id), name, group: "In the same maze", load: () => library.game(id, twin) };
    }),
    ...catalogue.flavours.map((name) => ({ key: name, name, group: "Built in", load: () => library.game(run.id, game, name) })),
  ];
  const rival = rivals.find(({ key }) => key === rivalKey);
  const games = [prepare(run.player, shown), ...(rival ? [prepare(rival.name, await rival.load())] : [])];
  if (opening !== openings) return;

  notify(catalogue.warnings.map((warning) => `In ${catalogue.title}, ${warning}.`).join("\n"));
  part("title").replaceChildren(`Game ${grouped(game)}`, make("small", {}, run.daedalus === null ? "" : ` · ${run.daedalus}`));
  offerRivals(rivals, rival);
  rivalField.onchange = () => {
    rivalKey = rivalField.value;
    remember({ rival: rivalKey || null });
    openGame(catalogue, run, game).catch(notify);
  };
  present(games);
}

/**
 * @param {Rival[]} rivals
 * @param {Rival | undefined} chosen
 */
function offerRivals(rivals, chosen) {
  const groups = [...new Set(rivals.map(({ group }) => group))].map((label) =>
    make("optgroup", { label }, ...rivals.filter(({ group }) => group === label).map(({ name, key }) => new Option(name, key))),
  );
  rivalField.replaceChildren(new Option(chosen ? "Show alone" : "Compare with…", ""), ...groups);
  Object.assign(rivalField, { value: chosen?.key ?? "", hidden: rivals.length === 0 });
}

/** @param {Reviewed[]} games */
function present(games) {
  onShow = games;
  seats.forEach(({ seat, name, result }, index) => {
    const game = games[index];
    seat.hidden = !game;
    if (!game) return;
    const { journey, shown } = game;
    name.textContent = game.name;
    result.className = journey.won ? "badge" : "badge bad";
    result.textContent = !journey.won ? (shown.fault ? "Fault" : ending(journey))
      : shown.all_rooms ? `Mean ${grouped(shown.cost ?? 0)} steps` : `Found in ${counted(journey.length, "step")}`;
  });
  const { width, height } = wholeFrame(games[0].journey);
  const isVast = part("boards").classList.toggle("vast", Math.max(width, height) > LARGEST_EASY_SIDE);
  part("zoom-option").hidden = !isVast && !zoom.checked;
  part("fog-option").hidden = !games[0].journey.maze;
  part("way-option").hidden = games[0].analysis.shortest.length === 0;
  part("reviews").replaceChildren(...games.map((game) => review(game, (step) => {
    transport.seek(step);
    part("boards").scrollIntoView({ block: "nearest" });
  })));
  timeline.load(games);
  const length = Math.max(...games.map(({ journey }) => journey.length));
  transport.speed = wholeSetting("speed") ?? Math.max(8, length / 40);
  transport.load(length, firstStep ?? length);
  firstStep = null;
}

async function startReplay() {
  const catalogue = await library.catalogue();
  if (catalogue.runs.length === 0) throw new Error("No games are finished yet.");
  part("source").textContent = `Games in ${catalogue.title}`;
  const shelf = new Shelf(catalogue.runs, (run, game) => openGame(catalogue, run, game).catch(notify));
  onKey((key) => ({ n: () => shelf.shift(1), p: () => shelf.shift(-1), f: () => fog.click() })[key]);
  shelf.restore();
}

for (const option of [fog, way, zoom]) {
  option.checked = setting(option.id) !== null;
  option.onchange = () => {
    remember({ [option.id]: option.checked });
    transport.redraw();
  };
}
part("legend").append(...sceneLegend());
startReplay().catch(notify);
