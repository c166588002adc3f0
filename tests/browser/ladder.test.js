import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { startLadder, typeCredentials } from "./ladder-support.js";
import { LANDSCAPE, MARKUP, PHONE, isInView, noNotice, picture, press, scenario, sees } from "./support.js";

const SETTINGS = `
title = ${JSON.stringify(MARKUP)}
flavours = ["samedirection", "classicrandom"]
mazes = ["prim", "backtrack"]
rules = { games = 20, audit_games = 40 }
`;

async function upload(page, folder) {
  execFileSync("tar", ["czf", "bot.tar.gz", "bot"], { cwd: folder });
  await page.getByLabel("Or upload a file").setInputFiles(join(folder, "bot.tar.gz"));
  await page.getByRole("button", { name: "Submit" }).press("Enter");
}

const fits = async (page) =>
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${page.url()} is too wide`);

scenario("a newcomer with a phone signs up, submits, and watches the bot's worst game", async (tools) => {
  const { url } = await startLadder(tools, SETTINGS);
  const page = await tools.open(`${url}/sign-up`, PHONE);
  await typeCredentials(page, "ada-lovelace-of-ockham-and-ashby");
  tools.run("arena new bot --language python");
  await upload(page, tools.folder);

  await page.waitForURL(/submissions\/1/);
  const standings = await tools.open(`${url}/standings`);
  await page.evaluate(() => (window.wasNotReloaded = true));
  await page.locator(".stages [aria-current]", { hasText: "ranked" }).waitFor({ timeout: 90_000 });
  assert(await page.evaluate(() => window.wasNotReloaded));
  await sees(page, "#progress", /Icarus: rank \d of 3/);
  await sees(page, "#log", "Practice of the Icarus against prim");
  await fits(page);

  await page.getByRole("link", { name: "Watch its worst games" }).press("Enter");
  await sees(page, ".review", "where the steps went");
  const atEnd = await picture(page);
  await page.keyboard.press("Home");
  assert.notEqual(await picture(page), atEnd);
  await fits(page);

  await page.locator("#games button").nth(1).click();
  for (const part of [".stage", "#playback"]) await isInView(page, part);
  await page.goBack();
  await page.locator("#games li:first-child [aria-current=true]").waitFor();
  await page.setViewportSize(LANDSCAPE.viewport);
  await page.locator("#games button").nth(1).click();
  for (const part of [".stage", "#playback"]) await isInView(page, part);
  await page.setViewportSize(PHONE.viewport);

  await sees(standings, "#icarus", "ada-lovelace");
  assert.equal(await standings.locator("#icarus tbody .interval").count(), 3);
  await page.goto(`${url}/standings`);
  await page.getByRole("link", { name: "ada-lovelace" }).press("Enter");
  await page.locator(".rank-chart circle").waitFor();
  assert(await page.getByAltText("The badge").evaluate((image) => image.decode().then(() => image.naturalWidth > 0)));
  await fits(page);
  await page.getByLabel("Compare with").selectOption("classicrandom");
  await page.getByRole("button", { name: "Compare" }).press("Enter");
  await sees(page, ".list", "backtrack");
  await fits(page);
  await page.getByRole("link", { name: "Watch both in one maze" }).press("Enter");
  await sees(page, ".review", "classicrandom");

  for (const path of ["/standings", "/rules", "/api", "/account", "/seasons", "/submit"]) {
    await page.goto(url + path);
    await fits(page);
  }
});

scenario("a failure's log stays text, and the organiser runs a season", async (tools) => {
  const { url, link } = await startLadder(tools, SETTINGS);
  const page = await tools.open(link);
  await typeCredentials(page, "org");
  await sees(page, "#accounts", "organiser");

  await page.goto(`${url}/submit`);
  tools.run("arena new bot --language python");
  tools.write("bot/markup", MARKUP);
  tools.write("bot/labyrinth.toml", `${tools.read("bot/labyrinth.toml")}build = "sleep 1; cat markup; false"`);
  await upload(page, tools.folder);
  await sees(page, "#progress", "can't be built");
  await sees(page, "#log", MARKUP);

  await page.goto(`${url}/seasons`);
  await page.getByLabel("Name").fill(MARKUP);
  await page.getByLabel("Deadline").fill("2999-01-01T12:00");
  await page.getByRole("button", { name: "Open the season" }).click();
  await sees(page, "h1", MARKUP);
  await page.getByLabel("Start the final").check();
  await page.getByRole("button", { name: "Close the season" }).click();
  await sees(page, ".masthead", /Deadline: (?!2999)/);
  await page.locator("#seed").waitFor({ timeout: 90_000 });
  assert.equal(await page.locator("#daedalus tbody tr").count(), 2);
  await page.setViewportSize(PHONE.viewport);
  await fits(page);
  await page.goto(`${url}/organiser`);
});

scenario("the ladder says a lost connection and a wrong address in plain words", async (tools) => {
  const { url } = await startLadder(tools, SETTINGS);
  const page = await tools.open(`${url}/standings`, PHONE);
  tools.expectErrors(/ERR_INTERNET_DISCONNECTED|status of 40[05]/);
  await page.context().setOffline(true);
  await sees(page, "#notice", "The server does not answer");
  await page.context().setOffline(false);
  await press(page, "Try again");
  await page.waitForResponse(`${url}/standings`);
  await noNotice(page);

  for (const path of ["/compare?role=minotaur", "/bots/minotaur/ada", "/seasons/first", "/sign-out"]) {
    await page.goto(url + path);
    await sees(page, "main", "No page has this address");
  }
});
