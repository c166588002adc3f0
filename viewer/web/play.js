// Play: a person is Icarus, through the same routes as a bot.

import { animationLoop } from "viewer/animation.js";
import { Board, SIDES } from "viewer/board.js";
import { byId, choiceRow, icon, make, meter, replaceKeepingFocus, showNotice, typedById } from "viewer/dom.js";
import { formatCount, formatNumber } from "viewer/format.js";
import { Game, outcomeText } from "viewer/game.js";
import { onKey } from "viewer/keyboard.js";
import { drawScene, sceneLegend } from "viewer/scene.js";
import { jsonWithSeed, randomSeed } from "viewer/seed.js";
import { fetchApi, request } from "viewer/server.js";
import { saveInUrl, urlText } from "viewer/url.js";

/** @import { GameComparison, MazeKindInfo } from "viewer/api.js" */

/** @typedef {{ top: boolean, right: boolean, bottom: boolean, left: boolean }} Survey */
/** @typedef {{ name: string, game: Game }} Player */

const SERVERS_OWN = "server";
const KEYS = [
  ["arrowup", "w"],
  ["arrowright", "d"],
  ["arrowdown", "s"],
  ["arrowleft", "a"],
];
const ARROWS = ["M6 15l6-6 6 6", "M9 6l6 6-6 6", "M6 9l6 6 6-6", "M15 6l-6 6 6 6"];
const SWIPE_PIXELS = 32;
const STEPS_A_SECOND = 12;

const kindField = typedById("maze", HTMLSelectElement);
const sizeFields = ["width", "height"].map((id) => typedById(id, HTMLInputElement));

/** @type {string | null} The session's secret id, while its game goes on. */
let sessionId = null;
/** @type {Game | null} */
let shownGame = null;
let position = 0;
let queue = Promise.resolve();

const redraw = animationLoop((seconds) => {
  if (!shownGame) return false;
  const behind = shownGame.length - position;
  position = Math.min(position + Math.max(1, behind) * STEPS_A_SECOND * seconds, shownGame.length);
  drawScene(board, shownGame, position);
  return position < shownGame.length;
});
const board = new Board(byId("stage"), redraw);

/**
 * Keys come faster than the server answers, so every task waits for the one before.
 * @param {() => Promise<void>} task
 */
function enqueue(task) {
  queue = queue.then(task).catch(showNotice);
}

/** @param {Survey} survey */
const wallDigit = ({ top, right, bottom, left }) => (+top + 2 * +right + 4 * +bottom + 8 * +left).toString(16);

/** An open session would keep Daedalus from stopping. An error is ignored, since the session may have expired. */
async function endSession() {
  const id = sessionId;
  sessionId = null;
  if (id) await request(`sessions/${id}/done`, { keepalive: true }).catch(() => {});
}

/** @param {string} seed */
async function startGame(seed) {
  await endSession();
  const maze = kindField.value;
  const [width, height] = sizeFields.map((field) => field.valueAsNumber);
  /** @type {Record<string, string | number>} */
  const chosen = maze === SERVERS_OWN ? {} : { maze, width, height };
  saveInUrl({ width: null, height: null, maze, ...chosen, seed });
  const created = await request("sessions", {
    method: "POST",
    body: jsonWithSeed({ name: "browser", ...chosen }, seed),
  });
  sessionId = (await created.json()).id;
  const awake = await request(`sessions/${sessionId}/awake`);
  const limit = Number(awake.headers.get("labyrinth-max-steps"));
  const seen = wallDigit((await awake.json()).survey);
  showNotice("");
  byId("title").textContent = "Find the treasure";
  byId("controls").hidden = false;
  byId("results").hidden = true;
  position = 0;
  showGame(new Game({ moves: "", seen, max_steps: limit, outcome: null }));
  byId("stage").focus({ preventScroll: true });
}

/** @param {number} index An index into `SIDES`. */
async function move(index) {
  const game = shownGame;
  const side = SIDES[index];
  if (!sessionId || !game || (game.path[game.length].walls ?? 0) & side.wall) return;
  const { survey, victory } = await (await request(`sessions/${sessionId}/move/${side.name}`)).json();
  const outcome = victory ? "victory" : game.length + 1 >= game.maxSteps ? "out_of_steps" : null;
  // The first digit stands for the room before the move, which `extend` does not read.
  const seen = victory ? "" : `-${wallDigit(survey)}`;
  game.extend({ moves: side.name[0], seen, max_steps: game.maxSteps, outcome });
  showGame(game);
  if (outcome) await finish(game);
}

async function giveUp() {
  if (!sessionId || !shownGame) return;
  // The protocol has no request to give up. Waking again abandons the game.
  await request(`sessions/${sessionId}/awake`);
  shownGame.outcome = "abandoned";
  await finish(shownGame);
}

