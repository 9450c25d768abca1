// What every viewer has, whether it shows a grid or a site: a clock, a camera, a theme, and frames.
import { clamp } from "./bytes.js";
import { Theme } from "./theme.js";
import { Tracker } from "./tracker.js";

/** @import { Camera } from "./camera.js" */
/** @import { Playback } from "./playback.js" */
/** @import { Words } from "./words.js" */

/** @typedef {import("./viewer.js").Viewer | import("./site/viewer.js").SiteViewer} AnyViewer */
/** @typedef {AnyViewer["stages"][number]} AnyStage */

export class Player {
  /**
   * @param {HTMLElement} root @param {Words} words @param {boolean} isDark
   * @param {Camera} camera @param {Playback} playback
   */
  constructor(root, words, isDark, camera, playback) {
    /** This, as the kind of viewer that it is part of. */
    this.whole = /** @type {AnyViewer} */ (/** @type {unknown} */ (this));
    this.root = root;
    this.elements = new Map([...root.querySelectorAll("[id]")].map((element) => [element.id, element]));
    this.words = words;
    this.theme = new Theme(root, isDark);
    this.camera = camera;
    this.playback = playback;
    this.picked = -1;
    this.tracker = new Tracker(this.whole);

    /** @type {((viewer: AnyViewer) => void) | undefined} */
    this.onDraw = undefined;
    this.lifetime = new AbortController();
    this.isFrameDue = false;
    this.areLabelsStale = true;
  }

  get time() {
    return this.playback.time;
  }

  /** @param {string} id */
  element(id) {
    return /** @type {HTMLElement} */ (this.elements.get(id));
  }

  destroy() {
    this.lifetime.abort();
    this.root.remove();
  }

  /** @param {number} time */
  seek(time) {
    this.playback.seek(time);
    this.whole.show();
  }

  togglePlay() {
    this.playback.toggle();
    this.tracker.isTracking ||= this.playback.isPlaying && this.picked >= 0;
    this.whole.show();
  }

  /** @param {number} gear */
  setGear(gear) {
    this.playback.gear = clamp(gear, 0, this.playback.speeds.length - 1);
    this.relabel();
  }

  /** @param {boolean} isDark */
  setTheme(isDark) {
    this.theme = new Theme(this.root, isDark);
    this.relabel();
  }

  resize() {
    const { canvas } = this.whole.stages[0];
    this.camera.resize(canvas.clientWidth, canvas.clientHeight);
    this.tracker.revealSubject();
    this.relabel();
  }

  relabel() {
    this.areLabelsStale = true;
    this.redraw();
  }

  redraw() {
    if (!this.isFrameDue) requestAnimationFrame((now) => this.frame(now));
    this.isFrameDue = true;
  }

  /** @param {number} now */
  frame(now) {
    if (this.lifetime.signal.aborted) return;
    if (this.playback.advance(now)) this.whole.show();
    this.isFrameDue = false;
    this.whole.draw();
    if (this.playback.isPlaying) this.redraw();
  }
}
