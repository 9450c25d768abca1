// The operator's page: it asks for the token, and then keeps the site and the lists up to date.
import { Refusal, call, follow, hasToken, setToken } from "./api.js";
import { alarmRow, faultRow, laneRow, orderRow, setText, show, vehicleRow } from "./lists.js";
import { Stage } from "./stage.js";

/** @import { Fleet, FleetEvent, Order, Site } from "./api.js" */
/** @import { Control } from "./lists.js" */

const [REFRESH_MILLISECONDS, RETRY_MILLISECONDS, HOUR_MILLISECONDS] = [500, 2000, 3_600_000];
const [ORDERS_SHOWN, FAULTS_SHOWN] = [40, 30];
/** @type {Record<string, string>} */
const STATUS = { accounting: "Accounting for every vehicle…", no_broker: "The broker cannot be reached." };

/** @param {string} id */
const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @type {Stage} */
let stage;
/** @type {string | undefined} */
let picked;
let [isPaused, areOrdersStale] = [false, true];

/** Runs what the operator asked for, and shows why if it is refused. @param {() => Promise<unknown>} work */
async function attempt(work) {
  const cause = await work().then(() => "", (/** @type {Error} */ error) => `Not done: ${error.message}`);
  Object.assign(element("refusal"), { textContent: cause, hidden: !cause });
  areOrdersStale = true;
}

/** @param {Control} control */
function use({ method = "POST", path, body, warning }) {
  if (!warning || confirm(warning)) attempt(() => call(method, path, body));
}

/** @param {string} id @param {() => Promise<unknown>} work */
function onSubmit(id, work) {
  element(id).addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(work);
  });
}

/** @param {string} text @param {boolean} isBad */
function setStatus(text, isBad) {
  setText(element("status"), text);
  element("status").classList.toggle("bad", isBad);
}

async function refresh() {
  /** @type {Fleet} */
  const fleet = await call("GET", "fleet");
  isPaused = fleet.paused;
  const usual = isPaused ? "The fleet is paused." : stage.isLive ? "Live" : "The site shows the past. The lists are live.";
  setStatus(STATUS[fleet.status] ?? usual, isPaused || fleet.status !== "ok");
  setText(element("pause"), isPaused ? "Resume the fleet" : "Pause the fleet");
  setText(element("open-orders"), `${fleet.open_orders} open`);
  document.title = `${fleet.alarms.length ? `(${fleet.alarms.length}) ` : ""}${stage.site.name}`;
  stage.show(fleet);
  show(element("alarms"), fleet.alarms.map(alarmRow), use);
  show(element("vehicles"), fleet.vehicles.map((vehicle) => vehicleRow(vehicle, picked)), use);
  show(element("lanes"), fleet.closed_lanes.map(laneRow), use);
  if (!areOrdersStale) return;
  areOrdersStale = false;
  /** @type {Order[][]} */
  const lists = await Promise.all(["state=running&", ""].map((filter) => call("GET", `orders?${filter}limit=${ORDERS_SHOWN}`)));
  show(element("orders"), [...new Map(lists.flat().map((order) => [order.order, order])).values()].map(orderRow), use);
}

async function keepFresh() {
  for (let wasCut = false; ; await sleep(REFRESH_MILLISECONDS)) {
    try {
      // A server that has been away may have come back with another site.
      if (wasCut && JSON.stringify(await call("GET", "site")) !== JSON.stringify(stage.site)) location.reload();
      await refresh();
      wasCut = false;
    } catch (error) {
      if (error instanceof Refusal && error.status === 401) return location.reload();
      setStatus("The server does not answer. What is shown is old.", true);
      wasCut = areOrdersStale = true;
    }
  }
}

async function followFaults() {
  /** @type {FleetEvent[]} */
  let faults = [];
  /** @type {number | undefined} */
  let last;
  const note = (/** @type {FleetEvent} */ event) => {
    last = event.id;
    areOrdersStale ||= event.order !== null;
    if (!event.is_alarm) return;
    faults = [event, ...faults].slice(0, FAULTS_SHOWN);
    show(element("faults"), faults.map(faultRow), use);
  };
  // The status line already tells of a server that does not answer.
  for (; ; await sleep(RETRY_MILLISECONDS)) await follow(last, note).catch(() => {});
}

/** @param {Site} site */
function listenToControls({ stations, lanes }) {
  for (const id of ["pick", "drop"]) {
    const usable = stations.filter(({ kind, reachable }) => reachable && [id, "any"].includes(kind));
    element(id).append(...usable.map(({ station }) => new Option(station, station)));
  }
  onSubmit("add", async () => {
    await call("POST", "orders", { order: element("name").value, stops: [element("pick").value, element("drop").value] });
    element("name").value = "";
  });
  onSubmit("close", () => call("POST", `lanes/${encodeURIComponent(element("lane").value)}/close`));
  const open = async (/** @type {Date | undefined} */ from) => {
    await stage.open(from);
    element("live").hidden = stage.isLive;
  };
  onSubmit("past", () => open(new Date(element("from").value || Date.now() - HOUR_MILLISECONDS)));
  element("live").addEventListener("click", () => attempt(() => open(undefined)));
  element("pause").addEventListener("click", () => use({ label: "", path: isPaused ? "fleet/resume" : "fleet/pause" }));
  element("stage").addEventListener("gridtick-pick", (event) => {
    const { robot, edge } = /** @type {CustomEvent} */ (event).detail;
    if (!stage.isLive) return;
    picked = stage.names[robot];
    if (edge !== undefined) element("lane").value = lanes[edge];
  });
  element("vehicles").addEventListener("click", ({ target }) => {
    picked = /** @type {HTMLElement} */ (target).closest("li")?.dataset.key;
    if (stage.isLive) stage.viewer?.pick(stage.names.indexOf(String(picked)));
  });
}

async function start() {
  /** @type {Site} */
  let site;
  try {
    site = await call("GET", "site");
  } catch (error) {
    const isWrong = error instanceof Refusal && error.status === 401;
    if (isWrong) setToken(null);
    element("login-error").textContent = isWrong ? "That is not this server's token." : `The server does not answer: ${error}`;
    element("login").hidden = false;
    return;
  }
  [element("login").hidden, element("desk").hidden, element("site").textContent] = [true, false, site.name];
  stage = new Stage(element("stage"), site);
  listenToControls(site);
  await attempt(() => stage.open());
  await Promise.all([keepFresh(), followFaults()]);
}

element("login").addEventListener("submit", (event) => {
  event.preventDefault();
  setToken(element("token").value.trim());
  [element("token").value, element("login").hidden] = ["", true];
  start();
});
if (hasToken()) start();
else element("login").hidden = false;
