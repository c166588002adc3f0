import assert from "node:assert/strict";
import { join } from "node:path";
import { startLadder, typeCredentials } from "./ladder-support.js";
import { MARKUP, PHONE, downloaded, press, scenario, sees, tooWide } from "./support.js";

const SETTINGS = `
flavours = ["samedirection"]
mazes = ["prim"]
rules = { games = 20, audit_games = 40 }
`;
const fits = async (page) => assert.deepEqual(await page.evaluate(tooWide), [], page.url());

const ROSTER = `Student,ID,SIS User ID,SIS Login ID,Section,Maze bot (4711)
    Points Possible,,,,,10.00
"Ångström, Zoë",101,007001,zoe,CS 1,
王小明,102,007002,wang,CS 1,
"${MARKUP.replaceAll('"', '""')}",103,007003,odd,CS 1,
`;

scenario("a teacher takes a class from its roster to the grade book, and a student hands in by phone", async (tools) => {
  const { url, link } = await startLadder(tools, SETTINGS);
  const teacher = await tools.open(link);
  await typeCredentials(teacher, "teacher");
  await teacher.getByRole("link", { name: "Open a season" }).click();
  await teacher.getByLabel("Course").fill("CS 1");
  await press(teacher, "Open the course");
  tools.write("class.csv", ROSTER);
  await teacher.getByLabel("Roster, as CSV").setInputFiles(join(tools.folder, "class.csv"));
  await press(teacher, "Import the roster");
  await sees(teacher, "#links", MARKUP);
  const links = await downloaded(teacher, teacher.getByRole("button", { name: "Download the links" }));
  const [, ownLink] = links.toString().match(/^王小明,007002,,(\S+)$/m) ?? assert.fail(links.toString());

  await teacher.getByRole("link", { name: "CS 1" }).click();
  await teacher.getByLabel("Title").fill("Maze bot");
  await teacher.getByLabel("Deadline").fill("2999-01-01T12:00");
  await teacher.getByLabel("Built-in mazes").fill("standard/small, voit");
  await teacher.getByLabel("Full marks", { exact: true }).fill("10");
  await teacher.getByLabel("Scale for an Icarus").fill("starter 80");
  await press(teacher, "Open the assignment");
  await sees(teacher, "[role=alert]", "voit");
  await teacher.getByLabel("Built-in mazes").fill("standard/small");
  await press(teacher, "Open the assignment");
  await sees(teacher, "#terms", "standard-1/small");

  const student = await tools.open(ownLink, PHONE);
  await typeCredentials(student, "wang");
  await student.getByRole("link", { name: "Maze bot" }).click();
  await fits(student);
  await student.getByRole("link", { name: "Hand in" }).click();
  tools.run("arena new bot --language python");
  await student.getByLabel("Or upload a file").setInputFiles(join(tools.folder, "bot/bot.py"));
  await press(student, "Submit");
  await student.locator(".stages [aria-current]", { hasText: "handed in" }).waitFor({ timeout: 90_000 });

  await student.goto(`${url}/editor`);
  await press(student, "Submit");
  await student.locator("select[name=season]:focus").selectOption("1");
  await press(student, "Submit");
  await sees(student, "#origin", "It is for an assignment");

  await teacher.getByRole("link", { name: "Ångström" }).click();
  await teacher.getByLabel("This student's deadline").fill("3000-01-01T12:00");
  await press(teacher, "Give the extension");
  await sees(teacher, "#extension", "by teacher");
  await teacher.getByRole("link", { name: "Maze bot" }).click();
  await teacher.getByLabel("Start the final").check();
  await press(teacher, "Close the season");
  await teacher.locator("#season-finished").waitFor({ timeout: 90_000 });
  assert.deepEqual(await teacher.locator("#grades td .badge:first-child").allTextContents(), ["pending", "graded", "missing"]);
  const book = (await downloaded(teacher, teacher.getByRole("link", { name: "For Canvas" }))).toString();
  const [, points] = book.match(/^王小明,102,007002,wang,CS 1,([1-8]\.\d\d)$/m) ?? assert.fail(book);

  await student.goto(`${url}/seasons/1`);
  await sees(student, "#grade", new RegExp(`${points}.* of 10 points`));
  await teacher.setViewportSize(PHONE.viewport);
  for (const path of ["/courses/1", "/seasons/1/students/2", "/seasons", "/seasons/1"]) {
    await teacher.goto(url + path);
    await fits(teacher);
  }
  tools.expectErrors(/status of 400/);
});
