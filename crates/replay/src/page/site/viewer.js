// The viewer of vehicles on a site: a recorded run, the site alone, or a live fleet.
import { countUpTo } from "../bytes.js";
import { Camera } from "../camera.js";
import { make, setText } from "../dom.js";
import { swatch } from "../legend.js";
import { showControls, showTransport } from "../panel.js";
import { Playback } from "../playback.js";
import { Player } from "../player.js";
import { Board } from "./board.js";
import { Ground } from "./ground.js";
import { drawScene } from "./scene.js";
import { SiteStage } from "./stage.js";
import { clock, narrate } from "./telling.js";
import { drawTimeline } from "./timeline.js";

/** @import { Binding } from "../controls.js" */
/** @import { Words } from "../words.js" */
/** @import { Robot } from "./journeys.js" */
/** @import { Order } from "./orders.js" */
/** @import { Finding, Site } from "./site.js" */

/** @typedef {{level: number, x: number, y: number, radius: number}} Obstacle */

/** A live robot glides to where it is reported, for no longer than this. */
const GLIDE_MILLISECONDS = 1000;

/** Time with no ticks. Its speeds are times as fast as life. */
class SmoothPlayback extends Playback {
  /** @param {{first: number, last: number}} header */
  constructor(header) {
    super(header);
    this.speeds = [1, 2, 5, 10, 30, 60, 120, 300, 900];
    this.gear = header.last - header.first > 120 ? 2 : 1;
  }

  /** @param {number} position */
  rest(position) {
    this.time = position;
  }
}

export class SiteViewer extends Player {
  /** @param {HTMLElement} root @param {Site} site @param {Words} words @param {boolean} isDark */
  constructor(root, site, words, isDark) {
    super(root, words, isDark, new Camera(site.extentOf(0)), new SmoothPlayback(site.header));
    this.site = site;
    this.title = site.header.title;
    this.robots = site.header.robots.length;
    this.level = 0;
    /** @type {Robot[]} */
    this.fleet = [];
    /** @type {number[]} Edges. */
    this.closed = [];
    /** @type {Obstacle[]} */
    this.obstacles = [];
    /** @type {Finding | undefined} The one that was stepped to. */
    this.finding = undefined;
    /** @type {{from: Robot[], to: Robot[], start: number, lasts: number} | undefined} */
    this.glide = undefined;
    root.classList.add("site");
    root.classList.toggle("still", !this.robots);
    this.stages = [new SiteStage(this)];
    this.board = new Board(this);
    this.show();
  }

  get isLive() {
    return this.glide !== undefined;
  }

  /** @param {number} time */
  tick(time) {
    return String(Number(time.toFixed(3)));
  }

  /** @param {number} robot */
  nameOf(robot) {
    return this.fleet[robot].name;
  }

  /** @param {string} seconds As a link gives them. */
  goTo(seconds) {
    if (/^\d+(\.\d+)?$/.test(seconds)) this.seek(Number(seconds));
  }

  /** Follows the robot that is so called, and lists those and the orders that are like it. @param {string} name */
  find(name) {
    const [{ board }, robot] = [this, this.fleet.findIndex((robot) => robot.name === name)];
    board.search = this.element("find").matches(":focus") ? name : "";
    const isRobot = this.fleet.some((robot) => robot.name.includes(name));
    if (board.search && !isRobot && board.tabs.includes("orders")) board.turnTo("orders");
    this.pick(robot);
  }

  /** @returns {Binding[]} */
  ownKeys() {
    const { findings, levels } = this.site.header;
    const step = (/** @type {number} */ way) => () => {
      const place = this.finding ? findings.indexOf(this.finding) + way : 0;
      this.choose(findings[place] ?? this.finding);
    };
    /** @type {Binding[]} */
    const keys = this.board.tabs.length ? [["key.list", { I: () => this.board.toggle() }]] : [];
    if (findings.length) keys.push(["key.findings", { ",": step(-1), ".": step(1) }]);
    if (levels.length > 1) keys.push(["key.level", { V: () => this.leaveFor((this.level + 1) % levels.length) }]);
    return keys;
  }

