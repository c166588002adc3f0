// Reads the values of an address. A wrong one gives null and a sentence, so the page goes on with its default.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Fields */

const LONGEST_QUOTE = 40;
const FLAG_WORDS = { on: ["1", "true", "on", "yes"], off: ["0", "false", "off", "no"] };

/**
 * @param {Fields} fields
 * @returns {Record<string, string>} Without those that are null, undefined or false.
 */
export function asText(fields) {
  const given = Object.entries(fields).filter(([, value]) => (value ?? false) !== false);
  return Object.fromEntries(given.map(([name, value]) => [name, value === true ? "1" : String(value)]));
}

/** @param {Fields} fields */
export const queryString = (fields) => `?${new URLSearchParams(asText(fields))}`;

export class Address {
  #values;
  /** What the page has filled in or corrected. @type {Fields} */
  changes = {};
  /** One sentence for each wrong value. @type {string[]} */
  problems = [];

  /** @param {Fields} values */
  constructor(values) {
    this.#values = asText(values);
  }

  /** @param {Fields} changes */
  set(changes) {
    Object.assign(this.changes, changes);
    this.#values = asText({ ...this.#values, ...changes });
  }

  /**
   * Takes a wrong value out of the address.
   * @param {string} name
   * @param {string} reason Words that can follow "because".
   */
  reject(name, reason) {
    const value = this.text(name) ?? "";
    const quote = value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value;
    this.problems.push(`“${name}=${quote}” in the address is ignored, because ${reason}.`);
    this.set({ [name]: null });
    return null;
  }

  /** @param {string} name */
  text(name) {
    return this.#values[name] || null;
  }

  /**
   * @param {string} name
   * @param {(text: string) => boolean} isValid
   * @param {string} expected Words that can follow "it must be".
   */
  matching(name, isValid, expected) {
    const text = this.text(name)?.trim();
    if (text === undefined) return null;
    return isValid(text) ? text : this.reject(name, `it must be ${expected}`);
  }

  /**
   * Not for seeds, which a number would round.
   * @param {string} name
   */
  integer(name, min = 0, max = Number.MAX_SAFE_INTEGER) {
    const range = max === Number.MAX_SAFE_INTEGER ? `of ${min} or more` : `from ${min} to ${max}`;
    /** @param {string} text */
    const isValid = (text) => Number.isInteger(Number(text)) && Number(text) >= min && Number(text) <= max;
    const text = this.matching(name, isValid, `a whole number ${range}`);
    return text === null ? null : Number(text);
  }

  /**
   * @param {string} name
   * @param {string[]} choices In lower case.
   */
  choice(name, choices, expected = `one of ${choices.join(", ")}`) {
    return this.matching(name, (text) => choices.includes(text.toLowerCase()), expected)?.toLowerCase() ?? null;
  }

  /**
   * The value for a list, from the part of the address that has the list's id as its name.
   * @param {HTMLSelectElement} list
   */
  option({ id, options }) {
    const values = [...options].map(({ value }) => value);
    return values.length > 3 ? this.choice(id, values, "one of the names in the list") : this.choice(id, values);
  }

  /** @param {string} name */
  flag(name) {
    const word = this.choice(name, [...FLAG_WORDS.on, ...FLAG_WORDS.off], "1 or 0");
    return word === null ? null : FLAG_WORDS.on.includes(word);
  }

  /** @param {string} name */
  moves(name) {
    return this.matching(name, (text) => /^[urdl]*$/.test(text), "made of the letters u, r, d and l") ?? "";
  }
}
