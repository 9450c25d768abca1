// Drop files: audit a plan, plan a fleet, cover a floor, run a warehouse or size its fleet.
import { element, make, offer, onClick, reword, worded } from "../dom.js";
import { Engine, sandboxed } from "../engine.js";
import { exampleFile } from "../examples.js";
import { FILE_BYTES } from "../limits.js";
import { ReplayCard, replayOf } from "../replay.js";
import { PICTURES, SaveMenu } from "../saving.js";
import { language, Setting, tab, world } from "../settings.js";
import { bringIntoView, figureList, notices, showProgress, showRefusal } from "../status.js";
import { openInput } from "../try.js";
import { say } from "../words.js";
import { byPath, recognise } from "./dropped.js";
import { Form } from "./form.js";
import { JOBS, SAMPLES, SUITED } from "./jobs.js";

/** @import { News, Reply } from "../protocol.js" */
/** @import { Dropped } from "./dropped.js" */
/** @import { JobName } from "./jobs.js" */

/** How long a job that was told to stop may take to hand over its best result. */
const STOPPING_MS = 5000;

const engine = new Engine(sandboxed);
const job = new Setting("job", /** @type {JobName[]} */ (Object.keys(JOBS)));
const card = new ReplayCard("files-replay", "files");
const menu = new SaveMenu("files-save", (options) =>
  engine.ask({ save: { ...options, ticks: card.replay?.ticks } }),
);
/** @type {Dropped[]} */
let dropped = [];
/** @type {Form} */
let form;
/** The job that is running. @type {{name: JobName, stopTimer?: number} | undefined} */
let running;

/** @param {File[]} files */
export async function addFiles(files) {
  const added = await Promise.all(files.map(recognise));
  const asInput = added.length === 1 && world.known(added[0].kind);
  if (asInput && (asInput === "snake" || tab.value !== "files")) return openInput(asInput, added[0].text);
  dropped = [...dropped.filter((old) => !files.some(({ name }) => name === old.file.name)), ...added];
  job.set(SUITED.find(([, kinds]) => dropped.some(({ kind }) => kinds.includes(kind ?? "")))?.[0]);
  tab.set("files");
  showFiles();
}

function showFiles() {
  const chip = (/** @type {Dropped} */ one) => {
    const onclick = () => {
      dropped = dropped.filter((other) => other !== one);
      showFiles();
      element("drop").focus();
    };
    const { name } = one.file;
    return make(
      "li",
      {},
      make("span", {}, name),
      make("button", { onclick, ariaLabel: say("remove", { name }) }, "✕"),
    );
  };
  element("dropped").replaceChildren(...dropped.map(chip));
  element("job-form").hidden = !dropped.length && !running;
  form = new Form(job.value, dropped);
}

async function start() {
  if (form.lacking()) return;
  const [{ name }, command] = [form, form.command()];
  const own = { name, stopTimer: undefined };
  running = own;
  reword(element("start-job"), "stop");
  for (const id of ["files-intro", "files-refusal", "result", "files-replay"]) element(id).hidden = true;
  card.show(undefined);
  menu.offer([]);
  showProgress("files-progress", say(`working.${name}`));
  bringIntoView("files-progress");
  const reply = await run(own);
  if (reply.has_plan) showProgress("files-progress", say("working.replay"));
  clearTimeout(own.stopTimer);
  const replay = reply.has_plan ? await replayOf(engine) : undefined;
  clearTimeout(own.stopTimer);
  running = undefined;
  reword(element("start-job"), "start-job");
  element("files-progress").hidden = true;
  showRefusal("files-refusal", reply.error, command);
  if (!reply.error) showResult(name, reply, own.stopTimer !== undefined);
  element("files-replay").hidden = !replay;
  card.show(replay);
  menu.offer(reply.has_plan ? [...JOBS[name].saves, ...PICTURES] : [], {
    ...(reply.study && { study: reply.study.page, saved: reply.study.saved }),
    ...(reply.room_map && { rooms: reply.room_map }),
    ...(reply.json && { report: `${reply.json}\n` }),
  });
  bringIntoView(reply.error ? "files-refusal" : "result");
}

