// The moment that is shown, and how it moves on while the run plays.
import { clamp } from "./bytes.js";

/** At first, a run takes no longer than this to play. */
const PLAY_SECONDS = 60;
/** Up to this many ticks a second, a robot rests on its cell for the end of each tick. */
const READING_SPEED = 4;

export class Playback {
  /** @param {{first: number, last: number}} header */
  constructor({ first, last }) {
    this.first = first;
    this.last = last;
    this.time = first;
    /** How much of this tick's playing time has passed. */
    this.progress = 1;
    this.isPlaying = false;
    /** In ticks a second. */
    this.speeds = [1, 2, 4, 8, 15, 30, 60];
    for (let speed = 125; this.speeds[this.speeds.length - 1] * 10 < last - first; speed *= 2) {
      this.speeds.push(speed);
    }
    this.gear = this.speeds.findIndex(
      (speed) => speed >= READING_SPEED && speed * PLAY_SECONDS >= last - first,
    );
    this.lastFrame = 0;
  }

  /** How far robots are through their step. */
  get phase() {
    return Math.min(1, this.progress * (this.speeds[this.gear] <= READING_SPEED ? 1.6 : 1));
  }

  /** @param {number} time */
  seek(time) {
    [this.time, this.progress, this.isPlaying] = [clamp(time, this.first, this.last), 1, false];
  }

  toggle() {
    const isPlaying = !this.isPlaying && this.first < this.last;
    this.seek(isPlaying && this.time === this.last ? this.first : this.time);
    [this.isPlaying, this.lastFrame] = [isPlaying, performance.now()];
  }

  /**
   * Plays on up to `now`, and says whether it was playing.
   * @param {number} now
   */
  advance(now) {
    if (!this.isPlaying) return false;
    // A tab that was hidden goes on from where it was.
    const seconds = clamp((now - this.lastFrame) / 1000, 0, 0.25);
    const position = Math.min(this.time - 1 + this.progress + seconds * this.speeds[this.gear], this.last);
    this.lastFrame = now;
    this.isPlaying = position < this.last;
    this.rest(position);
    return true;
  }

  /** @param {number} position A time, which may lie within a tick. */
  rest(position) {
    this.time = Math.ceil(position);
    this.progress = position + 1 - this.time;
  }
}
