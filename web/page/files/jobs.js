// What can be done with dropped files. Each field has the name of the command's flag.

/** @import { Kind } from "../saving.js" */

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {"file" | "whole" | "number" | "time" | "pair" | "rules" | "words" | "flag" | "choice"} type
 * @property {string[]} [of] The kinds of file that it takes, the best first; or its choices.
 * @property {boolean} [isBare] Whether the command takes it without a flag.
 * @property {boolean} [isRare] Whether it is among the further options.
 * @property {string} [usual] Its value until one is typed.
 * @property {string[]} [unless] It fills itself in only while none of these has a value.
 */

/**
 * @typedef {object} Job
 * @property {string} command
 * @property {string} [studies] The engine's request, if this job makes a study with it.
 * @property {string[][]} needs Of each list, one field must have a value.
 * @property {Field[]} fields
 * @property {string[]} figures The keys of its report to show.
 * @property {Kind[]} saves
 */

/** @type {(name: string, of: string[], rest?: Partial<Field>) => Field} */
const file = (name, of, rest) => ({ name, type: "file", of, ...rest });
/** @type {(name: string, type: Field["type"], rest?: Partial<Field>) => Field} */
const rare = (name, type, rest) => ({ name, type, isRare: true, ...rest });

const MAPS = ["map", "map+scen", "image"];
const SCENARIOS = ["scen", "map+scen"];
const FORBID = rare("forbid", "choice", { of: ["ring", "following"] });
const ALLOW_RING = rare("allow", "choice", { of: ["ring"] });
const AT_END = rare("at_end", "choice", { of: ["stay", "leave"] });
const READING = [
  rare("tile", "number"),
  rare("unknown", "choice", { of: ["wall", "free"] }),
  rare("ignore_yaw", "flag"),
  rare("apply_yaw", "flag"),
];
const SCALE = [...READING, rare("clearance", "number")];
/** @type {Field[]} */
const SEARCH = [
  { name: "time_limit", type: "number", usual: "3", unless: ["iterations", "first"] },
  { name: "first", type: "flag" },
  rare("iterations", "whole"),
  rare("seed", "whole"),
];
const SITE = { unless: ["problem"] };

