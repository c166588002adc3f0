// The pictures of the README. `scripts/browser pictures.js` makes them again, and needs ImageMagick for the GIF.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { picture, scenario, sees } from "./support.js";

const image = (name) => fileURLToPath(new URL(`../../docs/images/${name}`, import.meta.url));

scenario("icarus.gif", async ({ folder, run, read, serve, open }) => {
  run("labyrinth -p 0 -x 22 -y 8 --maze kruskal --braid 0.3 --seed 3 --record game.jsonl");
  const page = await open(`${await serve("arena view game.jsonl")}/?step=0`, { viewport: { width: 1250, height: 760 } });
  await sees(page, ".step-text", "Step 0 of");
  const frames = [];
  for (let step = 0; step <= JSON.parse(read("game.jsonl")).moves.length; step++) {
    await picture(page);
    frames.push(join(folder, `${step}.png`));
    await page.screenshot({ path: frames.at(-1), clip: await page.locator(".board").first().boundingBox() });
    await page.keyboard.press("ArrowRight");
  }
  const timed = ["-delay", "9", ...frames, "-delay", "200", frames.at(-1)];
  execFileSync("convert", ["+dither", ...timed, "-layers", "Optimize", image("icarus.gif")]);
});

scenario("leaderboard.png", async ({ run, write, serve, open }) => {
  const entries = (side, names) => names.split(" ").map((name) => `[[${side}]]\nname = "${name}"\nbuiltin = "${name}"\n`);
  write("tournament.toml", [
    "seed = 1\ngames = 2000\n",
    ...entries("icarus", "adaptive samedirection mostlyright random classicsamedirection classicrandom"),
    ...entries("daedalus", "prim hardest dfs circle void cheat"),
  ].join(""));
  run("arena run");
  const page = await open(await serve("arena view"), { viewport: { width: 1200, height: 400 }, deviceScaleFactor: 1.5 });
  await sees(page, "#pairings", "prim");
  await page.screenshot({ path: image("leaderboard.png"), fullPage: true });
});

scenario("ladder.png", async ({ start, open }) => {
  const lines = createInterface(start("arena serve --data data --port 0 --workers 2").stdout);
  const url = (await lines[Symbol.asyncIterator]().next()).value.match(/http:\S+/)[0];
  while (!(await (await fetch(`${url}/api/v1/standings`)).json()).complete) await setTimeout(500);
  const page = await open(`${url}/standings`, { viewport: { width: 1200, height: 400 }, deviceScaleFactor: 1.5 });
  await sees(page, "main", "adaptive");
  await page.screenshot({ path: image("ladder.png"), fullPage: true });
});
