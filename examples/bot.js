// A bot that speaks HTTP: depth-first search, on Node's standard library alone.
//
// Play:   node bot.js --port 8013 --times 500
// Score:  arena score --bot "node bot.js" --suite quick

/** @typedef {"top" | "right" | "bottom" | "left"} Side */
/** @typedef {{survey: Record<Side, boolean>, victory: boolean, error: boolean}} Reply */
/** @typedef {{name: string, side: Side, dx: number, dy: number}} Direction */

/** @type {Direction[]} Clockwise, so that the way back is two places on. */
const DIRECTIONS = [
  { name: "up", side: "top", dx: 0, dy: -1 },
  { name: "right", side: "right", dx: 1, dy: 0 },
  { name: "down", side: "bottom", dx: 0, dy: 1 },
  { name: "left", side: "left", dx: -1, dy: 0 },
];

/** @type {(name: string, otherwise: number) => number} */
const flag = (name, otherwise) =>
  process.argv.includes(name) ? Number(process.argv[process.argv.indexOf(name) + 1]) : otherwise;

/** @type {(path: string) => Promise<Reply>} */
const ask = async (path) => {
  const response = await fetch(`http://127.0.0.1:${flag("--port", 8013)}${path}`);
  return /** @type {Promise<Reply>} */ (response.json());
};

/** @returns {Promise<void>} */
async function play() {
  let reply = await ask("/awake");
  let [x, y] = [0, 0];
  const visited = new Set(["0,0"]);
  /** @type {Direction[]} */
  const wayBack = [];
  // This bot never walks into a wall, so an error means that the game is over.
  while (!reply.victory && !reply.error) {
    // A better choice starts here.
    const onward = DIRECTIONS.find(({ side, dx, dy }) => !reply.survey[side] && !visited.has(`${x + dx},${y + dy}`));
    const direction = onward ?? wayBack.pop();
    if (!direction) return;
    if (onward) wayBack.push(DIRECTIONS[(DIRECTIONS.indexOf(onward) + 2) % 4]);
    x += direction.dx;
    y += direction.dy;
    visited.add(`${x},${y}`);
    reply = await ask(`/move/${direction.name}`);
  }
}

/** @returns {Promise<void>} */
async function main() {
  for (let game = 0; game < flag("--times", 1); game++) await play();
  // The servers of 2015 hang up instead of answering.
  await ask("/done").then(console.log, () => {});
}

main();
