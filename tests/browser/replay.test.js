import assert from "node:assert/strict";
import { recordLine as line } from "./fixtures.js";
import { MARKUP, PHONE, picture, scenario, sees } from "./support.js";

scenario("Replay opens the costliest game, and says where its steps went", async ({ write, serve, open }) => {
  write("games.jsonl", `${line(MARKUP, "rrr")}${line(MARKUP, "rdlrulrrr")}{"version":1,"pla`);
  const page = await open(await serve("arena view games.jsonl"));
  await sees(page, "#title", "Game 2");
  await sees(page, "#notice", "line 3 is left out: it is cut off");
  await sees(page, ".caption", MARKUP);
  await sees(page, ".review", "5 into new rooms2 walking back2 in detours");
  await sees(page, ".review", "The treasure lay 3 steps from the start");
  await sees(page, ".review", "Step 1Turned away 2 steps from the treasure, and took 4 steps to get as near again");
  await sees(page, ".review", "Step 3Walked 5 steps where 3 would have done");
  await page.getByRole("button", { name: "Step 3" }).click();
  await sees(page, ".step-text", "Step 3 of 9");
  await page.keyboard.press("n");
  await sees(page, "#title", "Game 1");
  await page.getByRole("button", { name: "Game 2" }).click();
  await sees(page, ".step-text", "Step 9 of 9");
  await page.keyboard.press(" ");
  await page.getByRole("button", { name: "Pause" }).waitFor();
});

scenario("Replay plays, steps and scrubs, and its address holds all that is shown", async ({ write, serve, open }) => {
  write("games.jsonl", line("slow", "rdlrulrrr") + line("quick", "rrr"));
  const page = await open(await serve("arena view games.jsonl"));
  await sees(page, ".step-text", "Step 9 of 9");
  for (const [key, step] of [["Home", 0], ["ArrowRight", 1], [" ", 9], ["ArrowLeft", 8]]) {
    await page.keyboard.press(key);
    await sees(page, ".step-text", `Step ${step} of 9`);
  }
  await page.getByLabel("Compare with").selectOption("mostlyright");
  await sees(page, ".player-1 .caption", "mostlyright");
  await page.getByLabel("Compare with").selectOption({ label: "quick" });
  await sees(page, ".player-1 .caption", /quick.*Found in 3 steps/);
  const { width } = await page.locator("#timeline").boundingBox();
  await page.locator("#timeline").click({ position: { x: (width * 2) / 9, y: 30 } });
  await sees(page, ".step-text", "Step 2 of 9");
  const clear = await picture(page);
  await page.keyboard.press("+");
  await page.keyboard.press("f");
  assert.notEqual(await picture(page), clear);

  await page.waitForURL(/fog=1/);
  const shared = await open(page.url());
  await sees(shared, ".playback", "Step 2 of 9Speed15/s");
  assert(await picture(shared) === await picture(page));
  await sees(await open(page.url(), PHONE), ".player-1 .caption", "quick");
});

scenario("Replay fetches a long record a page at a time", async ({ write, serve, open }) => {
  write("games.jsonl", line("bot", "rrr").repeat(20_000) + line("bot", "rl", "abandoned"));
  const page = await open(await serve("arena view games.jsonl"));
  await sees(page, "#title", "Game 20,001");
  await sees(page, ".review", "costs 20 steps");
  await page.getByLabel("Order").selectOption("number");
  await sees(page, "#title", /Game 1$/);
  await page.getByLabel("Next page").click();
  await sees(page, "#games li", "Game 51");
  await sees(page, "#page", "Page 2 of 401");
  const fetched = await page.evaluate(() =>
    performance.getEntriesByType("resource").filter(({ name }) => name.includes("/api/")).reduce((sum, { decodedBodySize }) => sum + decodedBodySize, 0),
  );
  assert(fetched < 20_000, `${fetched} bytes`);
});

scenario("Replay shows and zooms the largest maze", async ({ run, serve, open }) => {
  run("labyrinth --port 0 --width 200 --height 200 --max-steps 3000 --seed 1 --record games.jsonl");
  const page = await open(await serve("arena view games.jsonl"));
  await sees(page, ".step-text", "Step 3,000 of 3,000");
  const whole = await picture(page);
  await page.getByLabel("Zoom").check();
  assert.notEqual(await picture(page), whole);
});
