// What the tests of the ladder's pages share.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** Starts a ladder, and returns its address and the link for its organiser. */
export async function startLadder({ folder, write, start }, settings) {
  mkdirSync(join(folder, "data"));
  write("data/ladder.toml", settings);
  for await (const line of createInterface(start("arena serve --data data --port 0").stdout)) {
    const link = line.match(/(http:\S+)\/links\/\w+/);
    if (link) return { url: link[1], link: link[0] };
  }
  assert.fail("no link was printed");
}

/** The name field has the focus, so the keyboard is enough. */
export async function typeCredentials(page, name) {
  await page.locator("input[name=name]:focus").waitFor();
  await page.keyboard.type(name);
  await page.keyboard.press("Tab");
  await page.keyboard.type("correct horse");
  await page.keyboard.press("Enter");
}
