// A failed request is said, can be tried again, and leaves the page true.

import assert from "node:assert/strict";
import { MAZE, corridor, hostFolder, openPlay, playCup, recordLine } from "./fixtures.js";
import { INTERCEPTED, PHONE, STILL, downloaded, failOnce, isInView, noNotice, onNextRequest, press, scenario, sees, type } from "./support.js";

const NETWORK_ERRORS = /net::ERR_|status of 404/;

const practiceSessions = async (url) => (await (await fetch(`${url}/api/sessions`)).json()).sessions.filter((each) => each.practice);

scenario("Play goes on after an idle timeout and after a restart of the server", async (tools) => {
  const { url, command, page } = await openPlay(tools, corridor(5), "--idle-timeout 1");
  tools.expectErrors(NETWORK_ERRORS);
  await type(page, "d");
  await sees(page, "#count", "1 of 500");
  while ((await practiceSessions(url)).length > 0) await page.evaluate(() => new Promise(requestAnimationFrame));
  await type(page, "d");
  await sees(page, "#count", "2 of 500");
  await noNotice(page);

  await tools.stop(url);
  const probed = page.waitForEvent("requestfailed", (request) => request.method() === "HEAD");
  await type(page, "d");
  await probed;
  await sees(page, "#notice", "The server does not answer");
  await sees(page, "#count", "2 of 500");
  await tools.serve(command, url);
  await sees(page, "#count", "3 of 500");
  await noNotice(page);
  await type(page, "d");
  await sees(page, "#title", "You found it in 4 steps");
});

scenario("The Studio's notice of a lost server goes when it is back", async (tools) => {
  const url = await tools.serve("maze 5x4 -g --seed 1");
  const page = await tools.open(url, STILL);
  tools.expectErrors(NETWORK_ERRORS);
  await sees(page, "#title", "dfs");
  await tools.stop(url);
  const probed = page.waitForEvent("requestfailed", (request) => request.method() === "HEAD");
  await page.getByLabel("Algorithm").selectOption("prim");
  await sees(page, "#notice", "does not answer");
  await probed;
  await tools.serve("maze 5x4 -g --seed 1", url);
  await sees(page, "#title", "prim");
  await noNotice(page);
});

scenario("Play says that the server hangs, and is right when it wakes up", async (tools) => {
  const { url, page } = await openPlay(tools, corridor(5));
  tools.expectErrors(NETWORK_ERRORS);
  tools.signal(url, "SIGSTOP");
  await type(page, "dd");
  await sees(page, "#notice", "Still waiting");
  await sees(page, "#notice", "The server does not answer");
  tools.signal(url, "SIGCONT");
  await sees(page, "#count", "1 of 500");
  await noNotice(page);
});

scenario("Play counts what the server counts, if an answer is lost or a move arrives twice", async (tools) => {
  const { page } = await openPlay(tools, corridor(7), "--record games.jsonl", INTERCEPTED);
  tools.expectErrors(NETWORK_ERRORS);
  const loseAnswer = () => onNextRequest(page, "**/move/*", (route) => fetch(route.request().url()).then(() => route.abort()));
  await loseAnswer();
  await type(page, "d");
  await sees(page, "#count", "1 of 500");

  await loseAnswer();
  await failOnce(page, "**/api/progress*");
  await type(page, "d");
  await press(page, "Try again");
  await sees(page, "#count", "2 of 500");

  await onNextRequest(page, "**/move/*", (route) => fetch(route.request().url()).then(() => route.continue()));
  await type(page, "d");
  await sees(page, "#count", "4 of 500");
  await type(page, "dd");
  await sees(page, "#title", "You found it in 6 steps");
  assert.equal(JSON.parse(tools.read("games.jsonl")).moves, "rrrrrr");
});

scenario("Play announces a win, also if the comparison fails to load", async (tools) => {
  const { page } = await openPlay(tools, MAZE, "--reveal", INTERCEPTED);
  tools.expectErrors(NETWORK_ERRORS);
  await failOnce(page, "**/api/debrief*");
  await type(page, "ddd");
  await sees(page, "#title", "You found it in 3 steps");
  await press(page, "Try again");
  await sees(page, "#remark", "You beat");
  await noNotice(page);
});

