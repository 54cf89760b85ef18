// The examples in doc comments, which `cargo test` compiles as programs that use the crate.
import { posix } from "node:path";
import { splitLines } from "../../../base/edits";
import type { Range } from "../../../base/lines";
import { linesOf, type Place, wordOffsets } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { lex } from "../lexical";
import { parseManifest, tableOf } from "../project/manifest";
import type { Packages } from "../project/packages";

const FENCE = /^\s*(?:```+|~~~+)(.*)/;
const TESTED = /^(rust|no_run|should_panic|compile_fail|ignore[\w-]*|E\d+|edition\d+|[,\s])*$/;
const DOC = /(?:^[ \t]*\/\/[/!].*\n?)+|\/\*[*!][\s\S]*?\*\//gm;
const MARKER = /^[ \t]*(\/\/[/!]|\/\*[*!]|\*(?= |$))/;

export interface DocTest {
  start: number;
  /** The text from `start`, with the comment's marks and the `#` of hidden lines blanked. */
  code: string;
}

function docTestsIn(path: string, text: string): DocTest[] {
  const isSource = path.endsWith(".rs");
  const docs = isSource ? [...text.matchAll(DOC)] : [{ 0: text, index: 0 }];
  const tests: DocTest[] = [];
  for (const { 0: doc, index } of docs) {
    let offset = index;
    let open: DocTest | undefined;
    for (const whole of splitLines(doc)) {
      const line = isSource ? whole.replace(MARKER, (marks) => " ".repeat(marks.length)) : whole;
      const fence = FENCE.exec(line);
      offset += line.length;
      if (fence && open) open = undefined;
      else if (fence) {
        open = { start: offset, code: "" };
        if (TESTED.test(fence[1] as string)) tests.push(open);
      } else if (open) open.code += line.replace(/^(\s*)#(?=\s)/, "$1 ");
    }
  }
  return tests;
}

/** A word in a doc-test, and the same in the copy of that test, which fills `range`. */
export interface Copied {
  place: Place;
  copy: Place;
  range: Range;
}

/** The texts of crate roots that hold, as functions, each doc-test that spells `word`. rust-analyzer resolves those. */
export function copyDocTests(
  workspace: Workspace,
  packages: Packages,
  paths: string[],
  word: string,
): { texts: Map<string, string>; copies: Copied[] } {
  const textOf = (path: string): string => linesOf(workspace, path).text;
  const texts = new Map<string, string>();
  const copies: Copied[] = [];
  for (const path of paths) {
    const folder = packages.ownerOf(path) ?? ".";
    const manifest = parseManifest(workspace.read(posix.join(folder, "Cargo.toml")));
    const root = posix.join(folder, String(tableOf(manifest.lib).path ?? "src/lib.rs"));
    const crate = String(tableOf(manifest.lib).name ?? tableOf(manifest.package).name).replaceAll("-", "_");
    const isTested =
      path.endsWith(".rs") ||
      packages.sourcesOf(folder).some((source) => textOf(source).includes(`${posix.basename(path)}"`));
    for (const { start, code } of isTested && workspace.exists(root) ? docTestsIn(path, textOf(path)) : []) {
      const offsets = wordOffsets(lex(code).bare, word);
      if (!offsets.length) continue;
      const text = `${texts.get(root) ?? `${textOf(root)}\nextern crate self as ${crate};`}\nmod doc_test_${copies.length} { fn main() {\n`;
      texts.set(root, `${text}${code}}}`);
      const range = { start: text.length, end: text.length + code.length };
      for (const offset of offsets)
        copies.push({
          place: { path, offset: start + offset },
          copy: { path: root, offset: text.length + offset },
          range,
        });
    }
  }
  return { texts, copies };
}

/** A workspace that is only for questions to rust-analyzer. */
export function withTexts(workspace: Workspace, texts: Map<string, string>): Workspace {
  const allowed = [...texts].filter(([path]) => workspace.mayQuote(path));
  return workspace.withStates(allowed.map(([path, text]) => [path, { bytes: Buffer.from(text) }]));
}
