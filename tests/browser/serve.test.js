// The operator's page, on a server with simulated vehicles.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { ROOT, command, launch, scratch } from "./harness.js";

const MARKUP = "<img src=x onerror=alert(1)>";
/** @type {import("playwright-core").Browser} */
let browser;
/** @type {import("playwright-core").Page} */
let page;
/** @type {import("node:child_process").ChildProcess} */
let server;
let [url, token] = ["", ""];
/** @type {string[]} */
const troubles = [];

before(async () => {
  const site = ["--layout", `${ROOT}tests/data/serve/loop.geojson`, "--vehicle", `${ROOT}tests/data/serve/quick.yaml`];
  const stations = scratch("stations.csv", `name,node,kind,seconds\n${MARKUP},6,pick,0\nB,7,drop,0\n`);
  const flags = ["--simulate", "3", ...site, "--stations", stations, "--state", scratch("state"), "--listen", "127.0.0.1:0"];
  server = spawn(command().program, ["serve", ...flags], { stdio: ["ignore", "pipe", "ignore"] });
  url = String(await once(server.stdout, "data")).split(" ")[1];
  token = readFileSync(scratch("state/token"), "utf8");
  browser = await launch();
  page = await browser.newPage({ viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" });
  page.setDefaultTimeout(120_000);
  // A refused request is logged too, and some are meant.
  page.on("console", (message) => message.type() === "error" && !/status of 4/.test(message.text()) && troubles.push(message.text()));
  page.on("pageerror", (error) => troubles.push(String(error.stack)));
  page.on("request", (request) => (!request.url().startsWith(url) || request.url().includes(token)) && troubles.push(request.url()));
  await page.goto(url);
});

after(async () => {
  server.kill();
  await browser.close();
  assert.deepEqual(troubles, []);
});

/** @param {string} list @param {string} text */
const row = (list, text) => page.locator(`#${list} li`, { hasText: text });
/** @param {string} name */
const press = (name) => page.getByRole("button", { name, exact: true }).first().click();

/** @param {string} name */
async function add(name) {
  await page.fill("#name", name);
  await press("Add");
}

test("it shows nothing without the token", async () => {
  await page.fill("#token", "not the token at all");
  await press("Open");
  await page.getByText("That is not this server's token.").waitFor();
  assert.ok(await page.isHidden("#desk"));
  await page.fill("#token", token);
  await press("Open");
  await row("vehicles", "gridtick/a3").getByText("100%").waitFor();
  await page.locator("#stage .gridtick.live canvas").first().waitFor();
});

test("an order is added and finished, and names stay text", async () => {
  await add(MARKUP);
  await row("orders", "finished").waitFor();
  assert.equal(await row("orders", "finished").locator("b").textContent(), MARKUP);
  assert.ok((await row("orders", "finished").locator("small").textContent())?.startsWith(`${MARKUP} ✓ → B ✓`));
  assert.equal(await page.locator("img").count(), 0);
});

test("the fleet and a vehicle are paused, an order is cancelled, and a lane is closed", async () => {
  await press("Pause the fleet");
  await page.getByText("The fleet is paused.").waitFor();
  await add("second");
  await press("Cancel");
  await row("orders", "cancelled").waitFor();
  await press("Resume the fleet");
  await row("vehicles", "gridtick/a2").getByRole("button", { name: "Pause" }).click();
  await row("vehicles", "gridtick/a2").getByRole("button", { name: "Resume" }).waitFor();

  await page.fill("#lane", "nowhere");
  await press("Close");
  await page.getByText("Not done: there is no lane `nowhere`").waitFor();
  const { lanes } = await (await fetch(`${url}api/site`, { headers: { Authorization: `Bearer ${token}` } })).json();
  await page.fill("#lane", lanes[0]);
  await press("Close");
  await row("lanes", lanes[0]).first().getByRole("button", { name: "Open" }).click();
  await page.locator("#lanes:empty").waitFor();
});

test("the past hour opens as a replay", async () => {
  await press("Replay");
  await page.locator("#stage .gridtick:not(.live)").getByText("as the vehicles reported it").waitFor();
  await press("Back to now");
  await page.locator("#stage .gridtick.live").waitFor();
});

test("it says so when the server has gone", async () => {
  assert.deepEqual(troubles, []);
  page.removeAllListeners("console");
  server.kill();
  await page.getByText("The server does not answer.").waitFor();
});
