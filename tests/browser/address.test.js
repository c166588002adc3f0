// The address holds what a page shows, and Back works.

import assert from "node:assert/strict";
import { corridor, openPlay, playCup, recordLine } from "./fixtures.js";
import { STILL, noNotice, picture, press, scenario, sees, type } from "./support.js";

scenario("Play resumes after a reload, after Watch and Back, and after New maze and Back", async (tools) => {
  const { page } = await openPlay(tools, corridor(43), "", STILL);
  await type(page, "d".repeat(40));
  await sees(page, "#count", "40 of 500");
  await page.waitForURL(/moves=r{40}/);
  await page.reload();
  await sees(page, "#count", "40 of 500");

  await type(page, "d");
  await sees(page, "#count", "41 of 500");
  await page.getByRole("link", { name: "Watch" }).click();
  await page.locator("#sessions button").first().waitFor();
  await page.goBack();
  await sees(page, "#count", "41 of 500");

  await press(page, "New maze");
  await sees(page, "#count", /^0 of 500/);
  await press(page, "Give up");
  await sees(page, "#title", "Abandoned");
  await page.reload();
  await sees(page, "#title", "Abandoned");
  await page.goBack();
  await sees(page, "#count", "41 of 500");
  await type(page, "d");
  await sees(page, "#title", "You found it in 42 steps");
});

scenario("Studio goes back to the maze and the trace before Carve another", async ({ serve, open }) => {
  const page = await open(await serve("maze 6x4 -g -a void --seed 7"), STILL);
  await sees(page, "#title", "void");
  await type(page, "dds");
  await press(page, "Carve another");
  await sees(page, "#command", /--seed (?!7$)/);
  const another = await page.locator("#command").textContent();
  await page.goBack();
  await sees(page, "#command", /--seed 7$/);
  await sees(page, "#traced", "Traced 3 steps");
  assert.equal(await page.getByLabel("Seed").inputValue(), "7");
  await page.goForward();
  await sees(page, "#command", another);

  await page.locator("#file").setInputFiles({ name: "tiles.txt", mimeType: "text/plain", buffer: Buffer.from("#####\n#S.E#\n#####\n") });
  await sees(page, "#title", "tiles.txt");
  await page.reload();
  await sees(page, "#title", "tiles.txt");
  await page.goBack();
  await sees(page, "#command", another);
});

scenario("Studio keeps a trace through all 40,000 rooms over a reload", async ({ serve, open }) => {
  const page = await open(await serve("maze 200x200 -g -a void --seed 1"), STILL);
  await sees(page, "#title", "void");
  const rows = (count) => `${"r".repeat(199)}d${"l".repeat(199)}d`.repeat(count / 2).slice(0, -1);
  await page.goto(`${page.url()}&trace=${rows(10)}`);
  await sees(page, "#traced", "Traced 1,999 steps");
  await type(page, "sdd");
  await sees(page, "#traced", "Traced 2,002 steps");
  await page.reload();
  await sees(page, "#traced", "Traced 2,002 steps");

  await page.goto(page.url().replace(/trace=\w+/, `trace=${rows(200)}`));
  await sees(page, "#traced", "Traced 39,999 steps");
  await page.reload();
  await sees(page, "#traced", "Traced 39,999 steps");
});

scenario("Replay keeps the step for a rival and while playing, and the game on another page", async ({ write, serve, open }) => {
  write("games.jsonl", recordLine("bot", "r".repeat(99), "victory", corridor(100), 500) + recordLine("bot", "rrr").repeat(60));
  const page = await open(`${await serve("arena view games.jsonl")}/?step=30`);
  await sees(page, ".step-text", "Step 30 of 99");
  await page.getByLabel("Compare with").selectOption("mostlyright");
  await sees(page, ".player-1 .caption", "mostlyright");
  await sees(page, ".step-text", "Step 30 of 99");
  await press(page, "Play");
  await page.waitForURL(/step=[4-8]\d/);
  await press(page, "Pause");

  await press(page, /^Game 7 /);
  await sees(page, "#title", "Game 7");
  await press(page, "Next page");
  await sees(page, "#page", "Page 2 of 2");
  const shared = await open(page.url());
  await sees(shared, "#title", "Game 7");
  await sees(shared, "#page", "Page 2 of 2");
  await page.goBack();
  await page.goBack();
  await sees(page, "#title", /Game 1$/);
  await sees(page, ".step-text", /Step [4-9]\d of 99/);
});