/** @param {Game} own */
async function finish(own) {
  /** @type {GameComparison} */
  const { tape: recording, flavours } = await fetchApi("debrief", { id: sessionId, game: 1 });
  await endSession();
  const you = { name: "You", game: recording ? new Game(recording) : own };
  const bots = flavours.map((flavour) => ({ name: flavour.name, game: new Game(flavour.tape) }));
  const beaten = bots.filter((bot) => costOf(bot) > costOf(you)).length;
  byId("title").textContent = own.won ? `You found it in ${formatCount(own.length, "step")}` : outcomeText(own);
  byId("remark").textContent = recording
    ? `You beat ${beaten} of the ${bots.length} built-in flavours. Choose one to see its route. One game is mostly luck.`
    : "Daedalus keeps his own mazes secret, unless he is started with --reveal.";
  byId("controls").hidden = true;
  byId("results").hidden = false;
  showResults(
    [you, ...bots].sort((one, other) => costOf(one) - costOf(other)),
    you,
  );
}

/** @param {Player} player */
const costOf = ({ game }) => (game.won ? game.length : game.maxSteps);

/**
 * @param {Player[]} players
 * @param {Player} chosen
 */
function showResults(players, chosen) {
  const highest = Math.max(...players.map(costOf));
  replaceKeepingFocus(
    byId("players"),
    players.map((player) => {
      const { won } = player.game;
      const cells = [
        make("span", "name", player.name),
        meter(costOf(player) / highest, won),
        make("span", "value", won ? formatNumber(costOf(player)) : "lost"),
      ];
      return choiceRow(cells, player === chosen, () => showResults(players, player));
    }),
  );
  position = chosen.game.length;
  showGame(chosen.game);
}

/** @param {Game} game */
function showGame(game) {
  shownGame = game;
  const walls = game.path[game.length].walls ?? 15;
  const doors = SIDES.filter((side) => !(walls & side.wall));
  padButtons.forEach((button, index) => (button.ariaDisabled = String(!doors.includes(SIDES[index]))));
  byId("doors").textContent = game.outcome
    ? ""
    : `Step ${game.length}. Open: ${doors.map((side) => side.name).join(", ")}.`;
  Object.assign(byId("count"), {
    hidden: false,
    textContent: `${formatNumber(game.length)} of ${formatCount(game.maxSteps, "step")}`,
  });
  redraw();
}

/** @param {number} index */
const queueMove = (index) => enqueue(() => move(index));

const padButtons = SIDES.map((side, index) => {
  const button = make(
    "button",
    { type: "button", ariaLabel: side.name, onclick: () => queueMove(index) },
    icon(ARROWS[index]),
  );
  button.style.gridArea = side.name;
  return button;
});

function listenForSwipes() {
  /** @type {PointerEvent | null} */
  let origin = null;
  board.element.onpointerdown = (event) => {
    origin = event;
    board.element.setPointerCapture(event.pointerId);
  };
  board.element.onlostpointercapture = () => (origin = null);
  board.element.onpointermove = (event) => {
    if (!origin) return;
    const x = event.clientX - origin.clientX;
    const y = event.clientY - origin.clientY;
    const distances = SIDES.map((side) => side.x * x + side.y * y);
    if (Math.max(...distances) < SWIPE_PIXELS) return;
    // One step for each swipe, since every step counts.
    origin = null;
    queueMove(distances.indexOf(Math.max(...distances)));
  };
}

async function loadMazeKinds() {
  /** @type {MazeKindInfo[]} */
  const kinds = await fetchApi("kinds");
  kindField.append(...kinds.map(({ name }) => new Option(name)), new Option("this server's own", SERVERS_OWN));
  kindField.value = urlText("maze") ?? kinds[0].name;
  const describe = () => {
    byId("summary").textContent = kinds[kindField.selectedIndex]?.summary ?? "The kind and size that bots get here.";
    for (const field of sizeFields) field.disabled = kindField.value === SERVERS_OWN;
  };
  kindField.onchange = describe;
  describe();
}

byId("pad").append(...padButtons);
byId("legend").append(...sceneLegend());
byId("give-up").onclick = () => enqueue(giveUp);
byId("settings").onsubmit = (event) => {
  event.preventDefault();
  enqueue(() => startGame(randomSeed()));
};
sizeFields[0].value = urlText("width") ?? "15";
sizeFields[1].value = urlText("height") ?? "10";
onKey((key) => {
  const index = KEYS.findIndex((keys) => keys.includes(key));
  return index < 0 || !sessionId ? undefined : () => queueMove(index);
});
listenForSwipes();
addEventListener("pagehide", endSession);
// The session ended when the page was left, so a page that comes back from the browser's cache must start anew.
addEventListener("pageshow", (event) => event.persisted && location.reload());
enqueue(loadMazeKinds);
enqueue(() => startGame(urlText("seed") || randomSeed()));
