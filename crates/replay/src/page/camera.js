// Which part of the floor is in view. A point on the floor is counted in cells or metres, x across and y down.
import { clamp } from "./bytes.js";

/** @typedef {Pick<import("./record.js").Header, "rows" | "cols" | "focus">} Extent */

const LARGEST_FITTED_CELL = 72;
const LARGEST_CELL = 160;
const FIT_MARGIN = 14;

export class Camera {
  /** @param {Extent} header */
  constructor(header) {
    this.header = header;
    this.width = 1;
    this.height = 1;
    /** The point in the middle of the view. */
    this.x = 0;
    this.y = 0;
    /** A cell's side, in pixels. */
    this.size = 1;
    /** Until someone moves it, the view fits itself to the window. */
    this.isFitted = true;
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    [this.width, this.height] = [Math.max(width, 1), Math.max(height, 1)];
    if (this.isFitted) this.fit();
  }

  fit() {
    const [top, left, bottom, right] = this.header.focus;
    [this.x, this.y] = [(left + right) / 2, (top + bottom) / 2];
    // Small cells look uneven unless each takes the same whole pixels.
    const pixels = this.sizeToHold(bottom - top, right - left) * devicePixelRatio;
    this.size = (Math.floor(pixels) > 0.8 * pixels ? Math.floor(pixels) : pixels) / devicePixelRatio;
    this.isFitted = true;
  }

  /** @param {number} rows @param {number} cols */
  sizeToHold(rows, cols) {
    const [across, down] = [this.width, this.height].map((side) => Math.max(side - 2 * FIT_MARGIN, 1));
    return Math.min(across / cols, down / rows, LARGEST_FITTED_CELL);
  }

  /** @param {number} x @param {number} y @param {number} size */
  moveTo(x, y, size) {
    const { rows, cols, focus } = this.header;
    const whole = Math.min(
      this.sizeToHold(rows, cols),
      this.sizeToHold(focus[2] - focus[0], focus[3] - focus[1]),
    );
    this.size = clamp(size, whole / 2, LARGEST_CELL);
    this.x = clamp(x, Math.min(focus[1], 0), Math.max(focus[3], cols));
    this.y = clamp(y, Math.min(focus[0], 0), Math.max(focus[2], rows));
    this.isFitted = false;
  }

  /** @param {number} across @param {number} down In pixels. */
  pan(across, down) {
    this.moveTo(this.x + across / this.size, this.y + down / this.size, this.size);
  }

  /**
   * Zooms about a pixel, which keeps its place.
   * @param {number} factor
   */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const [x, y] = [this.floorX(left), this.floorY(top)];
    this.moveTo(this.x, this.y, this.size * factor);
    this.pan(this.left(x) - left, this.top(y) - top);
  }

  /**
   * Moves just enough to keep a point well inside the view.
   * @param {number} x @param {number} y
   */
  keep(x, y) {
    if (this.isFitted) return;
    const [across, down] = [this.width, this.height].map((side) => (0.25 * side) / this.size);
    this.moveTo(clamp(this.x, x - across, x + across), clamp(this.y, y - down, y + down), this.size);
  }

  /** @param {number} x */
  left(x) {
    return (x - this.x) * this.size + this.width / 2;
  }

  /** @param {number} y */
  top(y) {
    return (y - this.y) * this.size + this.height / 2;
  }

  /** @param {number} left */
  floorX(left) {
    return (left - this.width / 2) / this.size + this.x;
  }

  /** @param {number} top */
  floorY(top) {
    return (top - this.height / 2) / this.size + this.y;
  }

  /** @param {number} x @param {number} y @param {number} margin In cells. */
  sees(x, y, margin = 1) {
    const isAcross = Math.abs(x - this.x) - margin < this.width / 2 / this.size;
    return isAcross && Math.abs(y - this.y) - margin < this.height / 2 / this.size;
  }
}
