// The library's viewer, in a card of the page.
import { mount } from "../../crates/replay/src/page/mount.js";
import { element, make } from "./dom.js";
import { language, tab, theme } from "./settings.js";
import { say } from "./words.js";

/** @import { AnyViewer } from "../../crates/replay/src/page/player.js" */
/** @import { Engine } from "./engine.js" */
/** @typedef {{record: string, ticks?: number[]}} Replay `ticks` are the part that is drawn, if not all is. */

/** The page has its own switches, and shows a failure's sentences itself. */
const STYLE = `
.gridtick #language, .gridtick #theme, :host(.untitled) #title, .gridtick.pair header, .pair #caption > div { display: none; }
:host(.untitled) .gridtick #summary { color: var(--text); font-size: 14px; }
.gridtick #legend { flex-wrap: wrap; }
#summary::before { content: var(--whose, ""); font-weight: 700; }
.gridtick.pair #caption { align-items: center; justify-content: center; padding: 6px 0 0; border: 0; background: none; }
.gridtick.pair #parting { height: 28px; }
.gridtick.pair .pane h3 { padding-top: 2px; }
@container (max-width: 620px) {
  .gridtick #speed { flex: 1 1 0; max-width: 120px; padding: 0 2px; }
  .gridtick:not(.pair) .told p { height: 4.2em; }
}`;

/**
 * The replay of the engine's last result. Of a run that is too long to draw, it is the part that the
 * engine offers.
 * @param {Engine} engine @returns {Promise<Replay | undefined>}
 */
export async function replayOf(engine) {
  const whole = await engine.ask({ replay: {} });
  const ticks = whole.error?.message
    .match(/--ticks (\d+)\.\.(\d+)/)
    ?.slice(1)
    .map(Number);
  const { record } = ticks ? await engine.ask({ replay: { ticks } }) : whole;
  return record ? { record, ticks } : undefined;
}

export class ReplayCard {
  /** @type {Replay | undefined} */
  replay;
  /** @type {AnyViewer | undefined} */
  viewer;
  /** The tick to rest on, or else it plays. @type {number | undefined} */
  tick;
  note = make("p", { className: "notice", hidden: true });

  /** @param {string} id @param {string} ownTab */
  constructor(id, ownTab) {
    this.card = element(id);
    this.ownTab = ownTab;
    const host = make("div", { className: this.card.classList.contains("untitled") ? "untitled" : "" });
    this.root = host.attachShadow({ mode: "open" });
    this.root.append(make("style", {}, STYLE));
    this.card.append(host, this.note);
    // A viewer that is out of sight would go on drawing.
    tab.watch(() => this.open());
    theme.watch(() => this.viewer?.setTheme(theme.value === "dark"));
    language.watch(() => {
      if (!this.viewer) return;
      this.viewer.words.language = language.values.indexOf(language.value);
      this.viewer.relabel();
      this.showNote();
    });
  }

  /** @param {Replay | undefined} replay */
  show(replay) {
    this.replay = replay;
    return this.open();
  }

  /** @param {number | undefined} tick */
  restOn(tick) {
    this.tick = tick;
    if (tick === undefined) return;
    this.viewer?.goTo(String(tick));
    this.viewer?.redraw();
  }

  async open() {
    const replay = this.replay;
    const isWanted = () => tab.value === this.ownTab && replay === this.replay;
    this.showNote();
    if (!replay || !isWanted()) return this.swap(undefined);
    await mount(this.root, JSON.parse(replay.record), {
      language: language.value,
      isDark: theme.value === "dark",
      onOpen: (viewer) => (isWanted() ? this.swap(viewer) : viewer.destroy()),
      // The viewer has keys for both, which then switch the whole page.
      onDraw: (viewer) => {
        if (viewer !== this.viewer) return;
        language.set(language.values[viewer.words.language]);
        theme.set(viewer.theme.isDark ? "dark" : "light");
      },
    });
  }

  /** The old viewer goes only once the new one is ready, so that nothing flickers. @param {AnyViewer=} viewer */
  swap(viewer) {
    this.viewer?.destroy();
    this.viewer = viewer;
    this.restOn(this.tick);
  }

  showNote() {
    const [first, last] = this.replay?.ticks ?? [];
    Object.assign(this.note, { hidden: !last, textContent: last ? say("replay.part", { first, last }) : "" });
  }
}