scenario("The Leaderboard links an audit's verdict, and Back closes it", async (tools) => {
  playCup(tools);
  const page = await tools.open(await tools.serve("arena view cup.toml"));
  await page.locator("#daedalus button.badge").click();
  await sees(page, "dialog", "The audit saw");
  await sees(await tools.open(page.url()), "dialog[open]", "The audit saw");
  await page.goBack();
  await page.locator("dialog").waitFor({ state: "hidden" });
  await page.goForward();
  await sees(page, "dialog[open]", "The audit saw");
  await page.keyboard.press("Escape");
  await page.waitForURL((url) => url.search === "");
});

scenario("A wrong value gives a sentence and a usable page", async (tools) => {
  const { serve, open, write, expectErrors } = tools;
  playCup(tools);
  write("games.jsonl", recordLine("bot", "rrr"));
  const [studio, game, record, cup] = await Promise.all(
    ["maze 6x4 -g --seed 1", "daedalus", "arena view games.jsonl", "arena view cup.toml"].map((line) => serve(line)),
  );
  expectErrors(/status of 404/);
  const page = await open("about:blank", STILL);
  for (const [start, selector, text, values] of [
    [`${studio}/?`, "#title", "dfs · 6 × 4", "width=500 width=2.5 algorithm=bogus seed=-1 braid=2 cells=huge graph=maybe trace=xyz trace=u step=9999 speed=0"],
    [`${game}/play.html?`, "#count", "0 of 500", "maze=bogus width=500 height=2.5 seed=1e3 moves=north"],
    [`${game}/?`, "#waiting", "waiting", "session=abc session=99"],
    [`${record}/?`, ".step-text", "Step 3 of 3", "run=9 game=9 game=-1 page=9 order=odd rival=nobody step=x fog=2"],
    [`${cup}/?`, "#icarus", "classicrandom", "pairing=99 icarus=nobody shade=pink"],
  ]) {
    for (const value of values.split(" ")) {
      await page.goto(start + value);
      await sees(page, "#notice", `“${value}” in the address is ignored, because`);
      await sees(page, selector, text);
      await page.waitForURL((url) => !url.search.slice(1).split("&").includes(value));
    }
  }
  await press(page, "random");
  await noNotice(page);

  await page.goto(`${studio}/?file=1`);
  await sees(page, "#notice", "no longer has this file");
  await sees(page, "#title", "dfs · 6 × 4");
  expectErrors(/status of 409/);
  await page.goto(`${game}/play.html?maze=void&width=3&height=3&seed=1&moves=uuuu`);
  await sees(page, "#notice", /Only \d moves? of those in the address fit/);
});

scenario("A switch that is 0 in the address is off", async ({ serve, open, write }) => {
  const studio = await open(`${await serve("maze -g -s")}/?graph=0&solve=0`, STILL);
  await sees(studio, "#title", "dfs");
  assert.equal(await studio.locator(".switch :checked").count(), 0);
  write("games.jsonl", recordLine("bot", "rrr"));
  const replay = await open(`${await serve("arena view games.jsonl")}/?fog=0&way=0&zoom=0`);
  await sees(replay, "#title", "Game 1");
  assert.equal(await replay.locator(".switch :checked").count(), 0);
});

scenario("The addresses of release 0.1.0 still open", async (tools) => {
  playCup(tools);
  const [studio, game, cup] = await Promise.all(["maze -g", "daedalus", "arena view cup.toml"].map((line) => tools.serve(line)));
  const page = await tools.open(`${studio}/?algorithm=void&width=4&height=3&braid=0.5&seed=9&graph=1&solve=1&cells=large&trace=rrd&speed=30`);
  const visit = async (url, ...expected) => {
    if (url) await page.goto(url);
    for (const [selector, text] of expected) await sees(page, selector, text);
    assert(await page.locator("#notice").isHidden());
  };
  await visit(null, ["#command", "maze 4x3 -a void --seed 9 --braid 0.5 -s"], ["#traced", "Traced 3 steps"], [".playback", "30/s"]);
  await visit(`${game}/play.html?maze=prim&width=30&height=20&seed=5`, ["#count", "0 of 2,000"]);
  await visit(`${game}/?session=0`, ["#sessions [aria-current=true]", "unnamed"]);
  await visit(`${cup}/?shade=mean&pairing=2`, ["dialog[open] h2", "classicrandom against prim"]);
  await visit(
    `${cup}/replay.html?run=2&order=number&page=2&game=55&rival=1&step=4&fog=1&way=1&zoom=1`,
    ["#title", "Game 55"], [".player-0 .caption", "classicrandom"], [".player-1 .caption", /^random/], ["#page", "Page 2"], [".step-text", "Step 4 of"],
  );
  assert.equal(await page.locator(".switch :checked").count(), 3);
  const atFour = await picture(page);
  await page.reload();
  await sees(page, ".step-text", "Step 4 of");
  assert((await picture(page)) === atFour);
});
