// A bot's notes in Replay, and how the pages lead to the game that is wanted.

import assert from "node:assert/strict";
import { MAZE, SETTINGS, builtin, recordLine } from "./fixtures.js";
import { MARKUP, PHONE, STILL, isInView, press, scenario, sees, type } from "./support.js";

const withNotes = (line, notes) => `${JSON.stringify({ ...JSON.parse(line), notes })}\n`;

/** The red, green and blue near the lower left corner of a room of MAZE, on the layer above the floor. */
const markOf = (page, x, y) =>
  page.evaluate(async ([x, y]) => {
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    const context = document.querySelector(".board").lastChild.getContext("2d");
    const point = context.getTransform().transformPoint({ x: x - 0.35, y: y + 0.35 });
    // Chromium warns if the pixels of one canvas are read often.
    const copy = document.createElement("canvas").getContext("2d");
    copy.drawImage(context.canvas, -Math.floor(point.x), -Math.floor(point.y));
    return [...copy.getImageData(0, 0, 1, 1).data.slice(0, 3)].join();
  }, [x, y]);

scenario("Replay shows a note beside its move, and marks by their offset from the start", async ({ write, serve, open }) => {
  const notes = [
    { step: 0, text: `${MARKUP}\n@room 2 1 red plan\n@room nonsense\n` },
    { step: 1, text: "@clear\r\n@room -1 0 #00f\n@room 1 0 0.25\n" },
    { step: 2, text: "found it\n" },
  ];
  write("games.jsonl", withNotes(recordLine("bot", "rr", "victory", MAZE.replace("4 2 0", "4 2 1")), notes));
  const page = await open(await serve("arena view games.jsonl"), STILL);
  await sees(page, ".note", "Note at step 2, at the endfound it");
  assert.deepEqual([await markOf(page, 0, 0), await markOf(page, 2, 0), await markOf(page, 3, 1)], ["0,0,255", "0,0,0", "0,0,0"]);
  await type(page, ["Home"]);
  await sees(page, ".note:not(.earlier)", "Note at step 0, before going right");
  assert.equal(await page.locator(".note pre").first().textContent(), `${MARKUP}\n@room nonsense`);
  assert.deepEqual([await markOf(page, 0, 0), await markOf(page, 3, 1)], ["0,0,0", "255,0,0"]);
  await type(page, ["ArrowRight"]);
  await sees(page, ".note.earlier", "Note at step 0");

  await page.getByLabel("Compare with").selectOption("mostlyright");
  await sees(page, ".player-1 .caption", "mostlyright");
  assert.equal(await page.locator(".note:visible").count(), 1);
  await isInView(await open(page.url(), PHONE), ".note");
});

scenario("A game that is opened by its number is selected in the list, and N goes on from there", async (tools) => {
  tools.write("games.jsonl", recordLine("bot", "rrr").repeat(200));
  const page = await tools.open(`${await tools.serve("arena view games.jsonl --game 130")}/?game=130`);
  await sees(page, "#games [aria-current=true]", "Game 130");
  await isInView(page, "#games [aria-current=true]");
  await type(page, "n");
  await sees(page, "#title", "Game 131");
  for (const number of [2, 1]) {
    await press(page, "Previous page");
    await sees(page, "#page", `Page ${number} of 4`);
  }
  await page.waitForURL(/page=1/);
  await sees(await tools.open(page.url()), "#page", "Page 1 of 4");
});

scenario("Watch says that a bot has gone silent, and follows one that plays", async ({ write, serve, open }) => {
  write("one.mazes", MAZE);
  const url = await serve("daedalus --maze-file one.mazes");
  const awake = async (name) => {
    const session = await (await fetch(`${url}/sessions`, { method: "POST", body: JSON.stringify({ name }) })).json();
    await fetch(`${session.url}/awake`);
  };
  await awake("stuck");
  const page = await open(url);
  await sees(page, "#state", /Silent for \d+ s/);
  await sees(page, "#sessions", "stucksilent");
  await awake("lively");
  await sees(page, "#title", "lively");
});

scenario("A heat map says that it scrolls, but only if it does", async ({ write, run, serve, open }) => {
  const opponents = ["a", "b", "c", "d", "e", "f"].map((name) => builtin("daedalus", "prim", name));
  write("cup.toml", [SETTINGS, builtin("icarus", "classicrandom"), ...opponents].join(""));
  run("arena run cup.toml");
  const page = await open(await serve("arena view cup.toml"), PHONE);
  await page.locator("#scroll-hint").waitFor();
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.locator("#scroll-hint").waitFor({ state: "hidden" });
});
