// Runs vehicles of vda-5050-lib until standard input closes, and then prints how often two of them touched.
// node vehicles.js BROKER SETTINGS.json, which `Rig.start_vehicles` in rig.py writes.
import { readFileSync } from "node:fs";
import lib from "vda-5050-lib";

/** @typedef {{x: number, y: number, theta: number, mapId: string}} Pose */
/** @type {{starts: Pose[], sides: number[], speed: number, lapse: number, ticks: number, percent: number}} */
const { starts, sides, speed, lapse, ticks, percent } = JSON.parse(readFileSync(process.argv[3], "utf8"));

/** Where each vehicle really is, which its states only sample. @type {{position: Pose}[]} */
const truths = [];
class Watched extends lib.VirtualAgvAdapter {
  /** @param {object} context */
  attach(context) {
    super.attach(context);
    truths.push(this.vehicleState);
  }
}

/** Whether two rectangles overlap: no side of either parts them. @param {Pose} a @param {Pose} b */
function touch(a, b) {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  if (a.mapId !== b.mapId || dx * dx + dy * dy > sides[0] ** 2 + sides[1] ** 2) return false;
  const reach = (/** @type {Pose} */ { theta }, /** @type {number} */ axis) =>
    (sides[0] * Math.abs(Math.cos(theta - axis)) + sides[1] * Math.abs(Math.sin(theta - axis))) / 2;
  const axes = [a.theta, b.theta].flatMap((theta) => [theta, theta + Math.PI / 2]);
  return axes.every((axis) => Math.abs(dx * Math.cos(axis) + dy * Math.sin(axis)) < reach(a, axis) + reach(b, axis));
}

let touches = 0;
setInterval(() => {
  const poses = truths.map(({ position }) => position).sort((a, b) => a.x - b.x);
  poses.forEach((pose, place) => {
    for (let next = place + 1; poses[next]?.x - pose.x < sides[0] + sides[1]; next++) touches += Number(touch(pose, poses[next]));
  });
}, 1000 / ticks);

for (const [number, start] of starts.entries()) {
  await new lib.AgvController(
    { manufacturer: "peer", serialNumber: `v${number}` },
    { interfaceName: "uagv", vdaVersion: "2.0.0", transport: { brokerUrl: process.argv[2] }, topicObjectValidation: { inbound: true, outbound: false } },
    { agvAdapterType: Watched, publishVisualizationInterval: 0 },
    {
      initialPosition: { ...start, lastNodeId: "" },
      initialBatteryCharge: number ? 100 : percent,
      fullBatteryChargeTime: 0.05,
      vehicleSpeed: speed,
      timeLapse: lapse,
      tickRate: ticks,
    },
  ).start();
}
console.log("ready");
process.stdin.resume().on("end", () => {
  console.log(touches);
  process.exit(0);
});
