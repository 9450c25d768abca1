// Draws one frame of a site: the ground, each vehicle's way, the vehicles, their waits, and the names.
import { Pen } from "../shapes.js";
import { MOST_TOLD_APART, freshContext } from "../theme.js";
import { BOLT, CHEVRON, headingOf, sideOfStation } from "./ground.js";

/** @import { Robot } from "./journeys.js" */
/** @import { SiteViewer } from "./viewer.js" */

/** In pixels. A vehicle is to scale unless it would be narrower than this. */
const LEAST_WIDTH = 6;
/** A finding is marked for this many seconds on either side of it. */
const FINDING_SECONDS = 5;
/** More marks than this are small and have no numbers, until a metre has this many pixels. */
const [MOST_NUMBERED_MARKS, LEAST_WITH_NUMBERS] = [12, 20];
const LOW_BATTERY = 0.2;
const [LABEL_HEIGHT, LONGEST_LABEL] = [13, 160];
/** With more in view, names would hide what they name. */
const [MOST_NAMED_ROBOTS, MOST_NAMED_STATIONS] = [40, 120];
const CROSS = [[1, 1, -1, -1], [1, -1, -1, 1]];

/** @param {SiteViewer} viewer */
export function drawScene(viewer) {
  const { camera, fleet, level, picked, site, time, theme } = viewer;
  const [stage] = viewer.stages;
  const pen = new Pen(freshContext(stage.canvas, camera.width, camera.height), camera);
  stage.ground.draw(viewer, pen);
  const stations = [...stage.ground.stationsInView(viewer)].filter(({ kind }) => kind !== "park");
  const labels = new Labels(viewer, pen);
  for (const { name, x, y } of stations.length <= MOST_NAMED_STATIONS ? stations : []) {
    labels.add(name, x, y, sideOfStation(pen) / 2, theme.colour("text"));
  }
  const reach = (/** @type {Robot} */ robot) => (sizeOf(viewer, pen, robot).radius + LABEL_HEIGHT) / pen.size;
  const seen = fleet.filter((robot) => robot.level === level && camera.sees(robot.x, robot.y, reach(robot)));
  pen.faded(stage.heat ? 0.45 : 1, () => {
    fleet.forEach((robot, index) => {
      if (viewer.isLive || (index !== picked && (picked >= 0 || fleet.length > MOST_TOLD_APART || stage.heat))) return;
      pen.line(site.journeys.wayAhead(index, time, level));
      pen.faded(index === picked ? 0.8 : 0.28, () => pen.stroke(colourOf(viewer, robot), index === picked ? 4 : 3));
    });
    for (const robot of seen) drawVehicle(viewer, pen, robot);
    for (const robot of fleet) if (robot.level === level) drawWait(viewer, pen, robot);
  });
  const followed = fleet[picked];
  if (followed) drawFollowed(viewer, pen, followed);
  const named = seen.length <= MOST_NAMED_ROBOTS ? seen : seen.filter((robot) => robot === followed);
  for (const robot of named) labels.keepClear(robot.x, robot.y, sizeOf(viewer, pen, robot).width);
  for (const robot of named) {
    const { radius, width } = sizeOf(viewer, pen, robot);
    if (!hasRoomInside(robot, width)) labels.add(robot.name, robot.x, robot.y, radius, theme.colour("accent"));
  }
  drawFindings(viewer, pen);
  drawScale(viewer, pen);
}

/** @param {SiteViewer} viewer @param {Robot} robot */
export function colourOf({ theme }, { activity, load }) {
  return theme.colour(activity === "broken" ? "risk" : load ? "named" : "accent");
}

/** In pixels. @param {SiteViewer} viewer @param {Pen} pen @param {Robot} robot */
function sizeOf({ site }, pen, { kind }) {
  const { sides, isRound, margin } = site.header.vehicles[kind];
  const scale = Math.max(pen.size, LEAST_WIDTH / Math.min(...sides));
  const [length, width] = sides.map((side) => side * scale);
  return { length, width, isRound, margin: margin * scale, radius: (isRound ? length : Math.hypot(length, width)) / 2 };
}

/** @param {Robot} robot @param {number} width */
const hasRoomInside = ({ name }, width) => width >= Math.max(14, 7 * name.length);

