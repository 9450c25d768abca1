// The server's API. The token stays in this tab, and travels only in a header.

/**
 * @typedef {object} Vehicle
 * @property {string} vehicle
 * @property {string | null} kind
 * @property {string} state
 * @property {boolean} paused
 * @property {string | null} map
 * @property {number} x
 * @property {number} y
 * @property {number} yaw
 * @property {number | null} battery
 * @property {boolean} loaded
 * @property {string | null} order
 * @property {string | null} goal
 * @property {string | null} waits_for
 * @property {boolean} at_door
 * @property {string[]} errors
 */
/** @typedef {{kind: string, vehicle: string | null, order: string | null, text: string}} Alarm */
/** @typedef {Alarm & {id: number, time: string, is_alarm: boolean}} FleetEvent */
/** @typedef {{status: string, paused: boolean, open_orders: number, vehicles: Vehicle[], alarms: Alarm[], closed_lanes: string[]}} Fleet */
/** @typedef {{order: string, state: string, stops: string[], stops_done: number, vehicle: string | null, reason: string | null}} Order */
/** @typedef {{name: string, maps: string[], kinds: string[], lanes: string[], stations: {station: string, kind: string, reachable: boolean}[]}} Site */

const KEY = "gridtick-token";

/** The server has turned a request down. */
export class Refusal extends Error {
  /** @param {number} status @param {string} text */
  constructor(status, text) {
    super(text);
    this.status = status;
  }
}

export const hasToken = () => sessionStorage.getItem(KEY) !== null;

/** @param {string | null} token */
export function setToken(token) {
  if (token === null) sessionStorage.removeItem(KEY);
  else sessionStorage.setItem(KEY, token);
}

/** @param {string} method @param {string} path @param {RequestInit} [more] */
async function send(method, path, more) {
  const response = await fetch(`api/${path}`, { method, headers: { Authorization: `Bearer ${sessionStorage.getItem(KEY)}` }, ...more });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw new Refusal(response.status, error);
}

/** @param {string} method @param {string} path @param {object} [body] @returns {Promise<any>} */
export async function call(method, path, body) {
  const signal = AbortSignal.timeout(path.startsWith("replay") ? 60_000 : 5000);
  return (await send(method, path, { body: JSON.stringify(body), signal })).json();
}

/** Follows the events until the connection ends. @param {number | undefined} after @param {(event: FleetEvent) => void} onEvent */
export async function follow(after, onEvent) {
  const response = await send("GET", after === undefined ? "events" : `events?after=${after}`);
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data:")) onEvent(JSON.parse(line.slice(5)));
  }
}

/** @param {string} name `MAKER/SERIAL`. */
export const vehiclePath = (name) => `vehicles/${name.split("/").map(encodeURIComponent).join("/")}`;
