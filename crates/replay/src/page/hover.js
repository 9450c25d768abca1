// The tip that tells of the cell under the pointer.
import { setText } from "./dom.js";
import { listRobots } from "./narration.js";

/** @import { Stage } from "./stage.js" */

/** @param {Stage} stage */
export function showHover(stage) {
  const { run, moment, words, heat, hover, camera, ground } = stage;
  const tip = stage.element("hover");
  const [row, col] = hover ? stage.cellUnder(hover) : [-1, -1];
  tip.hidden = !hover || !run.contains(row, col);
  if (!hover || tip.hidden) return;
  const { metres, origin, robots } = run.header;
  const parts = [run.label(row, col)];
  if (metres) {
    const [corner, below, beside] = metres;
    const [x, y] = corner.map((at, axis) => at + row * (below[axis] - at) + col * (beside[axis] - at));
    parts.push(`x ${x.toFixed(2)} m, y ${y.toFixed(2)} m`);
  }
  if (run.isWall(row, col)) parts.push(words.say("hover.wall"));
  const here = robots > 1 ? moment.robotsOn(row, col) : [];
  if (here.length) parts.push(words.say("hover.robots", { robots: listRobots(here, origin) }));
  const cleaning = robots > 1 && ground.cleaningOf(row, col);
  if (cleaning) {
    parts.push(words.say("hover.cleaner", { robot: cleaning.robot + origin, tick: run.tick(cleaning.time) }));
  }
  if (heat) parts.push(`${words.say(`heat.${heat.kind}`)} ${heat.count(row, col)}`);
  placeTip(tip, parts, hover, camera.width);
}

/** @param {HTMLElement} tip @param {string[]} parts @param {number[]} hover @param {number} width The view's. */
export function placeTip(tip, parts, hover, width) {
  setText(tip, parts.join(" · "));
  tip.style.left = `${Math.max(0, Math.min(hover[0] + 14, width - tip.offsetWidth - 4))}px`;
  const above = hover[1] - tip.offsetHeight - 12;
  tip.style.top = `${above > 0 ? above : hover[1] + 20}px`;
}
