import type { IndexRules } from "../../semantics/indexing";
import type { BraceSyntax } from "../../syntax/brace-skeleton";
import { braceSkeleton } from "../../syntax/brace-skeleton";

const BRACES: BraceSyntax = {
  tokens:
    /[{}]|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\b[bc]?r(#*)"[\s\S]*?(?:"\1|$)|"[^"\\]*(?:\\[\s\S][^"\\]*)*"|'(?:[^'\\\n]|\\.[^'\n]{0,8})'/g,
  isBody(head) {
    const start = head.lastIndexOf("fn ");
    const rest = head.slice(Math.max(0, start - 1));
    return start >= 0 && /^\s?fn \w/.test(rest) && !/;\s*\n|[<,]\s*$/.test(rest.replace(/,\s*\n\s*$/, ""));
  },
};

export const indexing: IndexRules = {
  skeleton: (text) => braceSkeleton(text, BRACES),
  namedImports: { pattern: /\buse (?<from>[\w:]+)::\{(?<names>[^;]{0,2000})\};/g, separator: "::" },
};