  listen() {
    const [{ levels }, level] = [this.site.header, /** @type {HTMLSelectElement} */ (this.element("level"))];
    level.append(...levels.map(({ name }) => new Option(name)));
    level.hidden = levels.length < 2;
    level.dataset.label = "key.level";
    level.addEventListener("change", () => this.leaveFor(level.selectedIndex));
    const [opener, find] = [this.element("open-board"), this.element("find")];
    opener.hidden = !this.board.tabs.length;
    opener.dataset.label = "key.list";
    opener.addEventListener("click", () => this.board.toggle());
    Object.assign(find, { type: "search", inputMode: "search", hidden: !this.robots });
    this.element("timeline").setAttribute("step", "any");
  }

  open() {
    if (this.robots && !matchMedia("(prefers-reduced-motion: reduce)").matches) this.togglePlay();
    this.tracker.reset();
  }

  /**
   * Shows a fleet as it is now, in place of any recording. Call it as often as there is news.
   * @param {{robots: Robot[], closed?: number[], obstacles?: Obstacle[]}} state In the layout's own metres.
   */
  live({ robots, closed = [], obstacles = [] }) {
    /** @type {<T extends {x: number, y: number}>(thing: T) => T} */
    const placed = (thing) => ({ ...thing, x: thing.x - this.site.left, y: this.site.top - thing.y });
    const [start, followed] = [performance.now(), this.fleet[this.picked]?.name];
    const isStill = !this.glide || matchMedia("(prefers-reduced-motion: reduce)").matches;
    const lasts = isStill ? 0 : Math.min(start - Number(this.glide?.start), GLIDE_MILLISECONDS);
    const [to, shown] = [robots.map(placed), new Map(this.fleet.map((robot) => [robot.name, robot]))];
    if (!this.glide || this.closed.length !== closed.length) this.relabel();
    this.glide = { from: to.map((robot) => shown.get(robot.name) ?? robot), to, start, lasts };
    [this.closed, this.obstacles, this.robots] = [closed, obstacles.map(placed), robots.length];
    this.picked = robots.findIndex(({ name }) => name === followed);
    this.playback.isPlaying = this.board.isOpen = false;
    this.root.classList.add("still", "live");
    this.show();
  }

  /** Brings the fleet to the playback's moment, or on in its glide. */
  show() {
    const { site, time, glide } = this;
    if (glide) {
      const share = glide.lasts ? Math.min((performance.now() - glide.start) / glide.lasts, 1) : 1;
      this.fleet = glide.to.map((robot, index) => between(glide.from[index], robot, share));
      if (share >= 1) glide.lasts = 0;
    } else {
      this.fleet = site.header.robots.map((_, robot) => site.journeys.at(robot, time));
      this.closed = site.closedAt(time);
    }
    if ((this.finding?.time ?? time) !== time) this.finding = undefined;
    if (this.picked >= 0 && this.tracker.isTracking) this.setLevel(this.fleet[this.picked].level);
    this.tracker.track();
  }

  /** @param {number} level */
  setLevel(level) {
    if (level === this.level || !this.site.header.levels[level]) return;
    this.level = level;
    this.stages[0].ground = new Ground(this.site, level);
    this.camera.header = this.site.extentOf(level);
    if (this.camera.isFitted) this.camera.fit();
    this.relabel();
  }

  /** Shows a level, even if the followed robot is on another. @param {number} level */
  leaveFor(level) {
    this.tracker.isTracking = false;
    this.setLevel(level);
  }

  /** The nearest pick or drop before (-1) or after (1) now; a followed robot's own. @param {-1 | 1} way */
  markBeside(way) {
    const [{ services, allServices }, { first, last }] = [this.site.journeys, this.site.header];
    const times = services[this.picked] ?? allServices;
    const time = times[way > 0 ? countUpTo(times, this.time) : countUpTo(times, this.time - 1e-4) - 1];
    return time >= first && time <= last ? time : undefined;
  }

  /** @param {-1 | 1} way */
  goToMark(way) {
    const time = this.markBeside(way);
    if (time === undefined) return;
    this.tracker.isTracking = true;
    this.seek(time);
    const robot = this.fleet[this.site.journeys.services.findIndex((times) => times.includes(time))];
    if (this.picked < 0) this.reveal(robot.level, robot.x, robot.y);
  }

