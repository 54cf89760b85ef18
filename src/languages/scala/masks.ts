// Scala that the grammar lacks, rewritten in place.
import type { OutlineRules } from "../../syntax/outline-rules";
import { blank } from "../../syntax/rules";

/** Scala 3 lets a line start with an operator. The grammar does not, so it moves to the line above. */
const LEADING_OPERATOR = /(?=\r?\n[ \t]+[&|])(?<!\/\/.*)(\r?\n[ \t]+)(&&|\|\|)(?= )/g;
const DEFINITION = /^([ \t]*)(?:[\w@[\]]+ ){0,6}(?:def|val|var) /gm;
const MAX_HEAD = 1000;

export const mask = (text: string): string =>
  text.replace(LEADING_OPERATOR, "$2$1").replaceAll(" with {}", " =    {}");

/** The offset after the `=` that ends the head at `from`. */
function endOfHead(text: string, from: number): number | undefined {
  let depth = 0;
  for (const { 0: sign, index } of text
    .slice(from, from + MAX_HEAD)
    .matchAll(/[()[\]{}]|\n(?! *[(:])| =(?=\s)/g)) {
    if ("([{".includes(sign)) depth++;
    else if (")]}".includes(sign)) depth--;
    else if (depth === 0) return sign === "\n" ? undefined : from + index + 2;
  }
  return undefined;
}

/** The end of the last line of code that is deeper than `indent`, or that closes a bracket at it. */
function endOfBody(text: string, from: number, indent: number): number {
  const line = /\r?\n([ \t]*)(.*)/g;
  line.lastIndex = from;
  let end = from;
  for (let found = line.exec(text); found; found = line.exec(text)) {
    const [, space = "", code = ""] = found;
    if (!code || /^(\/[/*]|\*)/.test(code)) continue;
    if (space.length < indent || (space.length === indent && !/^[)}]/.test(code))) break;
    end = line.lastIndex;
  }
  return end;
}

const isBalanced = (code: string): boolean => code.split("{").length === code.split("}").length;

/** The grammar often loses track of indentation in a body. One with an open brace is left to be reported. */
export const maskBodies: OutlineRules["maskBodies"] = (source, hides) => {
  const text = mask(source);
  let [masked, done] = ["", 0];
  for (const { 0: head, 1: indent = "", index } of text.matchAll(DEFINITION)) {
    const from = index < done ? undefined : endOfHead(text, index + head.length);
    if (from === undefined) continue;
    const end = endOfBody(text, from, indent.length);
    const body = text.slice(from, end).trimStart();
    const start = end - body.length;
    if (body.length < 2 || !isBalanced(body) || !hides({ start, end })) continue;
    masked += `${text.slice(done, start)}{${blank(body.slice(1, -1))}}`;
    done = end;
  }
  return masked + text.slice(done);
};
