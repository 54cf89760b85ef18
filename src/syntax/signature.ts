// A declaration's head on one line, without comments, bodies or strings that could be secrets.
import type { Node, OutlineRules, Piece } from "./outline-rules";

const MAY_HIDE_SOMETHING = /["'`/#%]|<<|=>|--|=.*\{|\blambda\b/s;
const ROUTE_PATH = /^\w?(["'`])[/:][\w\-./:{}<>*[\]]{0,100}\1$/;

function excerpt(node: Node, until: Node | null | undefined, text: string, language: OutlineRules): string {
  const end = until?.startIndex ?? node.endIndex;
  const whole = text.slice(node.startIndex, end);
  if (!MAY_HIDE_SOMETHING.test(whole)) return whole;

  let shown = "";
  let at = node.startIndex;
  const types = [...language.comments, ...language.opaque];
  for (const found of node.descendantsOfType(types, node.startPosition, until?.startPosition)) {
    if (!found.isNamed || found.startIndex < at || found.endIndex > end) continue;
    const isComment = language.comments.includes(found.type);
    if (!isComment && (ROUTE_PATH.test(found.text) || language.isTypeText?.(found))) continue;
    shown += text.slice(at, found.startIndex) + (isComment ? " " : "…");
    at = found.endIndex;
  }
  return shown + text.slice(at, end);
}

export function signatureOf(pieces: readonly Piece[], text: string, language: OutlineRules): string {
  return pieces
    .map((piece) => {
      if (typeof piece === "string") return piece;
      return Array.isArray(piece)
        ? excerpt(piece[0], piece[1], text, language)
        : excerpt(piece, null, text, language);
    })
    .join("")
    .replace(/(?:\s|\\\r?\n)+/g, (space) => (space.includes("\n") ? "\n" : " "))
    .replace(/([([<])\n|,?\n([)\]>])|[,;]?\n(\})/g, (_, open, close, brace) => open ?? close ?? ` ${brace}`)
    .replaceAll("\n", " ")
    .replace(/[;,]? ?$/, "")
    .trim();
}
