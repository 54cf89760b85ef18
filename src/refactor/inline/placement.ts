// Writes an expression in the place of another.

import type { TextEdit } from "../../base/edits";
import { operatorOf } from "../../semantics/effects";
import { indentAt } from "../../syntax/indentation";
import { has, type Syntax } from "../../syntax/tree";
import { ATOM, type Piece, rulesOf } from "./rules";

function rankOf(node: Syntax): number {
  const { precedence, binary } = rulesOf(node);
  const byType = precedence.findIndex((level) => node.is(level));
  if (byType >= 0) return byType;
  return node.is(binary) ? precedence.findIndex((level) => has(level, operatorOf(node))) : ATOM;
}

/** The loosest expression that can stand at a place. */
function rankNeeded(at: Syntax): number {
  const { atoms, operands, binary, unchained } = rulesOf(at);
  const parent = at.parent as Syntax;
  if (at.standsIn(atoms)) return ATOM;
  if (at.standsIn(operands)) return rankOf(parent);
  if (!at.standsIn(binary)) return at.standsIn("parenthesized_expression") ? 0 : 1;
  const groups = parent.children[0] === at && !parent.is(unchained) && !has(unchained, operatorOf(parent));
  return rankOf(parent) + (groups ? 0 : 1);
}

/** Parentheses that hold several lines together stay. */
export function pieceOf(value: Syntax, textOf: (node: Syntax) => string = ({ text }) => text): Piece {
  const node = value.text.includes("\n") ? value : value.bare;
  return { node, text: textOf(node) };
}

/** Moves the lines after the first from the indentation of `from` to that of `to`. */
export function reindented(piece: Piece, from: Syntax, to: Syntax): Piece {
  if (from.all().some((node) => node.type.includes("string") && node.text.includes("\n"))) return piece;
  const [old, wanted] = [from, to].map(({ source, start }) => indentAt(source.text, start));
  return { ...piece, text: piece.text.replace(new RegExp(`\n${old}(?![\r\n])`, "g"), `\n${wanted}`) };
}

export function placed(piece: Piece, at: Syntax): TextEdit[] {
  const { source, start, end } = at;
  const rules = rulesOf(at);
  const fusesSigns = /^(--|\+\+|&&|&\^|<-|\/[*/])$/.test(source.text.charAt(start - 1) + piece.text[0]);
  const isLoose = (piece.rank ?? rankOf(piece.node)) < rankNeeded(at);
  const text = isLoose || fusesSigns || rules.needsParentheses?.(piece, at) ? `(${piece.text})` : piece.text;
  return [{ start, end, text: rules.spell?.(text, piece, at) ?? text }, ...(rules.editsAround?.(at) ?? [])];
}
