// What had come of the orders at any moment.
import { countUpTo } from "../bytes.js";

/** @import { Header } from "./site.js" */

/**
 * @typedef {object} Order
 * @property {string} id
 * @property {number[]} stops Stations.
 * @property {number} release
 * @property {number | null} due
 * @property {number | null} robot
 * @property {number | null} taken
 * @property {number[]} done When each stop was finished.
 */

/** @param {Order} order */
export const finishOf = ({ stops, done }) => done[stops.length - 1] ?? Infinity;

/** @param {number[]} times */
const rising = (times) => Float64Array.from(times).sort();

export class Orders {
  /** @param {Header} header */
  constructor({ orders, robots }) {
    this.all = orders;
    this.releases = rising(orders.map(({ release }) => release));
    this.finishes = rising(orders.map(finishOf).filter(Number.isFinite));
    /** @type {Order[][]} For each robot, in the order in which it took them. */
    this.held = robots.map(() => []);
    for (const order of orders) if (order.robot !== null && order.taken !== null) this.held[order.robot].push(order);
    for (const held of this.held) held.sort((a, b) => Number(a.taken) - Number(b.taken));
    this.takings = this.held.map((held) => held.map(({ taken }) => Number(taken)));
  }

  /** @param {number} robot @param {number} time */
  heldBy(robot, time) {
    const count = countUpTo(this.takings[robot], time);
    const [before, last] = [this.held[robot][count - 2], this.held[robot][count - 1]];
    // A robot may take its next order while it finishes the one before.
    if (before && time < finishOf(before) && finishOf(before) < Infinity) return before;
    return last && time < finishOf(last) ? last : undefined;
  }

  /** @param {number} time */
  countsAt(time) {
    const done = countUpTo(this.finishes, time);
    return { done, open: countUpTo(this.releases, time) - done };
  }

  /** @param {number} time */
  openAt(time) {
    return this.all.filter((order) => order.release <= time && time < finishOf(order));
  }
}
