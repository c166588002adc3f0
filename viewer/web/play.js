// Play: a person is Icarus, through the same routes as a bot.

import { Board, SIDES } from "./board.js";
import { ask, control, counted, frames, freshSeed, grouped, icon, make, meter, notify, onKey, part, refill, remember, request, row, setting, wholeSetting } from "./dom.js";
import { Journey, ending } from "./journey.js";
import { drawScene, sceneLegend } from "./scene.js";

/** @typedef {import("./journey.js").Tape} Tape */
/** @typedef {{ top: boolean, right: boolean, bottom: boolean, left: boolean }} Survey */
/** @typedef {{ name: string, journey: Journey }} Player */

const SERVERS_OWN = "server";
const KEYS = [["arrowup", "w"], ["arrowright", "d"], ["arrowdown", "s"], ["arrowleft", "a"]];
const ARROWS = ["M6 15l6-6 6 6", "M9 6l6 6-6 6", "M6 9l6 6 6-6", "M15 6l-6 6 6 6"];
const SWIPE_PIXELS = 32;
const STEPS_A_SECOND = 12;

const kindField = control("maze", HTMLSelectElement);
const sizeFields = ["width", "height"].map((id) => control(id, HTMLInputElement));

/** @type {string | null} The secret of the session, while its game goes on. */
let sessionId = null;
/** @type {Journey | null} */
let onBoard = null;
let moment = 0;
let turns = Promise.resolve();

const redraw = frames((seconds) => {
  if (!onBoard) return false;
  const behind = onBoard.length - moment;
  moment = Math.min(moment + Math.max(1, behind) * STEPS_A_SECOND * seconds, onBoard.length);
  drawScene(board, onBoard, moment);
  return moment < onBoard.length;
});
const board = new Board(part("stage"), redraw);

/**
 * Keys come faster than answers, so every exchange waits for the one before.
 * @param {() => Promise<void>} exchange
 */
function inTurn(exchange) {
  turns = turns.then(exchange).catch(notify);
}

/** @param {Survey} survey */
const wallDigit = ({ top, right, bottom, left }) => (+top + 2 * +right + 4 * +bottom + 8 * +left).toString(16);

/** An open session would keep Daedalus from stopping. One that has expired needs no ending. */
async function leave() {
  const id = sessionId;
  sessionId = null;
  if (id) await request(`sessions/${id}/done`, { keepalive: true }).catch(() => {});
}

/** @param {number} seed */
async function begin(seed) {
  await leave();
  const [maze, [width, height]] = [kindField.value, sizeFields.map((field) => field.valueAsNumber)];
  const chosen = maze === SERVERS_OWN ? { seed } : { maze, width, height, seed };
  remember({ width: null, height: null, maze, ...chosen });
  const created = await request("sessions", { method: "POST", body: JSON.stringify({ name: "browser", ...chosen }) });
  sessionId = (await created.json()).id;
  const awake = await request(`sessions/${sessionId}/awake`);
  const [limit, seen] = [Number(awake.headers.get("labyrinth-max-steps")), wallDigit((await awake.json()).survey)];
  notify("");
  part("title").textContent = "Find the treasure";
  [part("controls").hidden, part("results").hidden] = [false, true];
  moment = 0;
  showJourney(new Journey({ moves: "", seen, max_steps: limit, outcome: null }));
  part("stage").focus({ preventScroll: true });
}

/** @param {number} index A place in `SIDES`. */
async function move(index) {
  const [journey, side] = [onBoard, SIDES[index]];
  if (!sessionId || !journey || (journey.path[journey.length].walls ?? 0) & side.wall) return;
  const { survey, victory } = await (await request(`sessions/${sessionId}/move/${side.name}`)).json();
  const outcome = victory ? "victory" : journey.length + 1 >= journey.maxSteps ? "out_of_steps" : null;
  journey.extend({ moves: side.name[0], seen: victory ? "" : `-${wallDigit(survey)}`, max_steps: journey.maxSteps, outcome });
  showJourney(journey);
  if (outcome) await finish(journey);
}

async function giveUp() {
  if (!sessionId || !onBoard) return;
  // In the protocol, waking again is how a game is left.
  await request(`sessions/${sessionId}/awake`);
  onBoard.outcome = "abandoned";
  await finish(onBoard);
}

