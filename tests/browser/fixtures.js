// Mazes, records and tournaments that several tests use.

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";

/** Four rooms in a row, with a dead end below the second. The treasure is three steps right of the start. */
export const MAZE = "4 2 0 0 3 0 d157d457";

/** One row of rooms, from the start at its left end to the treasure at its right end. */
export const corridor = (rooms) => `${rooms} 1 0 0 ${rooms - 1} 0 d${"5".repeat(rooms - 2)}7`;

export const recordLine = (player, moves, outcome = "victory", maze = MAZE, maxSteps = 20) =>
  `${JSON.stringify({ version: 1, player, game: 1, max_steps: maxSteps, maze, moves, outcome })}\n`;

export const SETTINGS = "games = 60\nseed = 1\nwidth = 6\nheight = 5\n";

export const entry = (side, name, how) => `[[${side}]]\nname = ${JSON.stringify(name)}\n${how}\n`;
export const builtin = (side, name, shownAs = name) => entry(side, shownAs, `builtin = "${name}"`);

/** Plays `cup.toml`: these flavours against `prim`. */
export function playCup({ write, run }, flavours = ["random", "classicrandom"]) {
  write("cup.toml", [SETTINGS, builtin("daedalus", "prim"), ...flavours.map((name) => builtin("icarus", name))].join(""));
  run("arena run cup.toml");
}

/** Serves the folder as a static host does. A file in `cache` is served in place of the one on disk. */
export async function hostFolder({ folder, atEnd }, cache = new Map()) {
  const types = { ".html": "text/html", ".js": "text/javascript" };
  const host = createServer(({ url }, response) => {
    const path = url.split("?")[0];
    const file = join(folder, path);
    if (!existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": types[extname(file)] }).end(cache.get(path) ?? readFileSync(file));
  }).listen(0, "127.0.0.1");
  atEnd(() => host.close());
  await once(host, "listening");
  return `http://127.0.0.1:${host.address().port}`;
}

/** Play, in the one maze of a file. */
export async function openPlay({ write, serve, open }, maze, flags = "", settings = {}) {
  write("one.mazes", maze);
  const command = `daedalus --maze-file one.mazes ${flags}`.trim();
  const url = await serve(command);
  const page = await open(`${url}/play.html?maze=server`, settings);
  await page.locator("#count").waitFor();
  return { url, command, page };
}
