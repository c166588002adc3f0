// The editor: code that is always saved, a practice run beside it, and a way to submit it.

import { byId, make, setOptions, typedById } from "viewer/dom.js";
import { smallScreen } from "viewer/layout.js";
import { saveInAddress } from "viewer/navigation.js";
import { setNotice } from "viewer/notices.js";
import { Refusal } from "viewer/requests.js";
import { request } from "viewer/server.js";
import { CodeField } from "./code-field.js";
import { claimDrafts, earlierDrafts, keepAsEarlier, readDraft, recall, remember, saveDraft } from "./drafts.js";
import { showReport, summary } from "./run-report.js";
import { showWorstGame } from "./worst-game.js";

/** @import { Run } from "./run-report.js" */

/**
 * @typedef {object} Project The editor shows the file at `path`, and sends the others along unchanged.
 * @property {string} key
 * @property {"icarus" | "daedalus"} role
 * @property {[word: string, title: string] | null} language
 * @property {string} path
 * @property {Record<string, string>} files
 */

const POLL_MS = { first: 150, later: 1000 };
const FAST_POLLS = 40;

/** @type {{ account: number | null, starters: Project[], version: Project | null }} */
const setup = JSON.parse(byId("editor").dataset.setup ?? "");
const openList = typedById("open", HTMLSelectElement);
const field = new CodeField(byId("code"), save);

let project = setup.version ?? setup.starters[0];
/** As the site last said. @type {number | null} */
let account = null;
/** The stored draft that the field's text began from. @type {string | null} */
let seen = null;
let isUnsaved = false;
let isBusy = false;

/**
 * A browser can refuse its storage, or have it full. The editor must then go on working.
 * @template T
 * @param {() => T} use
 */
function withStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

/** @param {string} code */
function save(code) {
  isUnsaved = true;
  withStorage(() => {
    saveDraft(project.key, code, { seen, isSignedIn: account !== null });
    [seen, isUnsaved] = [code, false];
  });
  const warning = "This browser does not let the draft be saved. Copy your code before you leave.";
  setNotice("storage", isUnsaved ? { text: warning } : null);
  byId("saved").textContent = `${project.path} · ${isUnsaved ? "not saved" : "saved in this browser"}`;
}

/** Shows the stored draft, unless the field has text that is stored nowhere. */
function loadDraft() {
  if (isUnsaved) return;
  seen = withStorage(() => readDraft(project.key)?.code) ?? null;
  const code = seen ?? project.files[project.path];
  if (code !== field.code) field.load(project.path, code);
  byId("saved").textContent = seen === null ? project.path : `${project.path} · saved in this browser`;
}

/** @param {Project} chosen */
function open(chosen) {
  [project, isUnsaved] = [chosen, false];
  field.load(project.path, "");
  loadDraft();
  document.getElementById("hints")?.toggleAttribute("hidden", project.role !== "icarus");
  if (project.language) {
    showChoices(project.language[0]);
    withStorage(() => remember("starter", project.key));
  }
  showRun(null);
  const lastRun = withStorage(() => recall(`run/${account}/${project.key}`));
  if (lastRun) follow(lastRun, null).catch(() => say(""));
}

/** @param {string} language */
function showChoices(language) {
  const roles = [...new Set(setup.starters.map(({ role }) => role))];
  const roleOptions = roles.map((role) => new Option(role === "icarus" ? "Icarus" : "Daedalus", role));
  const ofRole = setup.starters.filter(({ role }) => role === project.role);
  const languageOptions = ofRole.map((starter) => new Option(starter.language?.[1], starter.language?.[0]));
  setOptions(typedById("role", HTMLSelectElement), roleOptions, project.role);
  setOptions(typedById("language", HTMLSelectElement), languageOptions, language);
  saveInAddress({ role: project.role, language });
}

/** @type {(role: string | null, language: string | null) => Project} The nearest that there is. */
function starterFor(role, language) {
  const ofRole = setup.starters.filter((starter) => starter.role === (role ?? "icarus"));
  return ofRole.find((starter) => starter.language?.[0] === language) ?? ofRole[0] ?? setup.starters[0];
}

function firstStarter() {
  const query = new URLSearchParams(location.search);
  const [role, language] = [query.get("role"), query.get("language")];
  const last = setup.starters.find(({ key }) => key === withStorage(() => recall("starter")));
  const starter = (!role && !language && last) || starterFor(role, language);
  if ((role && role !== starter.role) || (language && language !== starter.language?.[0])) {
    setNotice("address", { text: `This ladder has no such starter, so this is the one in ${starter.language?.[1]}.` });
  }
  return starter;
}

function listEarlierDrafts() {
  const drafts = withStorage(() => earlierDrafts(project.key)) ?? [];
  const options = drafts.map(({ savedAt }, index) => new Option(`Draft of ${new Date(savedAt).toLocaleString()}`, `${index}`));
  byId("earlier-drafts").replaceChildren(...options);
  byId("earlier-drafts").hidden = options.length === 0;
}

function openOtherCode() {
  const choice = openList.value;
  openList.value = "";
  if (choice.startsWith("version-")) return location.assign(`/editor?${choice.replace("-", "=")}`);
  const code = choice === "original" ? project.files[project.path] : earlierDrafts(project.key)[Number(choice)].code;
  if (code === field.code) return;
  withStorage(() => keepAsEarlier(project.key));
  field.replace(code);
  listEarlierDrafts();
}

