// Runs the real commands, and opens their pages in Chromium. Any console error fails the test that caused it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const { LABYRINTH_BINARIES: binaries, CHROMIUM: executablePath } = process.env;
assert(binaries, "run these tests with scripts/browser");

let browser;
after(() => browser?.close());

/** Markup that would run, or at least show as an element, if a page took it for HTML. */
export const MARKUP = `<img src=x onerror="alert(1)"><b id=injected>`;

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, colorScheme: "dark" };
export const LANDSCAPE = { ...PHONE, viewport: { width: 740, height: 360 } };
export const STILL = { reducedMotion: "reduce" };
/** For a page on which a test uses `onNextRequest`. It turns off the browser's cache, so it is not the default. */
export const INTERCEPTED = { isIntercepted: true };

const interceptedPages = new WeakSet();

/** Runs in a page. If that scrolls sideways, it gives the last elements that reach past the window. */
export function tooWide() {
  if (document.documentElement.scrollWidth <= innerWidth) return [];
  const beyond = [...document.querySelectorAll("body *")].filter((each) => each.getBoundingClientRect().right > innerWidth);
  return [`${document.documentElement.scrollWidth} pixels`, ...beyond.slice(-3).map(({ outerHTML }) => outerHTML.slice(0, 120))];
}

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

    const servers = new Map();

    await body({
      folder,
      atEnd: (tidy) => t.after(tidy),
      expectErrors: (pattern) => expected.push(pattern),
      start,
      write: (file, content) => writeFileSync(join(folder, file), content),
      read: (file) => readFileSync(join(folder, file), "utf8"),
      run: (line) => execFileSync(...split(line), { ...options, encoding: "utf8", stdio: "pipe" }),
      /** With `earlier`, it takes the port of that address. */
      async serve(line, earlier) {
        const child = start(`${line} --port ${earlier ? new URL(earlier).port : 0}`);
        for await (const said of createInterface(child.stdout)) {
          const url = said.match(/http:\/\/[\d.:]+/)?.[0];
          if (url) return servers.set(url, child) && url;
        }
        assert.fail(`${line} printed no address`);
      },
      signal: (url, name) => servers.get(url).kill(name),
      stop: (url) => servers.get(url).kill("SIGKILL") && once(servers.get(url), "exit"),
      async open(url, { isIntercepted, ...settings } = {}) {
        browser ??= await chromium.launch({ executablePath: executablePath || undefined });
        const page = await browser.newPage(settings);
        pages.push(page);
        page.on("console", (message) => ["error", "warning"].includes(message.type()) && errors.push(message.text()));
        page.on("pageerror", (error) => errors.push(error.stack));
        if (isIntercepted) await startIntercepting(page);
        await page.goto(url);
        return page;
      },
    });
    for (const page of pages) {
      assert.equal(await page.locator("#injected").count(), 0, "text was taken for markup");
      assert.deepEqual(await page.evaluate(tooWide), [], "the page is too wide");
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

export const press = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" }).first().click();

export async function type(page, keys) {
  for (const key of keys) await page.keyboard.press(key);
}

export const noNotice = (page) => page.locator("#notice").waitFor({ state: "hidden" });

/** Waits until the whole element is in the window, with nothing on top of its centre. */
export const isInView = (page, selector) =>
  page.waitForFunction((selector) => {
    const element = document.querySelector(selector);
    const { top, left, right, bottom, width, height } = element.getBoundingClientRect();
    const isInside = height > 0 && top >= 0 && left >= 0 && right <= innerWidth && bottom <= innerHeight + 1;
    return isInside && element.contains(document.elementFromPoint(left + width / 2, top + height / 2));
  }, selector);

/** Puts a finger on the first point, moves it through the others, and lifts it. */
export async function touch(page, [first, ...others]) {
  const session = await page.context().newCDPSession(page);
  const send = (type, touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  await send("touchStart", [first]);
  for (const point of others) await send("touchMove", [point]);
  await send("touchEnd", []);
}

/**
 * If a loaded page gets its first route, Chromium can still let the next request pass.
 * So the page gets a route before it loads, and keeps it.
 */
async function startIntercepting(page) {
  await page.route("**", (route) => route.continue());
  interceptedPages.add(page);
}

/** Gives the next request that matches to `handle`. */
export async function onNextRequest(page, pattern, handle) {
  assert(interceptedPages.has(page), "open this page with INTERCEPTED");
  await page.route(pattern, handle, { times: 1 });
}

/** Lets the next request that matches fail. */
export const failOnce = (page, pattern) => onNextRequest(page, pattern, (route) => route.abort());

/** Keeps the next request that matches waiting until `action` is finished. */
export async function holdRequestDuring(page, pattern, action) {
  let hold;
  const held = new Promise((resolve) => (hold = resolve));
  await onNextRequest(page, pattern, hold);
  await action();
  await (await held).continue();
}

export async function downloaded(page, control) {
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return readFileSync(await download.path());
}
