// The edit that gives one use its new name. Shorthand is expanded, and collapses again on the way back.

import * as ts from "typescript/ast";
import type { TextEdit } from "../../../base/edits";
import { append, groupBy } from "../../../base/maps";
import { isCommonJsExport, isRequireCall } from "../nodes";
import type { Side } from "./meanings";
import type { Occurrence } from "./uses";

export interface Respelling extends TextEdit {
  /** Where the new name starts within `text`, and which of its sides is the renamed one. */
  nameAt: number;
  side: Side;
}

/** The key and the value of `key: value`, in an object literal or a pattern. */
function pairAround({ parent }: ts.Node): [ts.Node, ts.Node] | undefined {
  if (ts.isPropertyAssignment(parent) && !isCommonJsExport(parent)) return [parent.name, parent.initializer];
  if (!ts.isBindingElement(parent) || !parent.propertyName || !parent.name) return undefined;
  const variable = parent.parent.parent;
  const isImport = ts.isVariableDeclaration(variable) && isRequireCall(variable.initializer);
  return isImport ? undefined : [parent.propertyName, parent.name];
}

const shorthandHabits = new WeakMap<ts.SourceFile, boolean>();

/** `{ id: id }` is the long form of `{ id }`, unless the file writes it that way or predates shorthand. */
function writesShorthand(file: ts.SourceFile): boolean {
  if (!shorthandHabits.has(file)) {
    let [short, long, isModern] = [0, 0, file.scriptKind !== ts.ScriptKind.JS];
    const visit = (node: ts.Node): undefined => {
      if (ts.isShorthandPropertyAssignment(node)) short++;
      if (ts.isPropertyAssignment(node) && ts.isIdentifier(node.initializer))
        long += Number(node.name.getText() === node.initializer.text);
      isModern ||= ts.isArrowFunction(node) || ts.isObjectBindingPattern(node);
      node.forEachChild(visit);
    };
    visit(file);
    isModern ||= !/\bvar\s/.test(file.text) || /^\s*(const|let|class|import|export)\s/m.test(file.text);
    shorthandHabits.set(file, long ? short >= long : isModern || short > 0);
  }
  return shorthandHabits.get(file) as boolean;
}

/** `sides` are the renamed uses at one place. */
function respell(sides: Occurrence[], from: string, to: string): Respelling {
  const [{ node, offset, side }] = sides as [Occurrence];
  const range = { start: offset, end: offset + from.length };
  if (sides.length > 1) return { ...range, text: to, nameAt: 0, side: "whole" };
  if (side === "key") return { ...range, text: `${to}: ${from}`, nameAt: 0, side: "whole" };
  if (side === "value") return { ...range, text: `${from}: ${to}`, nameAt: from.length + 2, side: "whole" };

  const file = node.getSourceFile();
  const [key, value] = pairAround(node) ?? [];
  if (key && value && (node === key || node === value)) {
    const [start, end] = [key.getStart(), value.end];
    const expanded = node === key ? `${from}: ${to}` : `${to}: ${from}`;
    if (
      file.text.slice(start, end) === expanded &&
      (ts.isBindingElement(node.parent) || writesShorthand(file))
    )
      return { start, end, text: to, nameAt: 0, side: node === key ? "key" : "value" };
  }
  return { ...range, text: to, nameAt: 0, side: "whole" };
}

export function respellAll(uses: Occurrence[], from: string, to: string): Map<string, Respelling[]> {
  const edits = new Map<string, Respelling[]>();
  const byPlace = groupBy(
    uses.toSorted((a, b) => a.offset - b.offset),
    ({ offset, path }) => `${offset} ${path}`,
  );
  for (const sides of byPlace.values())
    append(edits, (sides[0] as Occurrence).path, respell(sides, from, to));
  return edits;
}
