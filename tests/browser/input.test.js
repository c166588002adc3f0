// Input goes where it is meant.

import assert from "node:assert/strict";
import { MAZE, corridor, openPlay, recordLine } from "./fixtures.js";
import { INTERCEPTED, PHONE, STILL, holdRequestDuring, picture, press, scenario, sees, touch, type } from "./support.js";

/** Opens a list with the mouse, and chooses the option that begins with `letters`. */
async function chooseWithMouse(page, label, letters) {
  await page.getByLabel(label).first().click();
  await type(page, [...letters, "Enter"]);
}

/** Returns a function that gives the centre of a room of the Studio on the screen. */
async function roomFinder(page, width) {
  await picture(page);
  const board = await page.locator(".board").boundingBox();
  const cell = Math.round((board.width - 20) / width);
  const margin = (board.width - cell * width) / 2;
  return (x, y) => ({ x: board.x + margin + (x + 0.5) * cell, y: board.y + margin + (y + 0.5) * cell });
}

scenario("After a list or a button was used, keys go to the maze", async (tools) => {
  const studio = await tools.open(await tools.serve("maze 5x4 -g"), STILL);
  await sees(studio, "#title", "dfs");
  await chooseWithMouse(studio, "Algorithm", "vo");
  await sees(studio, "#title", "void");
  await type(studio, "s");
  await sees(studio, "#traced", "Traced 1 step");
  await studio.getByLabel("Algorithm").click();
  await type(studio, ["Escape", "s"]);
  await sees(studio, "#traced", "Traced 2 steps");
  assert.equal(await studio.getByLabel("Algorithm").inputValue(), "void");

  tools.write("games.jsonl", recordLine("bot", "rdlrulrrr"));
  const replay = await tools.open(`${await tools.serve("arena view games.jsonl")}/?step=2&speed=1`);
  await chooseWithMouse(replay, "Compare with", "m");
  await sees(replay, ".player-1 .caption", "mostlyright");
  await type(replay, ["ArrowDown", "ArrowRight"]);
  await sees(replay, ".step-text", "Step 3 of 9");
  assert.equal(await replay.getByLabel("Compare with").inputValue(), "mostlyright");
  await replay.getByLabel("Fog").click();
  await type(replay, " ");
  await press(replay, "Pause");
  assert(await replay.getByLabel("Fog").isChecked());

  const { page: play } = await openPlay(tools, MAZE);
  await chooseWithMouse(play, /^Maze/, "vo");
  await type(play, ["d", "ArrowDown"]);
  await sees(play, "#count", "2 of 500");
  assert.equal(await play.locator("#maze").inputValue(), "void");
});

scenario("A list that is reached by keyboard keeps its arrows, and leaves the others to the maze", async ({ write, serve, open }) => {
  write("games.jsonl", recordLine("bot", "rdlrulrrr"));
  const page = await open(`${await serve("arena view games.jsonl")}/?step=2`);
  await page.getByLabel("Shortest route").click();
  await type(page, ["Tab", "ArrowDown"]);
  await page.locator(".player-1 .caption").waitFor();
  const first = await page.getByLabel("Compare with").inputValue();
  await type(page, ["ArrowRight"]);
  await sees(page, ".step-text", "Step 3 of");
  assert.equal(await page.getByLabel("Compare with").inputValue(), first);
  await type(page, ["ArrowDown"]);
  await page.waitForURL((url) => url.searchParams.get("rival") !== first);
});

