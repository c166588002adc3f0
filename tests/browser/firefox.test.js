// One whole visit to each page in Firefox. Playwright drives only its own build of it, so this uses Puppeteer.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { MAZE, playCup } from "./fixtures.js";
import { LANDSCAPE, PHONE, picture, scenario, tooWide, type } from "./support.js";

assert(process.env.FIREFOX, "Firefox is missing: install it (apt-get install firefox-esr), or set FIREFOX");
const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX });
after(() => browser.close());

/** Like `scenario`, and gives `body` a tab. */
function visit(name, body) {
  scenario(`Firefox: ${name}`, async (tools) => {
    const page = await browser.newPage();
    const errors = [];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(String(error)));
    try {
      await page.setViewport({ width: 1280, height: 720 });
      await body(page, tools);
      assert.deepEqual(errors, []);
      assert.equal(await page.$$eval("#notice .notice", (notices) => notices.map((each) => each.textContent).join()), "");
      assert.deepEqual(await page.evaluate(tooWide), [], "the page is too wide");
    } finally {
      await page.close();
    }
  });
}

const sees = (page, selector, text) =>
  page
    .waitForFunction(
      (selector, text) => [...document.querySelectorAll(selector)].some((each) => each.checkVisibility() && each.textContent.includes(text)),
      { polling: 50 },
      selector,
      text,
    )
    .catch((cause) => assert.fail(`${selector} does not show “${text}”: ${cause}`));

const back = (page) => page.evaluate(() => history.back());

const fitsWindow = async (page, ...selectors) => {
  for (const selector of selectors) {
    const { top, bottom } = await page.$eval(selector, (element) => element.getBoundingClientRect().toJSON());
    assert(top >= 0 && bottom > top && bottom <= page.viewport().height + 1, `${selector} is from ${top} to ${bottom}`);
  }
};

visit("Play and Watch", async (page, { write, serve }) => {
  write("one.mazes", MAZE);
  const url = await serve("daedalus --maze-file one.mazes --reveal");
  await page.setViewport(LANDSCAPE.viewport);
  await page.goto(`${url}/play.html?maze=server`);
  await sees(page, "#count", "0 of 500");
  await fitsWindow(page, "#stage", "#pad");
  await type(page, ["ArrowRight", "s"]);
  await sees(page, "#count", "2 of 500");
  await page.reload();
  await sees(page, "#count", "2 of 500");

  for (const route of ["awake", "walk/rrr"]) await fetch(`${url}/${route}`);
  await Promise.all([page.waitForNavigation(), page.click("nav a")]);
  await sees(page, "#state", "Found the treasure");
  await sees(page, "#steps", "3 of 500");
  await back(page);
  await sees(page, "#count", "2 of 500");
  await page.click("[aria-label=up]");
  await type(page, "dd");
  await sees(page, "#title", "You found it in 5 steps");
  await sees(page, "#remark", "You beat");
});

visit("Studio", async (page, { serve }) => {
  await page.goto(await serve("maze 6x4 -g --seed 7 --large"));
  await sees(page, "#title", "dfs");
  await page.focus("#algorithm");
  await type(page, "vo");
  await sees(page, "#title", "void");
  await type(page, "s");
  await sees(page, "#traced", "Traced 1 step");
  await picture(page);
  const { x, y, width } = await (await page.$(".board")).boundingBox();
  await page.mouse.move(x + 30, y + 85);
  await page.mouse.down();
  await page.mouse.move(x + width - 30, y + 85);
  await page.mouse.up();
  await sees(page, "#traced", "Traced 6 steps");
  await page.click("#another");
  await sees(page, "#traced", "To trace");
  await back(page);
  await sees(page, "#traced", "Traced 6 steps");
  await sees(page, "#command", "maze 6x4 -a void --seed 7");
});

async function leaderboardAndReplay(page, url) {
  await page.setViewport(PHONE.viewport);
  await page.goto(url);
  await sees(page, "#icarus", "classicrandom");
  await page.click("#pairings [title^=classicrandom]:is(button)");
  await sees(page, "dialog", "Mean steps");
  await page.reload();
  await sees(page, "dialog", "classicrandom against prim");
  await Promise.all([page.waitForNavigation(), page.click("dialog a")]);
  await sees(page, ".review", "into new rooms");
  await page.select("#compare", "random");
  await sees(page, ".player-1 .caption", "random");
  await fitsWindow(page, ".player-0 .stage", ".player-1 .stage", "#playback");
  const atEnd = await picture(page);
  await type(page, ["Home", "ArrowRight"]);
  await sees(page, ".step-text", "Step 1 of");
  assert.notEqual(await picture(page), atEnd);
  await page.select("#order", "number");
  await sees(page, "#title", "Game 1 ");
  await back(page);
  await sees(page, ".step-text", "Step 1 of");
}

visit("Leaderboard and Replay, served", async (page, tools) => {
  playCup(tools);
  await leaderboardAndReplay(page, await tools.serve("arena view cup.toml"));
});

visit("a published site and a feedback page, from disk", async (page, tools) => {
  playCup(tools);
  tools.run("arena report cup.toml --html site");
  await leaderboardAndReplay(page, pathToFileURL(join(tools.folder, "site/index.html")).href);
  tools.run("arena report cup.toml --feedback feedback");
  await page.goto(pathToFileURL(join(tools.folder, "feedback/random-icarus.html")).href);
  await sees(page, ".review", "into new rooms");
  await page.click("[aria-label='To the start']");
  await sees(page, ".step-text", "Step 0 of");
});

visit("the ladder", async (page, { folder, write, start }) => {
  mkdirSync(join(folder, "data"));
  write("data/ladder.toml", `flavours = ["samedirection", "random"]\nmazes = ["prim"]\nrules = { games = 20, audit_games = 40 }`);
  const lines = createInterface(start("arena serve --data data --port 0").stdout);
  await page.goto((await lines[Symbol.asyncIterator]().next()).value.match(/http:\S+/)[0] + "/standings");
  await page.waitForSelector("#icarus .interval");
  await Promise.all([page.waitForNavigation(), page.click("#icarus a")]);
  await sees(page, "#opponents", "prim");
  await Promise.all([page.waitForNavigation(), page.click(".masthead a.primary")]);
  await sees(page, ".review", "where the steps went");
  await Promise.all([page.waitForNavigation(), page.click("nav a[href='/sign-up']")]);
  await page.type("[name=name]", "ada");
  await page.type("[name=password]", "correct horse");
  await Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
  await sees(page, "h1", "Submit a bot");
});
