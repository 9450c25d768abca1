// The script's entry. Any page may call `gridtick.mount`. A saved page gets one viewer that fills the
// window, and has its keys, title and address.
import { Link } from "./link.js";
import { mount } from "./mount.js";

/** @import { AnyViewer } from "./player.js" */

async function start() {
  const link = new Link();
  const onDraw = (/** @type {AnyViewer} */ viewer) => {
    const { title } = viewer;
    const name = title ? `${title} · gridtick` : "gridtick";
    const page = document.documentElement;
    if (document.title !== name) document.title = name;
    if (page.lang !== viewer.root.lang) page.lang = viewer.root.lang;
    page.style.colorScheme = viewer.theme.isDark ? "dark" : "light";
    link.writeSoon(viewer);
  };
  const recording = JSON.parse(document.getElementById("record")?.textContent ?? "");
  const onOpen = (/** @type {AnyViewer} */ viewer) => link.read(viewer);
  const viewer = await mount(document.body, recording, { keys: document, onOpen, onDraw });
  addEventListener("hashchange", () => link.read(viewer));
  // For the browser tests, the benchmark and the console.
  requestAnimationFrame(() => setTimeout(() => performance.mark("ready")));
  Object.assign(window, { viewer });
}

Object.assign(window, { gridtick: { mount } });
if (document.querySelector("script#record + script#viewer")) {
  start().catch((error) => {
    document.body.replaceChildren(`This browser cannot show the replay: ${error}`);
    throw error;
  });
}
