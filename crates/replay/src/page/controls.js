// Buttons and keys. The terminal player has the same keys.
import { make } from "./dom.js";
import { LANGUAGES } from "./words.js";

/** @import { AnyViewer } from "./player.js" */

/** @typedef {[string, {[key: string]: () => void}]} Binding Its words, then each key with what it does. */

const PAN_PIXELS = 80;
const ZOOM_FACTOR = 1.5;
/** @type {{[key: string]: string}} */
const KEY_CAPS = {
  " ": "Space",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
  PageUp: "PgUp",
  PageDown: "PgDn",
};
/** The key that each button stands for. */
const BUTTONS = {
  play: " ",
  back: "ArrowLeft",
  forward: "ArrowRight",
  previous: "P",
  next: "N",
  in: "+",
  out: "-",
  fit: "F",
  language: "L",
  theme: "T",
  help: "?",
  release: "Escape",
  parting: "G",
  "previous-finding": ",",
  "next-finding": ".",
  "close-findings": "I",
};

/**
 * The lines of the list of keys.
 * @param {AnyViewer} viewer @returns {Binding[]}
 */
function bindings(viewer) {
  const { robots, playback } = viewer;
  const [{ first, last }, [stage]] = [playback, viewer.stages];
  const tenth = Math.ceil((last - first) / 10);
  const skip = (/** @type {number} */ ticks) => () => viewer.seek(viewer.time + ticks);
  const pan = (/** @type {number} */ across, /** @type {number} */ down) => () =>
    viewer.tracker.pan(across * PAN_PIXELS, down * PAN_PIXELS);
  const switchLanguage = () => {
    viewer.words.language = (viewer.words.language + 1) % LANGUAGES.length;
    viewer.relabel();
  };
  const { heats } = stage.world;
  const nextHeat = () => viewer.setHeat(heats[heats.indexOf(stage.heat?.kind ?? "off") + 1] ?? "off");
  /** @type {Binding[]} */
  const forTeams = [
    ["key.find", { "/": () => /** @type {HTMLInputElement} */ (viewer.element("find")).select() }],
    [
      "key.cycle",
      {
        "[": () => viewer.pick((viewer.picked > 0 ? viewer.picked : robots) - 1),
        "]": () => viewer.pick((viewer.picked + 1) % robots),
      },
    ],
    ["key.release", { Escape: () => viewer.pick(-1) }],
  ];
  /** @type {Binding[]} */
  const forHeat = [["key.heat", { H: nextHeat }]];
  return [
    ["key.play", { " ": () => viewer.togglePlay() }],
    ["key.back", { ArrowLeft: skip(-1) }],
    ["key.forward", { ArrowRight: skip(1) }],
    ["key.previous", { P: () => viewer.goToMark(-1) }],
    ["key.next", { N: () => viewer.goToMark(1) }],
    ...viewer.ownKeys(),
    ["key.leap", { PageUp: skip(-tenth), PageDown: skip(tenth) }],
    ["key.ends", { Home: () => viewer.seek(first), End: () => viewer.seek(last) }],
    [
      "key.speed",
      {
        ArrowDown: () => viewer.setGear(playback.gear - 1),
        ArrowUp: () => viewer.setGear(playback.gear + 1),
      },
    ],
    ["key.pan", { W: pan(0, -1), A: pan(-1, 0), S: pan(0, 1), D: pan(1, 0) }],
    [
      "key.zoom",
      { "+": () => viewer.tracker.zoom(ZOOM_FACTOR), "-": () => viewer.tracker.zoom(1 / ZOOM_FACTOR) },
    ],
    ["key.fit", { F: () => viewer.tracker.fit() }],
    ...(robots > 1 ? forTeams : []),
    ...(heats.length ? forHeat : []),
    ["key.language", { L: switchLanguage }],
    ["key.theme", { T: () => viewer.setTheme(!viewer.theme.isDark) }],
    ["key.help", { "?": () => /** @type {HTMLDialogElement} */ (viewer.element("keys")).showModal() }],
  ];
}

/** @param {AnyViewer} viewer @param {EventTarget} keyTarget */
export function listenToControls(viewer, keyTarget) {
  /** @type {Map<string, () => void>} */
  const actions = new Map();
  for (const [words, keys] of bindings(viewer)) {
    const meaning = make("dd");
    meaning.dataset.text = words;
    viewer
      .element("key-list")
      .append(make("dt", ...Object.keys(keys).map((key) => make("kbd", KEY_CAPS[key] ?? key))), meaning);
    for (const [key, action] of Object.entries(keys)) actions.set(key, action);
  }
  for (const [id, key] of Object.entries(BUTTONS)) {
    viewer.element(id).addEventListener("click", () => actions.get(key)?.());
  }

  // A control that was clicked leaves the keys to the viewer. One that was reached by Tab keeps them.
  /** @type {Element | null} */
  let clicked = null;
  viewer.root.addEventListener("pointerdown", ({ target }) => {
    clicked = /** @type {Element} */ (target).closest("button, select");
  });
  const onKey = (/** @type {Event} */ anyEvent) => {
    const event = /** @type {KeyboardEvent} */ (anyEvent);
    if (event.key === "Tab") clicked = null;
    const action = isForViewer(viewer, event, event.target === clicked) && actions.get(keyOf(event));
    if (!action) return;
    event.preventDefault();
    // With the focus left on it, a button would be pressed when Space comes up.
    if (event.target === clicked) viewer.root.focus({ preventScroll: true });
    action();
  };
  keyTarget.addEventListener("keydown", onKey, { signal: viewer.lifetime.signal });
  listenToFields(viewer);
  viewer.listen();
}

/** @param {KeyboardEvent} event */
function keyOf({ key, code }) {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  // A Korean layout gives other letters for the same keys.
  if (/^Key/.test(code) && !/^[ -~]$/.test(key)) return code.slice(3);
  return key === "=" ? "+" : key;
}

/**
 * Whether a key is the viewer's, and not the browser's or that of the control in focus.
 * @param {AnyViewer} viewer @param {KeyboardEvent} event @param {boolean} wasClicked
 */
function isForViewer(viewer, { ctrlKey, metaKey, altKey, key, target }, wasClicked) {
  if (ctrlKey || metaKey || altKey || viewer.element("keys").hasAttribute("open")) return false;
  if (wasClicked) return true;
  if (target instanceof HTMLButtonElement) return key !== " ";
  if (target instanceof HTMLSelectElement) return !/^( |Arrow|Home|End|Page)/.test(key);
  return target !== viewer.element("find");
}

/** @param {AnyViewer} viewer */
function listenToFields(viewer) {
  const [find, timeline] = ["find", "timeline"].map(
    (id) => /** @type {HTMLInputElement} */ (viewer.element(id)),
  );
  const [heat, speed] = ["heat", "speed"].map((id) => /** @type {HTMLSelectElement} */ (viewer.element(id)));
  find.hidden = viewer.robots < 2;
  const { heats } = viewer.stages[0].world;
  for (const option of heat.options) option.hidden = ![...heats, "off"].includes(option.value);
  heat.hidden = !heats.length;
  find.addEventListener("input", () => viewer.find(find.value));
  find.addEventListener("keydown", ({ key }) => {
    if (key === "Escape" || (key === "Enter" && find.reportValidity()))
      viewer.root.focus({ preventScroll: true });
  });
  find.addEventListener("blur", () => viewer.relabel());
  timeline.addEventListener("input", () => viewer.seek(timeline.valueAsNumber));
  heat.addEventListener("change", () => viewer.setHeat(heat.value));
  speed.addEventListener("change", () => viewer.setGear(speed.selectedIndex));
}
