// The page of a run of vehicles shows what its files say, and another page can feed it a live fleet.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { ROOT, command, launch, scratch, settle, withPage } from "./harness.js";
import { press } from "./reading.js";

const browser = await launch();
after(() => browser.close());

const [gridtick, SAMPLE] = [command(), join(ROOT, "tests/data/plans/vehicles-v4.json")];
const [PAGE, POSES] = [scratch("vehicles.html"), scratch("poses.csv")];
gridtick("audit", SAMPLE, "--replay", PAGE, "--poses", POSES);

/** Where a point of the layout is in the window. */
const pixelOf = (page, x, y) =>
  page.evaluate(([x, y]) => {
    const { camera, site, stages } = window.viewer;
    const box = stages[0].canvas.getBoundingClientRect();
    return [box.left + camera.left(x - site.left), box.top + camera.top(site.top - y)];
  }, [x, y]);

const colourAt = (page, x, y) =>
  page.evaluate(([x, y]) => {
    const { camera, site, stages } = window.viewer;
    const context = stages[0].canvas.getContext("2d");
    return [...context.getImageData(camera.left(x - site.left), camera.top(site.top - y), 1, 1).data].slice(0, 3).join();
  }, [x, y]);

test("every robot is where the poses have it, at every moment", () =>
  withPage(browser, PAGE, {}, async (page) => {
    const rows = readFileSync(POSES, "utf8").trim().split("\n").slice(1).map((row) => row.split(","));
    const shown = await page.evaluate((rows) => {
      const { journeys, left, top, header } = window.viewer.site;
      return rows.map(([time, robot]) => {
        const { x, y, yaw, battery, level } = journeys.at(Number(robot), Number(time));
        return [header.levels[level].name, x + left, top - y, yaw, battery];
      });
    }, rows);
    let stepped = 0;
    rows.forEach(([, , map, ...numbers], row) => {
      const [level, ...own] = shown[row];
      const [x, y, yaw, battery] = numbers.map((number, at) => number - own[at]);
      assert.ok(level === map && Math.hypot(x, y) < 0.005 && Math.abs(battery) < 0.001, `${rows[row]} and ${shown[row]}`);
      if (Math.cos(yaw) < Math.cos(0.003)) stepped++;
    });
    // A yaw steps at each point of a curve, and a millimetre may put a robot on the other side of one.
    assert.ok(stepped <= 3, `${stepped} yaws differ`);
  }));

test("a followed robot is told of with its order, and N goes to its next pick or drop", () =>
  withPage(browser, PAGE, { hash: "#t=60&robot=0" }, async (page) => {
    const told = () => page.textContent("#narration");
    assert.match(await told(), /^Robot 0: Waits for robot 1 · bound for Inbound · order =2\+2 · 1 on board · battery 94%$/);
    await press(page, "n");
    assert.match(await told(), /^Robot 0: Drops at Inbound · order =2\+2/);
    await press(page, "n");
    assert.match(await told(), /^Robot 0: Picks at Inbound · order SO-3, rush/);
    assert.equal(await page.textContent("#tick"), "0:01:19 / 0:02:30");
    assert.equal(await page.textContent("#score"), "Finished 1 · Open 3");
    await press(page, "l");
    assert.match(await told(), /^로봇 0: Inbound에서 싣는 중/);
    await page.waitForFunction(() => /^#t=79\.49\d&robot=0&lang=ko$/.test(location.hash));
  }));

test("a vehicle is drawn to scale, and a click follows it", () =>
  withPage(browser, PAGE, { hash: "#t=45" }, async (page) => {
    // Robot 1 has broken down on the origin, along the x axis. It is 0.9 by 0.6 m.
    const [red, white] = ["224,58,30", "255,255,255"];
    const points = [[0.36, 0.22], [0.56, -0.22], [-0.3, 0.42]];
    assert.deepEqual(await Promise.all(points.map(([x, y]) => colourAt(page, x, y))), [red, white, white]);
    await page.mouse.click(...(await pixelOf(page, 0, 0)));
    await settle(page);
    assert.match(await page.textContent("#narration"), /^Robot 1: Has broken down/);
  }));

test("an order is found by its id, names stay text, and the view goes up in the lift", () =>
  withPage(browser, PAGE, {}, async (page) => {
    await page.fill("#find", "SO-1");
    await settle(page);
    assert.deepEqual(await page.locator("#rows small").allTextContents(), ["Inbound → <b>Loft</b>"]);
    await page.click("#rows button");
    await press(page, "n", "n");
    assert.match(await page.textContent("#narration"), /^Robot 1: Drops at <b>Loft<\/b>/);
    assert.equal(await page.inputValue("#level"), "loft");
  }));

test("the findings are listed and stepped through, and nothing spills from a phone", () => {
  const wide = scratch("wide.json", readFileSync(SAMPLE, "utf8").replace('"margin":0.05', '"margin":0.9'));
  gridtick("view", wide, "--out", scratch("wide.html"));
  return withPage(browser, scratch("wide.html"), { viewport: { width: 360, height: 740 } }, async (page) => {
    assert.match(await page.textContent("#summary"), /3 findings in the audit$/);
    await press(page, ".", "i");
    assert.equal(await page.textContent("#tick"), "0:00:27 / 0:02:30");
    assert.match(await page.textContent("#narration"), /^Overlap · Robot 0 · Robot 1: /);
    assert.equal(await page.locator("#rows li").count(), 3);
    assert.ok(await page.locator(".frame").evaluate((frame) => frame.scrollWidth <= frame.clientWidth));
  });
});

test("a page that forbids inline styles mounts the site, feeds it a live fleet, and hears of clicks", () => {
  const record = readFileSync(PAGE, "utf8").match(/id="record".*?>(.*?)<\/script>/)[1];
  const script = readFileSync(join(ROOT, "crates/replay/src/page/dist/viewer.js"), "utf8");
  const host = scratch(
    "live.html",
    `<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="style-src 'none'">
    <div id="host"></div><script>${script}</script><script>
    host.style.height = "700px";
    host.addEventListener("gridtick-pick", ({ detail }) => (window.picked = detail));
    gridtick.mount(host.attachShadow({ mode: "open" }), ${record}).then((viewer) => (window.viewer = viewer));</script>`,
  );
  return withPage(browser, host, {}, async (page) => {
    const robot = { name: "agv/7", kind: 0, level: 0, x: 8, y: 2, yaw: 1.571, battery: 0.5, activity: "drive", load: 1 };
    await page.evaluate((robot) => window.viewer.live({ robots: [robot], closed: [4] }), robot);
    await settle(page);
    await settle(page);
    assert.deepEqual([await colourAt(page, 8.15, 1.8), await page.isVisible("#timeline")], ["240,160,0", false]);
    for (const [x, y, detail] of [[8, 2, { robot: 0 }], [3, 6, { edge: 4 }]]) {
      await page.mouse.click(...(await pixelOf(page, x, y)));
      assert.deepEqual(await page.evaluate(() => window.picked), detail);
    }
  });
});
