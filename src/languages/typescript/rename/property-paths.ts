// Members in a path that a matcher or lodash follows, as in `expect(order).toHaveProperty("lines[0].total")`.

import * as ts from "typescript/ast";
import { type Checker, IndexKind, type Type, TypeFlags } from "typescript/async";
import { linesOf, wordOffsets } from "../../../base/places";
import type { Finding } from "../../../refactor/renaming";
import { SOURCE } from "../file-names";
import { openFile, type Programs } from "../project/programs";
import { testedBy } from "./implied-uses";
import { declarationsOf, keyOf, propertiesOf } from "./meanings";
import type { Occurrence } from "./uses";

const PATH = /^[\p{ID_Continue}$]*([.[][\p{ID_Continue}$]+\]?)+$/u;
const MATCHER = /\.(toHaveProperty|nested\.property)$/;
const LODASH = /^(_|lodash)\.(get|set|has|unset|update|result)$/;

/** The value at which the path in `string` starts. */
function startOf(string: ts.Node): ts.Node | undefined {
  const call = string.parent;
  if (!ts.isStringLiteral(string) || !PATH.test(string.text) || !ts.isCallExpression(call)) return undefined;
  const callee = call.expression.getText();
  if (MATCHER.test(callee)) return call.arguments[0] === string ? testedBy(call) : undefined;
  return LODASH.test(callee) && call.arguments[1] === string ? call.arguments[0] : undefined;
}

async function typeAlong(checker: Checker, start: ts.Node, keys: string[]): Promise<Type | undefined> {
  let type = await checker.getAwaitedType(await checker.getTypeAtLocation(start));
  for (const key of keys) {
    if (!type) return undefined;
    const holder = await checker.getNonNullableType(type);
    type =
      (await checker.getTypeOfPropertyOfType(holder, key)) ??
      (await checker.getIndexTypeOfType(holder, /^\d+$/.test(key) ? IndexKind.Number : IndexKind.String));
  }
  const isKnown = type && !(type.flags & (TypeFlags.Any | TypeFlags.Unknown));
  return type && isKnown ? checker.getNonNullableType(type) : undefined;
}

export async function propertyPathUses(
  programs: Programs,
  uses: Occurrence[],
  name: string,
): Promise<Finding[]> {
  const { workspace } = programs;
  const links = new Set(uses.flatMap((use) => use.links));
  const found: Finding[] = [];
  for (const path of (await workspace.filesContaining(name)).filter((each) => SOURCE.test(each))) {
    const opened = await openFile(programs, path);
    if (!opened) continue;
    const { checker } = opened.project;
    const { text } = linesOf(workspace, path);
    for (const offset of wordOffsets(text, name)) {
      const string = ts.getTokenAtPosition(opened.file, offset);
      const start = ts.isStringLiteral(string) ? startOf(string) : undefined;
      if (!start) continue;
      const keys = text.slice(string.getStart() + 1, offset).match(/[^.[\]]+/g) ?? [];
      const holder = await typeAlong(checker, start, keys);
      const declared = holder && declarationsOf(await propertiesOf(checker, holder, name));
      if (!declared) found.push({ path, offset, reason: "a member in a path into an untyped value" });
      else if (declared.some((each) => links.has(keyOf(each)))) found.push({ path, offset });
    }
  }
  return found;
}
