// The figures in docs/reference/speed.md. `scripts/browser speed.js` prints them.

import { scenario, sees } from "./support.js";

const FRAMES = 120;

async function reportFrames(name, page) {
  await page.getByRole("button", { name: "Pause" }).waitFor();
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () => (await tools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  const before = await busy();
  await page.evaluate(async (frames) => {
    while (frames--) await new Promise(requestAnimationFrame);
  }, FRAMES);
  console.log(`${name}: ${((((await busy()) - before) * 1000) / FRAMES).toFixed(1)} ms of CPU a frame`);
  await page.goto("about:blank");
}

scenario("Frames at 200×200", async ({ run, serve, open }) => {
  const studio = await serve("maze 200x200 -g --seed 1");
  for (const algorithm of ["dfs", "prim", "kruskal", "wilson"]) {
    await reportFrames(`Studio, ${algorithm}`, await open(`${studio}/?algorithm=${algorithm}`));
  }
  run("labyrinth -p 0 -x 200 -y 200 --seed 1 --record big.jsonl");
  const page = await open(`${await serve("arena view big.jsonl")}/?rival=random`);
  await sees(page, ".player-1 .caption", "random");
  await page.keyboard.press(" ");
  await reportFrames("Replay, two bots", page);
});

scenario("A record of 100,000 games", async ({ run, read, write, serve, open }) => {
  run("labyrinth -p 0 --seed 1 --times 1000 --record games.jsonl");
  write("games.jsonl", read("games.jsonl").repeat(100));
  const page = await open("about:blank");
  const began = performance.now();
  const url = await serve("arena view games.jsonl");
  const served = performance.now();
  await page.goto(url);
  await sees(page, ".review", "new rooms");
  console.log(`Serving after ${Math.round(served - began)} ms, first game shown after ${Math.round(performance.now() - began)} ms`);
});
