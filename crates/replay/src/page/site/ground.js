// Draws what stands still on a site: walls, blocks, lanes, heat and stations.
import { clamp } from "../bytes.js";

/** @import { Pen } from "../shapes.js" */
/** @import { Site } from "./site.js" */
/** @import { SiteViewer } from "./viewer.js" */

export const STATION_COLOURS = { pick: "snake", drop: "back", any: "accent", park: "muted", charger: "power" };
/** A bolt of lightning, for `Pen.figure`. */
export const BOLT = [0.9, 0.25, -0.1, -0.55, -0.1, -0.05, -0.9, -0.25, 0.1, 0.55, 0.1, 0.05];
/** For `Pen.figure`. */
export const CHEVRON = [-0.5, -0.8, 0.5, 0, -0.5, 0.8];
const STATION_SHAPES = { pick: [0.45, 0, -0.35, 0.45, -0.35, -0.45], drop: [-0.45, 0, 0.35, 0.45, 0.35, -0.45] };
/** In pixels. A shorter lane has no room for an arrow, and a longer one has one this often. */
const [LEAST_WITH_ARROW, ARROW_EVERY] = [16, 140];
/** Where lanes crowd, a square of this many pixels gets one arrow. */
const ARROW_ROOM = 30;
const TRAFFIC_STEPS = 8;

/** A yaw as the heading of `Pen.figure`. @param {number} yaw */
export const headingOf = (yaw) => 1 - (2 * yaw) / Math.PI;

/** One level's lines, joined once into paths in metres. */
export class Ground {
  /** @param {Site} site @param {number} level */
  constructor({ header, lanes }, level) {
    const pathOf = (/** @type {number[][]} */ lines) => {
      const path = new Path2D();
      for (const points of lines) {
        path.moveTo(points[0], points[1]);
        for (let at = 2; at < points.length; at += 2) path.lineTo(points[at], points[at + 1]);
      }
      return path;
    };
    const isHere = (/** @type {number} */ edge) => lanes[edge].level === level && !header.edges[edge].isRide;
    const linesOf = (/** @type {number[]} */ edges) => edges.filter(isHere).map((edge) => lanes[edge].points);
    this.level = level;
    /** The straight ones first, and the longest of those, since their arrows say the most. */
    this.edges = [...lanes.keys()].filter(isHere);
    const isCurve = (/** @type {number} */ edge) => Number(lanes[edge].marks.length > 2);
    this.edges.sort((a, b) => isCurve(a) - isCurve(b) || lanes[b].length - lanes[a].length);
    this.nodes = header.nodes.filter((node) => node.level === level);
    this.walls = pathOf(header.levels[level].walls);
    this.lanes = pathOf(linesOf(this.edges));
    this.blocks = ["exclusive", "door", "lift"].map((kind) => {
      const blocks = header.blocks.filter((block) => block.kind === kind);
      const nodes = blocks.flatMap((block) => block.nodes.map((node) => header.nodes[node]));
      // A line of no length is not drawn.
      const dots = nodes.filter((node) => node.level === level).map(({ position: [x, y] }) => [x, y, x + 0.01, y]);
      return { kind, path: pathOf([...blocks.flatMap((block) => linesOf(block.edges)), ...dots]) };
    });
    this.mostPasses = header.edges.reduce((most, { passes }) => Math.max(most, passes), 0);
    const stepOf = (/** @type {number} */ edge) => Math.ceil((TRAFFIC_STEPS * header.edges[edge].passes) / this.mostPasses);
    this.traffic = Array.from({ length: TRAFFIC_STEPS }, (_, step) =>
      pathOf(linesOf(this.edges.filter((edge) => stepOf(edge) === step + 1))),
    );
  }

  /** @param {SiteViewer} viewer @param {Pen} pen */
  draw(viewer, pen) {
    const [{ camera, theme, site }, { context, size }] = [viewer, pen];
    const [top, left, bottom, right] = camera.header.focus;
    const heat = viewer.stages[0].heat?.kind;
    /** @type {(path: Path2D, colour: string, pixels: number) => void} */
    const stroke = (path, colour, pixels) => {
      Object.assign(context, { strokeStyle: colour, lineWidth: pixels / size });
      context.stroke(path);
    };
    context.save();
    context.transform(size, 0, 0, size, camera.left(0), camera.top(0));
    context.fillStyle = theme.colour("floor");
    context.fillRect(left, top, right - left, bottom - top);
    for (const { kind, path } of this.blocks) stroke(path, theme.colour(kind), Math.max(size, 9));
    stroke(this.walls, theme.colour("wall"), Math.min(1 + size / 25, 4));
    stroke(this.lanes, theme.colour("shelf"), Math.min(1 + size / 20, 5));
    for (const [step, path] of heat === "traffic" ? this.traffic.entries() : []) {
      stroke(path, heatColour(viewer, (step + 1) / TRAFFIC_STEPS), 2 + (step / TRAFFIC_STEPS) * Math.max(size / 2, 6));
    }
    context.restore();
    this.drawDetails(viewer, pen);
    if (heat === "waiting") this.drawWaiting(viewer, pen);
    for (const edge of viewer.closed.filter((edge) => site.lanes[edge]?.level === this.level)) {
      const [lane, risk] = [site.lanes[edge], theme.colour("risk")];
      const [x, y] = lane.at(lane.length / 2);
      pen.line(lane.points).stroke(risk, 3, true);
      pen.circle(x, y, 7).fill(risk).figure(x, y, 1, 4, [-1, 0, 1, 0]).stroke(theme.colour("floor"), 2.5);
    }
    for (const { x, y, radius } of viewer.obstacles.filter(({ level }) => level === this.level)) {
      pen.circle(x, y, Math.max(radius * size, 4)).fill(theme.colour("line")).stroke(theme.colour("muted"), 2, true);
    }
    this.drawStations(viewer, pen);
  }

