import type { IndexRules } from "../../semantics/indexing";
import type { BraceSyntax } from "../../syntax/brace-skeleton";
import { braceSkeleton } from "../../syntax/brace-skeleton";

const BRACES: BraceSyntax = {
  tokens: /[{}]|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`/g,
  // What is not a type is a function's body or a value. Fields show only where the struct has no name.
  isBody(head) {
    const line = head.slice(head.lastIndexOf("\n") + 1);
    return !/\b(struct|interface)\s*$/.test(line) || /^type \w+ struct $/.test(line);
  },
};

export const indexing: IndexRules = { skeleton: (text) => braceSkeleton(text, BRACES), pathBinds: "module" };
