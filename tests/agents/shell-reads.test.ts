import { expect, test } from "vitest";
import { overwritesIn, readsIn } from "../../src/agents/shell-reads";

const span = (startLine, endLine) => ({ span: { startLine, endLine } });

test.each([
  ["cat a.ts", {}],
  [" cat -- a.ts\n", {}],
  ["cat 'my dir'/\"é b\"\\ c.ts", { file: "my dir/é b c.ts" }],
  ["cat 'app/[id]/$a.ts'", { file: "app/[id]/$a.ts" }],
  ["cat -n a.ts", { isNumbered: true }],
  ["nl -ba a.ts", { isNumbered: true }],
  ["sed -n '3,9p' a.ts", span(3, 9)],
  ["sed -n 3p a.ts", span(3, 3)],
  ["sed -n '3,$p' a.ts", span(3, Infinity)],
  ["head -n 20 a.ts", span(1, 20)],
  ["cat a.ts | head -20", span(1, 20)],
  ["tail -n +20 a.ts", span(20, Infinity)],
  ['nl -ba a.ts|sed -n "3,9p"', { isNumbered: true, ...span(3, 9) }],
])("%j is a plain read", (command, read) => {
  expect(readsIn(command)).toEqual({ reads: [{ file: "a.ts", isNumbered: false, ...read }], isAlone: true });
});

test.each([
  "",
  "cat",
  "cat -",
  "cat a.ts b.ts",
  "cat *.ts",
  "cat $FILE",
  'cat "$HOME/a.ts"',
  "cat ~/a.ts",
  "cat `ls`",
  "cat 'a.ts",
  "cat -A a.ts",
  "cat a.ts > b.ts",
  "cat a.ts &",
  "cat a.ts | wc -l",
  "cat a.ts | head -5 | tail -1",
  "cat a.ts || true",
  "head -5 a.ts | sort",
  "sed -i 3p a.ts",
  "tail -n 5 a.ts",
])("%j is not", (command) => expect(readsIn(command).reads).toEqual([]));

test.each(["&&", ";", "\n"])("reads joined by %j are found, but are not alone", (joint) => {
  const { reads, isAlone } = readsIn(`cat a.ts ${joint} ls ${joint} head -1 b.ts`);
  expect([reads.map(({ file }) => file), isAlone]).toEqual([["a.ts", "b.ts"], false]);
});

const PATCH =
  "*** Begin Patch\n*** Add File: a b.ts\r\n+*** Add File: no.ts\n*** Update File: c.ts\n*** End Patch";
test.each([
  [PATCH, ["a b.ts"]],
  [`apply_patch <<'EOF'\n${PATCH}\nEOF`, ["a b.ts"]],
  [`echo '\n${PATCH}'`, []],
  ["cat > 'a b.ts' <<EOF\nx\nEOF", ["a b.ts"]],
  ["cat <<'EOF' >a.ts\nx\nEOF", ["a.ts"]],
  ["tee a.ts <<EOF\nx\nEOF", ["a.ts"]],
  ["cat >> a.ts <<EOF\nx\nEOF", []],
  ["tee -a a.ts", []],
  ["tee  -a a.ts", []],
])("%j overwrites %j", (command, files) => expect(overwritesIn(command)).toEqual(files));