/** By the name of the engine's request. @satisfies {{[name: string]: Job}} */
export const JOBS = {
  audit: {
    command: "audit",
    needs: [["plan"]],
    fields: [
      file("plan", ["plan"], { isBare: true }),
      file("map", MAPS, SITE),
      file("scen", SCENARIOS, SITE),
      file("routes", ["fleet"], { isRare: true, unless: ["scen", "problem"] }),
      file("problem", ["problem"], { isRare: true }),
      rare("open_floor", "flag"),
      rare("agents", "whole"),
      AT_END,
      rare("allow", "choice", { of: ["swap"] }),
      FORBID,
      rare("follow", "flag"),
      rare("noise", "number"),
      ...READING,
    ],
    figures: ["robots", "sum_of_costs", "makespan", "tasks_finished"],
    saves: ["plan", "lacam", "lns2", "eecbs", "tracker"],
  },
  plan_fleet: {
    command: "plan fleet",
    needs: [["scen", "input", "from"]],
    fields: [
      file("scen", SCENARIOS),
      file("input", ["fleet"], { isBare: true, isRare: true, unless: ["scen"] }),
      file("map", MAPS),
      { name: "agents", type: "whole" },
      ...SEARCH,
      FORBID,
      ALLOW_RING,
      rare("turning", "flag"),
      rare("objective", "choice", { of: ["sum", "makespan"] }),
      AT_END,
      rare("from", "file"),
      rare("robot_radius", "number"),
      rare("margin", "number"),
      ...SCALE,
    ],
    figures: ["robots", "sum_of_costs", "lower_bound", "makespan", "first_plan_seconds"],
    saves: ["plan", "lacam", "lns2", "eecbs", "tracker", "csv", "yaml"],
  },
  plan_vacuum: {
    command: "plan vacuum",
    needs: [["map", "input", "resume"]],
    fields: [
      file("map", MAPS),
      file("input", ["vacuum"], { isBare: true, isRare: true, unless: ["map"] }),
      { name: "robots", type: "whole" },
      { name: "tool", type: "number" },
      { name: "robot_radius", type: "number" },
      ...SEARCH,
      rare("margin", "number"),
      rare("start", "pair"),
      rare("start_xy", "pair"),
      rare("return", "flag"),
      rare("turn_cost", "number"),
      rare("vehicle", "file"),
      rare("range", "number"),
      rare("overlap", "number"),
      rare("room", "words"),
      rare("room_names", "file"),
      rare("clean_fans", "flag"),
      rare("resume", "file"),
      rare("at", "whole"),
      rare("driven", "file"),
      FORBID,
      ALLOW_RING,
      ...SCALE,
    ],
    figures: ["robots", "covered", "reachable", "makespan", "metres", "swept_m2", "minutes"],
    saves: ["plan", "csv", "yaml", "mission"],
  },
  plan_warehouse: {
    command: "plan warehouse",
    needs: [["map", "problem"], ["stations", "problem"], ["robots", "problem"], ["duration"]],
    fields: [
      file("problem", ["problem"], { isBare: true, isRare: true }),
      file("map", MAPS, SITE),
      file("stations", ["stations"], SITE),
      file("orders", ["orders"], SITE),
      file("one_way", ["one_way"], { ...SITE, isRare: true }),
      { name: "robots", type: "whole", usual: "12", ...SITE },
      { name: "duration", type: "time", usual: "600" },
      rare("tick_ms", "number", { usual: "3", unless: ["iterations"] }),
      rare("iterations", "whole"),
      rare("column", "rules"),
      rare("speed", "number"),
      rare("seconds_per_tick", "number"),
      rare("seed", "whole"),
      FORBID,
      ALLOW_RING,
      ...SCALE,
    ],
    figures: ["robots", "ticks", "tasks_finished", "tasks_per_hour", "mean_trip_s"],
    saves: ["plan", "lorr"],
  },
  size_fleet: {
    command: "plan warehouse",
    studies: "plan_warehouse",
    needs: [["layout", "map"], ["vehicle"]],
    fields: [
      file("layout", ["layout"]),
      file("map", MAPS, { unless: ["layout"] }),
      file("vehicle", ["vehicle"]),
      file("stations", ["stations"]),
      file("orders", ["orders"]),
      { name: "within", type: "time" },
      { name: "share", type: "number" },
      { name: "growth", type: "number" },
      { name: "runs", type: "whole", usual: "3" },
      { name: "duration", type: "time", usual: "1h", unless: ["orders"] },
      rare("robots", "whole"),
      rare("no_experiments", "flag"),
      file("beside", ["study"], { isRare: true }),
      file("one_way", ["one_way"], { isRare: true }),
      rare("late", "number"),
      rare("service_spread", "number"),
      rare("breakdown_rate", "number"),
      rare("repair", "time"),
      rare("column", "rules"),
      rare("seed", "whole"),
      ...READING.filter(({ name }) => name !== "tile"),
    ],
    figures: ["enough_robots", "share_on_time", "tasks_per_hour"],
    saves: ["plan"],
  },
};

/** @typedef {keyof typeof JOBS} JobName */

/** The first job here that has a file of one of its kinds is offered. @type {[JobName, string[]][]} */
export const SUITED = [
  ["audit", ["plan"]],
  ["size_fleet", ["layout", "vehicle"]],
  ["plan_warehouse", ["stations", "problem"]],
  ["plan_fleet", [...SCENARIOS, "fleet"]],
  ["plan_vacuum", [...MAPS, "vacuum"]],
];

/** The examples, by the keys of their words. */
export const SAMPLES = {
  audit: ["paths.txt", "warehouse.map", "warehouse.scen"],
  fleet: ["warehouse.map", "warehouse.scen"],
  flat: ["flat.yaml", "flat.pgm"],
  warehouse: ["warehouse.map", "stations.csv"],
  site: ["layout.lif.json", "vehicle.yaml", "orders.csv"],
};
