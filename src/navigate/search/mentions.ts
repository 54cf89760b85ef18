// What a line of code calls, hands on or listens for, going by its text.
import { codeOf } from "../../syntax/statements";

export interface Mention {
  /** For an event, the letters and digits of its name. */
  name: string;
  /** A `value` is passed on as it is, and so may be a function. An `operand` is not. */
  role: "call" | "value" | "operand" | "emit" | "listen";
  /** The word before the `.`, `::` or `->`. It is empty where that is no single word. */
  qualifier?: string;
}

const NAME = /(?<![\p{L}\p{N}_$])#?[\p{L}_$][\p{L}\p{N}_$]+/gu;
const QUALIFIER = /([\p{L}\p{N}_$]*)[?!]?(?:(?<!\.)\.|::|->)\s*$/u;
const ARGUMENTS = /^(?:::<[^()]*>|<[\w\s,.[\]<>|]*>|!|\?\.)?\(/;
const AFTER_VALUE = /^(\s*([,);}\]]|$)|\.bind\()/;
const AFTER_OPERAND = /^\s*([-+*/<>{:]|\|\||&&|(and|or|if)\b)/;
const CONSTANT = /^\p{Lu}[\p{Lu}\d_]{2,}$|^(default|max|min)[\p{Lu}_]/iu;
const EVENT =
  /\b(?:(emit|dispatch|trigger|publish|fire|notify|signal)|on|once|subscribe|listen|add\w*(?:listener|handler))\w{0,8}\(\s*(?:["'`]([\w:./-]+)["'`]|((?:\w+(?:\.|::))+\w+)\s*[,)])/gi;
const QUALIFIER_LENGTH = 60;
/** A longer line is data or minified. */
const MAX_LENGTH = 1000;

/** How an event stands in the index, where no declaration has such a name. */
export const listenerKey = (event: string): string => `on$${event}`;

export function mentionsIn(whole: string): Mention[] {
  const text = whole.slice(0, MAX_LENGTH);
  const mentions: Mention[] = [];
  const code = codeOf(text);
  for (const { 0: name, index } of code.matchAll(NAME)) {
    const after = code.slice(index + name.length, index + name.length + QUALIFIER_LENGTH);
    const isElement = code[index - 1] === "<" && /^\s?$|\(/.test(code[index - 2] ?? "");
    const isCall = ARGUMENTS.test(after) || isElement;
    const role = isCall ? "call" : AFTER_VALUE.test(after) ? "value" : "operand";
    if (role === "operand" && !AFTER_OPERAND.test(after) && !CONSTANT.test(name)) continue;
    const isQualified = /[.:>]/.test(code[index - 1] ?? "");
    const before = isQualified ? code.slice(Math.max(0, index - QUALIFIER_LENGTH), index) : "";
    mentions.push({ name, role, qualifier: QUALIFIER.exec(before)?.[1] });
  }
  for (const [, emits, quoted, constant] of text.matchAll(EVENT))
    mentions.push({ name: (quoted ?? constant ?? "").replace(/\W/g, ""), role: emits ? "emit" : "listen" });
  return mentions;
}
