// Drop files: each job gives the report and the files that the command which the page shows does.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, truncateSync } from "node:fs";
import { basename, resolve } from "node:path";
import { after, test } from "node:test";
import { unzipSync } from "fflate";
import { launch, ROOT, scratch } from "../harness.js";
import { addFiles, concluded, report, runJob, save, setOptions, textOf, withPlayground } from "./page.js";

const browser = await launch();
after(() => browser.close());

const FLEET = ["examples/warehouse.map", "examples/warehouse.scen"];
const FLAT = ["examples/flat.yaml", "examples/flat.pgm"];
const TIMES = { seconds: 0, first_plan_seconds: 0, slowest_tick_ms: 0 };

/** As `sameReportOf`, for the job that the page picks when it is given `paths`. */
async function sameReport(page, paths, ...rest) {
  await addFiles(page, ...paths);
  return sameReportOf(page, paths, ...rest);
}

/** Runs a job in the page, and then the command that it shows with `flags`, and holds them to one report. */
async function sameReportOf(page, paths, options, ...flags) {
  const found = await runJob(page, options);
  const [, ...words] = (await page.textContent("#command")).split(" ");
  const args = words.map((word) => paths.find((path) => basename(path) === word) ?? word);
  const wanted = report(...args, ...(args[0] === "plan" ? ["--threads", 1] : []), ...flags);
  assert.deepEqual({ ...found, ...TIMES }, { ...wanted, ...TIMES });
  await page.waitForSelector("#files #stage");
  return found;
}

/** @param {import("playwright-core").Page} page @param {string} name */
async function sameFile(page, name) {
  assert.equal(String(await save(page, name)), readFileSync(scratch(name), "utf8"));
}

test("plans of other solvers are audited and converted", () =>
  withPlayground(browser, {}, async (page) => {
    const { ok } = await sameReport(
      page,
      ["web/page/examples/paths.txt", ...FLEET],
      {},
      "--out",
      scratch("plan.json"),
    );
    assert.deepEqual([ok, await page.textContent("#files h2#headline")], [false, "The plan fails"]);
    await sameFile(page, "plan.json");
    const solvers = (...names) => names.map((name) => `tests/data/solvers/${name}`);
    await sameReport(page, solvers("lacam.txt", "yard.map"), { forbid: "following" });
    await sameReport(page, solvers("lmrp.yaml", "lmrp-input.yaml"), {});
    await sameReport(page, solvers("tracker.csv", "yard.map", "yard-random-1.scen"), {});
  }));

test("a fleet is planned and a flat is covered", () =>
  withPlayground(browser, {}, async (page) => {
    const search = { iterations: 20, seed: 3 };
    const { solved } = await sameReport(
      page,
      FLEET,
      { agents: 30, ...search },
      "--out",
      scratch("lns2.txt"),
      "--format",
      "lns2",
    );
    assert.ok(solved);
    await sameFile(page, "lns2.txt");
    const first = scratch("first.txt", await save(page, "lns2.txt"));
    await addFiles(page, first, ...FLEET);
    await page.check('#job [value="plan_fleet"]');
    const improving = { from: "first.txt", objective: "makespan" };
    await sameReportOf(
      page,
      [first, ...FLEET],
      improving,
      "--out",
      scratch("tracker.csv"),
      "--format",
      "tracker",
    );
    await sameFile(page, "tracker.csv");
    await sameReport(page, FLAT, { ...search, robot_radius: 0.1 }, "--waypoints", scratch("waypoints.yaml"));
    await sameFile(page, "waypoints.yaml");
    await runJob(page, { robots: 2 });
    assert.equal(Object.keys(unzipSync(await save(page, "waypoints.csv"))).length, 2);
  }));

test("a warehouse runs, from a site's files or from a problem of the League", () =>
  withPlayground(browser, {}, async (page) => {
    const site = ["warehouse.map", "stations.csv", "orders.csv", "one-way.csv"].map(
      (name) => `examples/${name}`,
    );
    const run = await sameReport(
      page,
      site,
      { robots: 4, duration: 90, iterations: 2, allow: "ring" },
      "--out",
      scratch("plan.json"),
    );
    assert.ok(run.tasks_finished > 0);
    assert.match(await page.textContent("#command"), /--orders orders.csv --one-way one-way.csv/);
    await sameFile(page, "plan.json");
    const league = ["problem.json", "robots.agents", "errands.tasks"].map(
      (name) => `examples/league/${name}`,
    );
    await sameReport(page, [...league, FLEET[0]], { robots: 3, duration: 10 });
  }));

