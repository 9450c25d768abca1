// A site's canvas, and what lies under the pointer.
import { placeTip } from "../hover.js";
import { PICK_RADIUS } from "../pointer.js";
import { Ground } from "./ground.js";
import { clock, tellOfFinding, tellOfRobot } from "./telling.js";

/** @import { Spot } from "./site.js" */
/** @import { SiteViewer } from "./viewer.js" */

/** In pixels. */
const LANE_REACH = 8;

export class SiteStage {
  /** @param {SiteViewer} viewer */
  constructor(viewer) {
    const { robots, waiting } = viewer.site.header;
    this.viewer = viewer;
    this.canvas = /** @type {HTMLCanvasElement} */ (viewer.element("stage"));
    this.ground = new Ground(viewer.site, 0);
    const heats = [...(waiting.length ? ["waiting"] : []), ...(robots.length ? ["traffic"] : [])];
    this.world = { heats, opensCloseUp: false };
    /** @type {{kind: string} | null} */
    this.heat = null;
    /** @type {number[] | null} The pointer's place on the canvas. */
    this.hover = null;
  }

  get subject() {
    return this.viewer.picked;
  }

  /** @param {number} robot */
  centreOf(robot) {
    const { fleet, level } = this.viewer;
    return fleet[robot]?.level === level ? [fleet[robot].x, fleet[robot].y] : null;
  }

  /**
   * The place in `things` of the nearest within `reach` pixels of a point on the canvas, or -1.
   * @template T @param {number[]} point @param {T[]} things
   * @param {(thing: T, x: number, y: number) => number} distance In metres.
   */
  nearest([left, top], things, distance, reach = PICK_RADIUS) {
    const { camera } = this.viewer;
    let [nearest, least] = [-1, reach / camera.size];
    things.forEach((thing, place) => {
      const metres = distance(thing, camera.floorX(left), camera.floorY(top));
      if (metres < least) [nearest, least] = [place, metres];
    });
    return nearest;
  }

  /** @param {number[]} point @param {Spot[]} spots */
  spotNear(point, spots, reach = PICK_RADIUS) {
    /** @type {(spot: Spot, x: number, y: number) => number} */
    const distance = ({ level, position }, x, y) =>
      level === this.viewer.level ? Math.hypot(position[0] - x, position[1] - y) : Infinity;
    return this.nearest(point, spots, distance, reach);
  }

  /** @param {number[]} point */
  robotNear(point) {
    const { fleet, camera } = this.viewer;
    const spots = fleet.map(({ level, x, y }) => ({ level, position: [x, y] }));
    return this.spotNear(point, spots, Math.max(PICK_RADIUS, camera.size / 2));
  }

  /** @param {number[]} point */
  edgeNear(point) {
    const [{ lanes }, { edges }] = [this.viewer.site, this.ground];
    return edges[this.nearest(point, edges, (edge, x, y) => lanes[edge].distanceTo(x, y), LANE_REACH)] ?? -1;
  }

  /** Tells the page round the viewer what was clicked. @param {number[]} point @param {number} robot */
  announce(point, robot) {
    const edge = robot < 0 ? this.edgeNear(point) : -1;
    const detail = robot >= 0 ? { robot } : edge >= 0 ? { edge } : {};
    this.canvas.dispatchEvent(new CustomEvent("gridtick-pick", { detail, bubbles: true, composed: true }));
  }

  showHover() {
    const [{ viewer, hover }, tip] = [this, this.viewer.element("hover")];
    tip.hidden = !hover;
    if (!hover) return;
    const { site, camera, words, fleet } = viewer;
    const { findings, waiting } = site.header;
    const marks = findings.filter(({ kind }) => !kind);
    const [robot, mark] = [fleet[this.robotNear(hover)], marks[this.spotNear(hover, marks)]];
    const [x, y] = [camera.floorX(hover[0]) + site.left, site.top - camera.floorY(hover[1])];
    const parts = robot ? [tellOfRobot(viewer, robot)] : [...this.tellOfPlace(hover), `x ${x.toFixed(2)} m, y ${y.toFixed(2)} m`];
    const spot = this.heat?.kind === "waiting" && waiting[this.spotNear(hover, waiting)];
    if (spot) parts.unshift(words.say("hover.waiting", { time: clock(spot.seconds) }));
    if (mark) parts.unshift(tellOfFinding(viewer, mark));
    placeTip(tip, parts, hover, camera.width);
  }

  /** @param {number[]} point */
  tellOfPlace(point) {
    const [{ words }, { nodes, edges, stations, blocks }] = [this.viewer, this.viewer.site.header];
    const named = (/** @type {{name: string, kind: string}} */ { name, kind }) => `${name} (${words.say(`kind.${kind}`)})`;
    const node = this.spotNear(point, nodes, LANE_REACH);
    if (node >= 0) {
      const here = [...stations, ...blocks].filter((part) => part.nodes.includes(node));
      return [...here.map(named), words.say("hover.node", { id: nodes[node].id })];
    }
    const edge = this.edgeNear(point);
    if (edge < 0) return [];
    const { id, limit, passes } = edges[edge];
    const parts = [...blocks.filter((block) => block.edges.includes(edge)).map(named), words.say("hover.edge", { id })];
    if (limit) parts.push(words.say("hover.limit", { speed: limit }));
    if (this.heat?.kind === "traffic") parts.push(words.say("hover.passes", { count: passes }));
    return parts;
  }
}
