// What is shown is what is chosen, and is current.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { MAZE, SETTINGS, builtin, entry, hostFolder, openPlay, playCup } from "./fixtures.js";
import { INTERCEPTED, STILL, downloaded, holdRequestDuring, noNotice, press, scenario, sees, type } from "./support.js";

scenario("Studio downloads the maze that was just typed, with the page's start and treasure", async ({ serve, open, run }) => {
  const page = await open(await serve("maze 8x5 -g --seed 1"), STILL);
  await sees(page, "#title", "dfs");
  await page.getByLabel("Seed").fill("2");
  assert.equal(String(await downloaded(page, page.getByRole("link", { name: "Text" }))), run("maze 8x5 --seed 2"));
  await sees(page, "#command", "--seed 2");
  assert.match(String(await downloaded(page, page.getByRole("link", { name: ".mazes" }))), /^8 5 0 0 7 4 /);
});

scenario("Studio shows the last choice, and leaves alone a field that is being typed in", async ({ serve, open }) => {
  const page = await open(await serve("maze 8x5 -g --seed 1"), { ...STILL, ...INTERCEPTED });
  await sees(page, "#title", "dfs");
  await holdRequestDuring(page, "**/api/maze*", async () => {
    await page.getByLabel("Width").fill("9");
    await type(page, ["Tab", "1"]);
  });
  await sees(page, "#title", "9 × 5");
  await type(page, ["2", "Tab"]);
  await sees(page, "#title", "9 × 12");
});

scenario("Open pages lose a deleted store, and keep to their pairing in the next one", async (tools) => {
  playCup(tools);
  const url = await tools.serve("arena view cup.toml");
  const [leaderboard, replay] = [await tools.open(`${url}/?pairing=2`), await tools.open(`${url}/replay.html?run=2`)];
  await sees(leaderboard, "dialog[open] h2", "classicrandom against prim");
  await sees(replay, ".caption", "classicrandom");
  rmSync(join(tools.folder, "cup.sqlite"));
  await sees(leaderboard, "#summary", "There are no results");
  assert(await leaderboard.locator("#icarus").isHidden());
  await leaderboard.reload();
  await sees(leaderboard, "#summary", "There are no results");
  await sees(replay, "#no-games", "No games");

  playCup(tools, ["classicrandom", "mostlyright"]);
  await sees(leaderboard, "#icarus", "mostlyright");
  await sees(leaderboard, "dialog[open] h2", "classicrandom against prim");
  await replay.locator("#game-set option", { hasText: "mostlyright" }).waitFor({ state: "attached" });
  await sees(replay, ".player-0 .caption", "classicrandom");
});

scenario("A site that is published again never mixes with what a cache has kept", async (tools) => {
  const { read, run, open } = tools;
  playCup(tools);
  run("arena report cup.toml --html site");
  const earlier = (path) => [path, read(`.${path}`)];
  const [page1, data1] = [earlier("/site/index.html"), ["standings", "1/index", "1/1"].map((name) => earlier(`/site/data/${name}.js`))];
  const cache = new Map();
  const url = await hostFolder(tools, cache);
  const page = await open(`${url}/site/index.html`);
  await press(page, /^classicrandom against prim/);
  await sees(page, "dialog[open]", "Mean steps");

  rmSync(join(tools.folder, "cup.sqlite"));
  playCup(tools, ["classicrandom", "mostlyright"]);
  run("arena report cup.toml --html site");
  await page.getByRole("link", { name: "Replay 60 games" }).click();
  await sees(page, ".caption", "classicrandom");

  for (const kept of [[page1], data1]) {
    for (const [path, content] of kept) cache.set(path, content);
    await page.goto(`${url}/site/${kept === data1 ? "replay" : "index"}.html`);
    await sees(page, "#notice", "published again");
    assert.equal(await page.locator("#icarus tr, #games li").count(), 0);
    cache.clear();
    await press(page, "Try again");
    await sees(page, kept === data1 ? ".caption" : "#icarus", "classicrandom");
    await noNotice(page);
  }
});

scenario("Replay and open dialogs follow a run", async (tools) => {
  const { write, start, open } = tools;
  playCup(tools, ["random"]);
  const url = await tools.serve("arena view cup.toml");
  write("wait.js", `setInterval(() => require("fs").existsSync("go") && process.exit(), 20);`);
  write("cup.toml", tools.read("cup.toml") + entry("icarus", "late", `command = "node wait.js {port}"`));
  start("arena run cup.toml");
  const [page, replay] = [await open(url), await open(`${url}/replay.html?step=3`)];
  await press(page, "late");
  await sees(page, "dialog[open]", "has not finished a game");
  assert.doesNotMatch(await page.locator("#summary").textContent(), /stopped/);
  write("go", "");
  await sees(page, "dialog[open]", "It never started");

  await page.locator("#running").waitFor({ state: "hidden" });
  playCup(tools, ["random", "mostlyright"]);
  await replay.getByLabel("Compare with").selectOption({ label: "mostlyright" });
  await sees(replay, ".player-1 .caption", "mostlyright");
  await sees(replay, ".step-text", "Step 3 of");
});

