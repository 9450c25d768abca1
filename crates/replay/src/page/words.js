// Fills in the sentences of words.json, as `Catalogue` in language.rs does.
import catalogue from "../words.json";

/** In the order of words.json. */
export const LANGUAGES = ["en", "ko"];

/** @typedef {{[name: string]: string | number}} Values */

/** @typedef {{[key: string]: string[]}} Sentences */

export class Words {
  /**
   * @param {string=} language Unless given, the first of the browser's that there are words in.
   * @param {Sentences} own Sentences to add to those of words.json, or to say in their place.
   */
  constructor(language, own = {}) {
    /** @type {Sentences} */
    this.sentences = { ...catalogue, ...own };
    const tags = language ? [language] : navigator.languages;
    const spoken = tags.map((tag) => LANGUAGES.indexOf(tag.split("-")[0]));
    this.preferred = spoken.find((language) => language >= 0) ?? 0;
    this.language = this.preferred;
  }

  /** @param {string} key @param {Values} values */
  say(key, values = {}) {
    return this.sentences[key][this.language].replace(/\{(\w+)\|?(.*?)\}/g, (_, name, noun) => {
      const value = String(values[name]);
      return noun ? `${value} ${noun}${value === "1" ? "" : "s"}` : value;
    });
  }
}
