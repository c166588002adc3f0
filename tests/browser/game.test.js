import assert from "node:assert/strict";
import { MAZE } from "./fixtures.js";
import { MARKUP, PHONE, picture, scenario, sees, touch } from "./support.js";

scenario("Watch follows a session step by step, and into its next game", async ({ write, serve, open }) => {
  write("one.mazes", MAZE);
  const url = await serve("daedalus --maze-file one.mazes");
  const page = await open(url);
  await sees(page, "#waiting", "waiting for Icarus");

  const session = await (await fetch(`${url}/sessions`, { method: "POST", body: JSON.stringify({ name: MARKUP }) })).json();
  await fetch(`${session.url}/awake`);
  await sees(page, "#title", `${MARKUP} · game 1`);
  await page.waitForURL(/session=1/);
  const atStart = await picture(page);
  await fetch(`${session.url}/walk/rdu`);
  await sees(page, "#steps", "3 of 500");
  await sees(page, "#rooms", "3");
  assert.notEqual(await picture(page), atStart);

  await fetch(`${session.url}/walk/rr`);
  await sees(page, "#state", "Found the treasure");
  await sees(page, "#mean", "5.0");
  await fetch(`${session.url}/awake`);
  await sees(page, "#title", "game 2");
  await sees(await open(page.url(), PHONE), "#sessions [aria-current=true]", MARKUP);
  await fetch(`${session.url}/done`);
  await sees(page, "#state", "The session has ended");
});

scenario("Watch shows whole games of a bot that is too fast to follow", async ({ serve, start, open }) => {
  const url = await serve("daedalus --width 4 --height 4");
  start(`icarus --url ${url} --times 100000000`);
  await sees(await open(url), "#state", "Found the treasure");
});

scenario("labyrinth --gui plays a game to watch", async ({ serve, open }) => {
  const page = await open(await serve("labyrinth --gui --reveal --width 3 --height 2"));
  await sees(page, "#state", "Found the treasure");
  await sees(page, "#solved", "1 of 1");
});

scenario("Play takes keys, ignores walls, and ends with the flavours' results", async ({ write, read, serve, open }) => {
  write("one.mazes", MAZE);
  const page = await open(`${await serve("daedalus --maze-file one.mazes --reveal --record games.jsonl")}/play.html?maze=server`);
  await sees(page, "#count", "0 of 500");
  for (const key of ["ArrowUp", "ArrowRight", "s", "W", "d", "ArrowRight"]) await page.keyboard.press(key);
  await sees(page, "#title", "You found it in 5 steps");
  assert.equal(JSON.parse(read("games.jsonl")).moves, "rdurr");
  const own = await picture(page);
  await page.getByRole("button", { name: /^mostlyright 3$/ }).click();
  assert.notEqual(await picture(page), own);
});

scenario("Play takes swipes and taps, and keeps the server's own maze secret", async ({ write, serve, open }) => {
  write("one.mazes", MAZE);
  const page = await open(`${await serve("daedalus --maze-file one.mazes")}/play.html?maze=server`, PHONE);
  await sees(page, "#count", "0 of 500");
  await touch(page, [{ x: 120, y: 270 }, { x: 200, y: 275 }]);
  await sees(page, "#count", "1 of 500");
  await page.getByRole("button", { name: "right" }).click();
  await page.getByRole("button", { name: "right" }).click();
  await sees(page, "#remark", "--reveal");
});

scenario("Play's address holds the maze, and its games stay out of the totals", async ({ serve, open }) => {
  const url = await serve("daedalus");
  const giveUp = async (page) => {
    await sees(page, "#count", "0 of 500");
    await page.getByRole("button", { name: "Give up" }).click();
    await sees(page, "#remark", "You beat 0");
    return picture(page);
  };
  const page = await open(`${url}/play.html`);
  await page.waitForURL(/seed=/);
  assert.equal(await giveUp(await open(page.url())), await giveUp(page));
  const { open: sessions, totals } = await (await fetch(`${url}/api/sessions`)).json();
  assert.deepEqual([sessions, totals.games], [1, 0]);
});

scenario("Play sends a seed above 2^53 with all its digits", async ({ serve, open }) => {
  const url = await serve("daedalus");
  const wallsOf = async (seed) => {
    const page = await open(`${url}/play.html?maze=dfs&seed=${seed}`);
    await sees(page, "#count", "0 of 500");
    const [debrief] = await Promise.all([page.waitForResponse(/debrief/), page.getByRole("button", { name: "Give up" }).click()]);
    await page.waitForURL(new RegExp(`seed=${seed}&width=15`));
    return (await debrief.json()).recording.maze.walls;
  };
  // A JavaScript number makes the second of these equal to the first.
  assert.notEqual(await wallsOf("9007199254740992"), await wallsOf("9007199254740993"));
  await wallsOf("18446744073709551615");
  await sees(await open(`${url}/play.html?seed=18446744073709551616`), "#notice", "a whole number from 0 to 18446744073709551615");
});

scenario("Watch starts afresh when another server has taken the port", async ({ write, serve, open }) => {
  write("one.mazes", MAZE);
  const [first, second] = [await serve("daedalus --maze-file one.mazes"), await serve("daedalus --maze-file one.mazes")];
  for (const path of [`${first}/awake`, `${first}/walk/rdur`, `${second}/awake`, `${second}/walk/r`]) await fetch(path);
  const page = await open(first);
  await sees(page, "#steps", "4 of 500");
  await page.route("**/api/*", async (route) => route.fulfill({ json: await (await fetch(route.request().url().replace(first, second))).json() }));
  await sees(page, "#steps", "1 of 500");
});
