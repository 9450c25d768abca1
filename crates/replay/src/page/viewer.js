// The viewer of a plan on a grid: its state, and all that can be done to it.
import { clamp, countUpTo } from "./bytes.js";
import { Camera } from "./camera.js";
import { Heat } from "./heat.js";
import { showHover } from "./hover.js";
import { FindingList } from "./list.js";
import { showLabels, showMoment } from "./panel.js";
import { Playback } from "./playback.js";
import { Player } from "./player.js";
import { drawScene } from "./scene.js";
import { Stage } from "./stage.js";
import { drawTimeline } from "./timeline.js";

/** @import { Binding } from "./controls.js" */
/** @import { Caption, Run } from "./record.js" */
/** @import { Words } from "./words.js" */

export class Viewer extends Player {
  /**
   * @param {HTMLElement} root @param {Run[]} runs One run; or the right one and then a program's.
   * @param {Caption | null} caption @param {Words} words @param {boolean} isDark
   */
  constructor(root, runs, caption, words, isDark) {
    const end = (/** @type {Run} */ run) => BigInt(run.tick(run.header.last));
    const longest = runs.reduce((longest, run) => (end(run) > end(longest) ? run : longest));
    super(root, words, isDark, new Camera(longest.header), new Playback(longest.header));
    /** The run that ends last. The viewer's times are its times. */
    this.run = longest;
    this.caption = caption;
    /** The time at which two runs part, if they do. */
    this.parting = caption?.partsAt ? this.timeOf(caption.partsAt) : NaN;
    this.stages = runs.map((run, side) => new Stage(this, run, side ? "-theirs" : ""));
    this.robots = Math.max(...runs.map((run) => run.header.robots));
    this.list = new FindingList(this.stages[0]);
    /** What the text round the stages was last written for. */
    this.told = "";
    this.show();
  }

  get title() {
    return this.run.header.title;
  }

  /** @param {number} robot */
  nameOf(robot) {
    return String(robot + this.run.header.origin);
  }

  /** @param {string} name Follows the robot that is so called, or else lets go. */
  find(name) {
    this.pick(name ? Number(name) - this.run.header.origin : -1);
  }

  /** @param {string} tick As a link gives it. */
  goTo(tick) {
    if (/^\d+$/.test(tick)) this.seek(this.timeOf(tick));
  }

  /** Its own lines in the list of keys. @returns {Binding[]} */
  ownKeys() {
    const { list, stages } = this;
    /** @type {Binding[]} */
    const keys = this.caption ? [["key.parting", { G: () => this.goToParting() }]] : [];
    if (stages.some(({ run }) => run.marks.kinds.some((kind) => kind < run.marks.pass))) {
      keys.push(["key.findings", { ",": () => list.step(-1), ".": () => list.step(1) }]);
      keys.push(["key.list", { I: () => list.toggle() }]);
    }
    return keys;
  }

  listen() {
    const [{ robots, list }, { origin, unsolved }] = [this, this.run.header];
    for (const stage of this.stages) stage.element("list").addEventListener("click", () => list.toggle(stage));
    this.element("more").addEventListener("click", () => list.grow());
    Object.assign(this.element("find"), { min: origin, max: origin + robots - 1 });
    this.element("heat").hidden ||= unsolved;
  }

  /** @param {number} time */
  tick(time) {
    return this.run.tick(time);
  }

  /** @param {string} tick */
  timeOf(tick) {
    return Number(BigInt(tick) - BigInt(this.run.header.base));
  }

  /** A comparison opens where its runs part, and a run by playing. */
  open() {
    if (this.caption) this.goToParting();
    else if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.togglePlay();
    this.tracker.reset();
  }

  /** Brings the stages to the playback's moment. */
  show() {
    for (const stage of this.stages) stage.show(this.time, this.playback.phase);
    this.tracker.track();
  }

  /**
   * The time of the nearest mark before (-1) or after (1) this one; a followed robot's own.
   * @param {-1 | 1} way @returns {number | undefined}
   */
  markBeside(way) {
    const { first, last } = this.run.header;
    const nearest = this.stages.map((stage) => {
      const [{ times }, now] = [stage.ownMarks(), this.time - stage.shift];
      return times[way > 0 ? countUpTo(times, now) : countUpTo(times, now - 1) - 1] + stage.shift;
    });
    const isAhead = (/** @type {number} */ time) =>
      (time - this.time) * way > 0 && time >= first && time <= last;
    return [...nearest, this.parting].filter(isAhead).sort((a, b) => (a - b) * way)[0];
  }

  /** @param {-1 | 1} way */
  goToMark(way) {
    const time = this.markBeside(way);
    if (time === undefined) return;
    this.tracker.isTracking = true;
    this.seek(time);
    const [stage] = this.stages;
    if (stage.subject < 0) this.tracker.keep(stage, stage.run.marks.at(stage.time)[0]?.robots[0] ?? -1);
  }

  /** Where the runs move alike, it is their ends that differ. */
  goToParting() {
    this.seek(Number.isNaN(this.parting) ? this.run.header.last : this.parting);
    this.pick(this.caption?.robot ?? -1);
  }

  /**
   * Pauses, and names the finding at this place in the tick's list.
   * @param {Stage} stage @param {number} place
   */
  choose(stage, place) {
    if (!stage.findings.count) return;
    this.seek(this.time);
    stage.chosen = clamp(place, 0, stage.findings.count - 1);
    this.tracker.keep(stage, stage.toldFindings()[0].robots[0]);
  }

  /** @param {number} robot Anything but a robot lets go. */
  pick(robot) {
    const isRobot = this.robots > 1 && Number.isInteger(robot) && robot >= 0 && robot < this.robots;
    this.picked = isRobot ? robot : -1;
    for (const stage of this.stages) stage.chosen = -1;
    this.tracker.isTracking = true;
    this.tracker.track();
    this.relabel();
  }

  /** @param {string} kind */
  setHeat(kind) {
    for (const stage of this.stages) {
      const isShown = stage.world.heats.includes(kind);
      if (kind !== stage.heat?.kind) stage.heat = isShown ? new Heat(stage.run, kind) : null;
    }
    this.relabel();
  }

  drawWords() {
    if (this.areLabelsStale) {
      showLabels(this);
      drawTimeline(this, /** @type {HTMLCanvasElement} */ (this.element("marks")));
    }
    const told = [this.time, this.playback.isPlaying, ...this.stages.map((stage) => stage.chosen)].join();
    if (this.areLabelsStale || told !== this.told) {
      showMoment(this);
      this.list.show();
    }
    [this.told, this.areLabelsStale] = [told, false];
  }

  draw() {
    this.drawWords();
    this.stages.forEach(drawScene);
    this.stages.forEach(showHover);
    this.onDraw?.(this);
  }
}