scenario("A published Replay keeps list and board together when a file fails, and fetches it again", async (tools) => {
  playCup(tools);
  tools.run("arena report cup.toml --html site");
  const page = await tools.open(`${await hostFolder(tools)}/site/replay.html`, { ...PHONE, ...INTERCEPTED });
  tools.expectErrors(NETWORK_ERRORS);
  for (const [file, from, to] of [["2/index", "random", "classicrandom"], ["1/1", "classicrandom", "random"]]) {
    await sees(page, ".caption b", new RegExp(`^${from}$`));
    await failOnce(page, `**/data/${file}.js*`);
    await page.locator("#games button").last().scrollIntoViewIfNeeded();
    await page.locator("#game-set").selectOption({ label: `${to} · prim` });
    await sees(page, "#notice", "can't be loaded");
    await isInView(page, "#notice");
    assert.equal(await page.locator("#game-set :checked").textContent(), `${from} · prim`);
    assert.equal(new URL(page.url()).searchParams.get("run"), from);
    await press(page, "Try again");
    await sees(page, ".caption b", new RegExp(`^${to}$`));
    assert.equal(await page.locator("#game-set :checked").textContent(), `${to} · prim`);
    await noNotice(page);
  }
});

scenario("A notice is in front of a dialog, and goes when the server is back", async (tools) => {
  playCup(tools);
  const url = await tools.serve("arena view cup.toml");
  const page = await tools.open(url, PHONE);
  tools.expectErrors(NETWORK_ERRORS);
  await press(page, /^random against prim/);
  await sees(page, "dialog[open]", "Mean steps");
  await tools.stop(url);
  await sees(page, "#notice", "The server does not answer");
  await isInView(page, "#notice");
  await press(page, "Close");
  await press(page, /^classicrandom against prim/);
  await isInView(page, "#notice");
  await tools.serve("arena view cup.toml", url);
  await noNotice(page);
  await sees(page, "dialog[open] h2", "classicrandom against prim");
});

scenario("Every page can try its first request again", async (tools) => {
  playCup(tools);
  const [studio, game, cup] = await Promise.all(["maze -g", "daedalus", "arena view cup.toml"].map((line) => tools.serve(line)));
  const page = await tools.open("about:blank", STILL);
  tools.expectErrors(NETWORK_ERRORS);
  for (const [url, selector, text] of [
    [studio, "#title", "dfs"],
    [`${game}/play.html`, "#count", "0 of 500"],
    [game, "#sessions", "unnamed"],
    [cup, "#icarus", "random"],
    [`${cup}/replay.html`, ".caption", "random"],
  ]) {
    await page.route("**/api/*", (route) => route.abort());
    await page.goto(url);
    await sees(page, "#notice", "Try again");
    await page.unrouteAll();
    // A page that polls may recover before the click.
    await page.evaluate(() => document.querySelector("#notice button")?.click());
    await sees(page, selector, text);
    await noNotice(page);
  }
});

scenario("Studio's form names the maze on the page after a failure, and a failed download is said", async (tools) => {
  const page = await tools.open(await tools.serve("maze 5x4 -g --seed 1"), { ...STILL, ...INTERCEPTED });
  tools.expectErrors(NETWORK_ERRORS);
  await sees(page, "#title", "dfs");
  await failOnce(page, "**/api/events*");
  await page.getByLabel("Algorithm").selectOption("prim");
  await sees(page, "#notice", "does not answer");
  assert.equal(await page.getByLabel("Algorithm").inputValue(), "dfs");
  await press(page, "Try again");
  await sees(page, "#title", "prim");

  await failOnce(page, "**/api/download*");
  await page.getByRole("link", { name: "Text" }).click();
  const file = await downloaded(page, page.getByRole("button", { name: "Try again" }));
  assert.equal(String(file), tools.run("maze 5x4 -a prim --seed 1"));

  await failOnce(page, "**/api/events*");
  await page.goBack();
  await sees(page, "#notice", "does not answer");
  await press(page, "Try again");
  await sees(page, "#title", "dfs");
});

scenario("Replay lists the other games if the first one is damaged", async ({ write, serve, open, expectErrors }) => {
  write("games.jsonl", recordLine("bot", "uuuuu") + recordLine("bot", "rrr"));
  expectErrors(/status of 422/);
  const page = await open(await serve("arena view games.jsonl"));
  await sees(page, "#notice", "against the rules");
  await press(page, /^Game 2/);
  await sees(page, ".caption", "Found in 3 steps");
  await noNotice(page);
});
