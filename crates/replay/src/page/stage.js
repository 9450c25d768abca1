// One run on its canvas. A comparison has two, which share the viewer's clock, camera and robot.
import { clamp } from "./bytes.js";
import { Dots } from "./dots.js";
import { Findings, leaders } from "./findings.js";
import { Ground } from "./ground.js";
import { Moment } from "./paths.js";
import { PICK_RADIUS, gap } from "./pointer.js";
import { WORLDS } from "./worlds/index.js";

/** @import { Finding } from "./findings.js" */
/** @import { Heat } from "./heat.js" */
/** @import { Run } from "./record.js" */
/** @import { Viewer } from "./viewer.js" */

/** This many of a followed robot's findings in one tick are told. */
const TOLD_FINDINGS = 4;

export class Stage {
  /** @param {Viewer} viewer @param {Run} run @param {string} suffix Ends the ids of its elements. */
  constructor(viewer, run, suffix) {
    this.viewer = viewer;
    this.run = run;
    this.suffix = suffix;
    const world = WORLDS[run.header.world];
    /** @type {typeof world} */
    this.world = { ...world, ...world.suit?.(run) };
    this.canvas = /** @type {HTMLCanvasElement} */ (this.element("stage"));
    this.ground = new Ground(run, this.world);
    this.dots = new Dots();
    this.moment = new Moment(run.paths);
    this.findings = new Findings(this.moment, []);
    /** @type {Heat | null} */
    this.heat = null;
    /** @type {number[] | null} The pointer's place on the canvas. */
    this.hover = null;

    /** The viewer's time at this run's time 0. */
    this.shift = viewer.timeOf(run.header.base);
    this.time = -1;
    this.phase = 1;
    /** Whether the run has ended while the other goes on. */
    this.isOver = false;
    /** The place in the tick's list of the finding that was stepped to, or -1. */
    this.chosen = -1;
    /** @type {{picked: number, groups: number[], times: number[]} | null} */
    this.knownMarks = null;
  }

  get camera() {
    return this.viewer.camera;
  }

  get theme() {
    return this.viewer.theme;
  }

  get words() {
    return this.viewer.words;
  }

  get picked() {
    return this.viewer.picked;
  }

  /** The robot that is followed and narrated, or -1. */
  get subject() {
    return this.run.header.robots === 1 ? 0 : this.picked;
  }

  /** @param {string} name */
  element(name) {
    return this.viewer.element(name + this.suffix);
  }

  /** @param {number} viewerTime @param {number} phase */
  show(viewerTime, phase) {
    const { header, marks } = this.run;
    const time = clamp(viewerTime - this.shift, header.first, header.last);
    this.isOver = viewerTime - this.shift > time;
    this.phase = this.isOver ? 1 : phase;
    if (time === this.time) return;
    [this.time, this.chosen] = [time, -1];
    this.moment.seek(time);
    this.findings = new Findings(this.moment, marks.at(time));
  }

  /** @returns {Finding[]} The one that was stepped to; or a followed robot's own; or else the first. */
  toldFindings() {
    const { findings, chosen, subject } = this;
    const first = findings.at(Math.max(chosen, 0));
    if (!first || chosen >= 0 || subject < 0) return first ? [first] : [];
    const own = findings.of(subject).slice(0, TOLD_FINDINGS);
    // A missing robot is everyone's concern.
    return first.kind === "missing" && own[0]?.kind !== "missing" ? [first, ...own] : own;
  }

  /** The groups that N and P go to, and their times. While a robot is followed, they are its own. */
  ownMarks() {
    const { picked, run } = this;
    if (this.knownMarks?.picked === picked) return this.knownMarks;
    const { marks, paths } = run;
    const groups = [];
    for (let group = 0; group < marks.times.length; group++) {
      if (marks.kinds[group] === marks.pass) continue;
      if (picked < 0 || leaders(paths, marks.group(group), picked).length) groups.push(group);
    }
    return (this.knownMarks = { picked, groups, times: groups.map((group) => marks.times[group]) });
  }

  /**
   * The centre of `robot` as x and y, if it is on the floor.
   * @param {number} robot
   */
  centreOf(robot) {
    const { moment, phase } = this;
    const real = moment.has(robot) && this.run.sweeping?.locate(robot, this.time - 1 + phase);
    if (real) return [real.x, real.y];
    return moment.has(robot) ? [moment.x(robot, phase), moment.y(robot, phase)] : null;
  }

  /**
   * The robot nearest a point, or -1. Clicking again goes on to the next robot on the same cell.
   * @param {number[]} point
   */
  robotNear(point) {
    const { moment, camera, phase, picked } = this;
    let [nearest, least] = [-1, Math.max(PICK_RADIUS, 0.6 * camera.size)];
    for (const robot of moment.present) {
      const distance = gap(point, [camera.left(moment.x(robot, phase)), camera.top(moment.y(robot, phase))]);
      if (distance < least) [nearest, least] = [robot, distance];
    }
    if (nearest < 0) return -1;
    const crowd = moment.robotsOn(moment.rows[nearest], moment.cols[nearest]);
    return crowd[(crowd.indexOf(picked) + 1) % crowd.length];
  }

  /** @param {number[]} point On the canvas. @returns {number[]} Its row and column. */
  cellUnder([left, top]) {
    return [Math.floor(this.camera.floorY(top)), Math.floor(this.camera.floorX(left))];
  }
}
