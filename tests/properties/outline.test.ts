import fc from "fast-check";
import { expect, test } from "vitest";
import { fileTypeNamed, fileTypes } from "../../src/languages/registry";
import { computeOutline } from "../../src/outline/compute";
import { markdownOf } from "../../src/outline/outline";
import { allSymbols, longModule } from "../support/outlines";
import { escapesIn, MARKUP } from "./markdown-judge";
import { SAMPLES } from "./samples";
import { mutated, mutations, property, textOf } from "./support";

// biome-ignore format: a table
const NOISE = [
  ..."{}()[]<>\"'`\\/#@$%:;,=*-.?!&| \t\n\n\n\r\0é", "📦", "\ufeff", "\u2028", "\r\n", "\n\n", "/*", "*/", "//", '"""', "${", "<<A\n", "<!--", "</",
  "\n#if A\n", "\n#endif\n", "\n---\n", "\nend\n", "class ", "def ", "function ", "=>", "(".repeat(40), "{".repeat(40),
];
const SAVED_AS = {
  lf: (text) => Buffer.from(text),
  windows: (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
  unended: (text) => Buffer.from(text.trimEnd()),
  latin1: (text) => Buffer.from(text, "latin1"),
};

/** Below the command, which would turn an error in our rules into "the parser gave up". */
const outline = (bytes, language, form, budget) =>
  computeOutline(bytes, fileTypeNamed(language), { form, settings: { threshold: 0, sanitise: [], budget } });

test("there is a sample of every language", () => {
  expect(Object.keys(SAMPLES).sort()).toEqual(fileTypes.map(({ name }) => name).sort());
});

property(
  "no input makes outline throw, give a span outside the file, or lose hold of its Markdown",
  fc.record({
    language: fc.noBias(fc.constantFrom(...Object.keys(SAMPLES))),
    words: textOf(MARKUP, 3),
    changes: mutations(NOISE),
    savedAs: fc.constantFrom(...Object.keys(SAVED_AS)),
    form: fc.constantFrom("json", "json", "markdown"),
    budget: fc.constantFrom(0, 1, 80),
  }),
  ["parsed", "recovered", "skipped", "markdown"],
  async ({ language, words, changes, savedAs, form, budget }) => {
    const bytes = SAVED_AS[savedAs](mutated(SAMPLES[language].replaceAll("§", words), changes));
    const text = new TextDecoder().decode(bytes);
    const answer = await outline(bytes, language, form, budget).catch((cause) => {
      throw new Error(JSON.stringify(text), { cause });
    });
    if (answer.skipped) return "skipped";
    const lastLine = text.replace(/\n$/, "").split("\n").length;
    expect(answer.lines).toBe(lastLine);
    if (form === "markdown") {
      expect(escapesIn(markdownOf("a", answer, { sanitise: [] })), answer.body).toEqual([]);
      return "markdown";
    }
    const { symbols, unparsed } = JSON.parse(answer.body);
    const outside = [...allSymbols(symbols), ...unparsed].filter(
      ({ startLine, endLine }) => !(1 <= startLine && startLine <= endLine && endLine <= lastLine),
    );
    expect(outside, JSON.stringify(text)).toEqual([]);
    return unparsed.length ? "recovered" : "parsed";
  },
);

const FUNCTION_LINES = 5;
const source = longModule(4).replace(/( {2}total \+= .*\n)+/g, "  total += f(a);\n");
const functionAt = (text, i) =>
  text
    .split("\n")
    .slice(i * FUNCTION_LINES, (i + 1) * FUNCTION_LINES)
    .join();

property(
  "after any cut, each untouched function is listed exactly, or its lines are named as unread",
  fc.tuple(fc.nat(source.length), fc.nat(40), fc.constantFrom("", "{", "}", "(", '"')),
  ["parsed", "recovered"],
  async ([at, length, added]) => {
    const kept = source.slice(at, at + length).replace(/[^\n]/g, "");
    const broken = source.slice(0, at) + added + kept + source.slice(at + length);
    const { symbols, unparsed } = JSON.parse((await outline(Buffer.from(broken), "ts", "json")).body);
    for (const i of [0, 1, 2, 3].filter((i) => functionAt(broken, i) === functionAt(source, i))) {
      const [first, last] = [i * FUNCTION_LINES + 1, (i + 1) * FUNCTION_LINES];
      const isListed = allSymbols(symbols).some(
        (s) => s.name === `step${i}` && s.startLine === first && s.endLine === last,
      );
      const isNamed = unparsed.some((span) => span.startLine <= first && first <= span.endLine);
      expect(isListed || isNamed, broken).toBe(true);
    }
    return unparsed.length ? "recovered" : "parsed";
  },
);
