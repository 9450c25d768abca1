// Says what the vehicles do, and how the orders stand.
import { countUpTo } from "../bytes.js";
import { finishOf } from "./orders.js";

/** @import { Robot } from "./journeys.js" */
/** @import { Order } from "./orders.js" */
/** @import { Finding } from "./site.js" */
/** @import { SiteViewer } from "./viewer.js" */

/** As `1:05:09`. @param {number} seconds */
export function clock(seconds) {
  const whole = Math.floor(seconds);
  const two = (/** @type {number} */ value) => String(Math.floor(value) % 60).padStart(2, "0");
  return `${Math.floor(whole / 3600)}:${two(whole / 60)}:${two(whole)}`;
}

/** What it does, and then what it has. @param {SiteViewer} viewer @param {Robot} robot */
export function tellOfWork({ site, words, fleet }, { activity, work, goal, waitsFor, order, load, text }) {
  const values = { goal: site.header.stations[goal ?? -1]?.name ?? "", robot: fleet[waitsFor ?? -1]?.name ?? "" };
  /** @type {string} */
  let does = work ?? activity;
  if (activity === "drive" && !values.goal) does = "move";
  if (activity === "wait" && values.robot) does = "yield";
  const parts = [words.say(`does.${does}`, values)];
  if (values.goal && !["drive", "serve", "charge"].includes(activity)) parts.push(words.say("has.goal", values));
  if (order) parts.push(words.say(load ? "has.load" : "has.order", { order, load: Number(load) }));
  return [...parts, ...(text ? [text] : [])].join(" · ");
}

/** @param {SiteViewer} viewer @param {Robot} robot */
export function tellOfRobot(viewer, robot) {
  const { site, words } = viewer;
  const percent = Math.round(100 * robot.battery);
  const battery = site.header.vehicles[robot.kind].hasBattery ? ` · ${words.say("has.battery", { percent })}` : "";
  return `${words.say("robot", { robot: robot.name })}: ${tellOfWork(viewer, robot)}${battery}`;
}

/** @param {SiteViewer} viewer */
function tellOfFleet({ fleet, words, site, time }) {
  const { jam } = site.header;
  if (jam && time >= jam.since) {
    return words.say("crowd.jam", { robots: jam.robots.map((robot) => fleet[robot].name).join(", ") });
  }
  const count = (/** @type {string[]} */ ...kinds) => fleet.filter(({ activity }) => kinds.includes(activity)).length;
  const [drive, wait, broken] = [count("drive", "turn", "transit"), count("wait", "late"), count("broken")];
  const values = { drive, wait, broken, serve: count("serve"), charge: count("charge"), idle: count("idle") };
  return ["crowd", ...(broken ? ["crowd.broken"] : [])].map((key) => words.say(key, values)).join(" ");
}

/** @param {SiteViewer} viewer @param {Finding} finding */
export function tellOfFinding({ words, site }, { kind, robots = [], text }) {
  if (!kind) return text;
  const names = robots.map((robot) => words.say("robot", { robot: site.header.robots[robot].name }));
  return `${[words.say(`fault.${kind}`), ...names].join(" · ")}: ${text}`;
}

/** @param {SiteViewer} viewer */
export function narrate(viewer) {
  const { fleet, picked, finding } = viewer;
  if (finding) return tellOfFinding(viewer, finding);
  if (!fleet.length) return "";
  const subject = fleet[fleet.length > 1 ? picked : 0];
  return subject ? tellOfRobot(viewer, subject) : tellOfFleet(viewer);
}

/** @param {SiteViewer} viewer @param {Order} order */
export function tellOfOrder({ words, site, time }, order) {
  const { release, taken, due, done, stops } = order;
  const [robot, finish] = [site.header.robots[order.robot ?? -1]?.name, finishOf(order)];
  let told = words.say("order.held", { robot, done: countUpTo(done, time), stops: stops.length });
  if (time < release) told = words.say("order.later", { time: clock(release) });
  else if (time >= finish) told = words.say("order.done", { robot, time: clock(finish - release) });
  else if (time < (taken ?? Infinity)) told = words.say("order.queued", { time: clock(time - release) });
  return due !== null && Math.min(time, finish) > due ? `${told} · ${words.say("order.overdue")}` : told;
}
