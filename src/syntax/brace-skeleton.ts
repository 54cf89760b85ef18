// Skeletons of languages whose tokens can be told apart without knowing what came before.
import { Holes } from "./holes";

export interface BraceSyntax {
  /** Comments, literals and braces. */
  tokens: RegExp;
  /** Whether a block holds no symbols, going by the code since the last brace. */
  isBody(head: string): boolean;
}

export function braceSkeleton(text: string, { tokens, isBody }: BraceSyntax): string | undefined {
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
      // Comments may nest, which the pattern cannot follow.
      if (text[index + 1] === "*" && match[0].includes("/*", 2)) return undefined;
      if (!body) holes.addComment(index, at);
    }
  }
  return depth ? undefined : holes.cut();
}
