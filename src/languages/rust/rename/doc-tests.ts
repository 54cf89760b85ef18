// The examples in doc comments, which `cargo test` compiles as programs that use the crate.
import { splitLines } from "../../../base/edits";

const FENCE = /^\s*(?:```+|~~~+)(.*)/;
const TESTED = /^(rust|no_run|should_panic|compile_fail|ignore[\w-]*|E\d+|edition\d+|[,\s])*$/;
const DOC = /(?:^[ \t]*\/\/[/!].*\n?)+|\/\*[*!][\s\S]*?\*\//gm;
const MARKER = /^[ \t]*(\/\/[/!]|\/\*[*!]|\*(?= |$))/;

export interface DocTest {
  start: number;
  /** The text from `start`, with the comment's marks and the `#` of hidden lines blanked. */
  code: string;
}

export function docTestsIn(path: string, text: string): DocTest[] {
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