scenario("The Leaderboard mentions a pending audit and a killed run", async (tools) => {
  playCup(tools, ["random"]);
  const page = await tools.open(await tools.serve("arena view cup.toml"));
  tools.write("cup.toml", `audit_games = 1000000\n${tools.read("cup.toml")}`);
  const run = tools.start("arena run cup.toml");
  await sees(page, "#daedalus", "audit pending");
  run.kill("SIGSTOP");
  await sees(page, "#summary", /still pending, so the rankings may change\.\s*$/);
  run.kill("SIGKILL");
  await sees(page, "#summary", "The run has stopped");
});

scenario("Watch shows nothing of one bot under another's name, and follows the next session", async ({ write, serve, open }) => {
  write("one.mazes", MAZE);
  const url = await serve("daedalus --maze-file one.mazes --keep-running");
  const openSession = async (name, walk) => {
    const session = await (await fetch(`${url}/sessions`, { method: "POST", body: JSON.stringify({ name }) })).json();
    for (const route of ["awake", `walk/${walk}`]) await fetch(`${session.url}/${route}`);
    return session.url;
  };
  const playAs = async (name, walk) => {
    await fetch(`${url}/awake`, { headers: { "labyrinth-player": name } });
    await fetch(`${url}/walk/${walk}`);
  };
  const first = await openSession("first", "rd");
  const page = await open(url);
  await sees(page, "#steps", "2 of 500");
  await press(page, /^unnamed/);
  await sees(page, "#title", "unnamed");
  await sees(page, "#steps", "–");
  await page.goBack();
  await sees(page, "#steps", "2 of 500");
  await fetch(`${first}/done`);

  await playAs("ada", "rdurr");
  await sees(page, "#mean", "5.0");
  await playAs("bob", "rrr");
  await sees(page, "#sessions [aria-current=true]", "bob3.0");
  await sees(page, "#solved", "1 of 1");
  await fetch(`${url}/done`);
  await openSession("next", "r");
  await sees(page, "#title", "next · game 1");
  await sees(page, "#steps", "1 of 500");
});

/** A maze of two rooms. The server stops in the middle of its third game. */
const FLAKY_SERVER = `let games = 0;
require("http").createServer(({ url }, response) => {
  if (url === "/awake") games++;
  else if (games === 3) process.exit(1);
  const survey = { top: true, right: false, bottom: true, left: true };
  response.end(JSON.stringify({ survey, victory: url !== "/awake", message: "", error: false }));
}).listen(process.argv[2], "127.0.0.1");`;

scenario("Void games are listed last, and games that never began are called so", async ({ folder, write, run, serve, open }) => {
  write("flaky.js", FLAKY_SERVER);
  write("crash.js", `fetch(process.argv[2] + "/awake").then(() => process.exit(3));`);
  write("cup.toml", [
    `${SETTINGS.replace("60", "6")}restarts = 1\naudit_games = 10\n`,
    builtin("icarus", "random"),
    entry("icarus", "crash", `command = "node crash.js {url}"`),
    builtin("daedalus", "prim"),
    entry("daedalus", "flaky", `command = "node flaky.js {port}"`),
  ].join(""));
  run("arena run cup.toml");
  run("arena report cup.toml --html site");
  for (const url of [`${await serve("arena view cup.toml")}/replay.html`, pathToFileURL(join(folder, "site/replay.html"))]) {
    const page = await open(`${url}?run=2&order=best`);
    await sees(page, "#title", "flaky");
    assert.deepEqual(await page.locator("#games .value").allTextContents(), ["1", "1", "1", "1", "–", "–"]);
    await page.goto(`${url}?run=3&game=6`);
    await sees(page, ".caption", "Never began");
  }
});

scenario("A win on the last step beats the flavours that lost", async (tools) => {
  const { page } = await openPlay(tools, MAZE, "--reveal --max-steps 3");
  await type(page, "ddd");
  await sees(page, "#remark", "You beat");
  const lost = await page.locator("#players .value", { hasText: "lost" }).count();
  assert(lost > 0);
  assert.match(await page.locator("#remark").textContent(), new RegExp(`You beat ${lost} of`));
});
