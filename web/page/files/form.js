// A job's options: as fields, as the engine's request, and as the command that does the same.
import { element, make, worded } from "../dom.js";
import { recallJson, remember } from "../store.js";
import { say } from "../words.js";
import { JOBS } from "./jobs.js";

/** @import { Dropped } from "./dropped.js" */
/** @import { Field, Job, JobName } from "./jobs.js" */

const PATTERNS = {
  whole: "\\d{1,9}",
  number: "\\d*\\.?\\d+",
  time: "(\\d*\\.?\\d+ ?[a-zA-Z]* ?)+",
  pair: "-?\\d*\\.?\\d+, ?-?\\d*\\.?\\d+",
  rules: "[^;]+=[^;]+(;[^;]+=[^;]+)*",
  words: "[^;]+(;[^;]+)*",
};

export class Form {
  /** @type {Map<Field, HTMLInputElement | HTMLSelectElement>} */
  controls = new Map();

  /** @param {JobName} name @param {Dropped[]} dropped */
  constructor(name, dropped) {
    this.name = name;
    /** @type {Job} */
    this.job = JOBS[name];
    this.dropped = dropped;
    /** What has been typed or chosen. @type {{[name: string]: string}} */
    this.typed = recallJson(`options.${name}`, {});
    const isRare = (/** @type {Field} */ field) =>
      field.isRare && !(field.type === "file" && this.value(field));
    element("fields").replaceChildren();
    element("more-fields").replaceChildren();
    for (const field of this.job.fields)
      element(isRare(field) ? "more-fields" : "fields").append(this.row(field));
    this.show();
  }

  /** @param {Field} field */
  row(field) {
    const { name, type, of = [] } = field;
    const choices = type === "file" ? this.dropped.map(({ file }) => file.name) : of;
    const control =
      type === "file" || type === "choice"
        ? make("select", { name }, ...["", ...choices].map((choice) => new Option(choice || "–", choice)))
        : make("input", { name, autocomplete: "off" });
    if (control instanceof HTMLInputElement) {
      const inputMode = ["pair", "rules", "words", "time"].includes(type) ? "text" : "decimal";
      Object.assign(
        control,
        type === "flag" ? { type: "checkbox" } : { pattern: Reflect.get(PATTERNS, type), inputMode },
      );
    }
    control.addEventListener("input", () => {
      this.typed[name] = type === "flag" && !control.matches(":checked") ? "" : control.value;
      // Files do not outlast a reload, so neither does a choice among them.
      const kept = this.job.fields
        .filter((other) => other.type !== "file")
        .map((other) => [other.name, this.typed[other.name]]);
      remember(`options.${this.name}`, JSON.stringify(Object.fromEntries(kept)));
      this.show();
    });
    // The browser points at a faulty field only if that can be seen.
    control.addEventListener("invalid", () => control.closest("details")?.setAttribute("open", ""));
    this.controls.set(field, control);
    const flag = field.isBare ? [] : [make("code", {}, flagOf(field))];
    return make("label", {}, make("span", {}, worded("span", `field.${name}`), ...flag), control);
  }

  /** @param {Field} field @returns {string} */
  value(field) {
    const { name, type, of = [], usual = "", unless = [] } = field;
    if (name in this.typed) return this.typed[name];
    if (unless.some((other) => this.has(other))) return "";
    if (type !== "file") return usual;
    const newest = (/** @type {string} */ kind) => this.dropped.filter((one) => one.kind === kind).slice(-1);
    return of.flatMap(newest)[0]?.file.name ?? "";
  }

  /** @param {string} name */
  has(name) {
    return this.job.fields.some((field) => field.name === name && this.value(field));
  }

  /** The fields, one of which must be filled in before the job can run. */
  lacking() {
    return this.job.needs.find((names) => !names.some((name) => this.has(name)));
  }

  given() {
    return this.job.fields.map((field) => ({ field, value: this.value(field) })).filter(({ value }) => value);
  }

  request() {
    const parsed = this.given().map(({ field: { name, type }, value }) => {
      if (type === "rules" || type === "words") return [name, rulesOf(value)];
      if (name === "driven") return [name, [value]];
      if (type === "time") return [name, value];
      const numbers = value.split(",").map(Number);
      return [
        name,
        { file: value, choice: value, flag: true, whole: numbers[0], number: numbers[0], pair: numbers }[
          type
        ],
      ];
    });
    const { studies } = this.job;
    return { [studies ?? this.name]: { ...Object.fromEntries(parsed), ...(studies && { as_study: true }) } };
  }

  command() {
    const words = this.given().flatMap(({ field, value }) => {
      if (field.type === "rules" || field.type === "words")
        return rulesOf(value).flatMap((rule) => [flagOf(field), forShell(rule)]);
      const quoted = forShell(field.type === "pair" ? value.replace(" ", "") : value);
      return [...(field.isBare ? [] : [flagOf(field)]), ...(field.type === "flag" ? [] : [quoted])];
    });
    return ["gridtick", this.job.command, ...words, ...(this.job.studies ? ["--report", "study.html"] : [])].join(" ");
  }

  show() {
    for (const [field, control] of this.controls) {
      if (field.type === "flag") Object.assign(control, { checked: Boolean(this.value(field)) });
      else if (control.value !== this.value(field)) control.value = this.value(field);
    }
    const names = this.lacking()?.map((name) => say(`field.${name}`));
    const textContent = names ? say("lacking", { names: names.join(say("or")) }) : "";
    Object.assign(element("lacking"), { hidden: !names, textContent });
    // A line must not break at a flag's hyphen.
    element("command").replaceChildren(
      ...this.command()
        .split(/( )/)
        .map((word) => (word === " " ? word : make("span", {}, word))),
    );
  }
}

/** Semicolons part the rules, each of which has a flag of its own. @param {string} value */
function rulesOf(value) {
  return value.split(";").map((rule) => rule.trim());
}

/** @param {string} word */
function forShell(word) {
  return /^[\p{L}\d_.,+-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** @param {Field} field */
function flagOf({ name }) {
  return `--${name.replaceAll("_", "-")}`;
}
