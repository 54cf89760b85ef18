// A statement in fewer tokens, with nothing lost that bears on the question.
import type { Question } from "./question";

const MAX_LENGTH = 400;
/** A call with fewer arguments that are only passed on keeps them. */
const MANY_ARGUMENTS = 5;
const STRING_OR_CALL = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?<=\w)\(([^()"'`]*)\)/g;
const PASSED_ON = /^(\w+=)?[&*]?(?!(true|false|none|null|nil)$)[a-z_][\w.]*$/i;

export function shortened(text: string, question: Question): string {
  const short = text.replace(STRING_OR_CALL, (found, list?: string) => {
    const parts = list?.split(", ") ?? [];
    const kept = parts.map((part) => (PASSED_ON.test(part) && !question.isTyped(part) ? "…" : part));
    if (kept.filter((part) => part === "…").length < MANY_ARGUMENTS) return found;
    return `(${kept.filter((part, i) => part !== "…" || kept[i - 1] !== "…").join(", ")})`;
  });
  return short.length > MAX_LENGTH ? `${short.slice(0, MAX_LENGTH)}…` : short;
}
