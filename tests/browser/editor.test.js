import assert from "node:assert/strict";
import { startLadder, typeCredentials } from "./ladder-support.js";
import { MARKUP, PHONE, isInView, picture, press, scenario, sees, type } from "./support.js";

const SETTINGS = `
flavours = ["samedirection"]
mazes = ["standard/small", "standard/rings"]
rules = { games = 4, audit_games = 4, width = 4, height = 3 }
`;
const SLOW = { timeout: 90_000 };

const code = (page) => page.locator("#source").inputValue();
const hasCode = (page, text) => page.waitForFunction((text) => document.querySelector("#source")?.value.includes(text), text);

async function typeAtEnd(page, text) {
  await page.locator("#source").press("Control+End");
  await page.keyboard.type(text);
}

/** A tab of the same browser. */
async function openTab(page, url) {
  const [tab] = await Promise.all([page.waitForEvent("popup"), page.evaluate((url) => void window.open(url), url)]);
  await tab.locator("#source").waitFor();
  return tab;
}

scenario("a newcomer gets from the front page to a rank by keyboard alone", async (tools) => {
  const { url } = await startLadder(tools, SETTINGS);
  const page = await tools.open(url);
  await sees(page, "#count", /^[1-9]/);

  let games;
  page.on("response", (response) => response.url().endsWith("/front/games") && (games = response.json()));
  await page.reload();
  await page.getByRole("button", { name: "Walk a maze yourself" }).press("Enter");
  const { moves } = (await games).games[1].recording;
  const keys = { u: "ArrowUp", r: "ArrowRight", d: "ArrowDown", l: "ArrowLeft" };
  await type(page, [...moves].map((letter) => keys[letter]));
  await sees(page, "#title", `You found it in ${moves.length} steps`);
  await sees(page, "#players [aria-current=true]", "samedirection");

  await page.getByRole("link", { name: "Write a bot in your browser" }).press("Enter");
  await hasCode(page, "class Icarus");
  await sees(page, ".code-copy .keyword", "class");
  const lines = (await code(page)).split("\n").length;
  assert.equal(await page.locator(".code-numbers > :last-child").textContent(), String(lines));
  await typeAtEnd(page, "if True:\npass # a b\n");
  await type(page, ["Backspace", "Tab", "Shift+Tab"]);
  assert.match(await code(page), /\nif True:\n {4}pass # a b\n$/);
  await page.keyboard.type("oops");
  await page.keyboard.press("Control+z");
  assert.doesNotMatch(await code(page), /oops/);
  await type(page, ["Escape", "Tab"]);
  await page.locator("#undo:focus").waitFor();

  await page.keyboard.press("Control+Enter");
  await page.locator("#status a:focus", { hasText: "Sign up" }).press("Enter");
  await typeCredentials(page, "ada");
  await hasCode(page, "pass # a b");
  await page.keyboard.press("Control+Enter");
  await page.locator("#score li", { hasText: "samedirection" }).waitFor(SLOW);
  await sees(page, "#steps", "in detours");
  await sees(page, "#opponents", "standard-1/rings");
  await sees(page, "#playback", /Step [1-9]/);
  await page.getByRole("button", { name: "To the start" }).press("Enter");
  const atStart = await picture(page);
  await page.getByRole("button", { name: "To the end" }).press("Enter");
  assert.notEqual(await picture(page), atStart);

  const working = await code(page);
  await page.locator("#source").fill(`import sys\n\nraise Exception('${MARKUP}')\n`);
  await page.keyboard.press("Control+Enter");
  await page.locator("#problem", { hasText: "It failed in line 3 of bot.py" }).waitFor(SLOW);
  await sees(page, "#problem pre", MARKUP);
  await sees(page, ".code-copy .wrong", "raise Exception");
  await page.getByRole("button", { name: "Go to line 3" }).press("Enter");
  assert.equal(await page.locator("#source:focus").evaluate((area) => area.selectionStart), "import sys\n\n".length);

  await page.locator("#source").fill(working.replace("return direction", `print('${MARKUP}', file=sys.stderr); return direction`));
  await page.keyboard.press("Control+Enter");
  await page.locator("#score", { hasText: "No change" }).waitFor(SLOW);
  await page.reload();
  await sees(page, "#score", "Your last run");
  await sees(page, ".note", MARKUP);
  await page.locator("#source").fill(working);
  await page.getByRole("button", { name: "Submit" }).press("Enter");
  await page.locator(".stages [aria-current]", { hasText: "ranked" }).waitFor(SLOW);
  await page.getByRole("link", { name: "open it in the editor" }).press("Enter");
  await sees(page, ".toolbar", "Submission 1");
  await hasCode(page, working);
});

scenario("on a phone, a draft outlasts a reload, a second tab, a lost connection and an expired session", async (tools) => {
  const { url } = await startLadder(tools, SETTINGS);
  tools.expectErrors(/ERR_INTERNET_DISCONNECTED/);
  const page = await tools.open(`${url}/sign-up?next=/editor`, PHONE);
  await typeCredentials(page, "ada");
  await typeAtEnd(page, "# one\n");
  await page.reload();
  await hasCode(page, "# one");
  await page.getByLabel("Language").selectOption("javascript");
  await hasCode(page, "const ");
  await page.getByLabel("Role").selectOption("daedalus");
  await hasCode(page, "def build");
  await page.getByLabel("Role").selectOption("icarus");

  const tab = await openTab(page, "/editor");
  await typeAtEnd(tab, "# two\n");
  await hasCode(page, "# one\n# two");
  await tab.close();

  await page.context().setOffline(true);
  await typeAtEnd(page, "# three\n");
  await press(page, "Run");
  await sees(page, "#status", "Your code is still here");
  await isInView(page, "#status");
  await page.context().setOffline(false);

  await page.context().clearCookies();
  await page.reload();
  await hasCode(page, "# three");
  const [nextPerson] = await Promise.all([page.context().waitForEvent("page"), page.evaluate(() => void window.open("/editor", "", "noopener"))]);
  await hasCode(nextPerson, "class Icarus");
  assert.doesNotMatch(await code(nextPerson), /# one/);
  await nextPerson.close();
  await typeAtEnd(page, "# four\n");
  await press(page, "Run");
  await page.locator("#status").getByRole("link", { name: "Sign in" }).click();
  await typeCredentials(page, "ada");
  await hasCode(page, "# one\n# two\n# three\n# four");
  await press(page, "Run");
  await page.locator("#score").waitFor(SLOW);
  await isInView(page, ".headline");

  await page.getByLabel("Open other code").selectOption("original");
  assert.doesNotMatch(await code(page), /# one/);
  await page.reload();
  await page.getByLabel("Open other code").selectOption("0");
  await hasCode(page, "# four");

  await typeAtEnd(page, "# five\n");
  await page.locator("#source").press("Control+a");
  await page.keyboard.type("v");
  await page.reload();
  await page.getByLabel("Open other code").selectOption("0");
  await hasCode(page, "# five");

  // The next person at this computer does not see it, and does not overwrite it.
  await page.goto(`${url}/account`);
  await press(page, "Sign out");
  await page.getByRole("link", { name: "Editor" }).click();
  await hasCode(page, "class Icarus");
  assert.doesNotMatch(await code(page), /# one/);
  await typeAtEnd(page, "# as a guest\n");
  await page.getByRole("link", { name: "Sign in" }).click();
  await typeCredentials(page, "ada");
  await hasCode(page, "# as a guest");
  await page.getByLabel("Open other code").selectOption("0");
  await hasCode(page, "# four");
  await page.goto(url);
  await press(page, "Walk a maze yourself");
  for (const part of ["#stage", "#pad"]) await isInView(page, part);
});
