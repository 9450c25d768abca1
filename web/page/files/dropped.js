// The dropped files, and what each seems to be.
import { Engine } from "../engine.js";
import { FILE_BYTES, INPUT_CHARS } from "../limits.js";

/**
 * @typedef {object} Dropped
 * @property {File} file
 * @property {string} [kind]
 * @property {string} text Its start, if it is a text.
 */

/** A job that is running must not hold up a drop. */
const engine = new Engine();

/** For what the library does not name. A wrong guess can be put right in the form. */
const SIGNS = {
  map: /^[.#@]{2,}\s*$/m,
};
/** These are sure, so they come before what the library makes of a file. */
const MARKS = {
  problem: /"agentFile"/,
  study: /^{"format":"gridtick-study"/,
  layout: /"lifVersion"|"FeatureCollection"|<model\b|^levels:/m,
  vehicle: /"physicalParameters"|^rmf_fleet:|(^|[{,-])\s*speed: *\d/m,
};
const SIGN_CHARS = 1000;

/** @param {File} file @returns {Promise<Dropped>} */
export async function recognise(file) {
  if (/\.(pgm|png|bmp|jpe?g)$/i.test(file.name)) return { file, kind: "image", text: "" };
  // The start of a file that is too large still tells which command to offer.
  const files = new Map([[file.name, file.size > FILE_BYTES ? file.slice(0, INPUT_CHARS) : file]]);
  const { kind, text = "" } = await engine.ask(
    { recognise: { file: file.name, head: INPUT_CHARS } },
    { files },
  );
  const guess = Object.entries(SIGNS).find(([, sign]) => sign.test(text.slice(0, SIGN_CHARS)))?.[0];
  const sure = Object.entries(MARKS).find(([, mark]) => mark.test(text))?.[0];
  return { file, kind: sure ?? kind ?? guess, text };
}

/**
 * The files by the paths that the engine may ask for. A problem of the League names its parts with
 * their folders, which a drop does not keep.
 * @param {Dropped[]} dropped
 */
export function byPath(dropped) {
  const files = new Map(dropped.map(({ file }) => [file.name, file]));
  for (const { text } of dropped.filter(({ kind }) => kind === "problem")) {
    for (const [, written] of text.matchAll(/File"\s*:\s*"([^"]+)"/g)) {
      const parts = written.split(/[\\/]+/);
      const file = files.get(parts[parts.length - 1]);
      if (file) files.set(parts.join("/"), file);
    }
  }
  return files;
}
