// The oracle for Rust: every item is marked deprecated, and rustc warns of each use.
import type { Node } from "web-tree-sitter";
import { enclosing, lineOf, readSites } from "../changes/sites";
import { runJsonLines } from "../lib/process";
import type { Checkout } from "../projects/checkout";
import type { Answer } from "./oracle";

interface Span {
  file_name: string;
  line_end: number;
  column_end: number;
  is_primary: boolean;
}

interface CargoMessage {
  message?: { message: string; spans: Span[] };
}

const ITEMS = [
  "function_item",
  "function_signature_item",
  "struct_item",
  "type_item",
  "const_item",
  "static_item",
];

/** What implements a trait cannot be deprecated, and what is inside a function has no selector. */
function canMark(item: Node): boolean {
  const isLocal = enclosing(item, ["function_item"]);
  return !isLocal && !enclosing(item, ["impl_item"])?.childForFieldName("trait");
}

export async function askRustc(checkout: Checkout): Promise<Answer[]> {
  const answers: Answer[] = [];
  /** For each line of a marked file, the line that it was. */
  const origins = new Map<string, number[]>();
  for (const { path, text, root } of (await readSites(checkout)).filter(({ isTest }) => !isTest)) {
    const marks = new Map<number, string>();
    for (const item of root.descendantsOfType(ITEMS).filter(canMark)) {
      const name = item.childForFieldName("name") as Node;
      if (/#\[(deprecated|test)/.test(item.previousNamedSibling?.text ?? "") || marks.has(lineOf(item)))
        continue;
      marks.set(lineOf(item), `#[deprecated(note = "symbol ${answers.length}")]`);
      answers.push({
        path,
        line: lineOf(name),
        column: name.startPosition.column + 1,
        name: name.text,
        hasCallers: item.type.startsWith("function"),
        references: [],
        blindUntil: item.endPosition.row + 1,
      });
    }
    const lines = text.split("\n").flatMap((line, i) => {
      const mark = marks.get(i + 1);
      return (mark ? [mark, line] : [line]).map((each) => ({ text: each, origin: i + 1 }));
    });
    origins.set(
      path,
      lines.map(({ origin }) => origin),
    );
    checkout.write(path, lines.map((line) => line.text).join("\n"));
  }
  const messages = runJsonLines<CargoMessage>({
    argv: ["cargo", "check", "--offline", "--all-targets", "--all-features", "--message-format=json"],
    cwd: checkout.dir,
    env: { ...checkout.env, CARGO_TARGET_DIR: checkout.buildDir, RUSTFLAGS: "--force-warn deprecated" },
  });
  checkout.reset();
  for (const { message } of messages) {
    const answer = answers[Number(/: symbol (\d+)$/.exec(message?.message ?? "")?.[1])];
    const span = message?.spans.find((each) => each.is_primary);
    if (!answer || !span) continue;
    const path = span.file_name;
    const line = origins.get(path)?.[span.line_end - 1] ?? span.line_end;
    const characters = [...(checkout.originalText(path).split("\n")[line - 1] ?? "")];
    const upToEnd = characters.slice(0, span.column_end - 1).join("");
    // A struct's fields, and `Self`, are warned of with its note.
    const match = new RegExp(`\\b${answer.name}(?=((::)?<.*>)?$)`).exec(upToEnd);
    const isCall = /^\s*(::<.*>)?\(/.test(characters.slice(span.column_end - 1).join(""));
    if (match) answer.references.push({ path, line, column: match.index + 1, isCall });
  }
  return answers;
}
