// A phone is enough.

import assert from "node:assert/strict";
import { SETTINGS, builtin, corridor, openPlay, playCup, recordLine } from "./fixtures.js";
import { LANDSCAPE, PHONE, STILL, isInView, picture, press, scenario, sees, type } from "./support.js";

const SMALL_PHONE = { ...PHONE, viewport: { width: 320, height: 568 } };

/** All parts are in view together, and each board is large enough to read. */
async function together(page, ...parts) {
  for (const part of parts) await isInView(page, part);
  for (const stage of await page.locator(".stage:visible").all()) {
    const { width, height } = await stage.boundingBox();
    assert(width >= 200 && height >= 100, `a board has only ${width} × ${height} pixels`);
  }
}

for (const [name, phone] of Object.entries({ upright: PHONE, "on its side": LANDSCAPE, small: SMALL_PHONE })) {
  scenario(`A board stays in view with its controls on a phone that is ${name}`, async ({ write, serve, open }) => {
    write("games.jsonl", recordLine("bot", "rdlrulrrr").repeat(30));
    const [game, studio, record] = await Promise.all(["daedalus", "maze -g", "arena view games.jsonl"].map((line) => serve(line)));
    const page = await open(`${game}/play.html`, { ...phone, ...STILL });
    await sees(page, "#count", "0 of 500");
    await together(page, "#stage", "#pad");
    await press(page, "New maze");
    await together(page, "#stage", "#pad", "#count");
    await press(page, "Give up");
    await page.locator("#players button").last().click();
    await together(page, "#stage", "#players [aria-current=true]");

    await fetch(`${game}/awake`);
    await page.goto(game);
    await page.locator("#sessions button").last().click();
    await together(page, "#stage", "#steps");

    await page.goto(studio);
    await sees(page, "#title", "dfs");
    await press(page, "Carve another");
    await together(page, "#stage", "#playback");

    await page.goto(record);
    await press(page, /^Game 30/);
    await together(page, ".stage", "#timeline", "#playback");
    await page.getByLabel("Compare with").selectOption("random");
    await sees(page, ".player-1 .caption", "random");
    await together(page, ".player-0 .stage", ".player-1 .stage", "#timeline", "#playback");
  });
}

/** Waits until the first board has scrolled to show the room that lies this share of its width from the left. */
const followsTo = (page, share) =>
  page.waitForFunction((share) => {
    const { scrollLeft, scrollWidth, clientWidth } = document.querySelector(".stage");
    return scrollLeft > 0 && scrollLeft < share * scrollWidth && share * scrollWidth < scrollLeft + clientWidth;
  }, share);

scenario("A large maze scrolls and follows the player, also after a rotation", async (tools) => {
  const { url, page } = await openPlay(tools, corridor(100), "--reveal", { ...LANDSCAPE, ...STILL });
  await type(page, "d".repeat(50));
  await sees(page, "#count", "50 of 500");
  await followsTo(page, 51.5 / 53);
  await page.setViewportSize(PHONE.viewport);
  await followsTo(page, 51.5 / 53);
  await followsTo(await tools.open(url, PHONE), 0.5);

  tools.write("games.jsonl", recordLine("bot", "r".repeat(99), "victory", corridor(100), 500));
  await page.goto(`${await tools.serve("arena view games.jsonl")}/?step=70`);
  await followsTo(page, 0.7);

  await page.setViewportSize(LANDSCAPE.viewport);
  await page.goto(`${await tools.serve("maze 12x3 -g -a void --medium")}/?trace=${"r".repeat(11)}`);
  await sees(page, "#traced", "11 steps");
  await picture(page);
  await page.setViewportSize(PHONE.viewport);
  await followsTo(page, 11.5 / 12);
  assert.equal(await page.locator("#stage").evaluate((stage) => getComputedStyle(stage).overflowX), "auto");
});

/** Whether the last letter of each element's text can be seen. */
const endsAreVisible = (locator) =>
  locator.evaluateAll((elements) =>
    elements.map((element) => {
      element.scrollIntoView({ block: "center", inline: "end" });
      let text = element;
      while (text.lastChild) text = text.lastChild;
      const range = new Range();
      range.setStart(text, text.length - 1);
      range.setEnd(text, text.length);
      return range.getBoundingClientRect().right <= Math.min(element.getBoundingClientRect().right, innerWidth) + 1;
    }),
  );

scenario("Long names that differ only at the end can be told apart", async ({ write, run, serve, open }) => {
  const [first, second] = [1, 2].map((number) => `introduction-to-algorithms-winter-term-group-${number}`);
  const entries = (side, kind) => builtin(side, kind, first) + builtin(side, kind, second);
  write("cup.toml", SETTINGS + entries("icarus", "random") + entries("daedalus", "prim"));
  run("arena run cup.toml");
  const url = await serve("arena view cup.toml");
  const page = await open(url, PHONE);
  await sees(page, "#pairings", second);
  assert.deepEqual(await endsAreVisible(page.locator("#pairings th bdi")), [true, true, true, true]);
  await page.goto(`${url}/replay.html?run=1&rival=3`);
  await sees(page, ".player-1 .caption", second);
  assert.deepEqual(await endsAreVisible(page.locator(".caption b, #title")), [true, true, true]);

  const game = await serve("daedalus");
  await fetch(`${game}/awake`, { headers: { "labyrinth-player": first } });
  await page.goto(game);
  await sees(page, "#title", first);
  assert.deepEqual(await endsAreVisible(page.locator("#sessions .name, #title bdi")), [true, true]);
});

scenario("Axis labels do not collide, and one broken entry does not stretch the scale", async (tools) => {
  playCup(tools);
  const url = await tools.serve("arena view cup.toml");
  const standings = await (await fetch(`${url}/api/standings`)).json();
  const [model] = standings.icarus;
  const page = await tools.open("about:blank", SMALL_PHONE);
  await page.route("**/api/standings*", (route) => route.fulfill({ json: standings }));
  for (const entries of [
    [{ mean: 10_010, ci95: 12 }, { mean: 10_040, ci95: 12 }, { mean: 10_070, ci95: 12 }],
    [{ mean: 135, ci95: 2 }, { mean: 500, ci95: 0, faults: ["crashed"] }],
    [{ mean: 135, ci95: 2 }, { mean: 140, ci95: 2 }, { mean: 2000, ci95: 30 }],
    [{ mean: 135, ci95: 2 }, { mean: 140, ci95: 2 }, { mean: 141, ci95: 120 }],
  ]) {
    standings.icarus = entries.map((entry, index) => ({ ...model, name: `bot ${index}`, rank: index + 1, ...entry }));
    await page.goto(url);
    await page.locator("#icarus .tick").first().waitFor();
    await page.evaluate(() => new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame)));
    const boxes = await Promise.all((await page.locator("#icarus .tick:visible").all()).map((tick) => tick.boundingBox()));
    boxes.slice(1).forEach((box, index) => assert(box.x >= boxes[index].x + boxes[index].width + 2, "labels collide"));
    const [bar, plot] = await Promise.all([".interval", "tbody .plot"].map((part) => page.locator(`#icarus ${part}`).first().boundingBox()));
    assert(bar.width > plot.width / 6, `the scale is stretched by ${JSON.stringify(entries.at(-1))}`);
  }
});
