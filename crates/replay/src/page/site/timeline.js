// Over a site's timeline: the orders finished an hour, a followed robot's stops, the findings, and a jam.
import { countUpTo } from "../bytes.js";
import { freshContext } from "../theme.js";

/** @import { SiteViewer } from "./viewer.js" */

/** A bar stands for the first of these times, in minutes, that leaves it room for its value. */
const BAR_MINUTES = [1, 2, 5, 10, 15, 30, 60, 120, 240, 480, 1440];
const [LEAST_BAR, LEAST_ORDERS_A_BAR] = [40, 4];
const [TRACK_TOP, TALLEST] = [49, 32];

/**
 * The run's time in bars, each with its orders an hour. A short last bar is joined to the one before.
 * @param {SiteViewer} viewer @param {number} width
 */
export function barsOf({ site: { header: { first, last }, orders } }, width) {
  const most = Math.max(1, Math.min(width / LEAST_BAR, orders.finishes.length / LEAST_ORDERS_A_BAR));
  const least = (last - first) / most;
  const seconds = 60 * (BAR_MINUTES.find((minutes) => 60 * minutes >= least) ?? least / 60);
  const count = Math.max(1, Math.floor((last - first) / seconds + 0.25));
  return Array.from({ length: count }, (_, bar) => {
    const [from, to] = [first + bar * seconds, bar + 1 < count ? first + (bar + 1) * seconds : last];
    const finished = countUpTo(orders.finishes, to) - (bar ? countUpTo(orders.finishes, from) : 0);
    return { from, to, rate: (3600 * finished) / (to - from) };
  });
}

/** @param {SiteViewer} viewer @param {HTMLCanvasElement} canvas */
export function drawTimeline(viewer, canvas) {
  const [{ site, theme, picked }, width] = [viewer, canvas.clientWidth];
  const { first, last, findings, jam } = site.header;
  const context = freshContext(canvas, width, canvas.clientHeight);
  if (last <= first) return;
  const place = (/** @type {number} */ time) => ((time - first) / (last - first)) * width;
  /** @type {(colour: string, left: number, across: number, top: number, down: number) => void} */
  const fill = (colour, left, across, top, down) => {
    context.fillStyle = theme.colour(colour);
    context.fillRect(Math.min(left, width - across), top, across, down);
  };
  fill("line", 0, width, TRACK_TOP, 4);
  const bars = site.orders.finishes.length ? barsOf(viewer, width) : [];
  const most = Math.max(1, ...bars.map(({ rate }) => rate));
  Object.assign(context, { font: "11px system-ui, sans-serif", textAlign: "center" });
  for (const { from, to, rate } of bars) {
    const top = TRACK_TOP - 2 - (TALLEST * rate) / most;
    fill("rate", place(from), place(to) - place(from) - 1, top, TRACK_TOP - 2 - top);
    context.fillStyle = theme.colour("text");
    context.fillText(rate.toFixed(most < 10 ? 1 : 0), place((from + to) / 2), top - 3);
  }
  for (const time of site.journeys.services[picked] ?? []) fill("accent", place(time), 1, TRACK_TOP - 6, 10);
  if (jam && jam.since <= last) fill("risk", place(jam.since), Math.max(width - place(jam.since), 3), TRACK_TOP - 2, 8);
  for (const { time } of findings) if (time !== undefined) fill("fault", place(time), 3, TRACK_TOP - 22, 26);
}
