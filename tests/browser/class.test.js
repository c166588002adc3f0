// A tournament as a class would hand it in, with every kind of trouble: on the Leaderboard and in the feedback.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { MARKUP, PHONE, picture, scenario, sees } from "./support.js";

const ours = (program) => `'${process.env.LABYRINTH_BINARIES}/${program}'`;
const BOT = `${ours("icarus")} --port {port} --times {times} --ia mostlyright --seed 1`;
const SERVER = `${ours("daedalus")} -p {port} -x {width} -y {height} --seed {seed}`;
const ODD_NAME = `</script>${MARKUP}`;

const entry = (side, name, key, value) =>
  `[[${side}]]\nname = ${JSON.stringify(name)}\n${key} = ${JSON.stringify(value)}\n`;

/** Returns the commit. */
function makeRepository({ folder, write }, name, build) {
  mkdirSync(join(folder, name));
  write(`${name}/labyrinth.toml`, `[icarus]\ncommand = ${JSON.stringify(BOT)}\nbuild = ${JSON.stringify(build)}\n`);
  const git = (...words) => execFileSync("git", words, { cwd: join(folder, name), encoding: "utf8", stdio: "pipe" });
  git("init");
  git("add", ".");
  git("-c", "user.name=Ada", "-c", "user.email=ada@example.com", "commit", "--no-gpg-sign", "-m", "Add the bot");
  return git("rev-parse", "HEAD").trim();
}

function playClass(tools) {
  const { write, run } = tools;
  const commit = makeRepository(tools, "ada", "echo 'compiled the bot of Ada'");
  makeRepository(tools, "bob", "sh -c 'echo missing semicolon; exit 1'");
  write("broken.js", `console.log(${JSON.stringify(`no model file ${ODD_NAME}`)}); process.exit(3);`);
  write(
    "class.toml",
    [
      "games = 6\naudit_games = 50\nseed = 1\nwidth = 6\nheight = 5\nsandbox = false\n",
      entry("icarus", "Ada", "repo", "ada"),
      entry("icarus", "Bob", "repo", "bob"),
      entry("icarus", "Cy", "repo", "missing"),
      entry("icarus", "Di", "command", BOT),
      entry("icarus", ODD_NAME, "builtin", "classicrandom"),
      entry("daedalus", "prim", "builtin", "prim"),
      entry("daedalus", "void", "builtin", "void"),
      entry("daedalus", "Eve", "command", `${SERVER} --maze cheattwo`),
      entry("daedalus", "Flo", "command", "node broken.js {port}"),
    ].join(""),
  );
  run("arena run class.toml");
  return { commit, report: JSON.parse(run("arena report class.toml --json")) };
}

async function checkLeaderboard(page, { commit, report }) {
  const openDetails = async (name) => {
    if (await page.locator("dialog").isVisible()) await page.getByRole("button", { name: "Close" }).click();
    await page.getByRole("button", { name, exact: typeof name === "string" }).click();
  };
  await sees(page, "#daedalus", "Without a rank");
  const eve = report.daedalus.find(({ name }) => name === "Eve");
  assert(eve.mean > 0, "Eve has a score, but no rank");
  assert.deepEqual(await page.locator("#daedalus .unranked bdi").allTextContents(), ["Eve", "Flo"]);
  assert.deepEqual(await page.locator("#daedalus .unranked .rank").allTextContents(), ["–", "–"]);
  assert.equal(await page.locator(".unranked .first").count(), 0);
  await sees(page, "#daedalus .reason", eve.audit.findings[0]);
  await sees(page, "#icarus-left-out", "Eve (the audit found it dishonest), Flo (it did not start).");
  await sees(page, "#summary", "in 54 games");

  await sees(page, "#icarus .facts", new RegExp(`^${commit.slice(0, 7)} · [\\d.]+ ms a move$`));
  await sees(page, "#icarus .reason", "It never started: the build failed");
  await sees(page, "#icarus .unranked", /Cy missing.*It never started: .*missing/);
  await openDetails("Ada");
  await sees(page, "dialog", commit);
  await sees(page, "dialog", "exactly the same moves as Di.");
  assert.equal(await page.getByRole("button", { name: "same moves" }).count(), 2);

  await openDetails("could not be audited");
  await sees(page, "dialog", "failed during its audit: crashed");
  await sees(page, "dialog pre", `no model file ${ODD_NAME}`);
  await openDetails(/^Bob against prim: not played/);
  await sees(page, "dialog", "Not played. Icarus never started: build failed");
  await sees(page, "dialog pre", "missing semicolon");
  await openDetails(/^Ada against Eve: .*not counted/);
  await sees(page, "dialog", "do not count toward the rank");
}

