// The site, as the replay's viewer draws it: live, or a past hour.
import { call } from "./api.js";

/** @import { Fleet, Site, Vehicle } from "./api.js" */
/** @typedef {{live(state: object): void, pick(robot: number): void, destroy(): void}} Viewer */

/** @type {{mount(host: Element, drawing: object, options: object): Promise<Viewer>}} */
const { mount } = /** @type {any} */ (globalThis).gridtick;

/** The viewer's word for each state. Any other is a vehicle that is out of action. @type {Record<string, string | undefined>} */
const ACTIVITIES = { driving: "drive", working: "serve", charging: "charge", waiting: "wait", idle: "idle", paused: "late" };
/** In metres. It only marks the place of a vehicle that is not ours. */
const STRANGER = 0.5;

export class Stage {
  /** @type {Viewer | undefined} */
  viewer;
  isLive = false;
  /** The names of the vehicles that the viewer has, in its order. @type {string[]} */
  names = [];

  /** @param {HTMLElement} host @param {Site} site */
  constructor(host, site) {
    this.host = host;
    this.site = site;
  }

  /** Shows the fleet as it is, or with `from` the hour that starts then. @param {Date} [from] */
  async open(from) {
    const drawing = await call("GET", from ? `replay?format=drawing&from=${from.toISOString()}` : "site/drawing");
    this.viewer?.destroy();
    [this.viewer, this.isLive] = [undefined, !from];
    this.viewer = await mount(this.host, drawing, { language: "en" });
  }

  /** @param {Fleet} fleet */
  show({ vehicles, closed_lanes }) {
    if (!this.isLive) return;
    const { maps, kinds, stations, lanes } = this.site;
    const placed = vehicles.filter(({ map }) => map !== null);
    const own = placed.filter(({ kind }) => kind !== null);
    this.names = own.map(({ vehicle }) => vehicle);
    const place = (/** @type {Vehicle} */ { map, x, y }) => ({ level: maps.indexOf(String(map)), x, y });
    const found = (/** @type {number} */ index) => (index < 0 ? undefined : index);
    // The serial number is label enough in a fleet of one maker.
    const hasOneMaker = new Set(this.names.map((name) => name.split("/")[0])).size === 1;
    const robots = own.map((vehicle) => ({
      ...place(vehicle),
      name: hasOneMaker ? vehicle.vehicle.split("/")[1] : vehicle.vehicle,
      kind: kinds.indexOf(String(vehicle.kind)),
      yaw: vehicle.yaw,
      battery: vehicle.battery ?? 1,
      activity: ACTIVITIES[vehicle.state] ?? "broken",
      text: vehicle.state in ACTIVITIES && vehicle.state !== "paused" ? undefined : vehicle.state,
      order: vehicle.order ?? undefined,
      load: Number(vehicle.loaded),
      goal: found(stations.findIndex(({ station }) => station === vehicle.goal)),
      waitsFor: found(this.names.indexOf(String(vehicle.waits_for))),
    }));
    const obstacles = placed.filter(({ kind }) => kind === null).map((vehicle) => ({ ...place(vehicle), radius: STRANGER }));
    this.viewer?.live({ robots, obstacles, closed: closed_lanes.map((lane) => lanes.indexOf(lane)) });
  }
}
