// Mouse, pen and touch on a stage: drag, pinch, wheel, hover and pick.

/** @import { AnyStage } from "./player.js" */

/** A press that moves less than this many pixels is a click. */
const CLICK_SLACK = 5;
/** A click picks a robot within this many pixels. */
export const PICK_RADIUS = 14;
/** A finger cannot move off a cell, so the tip of a tap goes after this long. */
const TIP_MILLISECONDS = 3000;

/** @param {AnyStage} stage */
export function listenToPointers(stage) {
  const { viewer, canvas } = stage;
  /** @type {Map<number, number[]>} */
  const pressed = new Map();
  let [travel, wasTracking, isPinch, tipTimer] = [0, true, false, 0];
  const setHover = (/** @type {number[] | null} */ point) => {
    clearTimeout(tipTimer);
    stage.hover = point;
    viewer.redraw();
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    isPinch = pressed.size > 0;
    travel = isPinch ? Infinity : 0;
    // The first finger of a pinch often slides before the second lands, which is no drag.
    if (isPinch) viewer.tracker.isTracking = wasTracking;
    else wasTracking = viewer.tracker.isTracking;
    pressed.set(event.pointerId, [event.offsetX, event.offsetY]);
  });
  canvas.addEventListener("pointermove", (event) => {
    const [point, before] = [[event.offsetX, event.offsetY], pressed.get(event.pointerId)];
    setHover(before ? null : point);
    if (!before) return;
    const other = [...pressed.values()].find((held) => held !== before);
    pressed.set(event.pointerId, point);
    travel += gap(point, before);
    if (travel < CLICK_SLACK) return;
    const factor = other && gap(before, other) > 0 ? gap(point, other) / gap(before, other) : 1;
    if (isPinch && viewer.tracker.tracked()) return viewer.tracker.zoom(factor);
    viewer.tracker.pan((before[0] - point[0]) / pressed.size, (before[1] - point[1]) / pressed.size);
    if (other) viewer.camera.zoom(factor, (point[0] + other[0]) / 2, (point[1] + other[1]) / 2);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (!pressed.delete(event.pointerId) || travel >= CLICK_SLACK) return;
    const [point, isTap] = [[event.offsetX, event.offsetY], event.pointerType === "touch"];
    const robot = stage.robotNear(point);
    // A finger cannot hover, so a tap beside the robots only reads its cell.
    setHover(point);
    if (isTap) tipTimer = setTimeout(() => setHover(null), TIP_MILLISECONDS);
    if (robot >= 0 || !isTap) viewer.pick(robot);
    if ("announce" in stage) stage.announce(point, robot);
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") setHover(null);
  });
  const onWheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    // A touchpad's pinch comes as small turns of the wheel with Ctrl held.
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 6 : 1);
    viewer.camera.zoom(Math.exp(-pixels / 500), event.offsetX, event.offsetY);
    viewer.redraw();
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

/** @param {number[]} from @param {number[]} to */
export function gap(from, to) {
  return Math.hypot(from[0] - to[0], from[1] - to[1]);
}
