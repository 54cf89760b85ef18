// Objects that a test spells out in a string: the JSON that it expects or feeds in, or what an inspector prints.

import * as ts from "typescript/ast";
import { remembered } from "../../../base/maps";
import { linesOf, type Place, wordOffsets } from "../../../base/places";
import { SOURCE, TEST_FILE } from "../file-names";
import { openFile, type Programs } from "../project/programs";

export interface PrintedKey extends Place {
  /** All the keys of its object. */
  keys: string[];
}

/** A key with its colon, a quoted value, or a brace. The string around them may escape their quotes. */
const PIECE = /(?<=[{,](?:\s|\\n)*)(\\?["']|)([\p{ID_Continue}$]+)\1\s*:|(\\?")(?:(?!\3).)*\3|[{}]/gu;

const STRING_KINDS = [
  ts.SyntaxKind.StringLiteral,
  ts.SyntaxKind.NoSubstitutionTemplateLiteral,
  ts.SyntaxKind.TemplateHead,
  ts.SyntaxKind.TemplateMiddle,
  ts.SyntaxKind.TemplateTail,
];

/** The offset of each key in a string, with the keys of its object. */
function keysIn(string: ts.Node): Map<number, string[]> {
  const found = new Map<number, string[]>();
  const open: string[][] = [];
  const text = string.getText().slice(1, -1);
  for (const { 0: piece, 1: quote = "", 2: key, index } of text.matchAll(PIECE)) {
    const keys = open.at(-1);
    if (piece === "{") open.push([]);
    else if (piece === "}") open.pop();
    else if (key && keys) {
      keys.push(key);
      found.set(string.getStart() + 1 + index + quote.length, keys);
    }
  }
  return found;
}

export async function printedKeys(programs: Programs, name: string): Promise<PrintedKey[]> {
  const { workspace } = programs;
  const tests = (await workspace.filesContaining(name)).filter(
    (path) => TEST_FILE.test(path) && SOURCE.test(path),
  );
  const found: PrintedKey[] = [];
  for (const path of tests) {
    const file = (await openFile(programs, path))?.file;
    if (!file) continue;
    const strings = new Map<ts.Node, Map<number, string[]>>();
    for (const offset of wordOffsets(linesOf(workspace, path).text, name)) {
      const token = ts.getTokenAtPosition(file, offset);
      if (!STRING_KINDS.includes(token.kind)) continue;
      const string = ts.isTemplateSpan(token.parent) ? token.parent.parent : token;
      const whole = ts.isTemplateExpression(token.parent) ? token.parent : string;
      const keys = remembered(strings, whole, () => keysIn(whole)).get(offset);
      if (keys) found.push({ path, offset, keys });
    }
  }
  return found;
}
