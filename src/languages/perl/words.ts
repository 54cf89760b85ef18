// The words that may name a sub or a package, for the call graph.
import type { OutlineRules } from "../../syntax/outline-rules";
import { Tokens } from "./tokens";

const LAST_NAME = /^&?(?:[\p{L}\d_]+::)*([\p{L}_][\p{L}\d_]*)$/u;
/** The word after one of these is declared, loaded or referred to. */
const NOT_CALLED_AFTER = /^(sub|package|use|no|require|\\)$/;

export const words: NonNullable<OutlineRules["words"]> = (text) => {
  const tokens = new Tokens(text);
  const code: { end: number; text: string }[] = [];
  for (let token = tokens.next(); token; token = tokens.next())
    if (token.type !== "comment")
      code.push({ end: token.end, text: token.type === "code" ? text.slice(token.start, token.end) : "" });
  return code.flatMap(({ end, text: word }, index) => {
    const name = LAST_NAME.exec(word)?.[1];
    const [before = "", after] = [code[index - 1]?.text, code[index + 1]?.text];
    const isKey =
      after === "=>" ||
      (before === "{" && after === "}" && /^(->|[$@]|[}\]])/.test(code[index - 2]?.text ?? ""));
    const isCalled = !NOT_CALLED_AFTER.test(before) && (after !== "->" || before === "->");
    return name && !isKey ? { start: end - name.length, end, isCalled } : [];
  });
};
