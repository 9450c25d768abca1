// Makes the pictures in docs/images from the files in examples.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT, command, launch, scratch, settle, withPage } from "./harness.js";

const gridtick = command();
const picture = (name) => join(ROOT, "docs/images", name);

gridtick("run", "snake", "examples/snake.txt", "--replay", picture("snake.gif"));
gridtick("run", "vacuum", "examples/vacuum.txt", "--replay", picture("vacuum.gif"));
gridtick(
  "run",
  "fleet",
  "--scen",
  "examples/warehouse.scen",
  "--ticks",
  "0..24",
  "--replay",
  picture("fleet.gif"),
);
gridtick(
  "plan",
  "vacuum",
  "--map",
  "examples/flat.yaml",
  "--iterations",
  20000,
  "--threads",
  1,
  "--replay",
  picture("coverage.png"),
);
const tool = "--map examples/flat.yaml --tool 0.28 --robot-radius 0.17 --iterations 3 --threads 1";
gridtick("plan", "vacuum", ...tool.split(" "), "--replay", picture("real-floor.png"));

const html = scratch("warehouse.html");
gridtick("run", "fleet", "--scen", "examples/warehouse.scen", "--replay", html);
const shift = scratch("shift.html");
const site = "--map examples/warehouse.map --stations examples/stations.csv --robots 30 --duration 400";
gridtick("plan", "warehouse", ...site.split(" "), "--iterations", 100, "--threads", 1, "--replay", shift);
const browser = await launch();
await withPage(browser, shift, { hash: "#t=150", viewport: { width: 1100, height: 780 } }, async (page) => {
  await settle(page);
  await page.screenshot({ path: picture("warehouse.png") });
});
await withPage(
  browser,
  html,
  { hash: "#t=9", viewport: { width: 1100, height: 780 }, deviceScaleFactor: 1.5 },
  async (page) => {
    await settle(page);
    await page.screenshot({ path: picture("page.png") });
  },
);

const vehicles = scratch("vehicles.html");
const depot = "--map examples/site/map.yaml --stations examples/site/stations.csv --vehicle examples/site/vehicle.yaml";
gridtick("plan", "warehouse", ...depot.split(" "), "--robots", 12, "--duration", "30m", "--replay", vehicles);
await withPage(browser, vehicles, { hash: "#t=600", viewport: { width: 1400, height: 940 } }, async (page) => {
  await settle(page);
  await page.screenshot({ path: picture("vehicles.png") });
});

const comparison = scratch("comparison.html");
const flags = ["--lang", "en", "--replay", comparison];
// The solution is wrong, so the command exits with 1.
spawnSync(gridtick.program, ["test", "snake", "examples/wrong/Snake.java", ...flags], { cwd: ROOT });
await withPage(browser, comparison, { viewport: { width: 1100, height: 720 } }, async (page) => {
  await settle(page);
  await page.screenshot({ path: picture("comparison.png") });
});
await browser.close();
