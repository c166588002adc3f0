// Runs the real commands, and opens their pages in Chromium. Any console error fails the test that caused it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const { LABYRINTH_BINARIES: binaries, CHROMIUM: executablePath } = process.env;
assert(binaries, "run these tests with scripts/browser");

const browser = await chromium.launch({ executablePath: executablePath || undefined });
after(() => browser.close());

/** Markup that would run, or at least show as an element, if a page took it for HTML. */
export const MARKUP = `<img src=x onerror="alert(1)"><b id=injected>`;

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, colorScheme: "dark" };

/** Runs `body` in an empty folder, and afterwards stops what it started. */
export function scenario(name, body) {
  test(name, { timeout: 120_000 }, async (t) => {
    const folder = mkdtempSync(join(tmpdir(), "labyrinth-"));
    const [children, pages, errors, expected] = [[], [], [], []];
    t.after(async () => {
      await Promise.all(pages.map((page) => page.close()));
      for (const child of children) child.kill("SIGKILL");
      rmSync(folder, { recursive: true });
    });
    const options = { cwd: folder, env: { PATH: process.env.PATH, BROWSER: "none" } };
    const split = (line) => [join(binaries, line.split(" ")[0]), line.split(" ").slice(1)];
    const start = (line) => children[children.push(spawn(...split(line), options)) - 1];

    await body({
      folder,
      atEnd: (tidy) => t.after(tidy),
      expectErrors: (pattern) => expected.push(pattern),
      start,
      write: (file, content) => writeFileSync(join(folder, file), content),
      read: (file) => readFileSync(join(folder, file), "utf8"),
      run: (line) => execFileSync(...split(line), { ...options, encoding: "utf8", stdio: "pipe" }),
      async serve(line) {
        for await (const said of createInterface(start(`${line} --port 0`).stdout)) {
          if (said.includes("http://")) return said.match(/http:\/\/[\d.:]+/)[0];
        }
        assert.fail(`${line} printed no address`);
      },
      async open(url, settings = {}) {
        const page = await browser.newPage(settings);
        pages.push(page);
        page.on("console", (message) => ["error", "warning"].includes(message.type()) && errors.push(message.text()));
        page.on("pageerror", (error) => errors.push(error.stack));
        await page.goto(url);
        return page;
      },
    });
    for (const page of pages) {
      assert.equal(await page.locator("#injected").count(), 0, "text was taken for markup");
      assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "the page is too wide");
    }
    assert.deepEqual(errors.filter((error) => !expected.some((pattern) => pattern.test(error))), []);
  });
}

/** Waits until the element holds the text. */
export const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/** The pixels of the first maze on the page, once the next frame is drawn. */
export const picture = (page) =>
  page.evaluate(async () => {
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    return [...document.querySelector(".board").children].map((canvas) => canvas.toDataURL()).join();
  });

/** Four rooms in a row, with a dead end below the second. The treasure is three steps right of the start. */
export const MAZE = "4 2 0 0 3 0 d157d457";