/** @param {(Node | string)[]} parts */
const say = (...parts) => byId("status").replaceChildren(...parts);

/** @param {number | null} signedIn */
function noteSession(signedIn) {
  account = signedIn;
  if (signedIn !== null) withStorage(() => claimDrafts(signedIn));
}

/** @param {string} action */
function askToSignIn(action) {
  const next = new URLSearchParams({ next: setup.version ? `/editor${location.search}` : `/editor?${starterQuery()}` });
  const signUp = make("a", { href: `/sign-up?${next}`, className: "button primary" }, "Sign up");
  const signIn = make("a", { href: `/sign-in?${next}`, className: "button" }, "Sign in");
  say(`${action} needs an account. Your code will be here when you come back.`, make("span", "actions", signUp, signIn));
  signUp.focus();
}

const starterQuery = () => new URLSearchParams({ role: project.role, language: project.language?.[0] ?? "" });

/**
 * Sends the code to a route of the API, and passes on the id that it gets. A failure is said in the status line.
 * @param {string} action
 * @param {string} route
 * @param {(id: number, code: string) => Promise<void> | void} then
 */
async function send(action, route, then) {
  if (isBusy) return;
  setBusy(true);
  const [code, files] = [field.code, { ...project.files, [project.path]: field.code }];
  try {
    say("Sending your code…");
    if (smallScreen.matches || byId("output").getBoundingClientRect().top < 0) byId("output").scrollIntoView();
    const { account: signedIn, form_token } = await (await request("/editor/session")).json();
    noteSession(signedIn);
    if (account === null) return askToSignIn(action);
    const response = await request(`/api/v1/${route}`, { method: "POST", body: JSON.stringify({ files, form_token }) });
    await then((await response.json()).id, code);
  } catch (error) {
    if (error instanceof Refusal && error.status === 401) askToSignIn(action);
    else say(make("span", "failure", `${error instanceof Error ? error.message : error} Your code is still here.`));
  } finally {
    setBusy(false);
  }
}

/** @param {boolean} busy The buttons are not disabled, since they would lose the focus. */
function setBusy(busy) {
  isBusy = busy;
  for (const id of ["run", "submit"]) byId(id).ariaDisabled = String(busy);
}

/** The run that is waited for. Another run, or other code, takes its place. @type {number | null} */
let followed = null;

/**
 * Waits for a run, also through a lost connection, and shows it.
 * @param {number} id
 * @param {string | null} code The text in the field when it began, if that is known.
 */
async function follow(id, code) {
  followed = id;
  for (let polls = 0; followed === id; polls++) {
    /** @type {Run | null} */
    const run = await request(`/api/v1/runs/${id}`).then(
      (response) => response.json(),
      (error) => (error instanceof Refusal && error.status < 500 ? Promise.reject(error) : null),
    );
    if (followed !== id) return;
    if (run?.is_over) return showRun(run, code === field.code);
    const waiting = run?.state === "running" ? "Building and playing…" : "Waiting for a worker…";
    const text = run ? (run.note ?? waiting) : "The connection is lost. Still trying…";
    if (byId("status").textContent !== text) say(make("span", "working", text));
    await new Promise((resolve) => setTimeout(resolve, polls < FAST_POLLS ? POLL_MS.first : POLL_MS.later));
  }
}

/** @type {(run: Run | null, isOfShownCode?: boolean) => void} */
function showRun(run, isOfShownCode = false) {
  followed = null;
  const line = run?.error?.file === project.path ? run.error.line : null;
  say(run ? make("span", "screen-reader-only", summary(run)) : "");
  showReport(run, line ? () => field.goToLine(line) : null);
  field.markLine(isOfShownCode ? line : null);
  showWorstGame(run);
}

function runCode() {
  const { key, role } = project;
  send("A run", `runs?role=${role}`, (id, code) => {
    withStorage(() => remember(`run/${account}/${key}`, id));
    return key === project.key ? follow(id, code) : undefined;
  });
}

/** A student first has to choose between the open assignments and the ladder. */
function submitCode() {
  const choice = typedById("hand-in", HTMLFormElement);
  if (!choice.reportValidity()) return;
  const season = new FormData(choice).get("season") ?? "ladder";
  send("Submitting", `submissions?season=${season}`, (id) => location.assign(`/submissions/${id}`));
}

byId("run").onclick = runCode;
byId("submit").onclick = submitCode;
byId("undo").onclick = () => field.travel("undo");
byId("redo").onclick = () => field.travel("redo");
byId("indent").onclick = () => field.indent(1);
byId("outdent").onclick = () => field.indent(-1);
openList.onfocus = listEarlierDrafts;
openList.onchange = openOtherCode;
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  runCode();
});
// Another tab has edited the draft, or this page has come back from the browser's history.
for (const type of ["storage", "pageshow"]) addEventListener(type, loadDraft);
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());

noteSession(setup.account);
open(setup.version ?? firstStarter());
listEarlierDrafts();
for (const id of ["run", "submit"]) typedById(id, HTMLButtonElement).disabled = false;
if (!setup.version) {
  const [roleList, languageList] = ["role", "language"].map((id) => typedById(id, HTMLSelectElement));
  roleList.onchange = languageList.onchange = () => {
    if (isUnsaved && !confirm("Your code is not saved. Open the other starter all the same?")) {
      return showChoices(project.language?.[0] ?? "");
    }
    open(starterFor(roleList.value, languageList.value));
  };
}
