// A grid warehouse's page answers its manager, and agrees with the report.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { gridtick, make, wordsAt } from "./engine.js";
import { launch, scratch, withPage } from "./harness.js";
import { hover, press, seek, tick, words } from "./reading.js";

const browser = await launch();
after(() => browser.close());

const rows = Array.from({ length: 30 }, (_, at) => `SO-${at},shelf,${at % 5 ? "slow" : "quick"}`);
const { file, page, result, plan } = make(
  "shift",
  ..."plan warehouse --robots 4 --duration 500 --iterations 10 --threads 1 --map".split(" "),
  scratch("hall.map", "..........\n".repeat(6)),
  "--stations",
  scratch("stations.csv", "name,row,col,seconds\nshelf,2,9,2\nslow,1,0,30\nquick,4,0,1\n"),
  "--orders",
  scratch("orders.csv", ["order,from,to", ...rows].join("\n")),
);

test("it has the report's rate and limit, and its heat is at that limit", () =>
  withPage(browser, page, {}, async (page) => {
    assert.match(await page.textContent("#summary"), new RegExp(`: ${Math.round(result.tasks_per_hour)} an hour`));
    assert.match(await page.textContent("#note"), /The limit is station `slow`/);
    await press(page, "h");
    const ticks = Math.round(result.limit.busy * result.ticks);
    assert.match(await hover(page, [1, 0]), new RegExp(`Station in use ${ticks}$`));
    assert.match(await page.textContent("#legend"), new RegExp(`^Station in use 0${ticks}`));
  }));

test("N goes to each pick and drop, which are told with the order's id, as in the terminal", () =>
  withPage(browser, page, { hash: "#t=0" }, async (page) => {
    const done = [...new Set(plan.tasks.flatMap((task) => task.done))].sort((a, b) => a - b);
    for (const time of done.slice(0, 6)) {
      await press(page, "n");
      assert.equal(Number(await tick(page)), time);
      assert.match((await words(page))[1], /order SO-\d+\.$/);
      assert.deepEqual(await words(page), wordsAt(file, time));
    }
    await press(page, "]");
    for (const time of [0, 3, 60, 75, 90, 250, 500]) {
      await seek(page, time);
      assert.deepEqual(await words(page), wordsAt(file, time, "--robot", 0));
    }
  }));

test("a robot at a station is being served, and one in line carries its order", () => {
  const { id, robot, done } = plan.tasks.find((task) => task.done.length === 2 && task.errands[1][0] === 1);
  const served = `Robot ${robot} is being served at slow. That is for order ${id}.`;
  assert.equal(wordsAt(file, done[1] - 1, "--robot", robot)[1], served);
  const told = plan.robots.map((_, robot) => wordsAt(file, 500, "--robot", robot)[1]).join("\n");
  assert.match(told, /waits on .* It carries order SO-\d+, bound for slow\./);
  assert.doesNotMatch(told, /has finished/);
});

test("a part heads the whole run's total, and its own", () => {
  const part = scratch("part.html");
  gridtick("audit", file, "--ticks", "200..300", "--replay", part);
  const count = (from, to) => plan.tasks.filter(({ done }) => done[1] > from && done[1] <= to).length;
  return withPage(browser, part, { hash: "#t=300" }, async (page) => {
    const summary = await page.textContent("#summary");
    assert.match(summary, new RegExp(`${result.tasks_finished} orders finished in 500 ticks`));
    assert.match(summary, new RegExp(`200 to 300 · ${count(200, 300)} finished in those`));
    assert.equal(await page.textContent("#score"), `Finished ${count(0, 300)}`);
  });
});