/** @param {NonNullable<typeof running>} own @returns {Promise<Reply>} */
async function run(own) {
  const bytes = dropped.reduce((sum, { file }) => sum + file.size, 0);
  if (bytes > FILE_BYTES) {
    return {
      error: {
        message: `${bytes} bytes of files is past the page's limit of ${FILE_BYTES}`,
        is_too_large: true,
      },
    };
  }
  const hear = (/** @type {News} */ { progress }) => {
    if (!progress || own.stopTimer) return;
    // The cost of a warehouse's run is the tasks that it has finished, and that of a study is its runs.
    const { cost = 0, lower_bound: bound = 0 } = progress.standing ?? {};
    showProgress("files-progress", say(`standing.${own.name}`, { cost, bound, finished: cost }), progress.share);
  };
  return engine.ask(form.request(), { files: byPath(dropped), canStop: true }, hear);
}

function stop() {
  if (!running) return;
  // An audit has no result until its end. A second press does not wait either.
  const patience = running.stopTimer || running.name === "audit" ? 0 : STOPPING_MS;
  engine.stop();
  clearTimeout(running.stopTimer);
  running.stopTimer = setTimeout(() => engine.abandon(), patience);
  showProgress("files-progress", say("stopping"));
}

/** @param {JobName} name @param {Reply} reply @param {boolean} wasStopped */
function showResult(name, { json = "{}", summary, warnings = [], has_plan, lacks_floor, study }, wasStopped) {
  const report = JSON.parse(json);
  const isGood = study ? report.verdict === "enough" : Boolean(report.ok ?? has_plan) && !report.jammed;
  const verdict = isGood ? "good" : lacks_floor ? "open" : "bad";
  const heading = wasStopped && !has_plan ? "stopped" : `result.${name}.${verdict}`;
  const shown = (/** @type {number} */ value) =>
    value.toLocaleString("en", { maximumFractionDigits: value < 1 ? 3 : 1 });
  const keys = JOBS[name].figures.filter((key) => typeof report[key] === "number");
  /** @type {HTMLElement[]} */
  const parts = [figureList(keys.map((key) => [worded("span", `figure.${key}`), shown(report[key])]))];
  if (study) {
    const onclick = () => menu.save("study", study.page);
    parts.push(make("p", { id: "study-answer", lang: "en" }, study.headline));
    parts.push(worded("button", "save.study", { type: "button", id: "save-study", onclick }));
  }
  const details = make("details", { className: "help", open: !isGood || language.value === "en" });
  details.append(
    worded("summary", "details"),
    make("pre", { id: "summary", lang: "en", tabIndex: 0 }, summary ?? ""),
  );
  const notes = wasStopped && has_plan ? [say("stopped.early"), ...warnings] : warnings;
  const result = element("result");
  reword(element("headline"), heading);
  element("outcome").replaceChildren(...(summary ? [...parts, details] : []), ...notices(notes));
  result.classList.toggle("good", isGood);
  result.hidden = false;
}

/**
 * A browser compiles WebAssembly as it first runs, which would double the time of a first plan. So the
 * worker starts, and plans the example, while the visitor is still choosing files.
 */
function warmUp() {
  if (tab.value !== "files" || engine.thread) return;
  const files = new Map(SAMPLES.fleet.map((name) => [name, exampleFile(name)]));
  engine.ask({ plan_fleet: { scen: "warehouse.scen", first: true } }, { files });
}

export function startFiles() {
  const picker = /** @type {HTMLInputElement} */ (element("picker"));
  const jobForm = /** @type {HTMLFormElement} */ (element("job-form"));
  offer("job", job, "job");
  job.watch(showFiles);
  tab.watch(warmUp);
  language.watchers.push(() => form.show());
  reword(element("start-job"), "start-job");
  onClick("drop", () => picker.click());
  picker.addEventListener("change", async () => {
    await addFiles([...(picker.files ?? [])]);
    picker.value = "";
  });
  jobForm.noValidate = true;
  jobForm.addEventListener("submit", (event) => {
    event.preventDefault();
    if (running) stop();
    else if (jobForm.reportValidity()) start();
  });
  for (const [key, names] of Object.entries(SAMPLES)) {
    const onclick = async () => {
      dropped = [];
      await addFiles(names.map(exampleFile));
      if (!running) jobForm.requestSubmit();
    };
    element("samples").append(worded("button", `sample.${key}`, { onclick }));
  }
}