async function checkFeedback({ folder, open }, { commit, report }) {
  /** Opens a copy that has no other file beside it, as its author would. */
  const openAlone = (file, settings) => {
    mkdirSync(join(folder, "mail", file), { recursive: true });
    copyFileSync(join(folder, "feedback", file), join(folder, "mail", file, "page.html"));
    return open(pathToFileURL(join(folder, "mail", file, "page.html")).href, settings);
  };
  const ada = await openAlone("ada-icarus.html", PHONE);
  const { rank, mean } = report.icarus.find(({ name }) => name === "Ada");
  await sees(
    ada,
    "#result",
    `Rank${rank} of 3, shared with ${report.icarus.filter((other) => other.rank === rank).length - 1}`,
  );
  await sees(ada, "#result", `Mean steps${mean.toFixed(1)}`);
  await sees(ada, ".masthead", commit);
  await sees(ada, "#checks", "passed");
  await sees(ada, "#build", "compiled the bot of Ada");
  await sees(ada, ".review", "into new rooms");
  const atEnd = await picture(ada);
  await ada.keyboard.press("End");
  await ada.waitForFunction(() => scrollY > 0);
  await ada.getByRole("button", { name: "To the start" }).click();
  assert.notEqual(await picture(ada), atEnd);

  // The replayed games are the first of those that the full Replay lists in the same order.
  for (const [file, icarus, daedalus, order] of [
    ["ada-icarus.html", "Ada", "prim", "worst"],
    ["eve-daedalus.html", "Ada", "Eve", "best"],
  ]) {
    const page = await openAlone(file);
    await page.locator("#game-set").selectOption({ label: `${icarus} · ${daedalus}` });
    const { id } = report.pairings.find((pairing) => pairing.icarus === icarus && pairing.daedalus === daedalus);
    const full = await open(`${pathToFileURL(join(folder, "site/replay.html"))}?run=${id}&order=${order}`);
    await sees(full, "#games", "Game");
    const expected = (await full.locator("#games li").allTextContents()).slice(0, 3);
    assert.deepEqual(await page.locator("#games li").allTextContents(), expected);
  }

  const odd = await openAlone(
    readdirSync(join(folder, "feedback")).find((file) => file.startsWith("script")),
    PHONE,
  );
  await sees(odd, "h1", ODD_NAME);
  await sees(odd, ".caption", ODD_NAME);
  await sees(await openAlone("flo-daedalus.html", PHONE), "#audit pre", ODD_NAME);
  await sees(await openAlone("eve-daedalus.html"), "#result", "The audit found this Daedalus dishonest");
  const bob = await openAlone("bob-icarus.html");
  await sees(bob, "#faults", /build failed.*Against every opponent/);
  await sees(bob, "pre", "missing semicolon");
}

scenario("A class's troubles are explained on the Leaderboard, served or published", async (tools) => {
  const { folder, run, serve, open } = tools;
  const played = playClass(tools);
  await checkLeaderboard(await open(await serve("arena view class.toml")), played);
  run("arena report class.toml --html site");
  await checkLeaderboard(await open(pathToFileURL(join(folder, "site/index.html")).href, PHONE), played);
});

scenario("Each author gets a page that opens alone", async (tools) => {
  const played = playClass(tools);
  tools.run("arena report class.toml --html site");
  tools.run("arena report class.toml --feedback feedback");
  await checkFeedback(tools, played);
});