/** Makes the path of its body, grown by some pixels. @param {Pen} pen @param {Robot} robot @param {ReturnType<typeof sizeOf>} size */
function outline(pen, { x, y, yaw }, { length, width, isRound }, grown = 0) {
  const [ahead, aside] = [length / 2 + grown, width / 2 + grown];
  if (isRound) return pen.circle(x, y, ahead);
  pen.figure(x, y, headingOf(yaw), 1, [ahead, aside, -ahead, aside, -ahead, -aside, ahead, -aside]).context.closePath();
  return pen;
}

/** @param {SiteViewer} viewer @param {Pen} pen @param {Robot} robot */
function drawVehicle(viewer, pen, robot) {
  const [{ theme, camera }, { context }, { x, y, activity }] = [viewer, pen, robot];
  const size = sizeOf(viewer, pen, robot);
  const { length, width, radius } = size;
  const ink = theme.colour(robot.load && activity !== "broken" ? "on-load" : "on-robot");
  outline(pen, robot, size).stroke(theme.colour("floor"), 2).fill(colourOf(viewer, robot));
  const nose = [0.3 * length, -0.2 * width, 0.43 * length, 0, 0.3 * length, 0.2 * width];
  if (width >= 9) pen.figure(x, y, headingOf(robot.yaw), 1, nose).stroke(ink, Math.max(1.2, width / 16));
  if (hasRoomInside(robot, width)) pen.text(x, y, robot.name, ink, Math.min(width, 34));
  const [left, top] = [camera.left(x), camera.top(y)];
  if (activity === "serve" || activity === "transit") {
    const colour = theme.colour(activity === "transit" ? "muted" : robot.work === "drop" ? "back" : "snake");
    pen.circle(x, y, radius + 4).faded(0.3, () => pen.stroke(colour, 3));
    context.beginPath();
    context.arc(left, top, radius + 4, -Math.PI / 2, Math.PI * (2 * (robot.share ?? 1) - 0.5));
    pen.stroke(colour, 3);
  }
  const [badgeX, badgeY] = [camera.floorX(left + radius + 4), camera.floorY(top - radius / 2)];
  if (activity === "charge") pen.figure(badgeX, badgeY, 0, 8, BOLT).stroke(theme.colour("floor"), 3).fill(theme.colour("power"));
  for (const line of activity === "broken" ? CROSS : []) pen.figure(badgeX, badgeY, 0, 4, line).stroke(theme.colour("risk"), 2.5);
  if (!viewer.site.header.vehicles[robot.kind].hasBattery || (width < 9 && robot.battery > LOW_BATTERY)) return;
  const bar = Math.min(Math.max(2 * radius - 4, 12), 36);
  context.fillStyle = theme.colour("shelf");
  context.fillRect(left - bar / 2, top + radius + 1, bar, 3);
  context.fillStyle = theme.colour(robot.battery > LOW_BATTERY ? "snake" : "risk");
  context.fillRect(left - bar / 2, top + radius + 1, bar * robot.battery, 3);
}

/** An arrow to the robot that it waits for. @param {SiteViewer} viewer @param {Pen} pen @param {Robot} robot */
function drawWait(viewer, pen, robot) {
  const [other, colour] = [viewer.fleet[robot.waitsFor ?? -1], viewer.theme.colour("risk")];
  if (robot.activity !== "wait" || other?.level !== robot.level) return;
  const [across, down] = [other.x - robot.x, other.y - robot.y];
  const [heading, pixels] = [headingOf(Math.atan2(-down, across)), Math.hypot(across, down) * pen.size];
  const [from, to] = [robot, other].map((end) => Math.min(sizeOf(viewer, pen, end).radius, 0.4 * pixels));
  pen.figure(robot.x, robot.y, heading, 1, [from, 0, pixels - to, 0]).stroke(colour, 2, true);
  const head = CHEVRON.map((offset, at) => 5 * offset + (at % 2 ? 0 : pixels - to - 3));
  pen.figure(robot.x, robot.y, heading, 1, head).stroke(colour, 2);
}

/** Its margin, and a ring round it and its goal. @param {SiteViewer} viewer @param {Pen} pen @param {Robot} robot */
function drawFollowed(viewer, pen, robot) {
  const [{ theme, level, site }, size] = [viewer, sizeOf(viewer, pen, robot)];
  if (robot.level === level) {
    outline(pen, robot, size, size.margin).stroke(theme.colour("muted"), 1);
    pen.circle(robot.x, robot.y, size.radius + size.margin + 8).stroke(theme.colour("text"), 2);
  }
  for (const node of site.header.stations[robot.goal ?? -1]?.nodes ?? []) {
    const { level: own, position: [x, y] } = site.header.nodes[node];
    if (own === level) pen.circle(x, y, sideOfStation(pen) * 0.75 + 4).stroke(colourOf(viewer, robot), 3, true);
  }
}

