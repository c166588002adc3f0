// Splits source code into comments, strings, numbers and keywords. It only colours, so it need not parse.

/** @typedef {[kind: string, text: string]} Token The kind is a CSS class, or empty for plain text. */
/** @typedef {{ comment: RegExp, string: RegExp, keywords: string, indent: string }} Syntax */

const SLASH_COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
const DOUBLE_QUOTES = /"(?:\\[^]|[^"\\\n])*"?/;
const SINGLE_QUOTES = /'(?:\\[^]|[^'\\\n])*'?/;
/** One character. A lone quote, as in Rust's `'a`, is no string. */
const CHARACTER = /'(?:\\.[^'\n]{0,8}|[^'\\\n])'/;
const BACKTICKS = /`(?:\\[^]|[^`\\])*`?/;
const TRIPLE_QUOTES = /"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)/;
const COMMON = "break continue else false for if return true";

/** @param {RegExp[]} patterns */
const anyOf = (...patterns) => new RegExp(patterns.map(({ source }) => source).join("|"));

/** @type {Record<string, Syntax>} By the ending of a file's name. */
const SYNTAXES = {
  py: {
    comment: /#.*/,
    string: anyOf(TRIPLE_QUOTES, DOUBLE_QUOTES, SINGLE_QUOTES),
    keywords: `False None True and as assert async await break class continue def del elif else except finally for from
      global if import in is lambda nonlocal not or pass raise return try while with yield`,
    indent: "    ",
  },
  js: {
    comment: SLASH_COMMENT,
    string: anyOf(DOUBLE_QUOTES, SINGLE_QUOTES, BACKTICKS),
    keywords: `${COMMON} async await case catch class const default delete do export extends finally from function import in
      instanceof let new null of static switch this throw try typeof undefined var while yield`,
    indent: "  ",
  },
  java: {
    comment: SLASH_COMMENT,
    string: anyOf(TRIPLE_QUOTES, DOUBLE_QUOTES, CHARACTER),
    keywords: `${COMMON} boolean case catch char class default do double enum extends final finally implements import int
      interface long new null package private public record static switch this throw throws try var void while`,
    indent: "    ",
  },
  cpp: {
    comment: SLASH_COMMENT,
    string: anyOf(DOUBLE_QUOTES, CHARACTER),
    keywords: `${COMMON} auto bool case char class const constexpr default define delete do double enum float include int long
      namespace new nullptr private public sizeof static struct switch template this typedef unsigned using void while`,
    indent: "    ",
  },
  go: {
    comment: SLASH_COMMENT,
    string: anyOf(DOUBLE_QUOTES, CHARACTER, /`[^`]*`?/),
    keywords: `${COMMON} case chan const default defer func go import interface map nil package range select struct switch
      type var`,
    indent: "\t",
  },
  rs: {
    comment: SLASH_COMMENT,
    string: anyOf(DOUBLE_QUOTES, CHARACTER),
    keywords: `${COMMON} Self as const enum fn impl in let loop match mod move mut pub ref self static struct trait type use
      where while`,
    indent: "    ",
  },
};
/** @type {Record<string, string>} */
const OTHER_ENDINGS = { mjs: "js", cjs: "js", c: "cpp", cc: "cpp", cxx: "cpp" };

/** @param {string} path A script without a known ending is coloured as Python, whose comments are those of a shell. */
export function syntaxOf(path) {
  const ending = path.toLowerCase().split(".").at(-1) ?? "";
  return SYNTAXES[OTHER_ENDINGS[ending] ?? ending] ?? SYNTAXES.py;
}

/**
 * @param {string} code
 * @param {Syntax} syntax
 * @returns {Token[][]} The tokens of each line.
 */
export function highlight(code, { comment, string, keywords }) {
  const words = keywords.split(/\s+/).join("|");
  const pattern = new RegExp(
    `(?<comment>${comment.source})|(?<string>${string.source})|(?<number>\\b\\d[\\w.]*)|(?<keyword>\\b(?:${words})\\b)`,
    "g",
  );
  /** @type {Token[][]} */
  const lines = [[]];
  /** @type {(kind: string, text: string) => void} */
  const add = (kind, text) =>
    text.split("\n").forEach((part, index) => {
      if (index > 0) lines.push([]);
      if (part) lines[lines.length - 1].push([kind, part]);
    });
  let end = 0;
  for (const { 0: text, index, groups = {} } of code.matchAll(pattern)) {
    add("", code.slice(end, index));
    add(Object.keys(groups).find((kind) => groups[kind]) ?? "", text);
    end = index + text.length;
  }
  add("", code.slice(end));
  return lines;
}