test("a small site's fleet is sized, and its report is saved", () =>
  withPlayground(browser, {}, async (page) => {
    const orders = scratch("few.csv", textOf("examples/site/orders.csv").split("\n").slice(0, 21).join("\n"));
    const paths = ["examples/site/layout.lif.json", "examples/site/vehicle.yaml", orders];
    await addFiles(page, ...paths);
    const found = await runJob(page, { runs: 2, within: "10m", no_experiments: true });
    const [, ...words] = (await page.textContent("#command")).split(" ");
    const named = [...paths, scratch("study.html")];
    const wanted = report(...words.map((word) => named.find((path) => basename(path) === word) ?? word));
    // A browser's sines and logarithms may differ from the command's in their last bits.
    assert.deepEqual([found.verdict, found.assumptions], ["enough", wanted.assumptions]);
    assert.ok(Math.abs(found.enough_robots - wanted.enough_robots) <= 1);
    const answer = await page.textContent("#study-answer");
    assert.match(answer, new RegExp(`^It takes ${found.enough_robots} robots? to finish 95% of orders within 10 min`));
    const saved = String(await save(page, "study.html"));
    assert.ok(saved.includes(`<h1>${answer}</h1>`) && saved.includes("<iframe"));
    await page.waitForSelector("#files canvas");
  }));

test("the stop button keeps the best plan so far", () =>
  withPlayground(browser, {}, async (page) => {
    await addFiles(page, ...FLEET);
    await setOptions(page, { time_limit: 3600 });
    await page.click("#start-job");
    await page.getByText(/^Sum of costs .* Stop keeps/).waitFor();
    await page.click("#start-job");
    const { sum_of_costs } = await concluded(page, "#result");
    const audit = report("audit", scratch("best.json", await save(page, "plan.json")), "--scen", FLEET[1]);
    assert.deepEqual([audit.ok, audit.sum_of_costs], [true, sum_of_costs]);
  }));

test("what is missing is named, and what is too large is refused with the command to run", () =>
  withPlayground(browser, {}, async (page) => {
    const refusal = async (part) => {
      await page.click("#start-job");
      return page.locator(`#files-refusal:visible ${part}`).first().textContent();
    };
    await addFiles(page, FLAT[0]);
    assert.match(await refusal("p"), /flat\.pgm.*not among the dropped files/);
    await addFiles(page, "examples/stations.csv");
    assert.equal(await page.textContent("#lacking"), "This job still needs: Map or League problem.");

    await addFiles(page, FLEET[0], "examples/stations.csv");
    await setOptions(page, { duration: 9_000_000 });
    assert.equal(await refusal("pre"), await page.textContent("#command"));
    copyFileSync(resolve(ROOT, "web/page/examples/paths.txt"), scratch("huge.txt"));
    truncateSync(scratch("huge.txt"), 200_000_000);
    await addFiles(page, scratch("huge.txt"));
    await page.check('#job [value="audit"]');
    await setOptions(page, { plan: "huge.txt" });
    assert.equal(await refusal("pre"), "gridtick audit huge.txt");
  }));

test("a file that is dropped on any tab goes where it belongs", () =>
  withPlayground(browser, {}, async (page) => {
    const drop = (path) =>
      page.evaluate(
        ([name, text]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], name));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        },
        [basename(path), textOf(path)],
      );
    await drop("examples/vacuum.txt");
    await page.waitForSelector('#try-world [value="vacuum"]:checked');
    await drop("examples/wrong/traced_vacuum.py");
    await page.waitForSelector("#hosted");
    assert.equal(await page.inputValue("#code textarea"), textOf("examples/wrong/traced_vacuum.py"));
    for (const path of FLEET) await drop(path);
    await page
      .locator("#command", { hasText: "plan fleet --scen warehouse.scen --map warehouse.map" })
      .waitFor();
  }));
