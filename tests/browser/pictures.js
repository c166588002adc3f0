// The pictures of the manual. `scripts/browser pictures.js` makes them again, and needs ImageMagick for the GIF.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { startLadder, typeCredentials } from "./ladder-support.js";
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

scenario("ladder.png and editor.png", async (tools) => {
  const { url } = await startLadder(tools, "");
  while (!(await (await fetch(`${url}/api/v1/standings`)).json()).complete) await setTimeout(500);
  const page = await tools.open(`${url}/standings`, { viewport: { width: 1280, height: 860 }, deviceScaleFactor: 1.25 });
  await sees(page, "main", "adaptive");
  await page.screenshot({ path: image("ladder.png"), clip: { x: 0, y: 0, width: 1280, height: 560 } });

  await page.goto(`${url}/sign-up?next=/editor`);
  await typeCredentials(page, "ada");
  await sees(page, ".code-copy .keyword", "class");
  await page.keyboard.press("Control+Enter");
  await page.locator("#score li", { hasText: "adaptive" }).waitFor({ timeout: 90_000 });
  await sees(page, "#playback", /Step [3-9][0-9]/);
  await page.screenshot({ path: image("editor.png") });
});