scenario("A right click or a scroll leaves the trace alone, and a cut can be undone", async ({ serve, open }) => {
  const url = `${await serve("maze 10x10 -g -a void")}/?trace=dddddrrrrr`;
  const page = await open(url, STILL);
  await sees(page, "#traced", "Traced 10 steps");
  const { x, y } = (await roomFinder(page, 10))(0, 2);
  await page.mouse.click(x, y, { button: "right" });
  await type(page, "d");
  await sees(page, "#traced", "Traced 11 steps");
  await page.mouse.click(x, y);
  await sees(page, "#traced", "Traced 2 steps");
  await press(page, "Undo");
  await sees(page, "#traced", "Traced 11 steps");
  await type(page, ["Control+z"]);
  await sees(page, "#traced", "Traced 10 steps");

  const phone = await open(url, { ...STILL, ...PHONE });
  await sees(phone, "#traced", "Traced 10 steps");
  const room = await roomFinder(phone, 10);
  await touch(phone, [room(0, 4), room(0, 3), room(0, 1)]);
  await phone.waitForFunction(() => scrollY > 0);
  assert.match(await phone.locator("#traced").textContent(), /10 steps/);
});

scenario("A finger drags the trace through medium cells, and a tap cuts it", async ({ serve, open }) => {
  const page = await open(await serve("maze 30x30 -g -a void --medium"), { ...STILL, ...PHONE });
  await sees(page, "#title", "void");
  const room = await roomFinder(page, 30);
  await touch(page, [[0, 0], [1, 0], [2, 0], [3, 0], [3, 1], [3, 2], [3, 3]].map(([x, y]) => room(x, y)));
  await sees(page, "#traced", "Traced 6 steps");
  await touch(page, [room(2, 0)]);
  await sees(page, "#traced", "Traced 2 steps");
  await touch(page, [room(7, 5), room(5, 5), room(3, 5)]);
  await page.waitForFunction(() => document.querySelector("#stage").scrollLeft > 0);
  assert.match(await page.locator("#traced").textContent(), /2 steps/);
});

scenario("Tracing during the carving skips to its end", async ({ serve, open }) => {
  const page = await open(`${await serve("maze 9x9 -g -a binarytree --seed 1")}/?speed=1`);
  await page.getByRole("button", { name: "Pause" }).waitFor();
  await type(page, "ds");
  await sees(page, "#traced", /Traced \d step/);
  await sees(page, ".step-text", /Step (\d+) of \1$/);
});

scenario("Play takes a swipe in a corner of the panel", async (tools) => {
  const { page } = await openPlay(tools, corridor(9), "", PHONE);
  const { x, y, height } = await page.locator("#stage").boundingBox();
  for (const [steps, top] of [[1, y + 4], [2, y + height - 4]]) {
    await touch(page, [{ x: x + 4, y: top }, { x: x + 60, y: top }, { x: x + 160, y: top }]);
    await sees(page, "#count", `${steps} of 500`);
  }
});

scenario("A held key stops when it is released, also on a slow link", async (tools) => {
  const { page } = await openPlay(tools, corridor(30), "--record games.jsonl", INTERCEPTED);
  await holdRequestDuring(page, "**/move/*", async () => {
    for (let repeat = 0; repeat < 10; repeat++) await page.keyboard.down("ArrowRight");
    await page.keyboard.up("ArrowRight");
  });
  await press(page, "Give up");
  await sees(page, "#title", "Abandoned");
  assert.equal(JSON.parse(tools.read("games.jsonl").split("\n")[0]).moves, "r");
});

scenario("A click on a list is not lost when the list changes under it", async ({ write, serve, open }) => {
  write("one.mazes", MAZE);
  const url = await serve("daedalus --maze-file one.mazes");
  const session = await (await fetch(`${url}/sessions`, { method: "POST", body: `{"name":"bot"}` })).json();
  await fetch(`${session.url}/awake`);
  const page = await open(url);
  await sees(page, "#title", "bot");
  await page.getByRole("button", { name: /^unnamed/ }).hover();
  await page.mouse.down();
  await fetch(`${session.url}/walk/rrr`);
  await sees(page, "#totals", "1 game");
  await page.mouse.up();
  await sees(page, "#sessions [aria-current=true]", "unnamed");
  await sees(page, "#sessions", "bot3.0");
});
