// Skeletons of languages whose tokens can be told apart without knowing what came before.
import { Holes } from "./holes";

interface Syntax {
  /** Comments, literals and braces. */
  tokens: RegExp;
  /** Whether a block holds no symbols, going by the code since the last brace. */
  isBody(head: string): boolean;
}

function skeleton(text: string, { tokens, isBody }: Syntax): string | undefined {
  const holes = new Holes(text);
  let depth = 0;
  let body: { open: number; depth: number } | undefined;
  let head = "";
  let at = 0;
  tokens.lastIndex = 0;
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const { index } = match;
    const mark = text[index];
    if (!body) head += text.slice(at, index);
    at = tokens.lastIndex;
    if (mark === "{") {
      if (!body && isBody(head)) body = { open: index, depth };
      depth++;
      head = "";
    } else if (mark === "}") {
      if (--depth < 0) return undefined;
      if (body?.depth === depth) {
        holes.addBlock(body.open, index, "");
        body = undefined;
      }
      head = "";
    } else if (mark === "/") {
      // Rust's comments nest, which the pattern cannot follow.
      if (text[index + 1] === "*" && match[0].includes("/*", 2)) return undefined;
      if (!body) holes.addComment(index, at);
    }
  }
  return depth ? undefined : holes.cut();
}

const GO: Syntax = {
  tokens: /[{}]|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`/g,
  // What is not a type is a function's body or a value. Fields show only where the struct has no name.
  isBody(head) {
    const line = head.slice(head.lastIndexOf("\n") + 1);
    return !/\b(struct|interface)\s*$/.test(line) || /^type \w+ struct $/.test(line);
  },
};

const RUST: Syntax = {
  tokens:
    /[{}]|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\b[bc]?r(#*)"[\s\S]*?(?:"\1|$)|"[^"\\]*(?:\\[\s\S][^"\\]*)*"|'(?:[^'\\\n]|\\.[^'\n]{0,8})'/g,
  isBody(head) {
    const start = head.lastIndexOf("fn ");
    const rest = head.slice(Math.max(0, start - 1));
    return start >= 0 && /^\s?fn \w/.test(rest) && !/;\s*\n|[<,]\s*$/.test(rest.replace(/,\s*\n\s*$/, ""));
  },
};

export const goSkeleton = (text: string): string | undefined => skeleton(text, GO);
export const rustSkeleton = (text: string): string | undefined => skeleton(text, RUST);
