// The real Codex with the built hook. Every assertion is on what the model received.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { longModule } from "../support/outlines";
import { checkout } from "../support/project";
import { openCodex, shell, trustHooks } from "./driver/codex";
import { enterCity } from "./places";

const SOURCE = longModule(30);
const OUTLINE = /The command succeeded\. This is an outline.*sed -n.*\n# a\.ts \(360 LoC, 30 decls\)/;
const AST_LENS = join(checkout, "bin/ast-lens");
let box: Awaited<ReturnType<typeof openCodex>>;
beforeEach(async () => {
  box = await openCodex();
  box.file("a.ts", SOURCE);
});

const install = (...flags) => box.astLens("install", "--agent", "codex", ...flags);
const overwrite = {
  name: "apply_patch",
  input: { freeform: "*** Begin Patch\n*** Add File: a.ts\n+export {};\n*** End Patch\n" },
};
const play = async (calls, ...flags) =>
  (await box.playCalls(calls, "--sandbox=workspace-write", ...flags)).map(({ text }) => text);

test("once trusted, an outline comes first, a range is untouched, and a write waits for the text", async () => {
  expect(await install()).toContain("/hooks");
  expect((await play([shell("cat a.ts")]))[0]).toContain(SOURCE);
  await trustHooks(box);
  const [first, range, denied, deniedInShell, second, written] = await play([
    shell("cat a.ts"),
    shell("nl -ba a.ts | sed -n '1,12p'"),
    overwrite,
    shell("cat > a.ts <<'EOF'\nexport {};\nEOF"),
    shell("cat a.ts"),
    overwrite,
  ]);
  expect(first).toMatch(OUTLINE);
  expect(first).not.toContain(SOURCE.slice(0, 200));
  expect(range).toContain(`     2\t${SOURCE.split("\n")[1]}`);
  for (const text of [denied, deniedInShell]) expect(text).toMatch(/a\.ts: .*not L13–360.*sed -n/);
  expect(second).toContain(SOURCE);
  expect(written).toContain("Success");
  for (const text of ["read-with-outline", "symbolic-edits", "Where a skill says"])
    expect(box.traffic.at(-1)).toContain(text);
  expect(await box.astLens("stats")).toMatch(/Reads replaced: 1.*Writes denied: 2/s);
});

test("two installs give one outline, in the command's own folder, and a cut output is not the whole", async () => {
  await install("--user");
  await install();
  await trustHooks(box);
  box.file("sub/a.ts", longModule(31));
  const [nested, first, cut, denied, shown, locked, unshortened] = await play([
    shell("nl -ba a.ts", { workdir: join(box.project, "sub") }),
    shell("cat a.ts", { max_output_tokens: 200 }),
    shell("cat a.ts", { max_output_tokens: 200 }),
    overwrite,
    shell(`'${AST_LENS}' outline a.ts`),
    shell(`'${AST_LENS}' op delete-symbol! a.ts step0 --now`),
    shell(`'${AST_LENS}' run -- seq 1000`),
  ]);
  expect(nested.match(/\d+ decls/g)).toEqual(["31 decls"]);
  expect(first).toMatch(OUTLINE);
  expect(cut).toContain("tokens truncated");
  expect(denied).toMatch(/not L\d\d?–360/);
  expect(shown).toContain("30 decls");
  for (const text of [locked, unshortened]) expect(text).toContain("install --agent codex --sandbox-writes");
  expect(readFileSync(join(box.project, "a.ts"), "utf8")).toBe(SOURCE);
});

test("a model that calls its tools from a script gets the outline, and the script never takes it for the text", async () => {
  await install("--user");
  await trustHooks(box);
  const script = {
    name: "exec",
    input: { freeform: 'text("length " + (await tools.exec_command({ cmd: "cat a.ts" })).output.length)' },
  };
  const [first, second] = await play([script, script], "--model=gpt-6.2-sol");
  expect(first).toMatch(OUTLINE);
  expect(first).not.toContain("length ");
  expect(second).toContain(`length ${SOURCE.length}`);
  expect(box.traffic[0]).toContain("read-with-outline");
});

test("a session in a Gas City gets the hook from the user's settings", async () => {
  await enterCity(box, "codex");
  await trustHooks(box);
  expect((await play([shell("cat a.ts")]))[0]).toMatch(OUTLINE);
});

test("in the default sandbox, once it may write, ops rename in Python and TypeScript, and run shortens", async () => {
  await install("--sandbox-writes");
  box.file("ledger.py", "def post():\n    pass\n");
  box.file("shop.py", "from ledger import post\n\npost()\n");
  box.file("b.ts", 'import { step0 } from "./a";\nexport const first = step0;\n');
  const wait = { yield_time_ms: 30_000 };
  const [python, script, rejected, matched, shortened, background] = await play(
    [
      "op rename-symbol! ledger.py post record --now",
      "op rename-symbol! a.ts step0 begin --now",
      "op edit! shop.py --old 'record()' --new 'record(1)' --now",
      "op rewrite! b.ts --pattern 'const first = $A;' --to 'const second = $A;' --now",
      "run -- seq 5000",
      "run --background -- sleep 1",
    ].map((command) => shell(`'${AST_LENS}' ${command}`, wait)),
    // As by default. The driver takes the temporary folders out.
    "--config=sandbox_workspace_write.exclude_tmpdir_env_var=false",
  );
  for (const text of [python, script, matched]) expect(text).toMatch(/exited with code 0/);
  expect(rejected).toContain("Rejected");
  expect(["shop.py", "b.ts"].map((name) => readFileSync(join(box.project, name), "utf8"))).toEqual([
    "from ledger import record\n\nrecord()\n",
    'import { begin } from "./a";\nexport const second = begin;\n',
  ]);
  expect(shortened).toContain("ast-lens log ");
  expect(background).toContain("denies tmux its socket");
});