  /** @param {number} level @param {number} x @param {number} y */
  reveal(level, x, y) {
    this.leaveFor(level);
    this.camera.keep(x, y);
    this.redraw();
  }

  /** Pauses at a finding, and names it. @param {Finding} finding */
  choose(finding) {
    this.seek(finding.time ?? this.time);
    this.finding = finding;
    this.reveal(finding.level, finding.position[0], finding.position[1]);
  }

  /** Follows the robot that has the order, going to when it took it if it has not got it now. @param {Order} order */
  followOrder(order) {
    if (this.fleet[order.robot ?? -1]?.order !== order.id) this.seek(order.taken ?? order.release);
    this.pick(order.robot ?? -1);
  }

  /** @param {number} robot Anything but a robot lets go. */
  pick(robot) {
    this.picked = this.fleet[robot] ? robot : -1;
    this.finding = undefined;
    this.tracker.isTracking = true;
    this.show();
    this.relabel();
  }

  /** @param {string} kind */
  setHeat(kind) {
    const [stage] = this.stages;
    stage.heat = stage.world.heats.includes(kind) ? { kind } : null;
    this.relabel();
  }

  drawWords() {
    const { words, site, time } = this;
    const [{ summary, caption, last, jam }, narration] = [site.header, this.element("narration")];
    if (this.areLabelsStale) {
      showControls(this);
      const find = /** @type {HTMLInputElement} */ (this.element("find"));
      if (this.board.search) find.value = this.board.search;
      setText(this.element("summary"), summary[words.language]);
      Object.assign(this.element("note"), { textContent: caption, hidden: !caption });
      /** @type {HTMLSelectElement} */ (this.element("level")).selectedIndex = this.level;
      this.element("legend").replaceChildren(...legend(this));
      drawTimeline(this, /** @type {HTMLCanvasElement} */ (this.element("marks")));
    }
    this.areLabelsStale = false;
    showTransport(this, words.say("tick", { tick: clock(time), last: clock(last) }));
    setText(this.element("score"), words.say("score", site.orders.countsAt(time)));
    narration.ariaLive = this.playback.isPlaying || this.isLive ? "off" : "polite";
    narration.classList.toggle("alarm", Boolean(this.finding || (jam && time >= jam.since)));
    setText(narration, narrate(this));
    this.board.show();
  }

  draw() {
    if (this.glide?.lasts) this.show();
    this.drawWords();
    drawScene(this);
    this.stages[0].showHover();
    this.onDraw?.(this);
  }
}

/** @param {Robot} from @param {Robot} to @param {number} share @returns {Robot} */
function between(from, to, share) {
  if (from.level !== to.level) return to;
  const turn = Math.atan2(Math.sin(to.yaw - from.yaw), Math.cos(to.yaw - from.yaw));
  const [x, y] = [from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share];
  return { ...to, x, y, yaw: to.yaw - turn * (1 - share) };
}

/** The key to what this site has. @param {SiteViewer} viewer */
function legend({ site: { header, orders }, words, stages: [{ heat, ground }], fleet, closed, isLive }) {
  const has = {
    "one-way": header.edges.some(({ isOneWay, isRide }) => isOneWay && !isRide),
    closed: header.closures.length + closed.length > 0,
    fault: header.findings.length > 0,
    rate: orders.finishes.length > 0,
  };
  const kinds = new Set([
    ...(fleet.length || isLive ? ["empty", "loaded", "serving", "yields"] : []),
    ...[...header.stations, ...header.blocks].map(({ kind }) => kind),
    ...Object.entries(has).flatMap(([kind, isThere]) => (isThere ? [kind] : [])),
  ]);
  const entries = [...kinds].map((kind) => make("li", swatch(kind), words.say(`kind.${kind}`)));
  if (!heat) return entries;
  const most = heat.kind === "waiting" ? clock(header.waiting[header.waiting.length - 1].seconds) : ground.mostPasses;
  return [make("li", `${words.say(`heat.${heat.kind}`)} 0`, swatch("heat"), String(most)), ...entries];
}
