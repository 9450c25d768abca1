// The lists beside a site: its vehicles, its orders, and the findings.
import { make, setText } from "../dom.js";
import { colourOf } from "./scene.js";
import { clock, tellOfFinding, tellOfOrder, tellOfWork } from "./telling.js";

/** @import { SiteViewer } from "./viewer.js" */

/** @typedef {{name: string, figure: string, text: string, colour: string, isCurrent: boolean, go: () => void}} Row */

/** A list is written again for every frame, so a longer one is cut. */
const MOST_ROWS = 60;

export class Board {
  /** @param {SiteViewer} viewer */
  constructor(viewer) {
    const { robots, orders, findings } = viewer.site.header;
    const lists = Object.entries({ robots, orders, findings }).filter(([, list]) => list.length);
    this.viewer = viewer;
    this.tabs = lists.map(([name]) => name);
    this.tab = findings.length ? "findings" : "robots";
    this.isOpen = this.tabs.length > 0 && (viewer.root.clientWidth >= 900 || !robots.length);
    /** What has been typed to find a robot or an order. */
    this.search = "";
    /** @type {Row[]} */
    this.rows = [];
    for (const tab of this.tabs) {
      const button = make("button");
      button.dataset.text = `tab.${tab}`;
      button.addEventListener("click", () => this.turnTo(tab));
      viewer.element("tabs").append(button);
    }
  }

  /** @param {string} tab */
  turnTo(tab) {
    [this.tab, this.isOpen] = [tab, true];
    this.viewer.relabel();
  }

  toggle() {
    this.isOpen = !this.isOpen && this.tabs.length > 0;
    this.viewer.relabel();
  }

  /** @returns {[number, (place: number) => Row]} How many rows there are, and each. */
  list() {
    const { viewer, search } = this;
    const { site, words, fleet, theme, time } = viewer;
    const { vehicles, stations, findings, levels } = site.header;
    if (this.tab === "findings") {
      // The list moves on with the finding that is stepped to.
      const first = Math.max(0, findings.indexOf(viewer.finding ?? findings[0]) - MOST_ROWS + 10);
      return [findings.length - first, (row) => {
        const [place, finding] = [first + row, findings[first + row]];
        const figure = finding.time === undefined ? "" : clock(finding.time);
        const [text, isCurrent] = [tellOfFinding(viewer, finding), finding === viewer.finding];
        return { name: String(place + 1), figure, text, isCurrent, colour: theme.colour("fault"), go: () => viewer.choose(finding) };
      }];
    }
    if (this.tab === "orders") {
      const orders = search ? site.orders.all.filter(({ id }) => id.includes(search)) : site.orders.openAt(time);
      return [orders.length, (place) => {
        const order = orders[place];
        const [name, isHeld] = [words.say("order.name", { order: order.id }), fleet[order.robot ?? -1]?.order === order.id];
        const figure = order.stops.map((stop) => stations[stop].name).join(" → ");
        const colour = isHeld ? colourOf(viewer, fleet[Number(order.robot)]) : theme.colour("shelf");
        const isCurrent = isHeld && order.robot === viewer.picked;
        return { name, figure, text: tellOfOrder(viewer, order), colour, isCurrent, go: () => viewer.followOrder(order) };
      }];
    }
    const robots = [...fleet.keys()].filter((robot) => fleet[robot].name.includes(search));
    return [robots.length, (place) => {
      const [index, robot] = [robots[place], fleet[robots[place]]];
      const battery = words.say("has.battery", { percent: Math.round(100 * robot.battery) });
      const parts = [levels.length > 1 && levels[robot.level].name, vehicles[robot.kind].hasBattery && battery];
      const figure = parts.filter(Boolean).join(" · ");
      const [name, isCurrent] = [words.say("robot", { robot: robot.name }), index === viewer.picked];
      const go = () => viewer.pick(isCurrent ? -1 : index);
      return { name, figure, text: tellOfWork(viewer, robot), colour: colourOf(viewer, robot), isCurrent, go };
    }];
  }

  show() {
    const [{ viewer }, items] = [this, this.viewer.element("rows")];
    viewer.element("board").hidden = !this.isOpen;
    viewer.element("open-board").ariaExpanded = String(this.isOpen);
    if (!this.isOpen) return;
    [...viewer.element("tabs").children].forEach((button, at) => (button.ariaPressed = String(this.tabs[at] === this.tab)));
    items.classList.toggle("robots", this.tab === "robots");
    const [count, rowAt] = this.list();
    this.rows = Array.from({ length: Math.min(count, MOST_ROWS) }, (_, place) => rowAt(place));
    // Rows are kept and written over, so that one can be clicked while the run plays.
    while (items.children.length > this.rows.length) items.lastElementChild?.remove();
    while (items.children.length < this.rows.length) items.append(this.item(items.children.length));
    this.rows.forEach(({ name, figure, text, colour, isCurrent }, place) => {
      const button = /** @type {HTMLElement} */ (items.children[place].firstElementChild);
      [name, figure, text].forEach((words, at) => setText(button.children[at], words));
      button.style.setProperty("--own", colour);
      button.ariaCurrent = String(isCurrent);
    });
    const more = count > MOST_ROWS ? viewer.words.say("rows.more", { count: count - MOST_ROWS }) : "";
    items.dataset.note = count ? more : viewer.words.say("rows.none");
  }

  /** @param {number} place */
  item(place) {
    const button = make("button", make("b"), make("small"), make("span"));
    button.addEventListener("click", () => this.rows[place]?.go());
    return make("li", button);
  }
}