/** @param {Journey} own */
async function finish(own) {
  /** @type {{ tape: Tape | null, flavours: { name: string, tape: Tape }[] }} */
  const { tape, flavours } = await ask("debrief", { id: sessionId, game: 1 });
  await leave();
  const you = { name: "You", journey: tape ? new Journey(tape) : own };
  const bots = flavours.map(({ name, tape }) => ({ name, journey: new Journey(tape) }));
  const beaten = bots.filter((bot) => costOf(bot) > costOf(you)).length;
  part("title").textContent = own.won ? `You found it in ${counted(own.length, "step")}` : ending(own);
  part("remark").textContent = tape
    ? `You beat ${beaten} of the ${bots.length} built-in flavours. Choose one to see its way. One game is mostly luck.`
    : "Daedalus keeps his own mazes secret, unless he is started with --reveal.";
  [part("controls").hidden, part("results").hidden] = [true, false];
  showResults([you, ...bots].sort((one, other) => costOf(one) - costOf(other)), you);
}

/** @param {Player} player */
const costOf = ({ journey }) => (journey.won ? journey.length : journey.maxSteps);

/**
 * @param {Player[]} players
 * @param {Player} chosen
 */
function showResults(players, chosen) {
  const highest = Math.max(...players.map(costOf));
  refill(part("players"), players.map((player) => {
    const { won } = player.journey;
    const cells = [
      make("span", "name", player.name),
      meter(costOf(player) / highest, won),
      make("span", "value", won ? grouped(costOf(player)) : "lost"),
    ];
    return row(cells, player === chosen, () => showResults(players, player));
  }));
  moment = chosen.journey.length;
  showJourney(chosen.journey);
}

/** @param {Journey} journey */
function showJourney(journey) {
  onBoard = journey;
  const walls = journey.path[journey.length].walls ?? 15;
  const doors = SIDES.filter((side) => !(walls & side.wall));
  padButtons.forEach((button, index) => (button.ariaDisabled = String(!doors.includes(SIDES[index]))));
  part("doors").textContent = journey.outcome ? "" : `Step ${journey.length}. Open: ${doors.map((side) => side.name).join(", ")}.`;
  Object.assign(part("count"), { hidden: false, textContent: `${grouped(journey.length)} of ${counted(journey.maxSteps, "step")}` });
  redraw();
}

/** @param {number} index */
const go = (index) => inTurn(() => move(index));

const padButtons = SIDES.map((side, index) => {
  const button = make("button", { type: "button", ariaLabel: side.name, onclick: () => go(index) }, icon(ARROWS[index]));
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
    const [x, y] = [event.clientX - origin.clientX, event.clientY - origin.clientY];
    const reaches = SIDES.map((side) => side.x * x + side.y * y);
    if (Math.max(...reaches) < SWIPE_PIXELS) return;
    // One step for each swipe, since every step counts.
    origin = null;
    go(reaches.indexOf(Math.max(...reaches)));
  };
}

async function offerKinds() {
  /** @type {{ name: string, summary: string }[]} */
  const kinds = await ask("kinds");
  kindField.append(...kinds.map(({ name }) => new Option(name)), new Option("this server's own", SERVERS_OWN));
  kindField.value = setting("maze") ?? kinds[0].name;
  const describe = () => {
    part("summary").textContent = kinds[kindField.selectedIndex]?.summary ?? "The kind and size that bots get here.";
    for (const field of sizeFields) field.disabled = kindField.value === SERVERS_OWN;
  };
  kindField.onchange = describe;
  describe();
}

part("pad").append(...padButtons);
part("legend").append(...sceneLegend());
part("give-up").onclick = () => inTurn(giveUp);
part("settings").onsubmit = (event) => {
  event.preventDefault();
  inTurn(() => begin(freshSeed()));
};
sizeFields[0].value = setting("width") ?? "15";
sizeFields[1].value = setting("height") ?? "10";
onKey((key) => {
  const index = KEYS.findIndex((keys) => keys.includes(key));
  return index < 0 || !sessionId ? undefined : () => go(index);
});
listenForSwipes();
addEventListener("pagehide", leave);
// A page that comes back from the browser's cache has ended its session.
addEventListener("pageshow", (event) => event.persisted && location.reload());
inTurn(offerKinds);
inTurn(() => begin(wholeSetting("seed") ?? freshSeed()));
