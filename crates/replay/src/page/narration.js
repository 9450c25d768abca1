// Says what happens in a tick, with the phrases that the engine chose. narration.rs does the same.
import { GAIN, changesCell, facingOf, turnOf } from "./paths.js";

/** @import { Finding } from "./findings.js" */
/** @import { Stage } from "./stage.js" */

const WAYS = ["north", "east", "south", "west"];
const NAMED_ROBOTS = 6;

/** @param {Stage} stage */
export function narrate(stage) {
  const { run, time, words, chosen, subject } = stage;
  if (run.header.unsolved) return words.say("unsolved");
  if (stage.isOver) return words.say("pair.over", { tick: run.tick(time) });
  const { count } = stage.findings;
  const sentences = subject < 0 ? [] : tellOfRobot(stage, subject);
  if (chosen >= 0) sentences.push(words.say("found.place", { place: chosen + 1, count }));
  sentences.push(...stage.toldFindings().map((finding) => tellOfFinding(stage, finding, subject)));
  if (count > 1 && subject < 0 && chosen < 0) sentences.push(words.say("found.more", { count: count - 1 }));
  if (!sentences.length && subject < 0) {
    const errand = run.marks.at(time).find(({ kind }) => kind === "drop" || kind === "pick");
    sentences.push(...(errand ? tellOfRobot(stage, errand.robots[0]) : tellOfCrowd(stage)));
  }
  const ending = run.isEnd(time) && run.header.ending[words.language];
  return [...sentences, ...(ending ? [ending] : [])].join(" ");
}

/** @param {Stage} stage @param {number} robot */
function tellOfRobot({ run, world, time, moment, words }, robot) {
  const number = robot + run.header.origin;
  if (!moment.has(robot)) return [words.say("robot.absent", { robot: number })];
  const cell = run.label(moment.rows[robot], moment.cols[robot]);
  const [step, parked] = [moment.steps[robot], run.header.wording.parked];
  const work = world.workOf?.(run, robot, time, [moment.rows[robot], moment.cols[robot]]);
  if (step < 0 && !work) return parked ? [words.say(parked, { robot: number, cell })] : [];
  const stops = run.routes.of(robot);
  const before = stops.filter((stop) => stop.time <= Math.max(time - 1, 0)).length;
  const after = stops.filter((stop) => stop.time <= time).length;
  const values = {
    robot: number,
    cell,
    way: words.say(WAYS[step & 3]),
    facing: words.say(WAYS[facingOf(step)]),
    tally: run.tally(time),
    goal: before < stops.length ? run.label(stops[before].row, stops[before].col) : "",
    stop: after,
    stops: stops.length,
    order: work?.order ?? "",
    place: work?.place ?? "",
  };
  const [action, sequel] = run.header.phrases[step] ?? ["robot.wait"];
  const arrival = after > before && changesCell(step) ? "robot.stop" : null;
  const keys = work ? [action === "robot.wait" ? work.standing : action, work.sequel] : [action, arrival, sequel];
  return keys.flatMap((key) => (key ? [words.say(key, values)] : []));
}

/**
 * Where several robots could be named as the other, it names the one that is `followed`.
 * @param {Stage} stage @param {Finding} finding @param {number} followed
 */
export function tellOfFinding({ run, moment, words }, { kind, robots }, followed) {
  const [[first, ...others], { origin }] = [robots, run.header];
  const [row, col] = [moment.rows[first], moment.cols[first]];
  return words.say(`found.${kind === "wall" && !run.contains(row, col) ? "outside" : kind}`, {
    robot: first + origin,
    other: (others.includes(followed) ? followed : others[0]) + origin,
    robots: listRobots(robots, origin),
    count: robots.length,
    cell: run.label(row, col),
  });
}

/** @param {Stage} stage */
function tellOfCrowd({ run, moment, words }) {
  const values = { present: moment.present.length, moving: 0, turning: 0, gained: 0 };
  for (const step of moment.steps) {
    if (step < 0) continue;
    if (changesCell(step)) values.moving++;
    if (turnOf(step)) values.turning++;
    if (step & GAIN) values.gained++;
  }
  const keys = [run.header.wording.crowd, ...(values.turning ? ["robots.turning"] : [])];
  return keys.map((key) => words.say(key, values));
}

/** The world's running count: length, cells cleaned or risks. @param {Stage} stage */
export function score({ run, time, words }) {
  const { header, marks } = run;
  return words.say(header.wording.score, {
    risks: marks.risksBy(time),
    total: marks.risksBy(header.last),
    tally: run.tally(time),
    target: header.target ?? 0,
  });
}

/** @param {number[]} robots @param {number} origin */
export function listRobots(robots, origin) {
  const named = robots.slice(0, NAMED_ROBOTS).map((robot) => robot + origin);
  return named.join(", ") + (robots.length > NAMED_ROBOTS ? ", …" : "");
}
