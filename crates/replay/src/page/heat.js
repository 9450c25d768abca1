// Adds up a fleet's recorded risks or visits, cell by cell, or in square bins on a large floor.

/** @import { Run } from "./record.js" */
/** @import { Extras } from "./worlds/warehouse.js" */

export const HEAT_LEVELS = 32;

export class Heat {
  /** @param {Run} run @param {string} kind `risks`, `traffic` or a warehouse's `waiting` or `use`. */
  constructor({ header, paths, marks, walls }, kind) {
    const [top, left, bottom, right] = header.focus;
    this.kind = kind;
    this.top = top;
    this.left = left;
    this.bin = Math.ceil(Math.max(bottom - top, right - left) / (walls ? 2048 : 400));
    this.rows = Math.ceil((bottom - top) / this.bin);
    this.cols = Math.ceil((right - left) / this.bin);
    this.counts = new Uint32Array(this.rows * this.cols);

    const add = (/** @type {number} */ row, /** @type {number} */ col) => {
      this.counts[this.index(row, col)]++;
    };
    if (kind === "traffic") {
      for (let robot = 0; robot < paths.robots; robot++) paths.walk(robot, header.first, header.last, add);
    } else if (kind === "waiting" || kind === "use") {
      const { heat } = /** @type {Extras} */ (header.extras);
      for (const [row, col, ticks] of heat) this.counts[this.index(row, col)] += ticks;
    } else {
      marks.times.forEach((time, group) => {
        if (marks.names[marks.kinds[group]] !== "vertex") return;
        for (let at = marks.offsets[group]; at < marks.offsets[group + 1]; at++) {
          if (paths.locate(marks.robots[at], time)) add(paths.row, paths.col);
        }
      });
    }
    this.most = this.counts.reduce((most, count) => Math.max(most, count), 0);
  }

  /** @param {number} row @param {number} col */
  index(row, col) {
    const [down, across] = [
      Math.floor((row - this.top) / this.bin),
      Math.floor((col - this.left) / this.bin),
    ];
    return down < 0 || across < 0 || down >= this.rows || across >= this.cols
      ? -1
      : down * this.cols + across;
  }

  /** @param {number} row @param {number} col */
  count(row, col) {
    const index = this.index(row, col);
    return index < 0 ? 0 : this.counts[index];
  }

  /**
   * From 0 for the coolest; -1 for nothing.
   * @param {number} row @param {number} col
   */
  level(row, col) {
    return Math.ceil((this.count(row, col) / (this.most || 1)) * HEAT_LEVELS) - 1;
  }
}