/** @param {SiteViewer} viewer @param {Pen} pen */
function drawFindings({ site, level, time, theme, finding: chosen }, pen) {
  const { findings } = site.header;
  const isCrowded = findings.length > MOST_NUMBERED_MARKS && pen.size < LEAST_WITH_NUMBERS;
  // The chosen one goes on top.
  for (const place of [...findings.keys(), ...(chosen ? [findings.indexOf(chosen)] : [])]) {
    const finding = findings[place];
    const [[x, y], isSmall] = [finding.position, isCrowded && finding !== chosen];
    if (finding.level !== level || Math.abs((finding.time ?? time) - time) > FINDING_SECONDS) continue;
    if (finding === chosen) pen.circle(x, y, 20).stroke(theme.colour("floor"), 6).stroke(theme.colour("named"), 3.5);
    pen.figure(x, y, 0, isSmall && !finding.kind ? 5 : 13, [1, 0, 0, 1, -1, 0, 0, -1, 1, 0]);
    if (finding.kind) pen.stroke(theme.colour("fault"), 3);
    else pen.fill(theme.colour("fault")).text(x, y, String(place + 1), theme.colour("on-robot"), isSmall ? 0 : 18);
  }
}

/** A bar of a round number of metres. @param {SiteViewer} viewer @param {Pen} pen */
function drawScale(viewer, pen) {
  const { camera, theme } = viewer;
  const power = 10 ** Math.floor(Math.log10(100 / pen.size));
  const metres = power * ([5, 2].find((times) => times * power * pen.size <= 100) ?? 1);
  const [x, y, tick] = [camera.floorX(20), camera.floorY(camera.height - 8), 4 / pen.size];
  pen.line([x, y - tick, x, y, x + metres, y, x + metres, y - tick]).stroke(theme.colour("muted"), 1.5);
  new Labels(viewer, pen).add(`${Number(metres.toPrecision(1))} m`, x + metres / 2, y, 0, theme.colour("muted"));
}

/** Names, each next to its thing, or left out where it would cover another. */
class Labels {
  /** @param {SiteViewer} viewer @param {Pen} pen */
  constructor(viewer, pen) {
    this.viewer = viewer;
    this.pen = pen;
    /** @type {number[][]} The middle and the width of each. */
    this.placed = [];
  }

  /** @param {number} x @param {number} y @param {number} width In pixels. */
  keepClear(x, y, width) {
    this.placed.push([this.viewer.camera.left(x), this.viewer.camera.top(y), width]);
  }

  /** @param {string} text @param {number} x @param {number} y @param {number} reach In pixels. @param {string} colour */
  add(text, x, y, reach, colour) {
    const [{ camera, theme }, { pen, placed }] = [this.viewer, this];
    if (pen.textHeight !== 11) pen.context.font = "600 11px system-ui, sans-serif";
    pen.textHeight = 11;
    const width = Math.min(pen.context.measureText(text).width, LONGEST_LABEL);
    const [across, down] = [reach + width / 2 + 6, Math.max(reach + 8, LABEL_HEIGHT)];
    const offsets = [[0, -down], [0, down + 3], [across, 0], [-across, 0]];
    const isFree = (/** @type {number[]} */ [left, top]) =>
      placed.every((box) => Math.abs(box[0] - left) > (box[2] + width) / 2 + 3 || Math.abs(box[1] - top) > LABEL_HEIGHT - 1);
    // A long name beside its thing would seem to be another's.
    const places = offsets.slice(0, text.length > 3 ? 2 : 4).map(([right, below]) => [camera.left(x) + right, camera.top(y) + below]);
    const [left, top] = places.find(isFree) ?? [];
    if (top === undefined) return;
    placed.push([left, top, width]);
    Object.assign(pen.context, { strokeStyle: theme.colour("floor"), lineWidth: 3, fillStyle: colour });
    pen.context.strokeText(text, left, top, LONGEST_LABEL);
    pen.context.fillText(text, left, top, LONGEST_LABEL);
  }
}
