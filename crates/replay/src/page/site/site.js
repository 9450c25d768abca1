// A site as site/pack.rs packs it. On the page a point is in metres from its top-left corner, with y down.
import { countUpTo } from "../bytes.js";
import { Journeys } from "./journeys.js";
import { Orders } from "./orders.js";

/** @import { Column } from "../bytes.js" */
/** @import { Order } from "./orders.js" */

/** @typedef {{level: number, position: number[]}} Spot */
/** @typedef {Spot & {text: string, kind?: string, time?: number, robots?: number[]}} Finding With no time, it is a caller's mark. */
/** @typedef {{sides: number[], isRound: boolean, margin: number, hasBattery: boolean}} Vehicle */

/**
 * @typedef {object} Edge
 * @property {string} id
 * @property {number} from
 * @property {number} to
 * @property {number[]} via Pairs of x and y.
 * @property {number | null} limit
 * @property {boolean} isRide
 * @property {boolean} isDoor
 * @property {boolean} isOneWay
 * @property {number} passes How often a vehicle set out on it.
 */

/**
 * @typedef {object} Header
 * @property {string} title
 * @property {string | null} caption
 * @property {string[]} summary In each language.
 * @property {number} first The first second shown.
 * @property {number} last
 * @property {{name: string, walls: number[][], bounds: number[]}[]} levels
 * @property {(Spot & {id: string})[]} nodes
 * @property {Edge[]} edges
 * @property {{name: string, nodes: number[], kind: "pick" | "drop" | "any" | "park" | "charger"}[]} stations
 * @property {{name: string, kind: "exclusive" | "door" | "lift", nodes: number[], edges: number[]}[]} blocks
 * @property {{edge: number, from: number, until: number | null}[]} closures
 * @property {Vehicle[]} vehicles
 * @property {{name: string, kind: number, spans: number}[]} robots
 * @property {Order[]} orders
 * @property {Finding[]} findings
 * @property {(Spot & {seconds: number})[]} waiting The least first.
 * @property {{since: number, robots: number[]} | null} jam
 */

export class Site {
  /** @param {Column[]} columns */
  constructor([json, ...columns]) {
    /** @type {Header} */
    const header = JSON.parse(new TextDecoder().decode(json.bytes));
    this.header = header;
    const { levels, nodes, edges, findings, waiting } = header;
    this.left = levels.reduce((least, { bounds }) => Math.min(least, bounds[0]), Infinity);
    this.top = levels.reduce((most, { bounds }) => Math.max(most, bounds[3]), -Infinity);
    for (const level of levels) level.walls = level.walls.map((wall) => this.onPage(wall));
    for (const spot of [...nodes, ...findings, ...waiting]) spot.position = this.onPage(spot.position);
    this.lanes = edges.map(
      ({ from, via, to }) => new Lane(nodes[from].level, [nodes[from].position, this.onPage(via), nodes[to].position].flat()),
    );
    this.orders = new Orders(header);
    this.journeys = new Journeys(this, columns);
  }

  /** @param {number[]} points Pairs of x and y, in the layout's own metres. */
  onPage(points) {
    return points.map((value, at) => (at % 2 ? this.top - value : value - this.left));
  }

  /** What the camera shows of a level. @param {number} level */
  extentOf(level) {
    const [left, bottom, right, top] = this.onPage(this.header.levels[level].bounds);
    return { rows: bottom, cols: right, focus: [top, left, bottom, right] };
  }

  /** @param {number} time */
  closedAt(time) {
    const now = this.header.closures.filter(({ from, until }) => from <= time && time < (until ?? Infinity));
    return now.map(({ edge }) => edge);
  }
}

/** An edge's line. */
export class Lane {
  /** @param {number} level @param {number[]} points */
  constructor(level, points) {
    this.level = level;
    this.points = points;
    /** How far along it each point is. */
    this.marks = [0];
    for (let at = 2; at < points.length; at += 2) {
      const metres = Math.hypot(points[at] - points[at - 2], points[at + 1] - points[at - 1]);
      this.marks.push(this.marks[at / 2 - 1] + metres);
    }
    this.length = this.marks[this.marks.length - 1];
  }

  /** @param {number} metres @returns {number[]} The x, y and yaw there. */
  at(metres) {
    const { marks, points } = this;
    const piece = Math.max(0, Math.min(countUpTo(marks, metres), marks.length - 1) - 1);
    const share = (metres - marks[piece]) / (marks[piece + 1] - marks[piece] || 1);
    const [x, y, nextX, nextY] = points.slice(2 * piece, 2 * piece + 4);
    return [x + (nextX - x) * share, y + (nextY - y) * share, Math.atan2(y - nextY, nextX - x)];
  }

  /** Its points from one distance along it to another. @param {number} from @param {number} to */
  between(from, to) {
    const [first, last] = [from, to].map((metres) => countUpTo(this.marks, metres));
    return [...this.at(from).slice(0, 2), ...this.points.slice(2 * first, 2 * last), ...this.at(to).slice(0, 2)];
  }

  /** @param {number} x @param {number} y */
  distanceTo(x, y) {
    let least = Infinity;
    for (let at = 0; at + 3 < this.points.length; at += 2) {
      const [fromX, fromY, toX, toY] = this.points.slice(at, at + 4);
      const [across, down] = [toX - fromX, toY - fromY];
      const along = ((x - fromX) * across + (y - fromY) * down) / (across ** 2 + down ** 2 || 1);
      const share = Math.max(0, Math.min(1, along));
      least = Math.min(least, Math.hypot(fromX + share * across - x, fromY + share * down - y));
    }
    return least;
  }
}
