import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { PHONE, picture, scenario, sees } from "./support.js";

const STILL = { reducedMotion: "reduce" };

scenario("Studio carves, and painting step by step gives the picture of painting at once", async ({ serve, open }) => {
  const page = await open(await serve("maze 20x14 -g --seed 4 -a prim"));
  await page.getByRole("button", { name: "Pause" }).click();
  await page.keyboard.press("Home");
  const walled = await picture(page);
  for (let press = 0; press < 12; press++) {
    await page.keyboard.press("Shift+ArrowRight");
    await picture(page);
  }
  await page.waitForURL(/step=120/);
  const shared = await open(page.url());
  await sees(shared, ".step-text", "Step 120 of");
  assert.notEqual(await picture(page), walled);
  assert(await picture(shared) === await picture(page));

  await page.getByLabel("Graph").check();
  assert.notEqual(await picture(page), await picture(shared));
});

scenario("Studio's events end in the maze that the command prints, for every algorithm", async ({ serve, open }) => {
  const page = await open(await serve("maze -g"), { ...STILL, ...PHONE });
  await sees(page, "#title", "dfs · 25 × 25");
  const wrong = await page.evaluate(async () => {
    const { Carving } = await import("viewer/carving.js");
    const { fetchApi } = await import("viewer/server.js");
    const { queryString } = await import("viewer/url.js");
    const names = [];
    for (const [algorithm] of (await fetchApi("studio")).algorithms) {
      const choice = { algorithm, width: 9, height: 6, seed: 3, braid: 0.3 };
      const carving = new Carving(9, 6, await (await fetch(`api/events${queryString(choice)}`)).arrayBuffer());
      carving.seek(carving.length);
      const walls = Array.from({ length: 54 }, (_, room) => (carving.appearanceOf(room % 9, Math.floor(room / 9)) & 15).toString(16));
      if (walls.join("") !== (await fetchApi("maze", choice)).walls) names.push(algorithm);
    }
    return names;
  });
  assert.deepEqual(wrong, []);
});

scenario("Studio follows its form, solves, and downloads what its command makes", async ({ serve, open, run }) => {
  const page = await open(await serve("maze 8x5 --ui"), STILL);
  await sees(page, "#title", "dfs · 8 × 5");
  await page.getByLabel("Algorithm").selectOption("wilson");
  await page.getByLabel("Seed").fill("18446744073709551615");
  await page.keyboard.press("Tab");
  await sees(page, "#command", "maze 8x5 -a wilson --seed 18446744073709551615");
  await sees(page, "#summary", "random walks");
  const unsolved = await picture(page);
  await page.getByLabel("Solve").check();
  assert.notEqual(await picture(page), unsolved);

  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Text" }).click()]);
  assert.equal(readFileSync(await download.path(), "utf8"), run(await page.locator("#command").textContent()));
});

scenario("Studio traces by dragging and by keys, but not through walls", async ({ serve, open }) => {
  const page = await open(await serve("maze 4x3 -g -a void --large"), STILL);
  await sees(page, "#title", "void");
  await picture(page);
  const { x, y, width, height } = await page.locator(".board").boundingBox();
  assert(width > 4 * 50);
  await page.mouse.move(x + 30, y + 30);
  await page.mouse.down();
  await page.mouse.move(x + width + 100, y + 30);
  await page.mouse.up();
  await sees(page, "#traced", "Traced 3 steps");
  for (const key of "wdsaas") await page.keyboard.press(key);
  await sees(page, "#traced", "Traced 7 steps");
  await page.mouse.click(x + width - 30, y + height - 30);
  await sees(page, "#traced", "Solved in 9 steps, 4 more than needed");
  await page.waitForURL(/trace=rrrdlldrr/);
  await sees(await open(page.url()), "#traced", "Solved in 9 steps");
});
