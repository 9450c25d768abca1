// Every robot's spans, and what it does at any moment.
import { clamp, countUpTo } from "../bytes.js";

/** @import { Column } from "../bytes.js" */
/** @import { Site } from "./site.js" */

/** In the order of site/pack.rs. The second is a drive backwards. */
const ACTIVITIES = /** @type {const} */ (["drive", "drive", "turn", "transit", "serve", "charge", "wait", "late", "broken", "idle"]);
const [REVERSE, TURN, TRANSIT, SERVE, CHARGE, WAIT, IDLE] = [1, 2, 3, 4, 5, 6, 9];
const PARTS = 1000;
/** A robot's way is followed for no more spans than this. */
const MOST_AHEAD = 400;

/**
 * A robot at one moment. A live page gives these too, in the layout's own metres.
 * @typedef {object} Robot
 * @property {string} name
 * @property {number} kind
 * @property {number} level
 * @property {number} x
 * @property {number} y
 * @property {number} yaw
 * @property {number} battery
 * @property {(typeof ACTIVITIES)[number]} activity
 * @property {string} [order] Its id.
 * @property {number} [load] How many picks it carries.
 * @property {number} [goal] The station that it is bound for, or is at.
 * @property {number} [waitsFor] A robot.
 * @property {string} [text] More to say of it.
 * @property {"pick" | "drop" | "door" | "lift"} [work] What it serves, or passes.
 * @property {number} [share] How much of its present span has passed.
 */

export class Journeys {
  /** @param {Site} site @param {Column[]} columns */
  constructor(site, [activities, ...columns]) {
    const count = activities.bytes.length;
    this.site = site;
    this.activities = activities.bytes;
    this.starts = new Float64Array(count);
    this.ends = new Float64Array(count);
    this.batteries = new Float32Array(2 * count);
    /** Two for each span: an edge; an order and its stop; a station; or a robot. All but an edge may be -1. */
    this.subjects = new Int32Array(2 * count);
    /** Five for each span. A drive has two distances and two speeds; the rest x, y, yaw, level and angle. */
    this.figures = new Float32Array(5 * count);
    /** Where each robot's spans begin, and where the last one's end. */
    this.offsets = [0];
    /** @type {number[][]} For each robot, when it begins each pick and drop. */
    this.services = [];
    for (const { spans } of site.header.robots) this.readRobot(spans, columns);
    this.allServices = Float64Array.from(this.services.flat()).sort();
  }

  /** @param {number} count @param {Column[]} columns */
  readRobot(count, [times, batteries, subjects, metres, speeds, stands]) {
    const first = this.offsets[this.offsets.length - 1];
    const services = [];
    let [time, battery, speed, edge, reached] = [0, 0, 0, -1, 0];
    for (let span = first; span < first + count; span++) {
      const [activity, at] = [this.activities[span], 5 * span];
      this.starts[span] = (time += times.signed()) / PARTS;
      this.ends[span] = (time += times.signed()) / PARTS;
      for (const end of [0, 1]) this.batteries[2 * span + end] = (battery += batteries.signed()) / PARTS;
      if (activity !== TURN && activity <= WAIT) this.subjects[2 * span] = subjects.number() - Number(activity >= SERVE);
      if (activity <= REVERSE) {
        if (edge !== this.subjects[2 * span]) [edge, reached] = [this.subjects[2 * span], 0];
        for (const end of [0, 1]) {
          this.figures[at + end] = (reached += metres.signed()) / PARTS;
          this.figures[at + 2 + end] = (speed += speeds.signed()) / PARTS;
        }
        continue;
      }
      if (activity === SERVE) {
        this.subjects[2 * span + 1] = subjects.number();
        services.push(this.starts[span]);
      }
      if (activity === TURN) this.figures[at + 4] = stands.signed() / PARTS;
      this.figures[at + 3] = stands.number();
      const [x, y, yaw] = [stands.signed() / PARTS, stands.signed() / PARTS, stands.signed() / PARTS];
      this.figures.set([x - this.site.left, this.site.top - y, yaw], at);
    }
    this.offsets.push(first + count);
    this.services.push(services);
  }

  /** @param {number} robot @param {number} time */
  spanAt(robot, time) {
    const first = this.offsets[robot];
    return first + Math.max(0, countUpTo(this.starts.subarray(first, this.offsets[robot + 1]), time) - 1);
  }

  /** @param {number} span @param {number} time */
  shareOf(span, time) {
    return time >= this.ends[span] ? 1 : clamp((time - this.starts[span]) / (this.ends[span] - this.starts[span]), 0, 1);
  }

  /** How far along its edge a drive has come. @param {number} span @param {number} share */
  metresOf(span, share) {
    const [from, to, first, last] = this.figures.subarray(5 * span, 5 * span + 4);
    return from + (to - from) * (first + last ? (share * (2 * first + (last - first) * share)) / (first + last) : share);
  }

  /** @param {number} robot @param {number} time @returns {Robot} */
  at(robot, time) {
    const { header, lanes, orders } = this.site;
    const span = this.spanAt(robot, time);
    const [code, subject, share] = [this.activities[span], this.subjects[2 * span], this.shareOf(span, time)];
    let [x, y, yaw, level] = this.figures.subarray(5 * span, 5 * span + 4);
    if (code <= REVERSE) {
      [x, y, yaw] = lanes[subject].at(this.metresOf(span, share));
      [yaw, level] = [yaw + code * Math.PI, lanes[subject].level];
    } else {
      yaw += share * this.figures[5 * span + 4];
    }
    const battery = this.batteries[2 * span] * (1 - share) + this.batteries[2 * span + 1] * share;
    const { name, kind } = header.robots[robot];
    /** @type {Robot} */
    const state = { name, kind, level, x, y, yaw, battery, activity: ACTIVITIES[code], share };
    const order = (code === SERVE && header.orders[subject]) || orders.heldBy(robot, time);
    if (order) {
      const load = code === SERVE ? this.subjects[2 * span + 1] : countUpTo(order.done, time);
      Object.assign(state, { order: order.id, load, goal: order.stops[load] });
      if (code === SERVE) state.work = load + 1 < order.stops.length ? "pick" : "drop";
    } else {
      const last = this.endOfTrip(robot, span);
      if (this.activities[last] === CHARGE) state.goal = this.subjects[2 * last];
    }
    if (code === TRANSIT) state.work = header.edges[subject].isRide ? "lift" : "door";
    if (code === WAIT && subject >= 0) state.waitsFor = subject;
    return state;
  }

  /** The next span in which the robot works, charges or rests. @param {number} robot @param {number} span */
  endOfTrip(robot, span) {
    const last = Math.min(this.offsets[robot + 1] - 1, span + MOST_AHEAD);
    while (span < last && ![SERVE, CHARGE, IDLE].includes(this.activities[span])) span++;
    return span;
  }

  /**
   * What the robot is about to drive on a level, for `Pen.line`.
   * @param {number} robot @param {number} time @param {number} level
   */
  wayAhead(robot, time, level) {
    const first = this.spanAt(robot, time);
    const points = [];
    for (let span = first, last = this.endOfTrip(robot, first); span <= last; span++) {
      if (this.activities[span] > REVERSE) continue;
      const lane = this.site.lanes[this.subjects[2 * span]];
      const from = this.metresOf(span, this.shareOf(span, time));
      if (lane.level === level) points.push(...lane.between(from, this.figures[5 * span + 1]));
      else points.push(NaN, NaN);
    }
    return points;
  }
}
