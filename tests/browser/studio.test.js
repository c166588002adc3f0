import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { MARKUP, PHONE, STILL, downloaded, picture, scenario, sees } from "./support.js";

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
    const { queryString } = await import("viewer/address.js");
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

/** Drops a file on the page, as from a file manager. */
async function drop(page, name, content) {
  const dataTransfer = await page.evaluateHandle(([name, bytes]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, [name, [...Buffer.from(content)]]);
  await page.dispatchEvent("#stage", "drop", { dataTransfer });
}

scenario("Studio opens a dropped file, says how it read it, and traces from its start", async ({ serve, open, run, write, expectErrors }) => {
  const page = await open(await serve("maze -g"), STILL);
  await sees(page, "#title", "dfs");
  const tiles = "#####\n#E#S#\n#...#\n#####\n";
  await drop(page, `${MARKUP}.txt`, tiles);
  await sees(page, "#title", `${MARKUP}.txt · 5 × 4`);
  await sees(page, "#report", "Start: (3, 1), marked S");
  await sees(page, "#length", "4 steps");
  for (const key of "asaaw") await page.keyboard.press(key);
  await sees(page, "#traced", "Solved in 4 steps");
  write("tiles.txt", tiles);
  assert.equal(String(await downloaded(page, page.getByRole("link", { name: "JSON" }))), run("maze convert tiles.txt -f json"));

  await drop(page, "grid.csv", "S,1,0\n0,1,E\n");
  await sees(page, "#length", "None");
  await sees(page, "#report", "add --wall 0");
  await page.getByLabel("Walls").fill("0");
  await page.keyboard.press("Enter");
  await sees(page, "#length", "3 steps");
  await sees(page, "#command", "maze convert grid.csv --wall 0");

  expectErrors(/status of 400/);
  await drop(page, "letter.txt", "Dear reader");
  await sees(page, "#notice", "this text holds none");
  for (const name of ["b", "c", "d", "e"]) {
    await drop(page, `${name}.txt`, "Dear reader");
    await sees(page, "#notice", `${name}.txt`);
  }
  await sees(page, "#title", "grid.csv");
  await sees(page, "#length", "3 steps");
  write("sheet.pdf", await downloaded(page, page.getByRole("button", { name: "Make a PDF sheet" })));
  assert.equal(run("maze solve sheet.pdf -f json").match(/"solution":"(\w+)"/g).join(), '"solution":"rdr"');

  await drop(page, "odd.csv", "7,7,8\n9,7,8\n9,7,7\n");
  await sees(page, "#notice", "--wall");
  await page.getByLabel("Walls").fill("8,9");
  await page.keyboard.press("Enter");
  await sees(page, "#title", "odd.csv");
  await page.getByRole("button", { name: "Carve another" }).click();
  await sees(page, "#title", "dfs");
});

scenario("Studio opens a chosen picture, and a file of several mazes that needs many requests", async ({ serve, open, run, folder }) => {
  const page = await open(await serve("maze -g"), { ...STILL, ...PHONE });
  await sees(page, "#title", "dfs");
  run("maze 7x5 --seed 1 -o picture.png");
  run("maze 100x60 --seed 1 --count 3 -f tiles -o large.txt");
  const steps = (line) => run(line).match(/Shortest way: (\d+)/)[1].replace(/\B(?=(\d{3})+$)/g, ",");
  await page.locator("#file").setInputFiles(join(folder, "picture.png"));
  await sees(page, "#title", "picture.png · 7 × 5");
  await sees(page, "#length", `${steps("maze solve picture.png")} steps`);
  await page.locator("#file").setInputFiles(join(folder, "large.txt"));
  await sees(page, "#title", "large.txt · 201 × 121");
  await page.getByLabel("Maze number").fill("3");
  await page.keyboard.press("Enter");
  await sees(page, "#length", `${steps("maze solve large.txt --pick 3")} steps`);
});

/** Clicks a point of the picture, given as shares of its width and its height. */
async function clickPicture(page, across, down) {
  const { x, y, width, height } = await page.locator("#picture image").boundingBox();
  await page.mouse.click(x + across * width, y + down * height);
}

scenario("Studio draws the route on a dropped picture, and two clicks set its ends", async ({ serve, open, run, write, folder }) => {
  const page = await open(await serve("maze -g"), STILL);
  await sees(page, "#title", "dfs");
  const photo = readFileSync(new URL("../../maze/tests/maze/samples/lines.jpg", import.meta.url));
  write("lines.jpg", photo);
  await drop(page, "lines.jpg", photo);
  await sees(page, "#length", "7 steps");
  await sees(page, "#command", "maze solve lines.jpg -o solved.png");
  const bends = async () => (await page.locator("#picture .route").getAttribute("points")).split(" ").length;
  assert.equal(await bends(), 8);
  await clickPicture(page, 0.15, 0.15);
  await sees(page, "#click-hint", "Now click the goal");
  await clickPicture(page, 0.5, 0.15);
  await sees(page, "#length", "2 steps");
  run(await page.locator("#command").textContent());
  assert((await downloaded(page, page.getByRole("link", { name: "PNG" }))).equals(readFileSync(join(folder, "solved.png"))));
  await page.getByLabel("Trace").check();
  await sees(page, "#traced", "To trace a route");

  const rings = '<circle cx="50" cy="50" r="45"/><circle cx="50" cy="50" r="33"/><circle cx="50" cy="50" r="21"/>';
  await drop(page, "round.svg", `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100" fill="none" stroke="black">${rings}</svg>`);
  await sees(page, "#report", "Click the start and then the goal");
  await clickPicture(page, 0.5, 0.11);
  await clickPicture(page, 0.5, 0.89);
  await sees(page, "#length", "no steps");
  assert((await bends()) > 8);
  const sheet = await downloaded(page, page.getByRole("button", { name: "Make a PDF sheet" }));
  assert.equal(sheet.toString("latin1").match(/DCTDecode/g).length, 2);
});

scenario("Studio's sheet is the one that the command makes", async ({ serve, open, run, folder, expectErrors }) => {
  const page = await open(await serve("maze 9x7 -g -a prim --seed 5"), STILL);
  await sees(page, "#title", "prim");
  await page.getByLabel("Difficulty").selectOption("hard");
  await page.getByLabel("Paper").selectOption("letter");
  const button = page.getByRole("button", { name: "Make a PDF sheet" });
  run("maze sheet 9x7 -a prim --seed 5 --count 12 --per-page 2 --difficulty hard --paper letter -o same.pdf");
  assert((await downloaded(page, button)).equals(readFileSync(join(folder, "same.pdf"))));

  expectErrors(/status of 400/);
  await page.getByLabel("Title").fill("\ufdd0");
  await button.click();
  await sees(page, "#notice", "no font on this machine");
});
