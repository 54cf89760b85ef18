// What does a server that stays save, and does it stay small?

import { type Served, withServer } from "../lib/mcp";
import { opCommand } from "../lib/op";
import { run } from "../lib/process";
import { createScratch } from "../lib/scratch";
import { chosenLanguages, countSetting } from "../lib/settings";
import { median, sum } from "../lib/stats";
import { printTable } from "../lib/table";
import { timed } from "../lib/timing";
import { OP_LANGUAGES, TIMED } from "../projects/catalogue";
import { Checkout } from "../projects/checkout";
import { EDITS, freshName, type OneFileEdit } from "./op-speed";

const ROUNDS = countSetting("BENCH_ROUNDS", 2);
const CALLS = 2000;
const LARGE_FILE = "src/internal/Observable.ts";

type Edit = Pick<OneFileEdit, "path" | "anchor" | "added">;
const RXJS_EDIT: Edit = {
  path: "src/internal/util/isFunction.ts",
  anchor: "/**\n * Returns true if",
  added: (name) => `export function ${name}(): number {\n  return 1;\n}\n\n`,
};

/** A statement for the body of a function in the hub, and the text that it goes before. */
const BODIES = {
  rxjs: ["  return typeof value", (name: string) => `  void "${name}";\n`],
  toolz: ["    return filterfalse(predicate, seq)", (name: string) => `    print("${name}")\n`],
  chi: ["\treturn NewMux()", (name: string) => `\t_ = "${name}"\n`],
  xmlparser: [
    "        Tokenizer {\n            stream: Stream::from_substr(full_text, fragment),",
    (name: string) => `        let _ = "${name}";\n`,
  ],
} as const;

/** A file that uses the package, and that nothing uses: its path, its start, and the anchor that ends it. */
const LEAVES = {
  rxjs: ["src/leaf.ts", 'export { of } from "./index";\n\n', "// End\n"],
  toolz: ["leaf.py", "import toolz\n\nprint(toolz.first([1]))\n\n\n", "# End\n"],
  chi: ["leaf/leaf.go", 'package leaf\n\nimport _ "github.com/go-chi/chi/v5"\n\n', "// End\n"],
  xmlparser: ["tests/leaf.rs", "pub use xmlparser::Token;\n\n", "// End\n"],
} as const;

function freshEdit({ path, anchor, added }: Edit): { file: string; old: string; new: string } {
  return { file: path, old: anchor, new: added(freshName()) + anchor };
}

/** Each side makes its edits in a row, as an agent that uses only that side would. */
async function timeEdits(
  checkout: Checkout,
  { call }: Served,
  edit: Edit,
): Promise<[cli: number, server: number]> {
  const serve = (): Promise<unknown> => call("execute", { op: "edit", args: freshEdit(edit) });
  const [cli, server]: [number[], number[]] = [[], []];
  // This also fills the caches on disk, which are all that the command line keeps.
  await serve();
  for (let round = 0; round < ROUNDS; round++) server.push(await timed(serve));
  for (let round = 0; round < ROUNDS; round++) {
    const { file, old, new: text } = freshEdit(edit);
    cli.push(
      await timed(() => run(opCommand(checkout, ["edit!", file, "--old", old, "--new", text, "--now"]))),
    );
  }
  return [median(cli), median(server)];
}

/** Resident megabytes of the server, and of its children. */
function memoryOf(pid: number, cwd: string): number[] {
  const rows = run({ argv: ["ps", "-A", "-o", "pid=,ppid=,rss="], cwd })
    .stdout.split("\n")
    .map((row) => row.trim().split(/\s+/).map(Number));
  return [0, 1].map((column) =>
    Math.round(sum(rows.map((row) => (row[column] === pid && row[2]) || 0)) / 1024),
  );
}

function longRun(checkout: Checkout): Promise<void> {
  return withServer(checkout, async ({ call, pid }) => {
    const outlines: number[] = [];
    const rows: number[][] = [];
    for (let n = 1; n <= CALLS; n++) {
      if (n % 50 === 1) await call("execute", { op: "edit", args: freshEdit(RXJS_EDIT) });
      else if (n % 100 === 2)
        await call("graph", { command: "callers", args: { file: RXJS_EDIT.path, symbol: "isFunction" } });
      else if (n % 10 === 3) await call("find", { command: "grep", args: { regex: "isFunction" } });
      else if (n % 2) await call("show", { file: LARGE_FILE, symbols: ["Observable.lift"] });
      else outlines.push(await timed(() => call("outline", { paths: [LARGE_FILE] })));
      if (n % 250 === 0) rows.push([n, ...memoryOf(pid, checkout.dir)]);
    }
    printTable(["Repeated outline ms", "Target"], [[median(outlines).toFixed(2), "5"]]);
    printTable(["Calls", "Server MB", "Compiler MB"], rows);
  });
}

export async function mcp(): Promise<void> {
  const scratch = createScratch();
  const languages = chosenLanguages(OP_LANGUAGES);
  const rows: (string | number)[][] = [];
  for (const key of ["rxjs", "toolz", "chi", "xmlparser"] as const) {
    const { language, name } = TIMED[key];
    if (!languages.includes(language)) continue;
    const checkout = new Checkout(TIMED[key], scratch);
    const hub = EDITS[key] ?? RXJS_EDIT;
    const [path, head, anchor] = LEAVES[key];
    checkout.write(path, head + anchor);
    const [statement, added] = BODIES[key];
    const edits = { leaf: { ...hub, path, anchor }, hub, body: { ...hub, anchor: statement, added } };
    await withServer(checkout, async (served) => {
      for (const [kind, edit] of Object.entries(edits)) {
        const [cli, server] = await timeEdits(checkout, served, edit);
        rows.push([
          language,
          name,
          kind,
          Math.round(cli),
          Math.round(server),
          `${(cli / server).toFixed(1)}x`,
        ]);
      }
    });
    if (key === "rxjs") await longRun(checkout);
  }
  printTable(["Language", "Package", "Edit", "CLI ms", "Server ms", "Faster"], rows);
}