  /** Nodes, one-way arrows and doors. @param {SiteViewer} viewer @param {Pen} pen */
  drawDetails({ camera, theme, site }, pen) {
    for (const { position: [x, y] } of pen.size >= 14 ? this.nodes : []) {
      if (camera.sees(x, y)) pen.circle(x, y, Math.min(1.5 + pen.size / 25, 5)).fill(theme.colour("shelf"));
    }
    const taken = new Set();
    for (const edge of this.edges) {
      const [{ isOneWay, isDoor }, lane] = [site.header.edges[edge], site.lanes[edge]];
      const pixels = lane.length * pen.size;
      if (!camera.sees(lane.points[0], lane.points[1], lane.length)) continue;
      const arrows = isOneWay && pixels >= LEAST_WITH_ARROW ? Math.min(Math.ceil(pixels / ARROW_EVERY), 200) : 0;
      for (let arrow = 0; arrow < arrows; arrow++) {
        const [x, y, yaw] = lane.at((lane.length * (arrow + 0.5)) / arrows);
        const square = [x, y].map((at) => Math.floor((at * pen.size) / ARROW_ROOM)).join();
        if (taken.has(square)) continue;
        taken.add(square);
        pen.figure(x, y, headingOf(yaw), Math.min(3 + pen.size / 20, 7), CHEVRON).stroke(theme.colour("arrow"), 1.4);
      }
      if (!isDoor) continue;
      const [x, y, yaw] = lane.at(lane.length / 2);
      pen.figure(x, y, headingOf(yaw), Math.max(pen.size / 2, 5), [0, -1, 0, 1]).stroke(theme.colour("dust"), 3);
    }
  }

  /** @param {SiteViewer} viewer @param {Pen} pen */
  drawWaiting(viewer, pen) {
    const { waiting } = viewer.site.header;
    for (const { level, position, seconds } of waiting) {
      const share = seconds / waiting[waiting.length - 1].seconds;
      const radius = Math.max(0.9 * pen.size, 12) * (0.25 + 0.75 * Math.sqrt(share));
      if (level === this.level) pen.circle(position[0], position[1], radius).fill(heatColour(viewer, share));
    }
  }

  /** @param {SiteViewer} viewer */
  *stationsInView({ site: { header }, camera }) {
    for (const station of header.stations) {
      for (const { level, position: [x, y] } of station.nodes.map((node) => header.nodes[node])) {
        if (level === this.level && camera.sees(x, y, 3)) yield { ...station, x, y };
      }
    }
  }

  /** @param {SiteViewer} viewer @param {Pen} pen */
  drawStations(viewer, pen) {
    const side = sideOfStation(pen);
    for (const { kind, x, y } of this.stationsInView(viewer)) {
      const colour = viewer.theme.colour(STATION_COLOURS[kind]);
      pen.square(x, y, side).fill(viewer.theme.colour("floor")).stroke(colour, kind === "park" ? 1 : 1.8);
      if (kind === "park") pen.text(x, y, "P", colour, side);
      else if (kind === "any") pen.circle(x, y, side / 6).fill(colour);
      else pen.figure(x, y, 0, side * (kind === "charger" ? 0.4 : 0.6), kind === "charger" ? BOLT : STATION_SHAPES[kind]).fill(colour);
    }
  }
}

/** In pixels. @param {Pen} pen */
export const sideOfStation = ({ size }) => Math.max(clamp(1.5 * size, 5, 9), Math.min(0.7 * size, 34));

/** @param {SiteViewer} viewer @param {number} share */
function heatColour({ theme }, share) {
  const [from, to] = (share < 0.5 ? ["heat-low", "heat-mid"] : ["heat-mid", "heat-high"]).map((name) => theme.colour(name));
  return `color-mix(in srgb, ${from}, ${to} ${Math.round(200 * (share < 0.5 ? share : share - 0.5))}%)`;
}
