import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { SETTINGS, builtin, entry, hostFolder } from "./fixtures.js";
import { MARKUP, PHONE, picture, scenario, sees } from "./support.js";

function playTournament({ write, run }) {
  write("crash.js", `console.log(${JSON.stringify(MARKUP)}); fetch(process.argv[2] + "/awake").then(() => process.exit(3));`);
  write("cup.toml", [
    SETTINGS,
    builtin("icarus", "classicrandom"),
    builtin("icarus", "mostlyright"),
    entry("icarus", MARKUP, `command = "node crash.js {url}"`),
    builtin("daedalus", "void"),
    entry("daedalus", "outside", `command = ${JSON.stringify(`'${process.env.LABYRINTH_BINARIES}/daedalus' -p {port} -x {width} -y {height} --maze prim`)}`),
  ].join(""));
  run("arena run cup.toml");
  return JSON.parse(run("arena report cup.toml --json"));
}

/** From the rankings to a log, and on to two kinds of replay. */
async function tour(page, report) {
  await sees(page, "#icarus", MARKUP);
  for (const side of ["icarus", "daedalus"]) {
    const shown = await page.locator(`#${side} tr.entry`).evaluateAll((rows) =>
      rows.map((row) => [".rank", "bdi", "td:last-child"].map((cell) => row.querySelector(cell).textContent)),
    );
    assert.deepEqual(shown, report[side].map(({ rank, name, mean, ci95 }) => [String(rank), name, `${mean.toFixed(1)} ± ${ci95.toFixed(1)}`]));
  }
  assert(await page.locator("#icarus .interval").first().isVisible());

  await page.getByRole("button", { name: `${MARKUP} against void` }).click();
  await page.waitForURL(/pairing=/);
  await page.reload();
  await sees(page, "dialog pre", MARKUP);
  await sees(page, "dialog .notice", "crashed");
  await page.getByRole("button", { name: "Close" }).click();

  await page.getByRole("button", { name: "classicrandom against void" }).click();
  await page.getByRole("link", { name: "Replay 60 games" }).click();
  await sees(page, ".review", "29 into new rooms");
  await sees(page, ".review", "mean over all hiding places");
  await page.getByLabel("Compare with").selectOption({ label: "mostlyright" });
  await sees(page, ".player-1 .caption", "mostlyright");
  const costs = (await page.locator("#games .value").allTextContents()).map(Number);
  assert.deepEqual(costs, [...costs].sort((one, other) => other - one));
  assert(costs.length === 50 && costs[0] > costs[49]);

  await page.locator("#game-set").selectOption({ label: "mostlyright · outside" });
  await sees(page, "#timeline", "Rooms known");
  await sees(page, ".caption", "Found in");
  const atEnd = await picture(page);
  await page.getByRole("button", { name: "To the start" }).click();
  assert.notEqual(await picture(page), atEnd);
}

scenario("The Leaderboard leads to logs and replays, served or published", async (tools) => {
  const { folder, run, serve, open } = tools;
  const report = playTournament(tools);
  await tour(await open(await serve("arena view cup.toml")), report);

  run("arena report cup.toml --html site");
  await tour(await open(pathToFileURL(join(folder, "site/index.html")).href, PHONE), report);

  await tour(await open(`${await hostFolder(tools)}/site/index.html`), report);
});

scenario("A published site holds the scripts unchanged, and runs no injected one", async ({ folder, write, run, open, expectErrors }) => {
  write("cup.toml", SETTINGS + builtin("daedalus", "prim") + builtin("icarus", "random"));
  run("arena run cup.toml");
  run("arena report cup.toml --html site");
  const file = join(folder, "site/index.html");
  const html = readFileSync(file, "utf8");
  const { imports } = JSON.parse(html.match(/"importmap">(.*?)<\/script>/)[1]);
  for (const [name, url] of Object.entries(imports)) {
    const source = readFileSync(new URL(`../../${name.replace("/", "/web/")}`, import.meta.url), "utf8");
    assert.equal(await (await fetch(url)).text(), source, `${name} is published unchanged`);
  }

  const injected = `<script>self.ran = 1</script><script src="data:text/javascript,self.ran = 1"></script>`;
  write("site/index.html", html.replace("<main>", `<main>${injected}`));
  expectErrors(/Content Security Policy/);
  const page = await open(pathToFileURL(file).href);
  await sees(page, "#icarus", "random");
  assert.equal(await page.evaluate(() => self.ran), undefined);
});

scenario("The Leaderboard follows a run", async ({ write, run, start, serve, open }) => {
  const first = SETTINGS + builtin("daedalus", "prim") + builtin("icarus", "random");
  write("cup.toml", first);
  run("arena run cup.toml");
  const page = await open(await serve("arena view cup.toml"));
  await sees(page, "#summary", "1 bot against 1 maze builder, in 60 games");

  // Only a bot outside the sandbox sees a file that is written later.
  write("wait.js", `setInterval(() => require("fs").existsSync("go") && process.exit(), 20);`);
  write("cup.toml", first + entry("icarus", "late", `command = "node wait.js {port}"\nsandbox = false`));
  start("arena run cup.toml");
  await sees(page, "#finished", "1 of 2 pairings played");
  await sees(page, ".pending", "…");
  write("go", "");
  await page.locator("#running").waitFor({ state: "hidden" });
  await sees(page, "#icarus", "exited early");
});
