// Every command through each interface that has it, on a small tree, a large one and ten times that.
import { appendFileSync, cpSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { rgPath } from "@vscode/ripgrep";
import { astGrepBinary } from "../lib/ast-grep";
import { isChosen } from "../lib/cases";
import { walk } from "../lib/corpus";
import { postRead, preRead } from "../lib/hook-events";
import { type Served, withServer } from "../lib/mcp";
import { AST_LENS, HOOK, MODULES, ROOT } from "../lib/paths";
import { type Command, run } from "../lib/process";
import { createScratch, type Scratch } from "../lib/scratch";
import { countSetting } from "../lib/settings";
import { median } from "../lib/stats";
import { printTable } from "../lib/table";
import { timed } from "../lib/timing";
import { SETTLE_MS } from "../lib/trees";

const ROUNDS = countSetting("BENCH_ROUNDS", 3);
/** A command that takes longer is timed only once. */
const SLOW_MS = 700;
const file = "src/math/MathUtils.js";
const BOX = "src/math/Box3.js";

interface Row {
  name: string;
  /** In their order on the command line. */
  args?: Record<string, string | string[]>;
  options?: Record<string, string>;
  tool?: string;
  peer?: () => Command["argv"];
  /** A file changes before each run, so that no remembered answer serves. */
  followsEdit?: boolean;
}

const graph = (name: string, args: Row["args"]): Row => ({
  name,
  args,
  tool: "graph",
  followsEdit: true,
});
const op = (name: string, args: Row["args"]): Row => ({
  name: `op ${name}`,
  args,
  tool: "plan",
  followsEdit: true,
});
const bothWays = (row: Row): Row[] => [row, { ...row, followsEdit: true }];
const tsc = (): Command["argv"] => [join(ROOT, "node_modules/typescript/bin/tsc"), "-p", "../peer.json"];
const ROWS: Row[] = [
  { name: "outline", args: { paths: [BOX] }, tool: "outline", peer: () => [astGrepBinary(), "outline", BOX] },
  ...bothWays({
    name: "outline",
    args: { paths: ["."] },
    tool: "outline",
    peer: () => [astGrepBinary(), "outline", "."],
  }),
  ...bothWays({ name: "show", args: { file: BOX, symbols: ["Box3.union"] }, tool: "show" }),
  ...bothWays({ name: "search", args: { query: "distance to a plane" }, tool: "find" }),
  { name: "grep", args: { regex: "lerp" }, tool: "find", peer: () => [rgPath, "-n", "lerp", "."] },
  { name: "files", args: { glob: "Box*" }, tool: "find", peer: () => [rgPath, "--files", "-g", "Box*"] },
  {
    name: "match",
    args: { pattern: "Math.max($A, $B)" },
    tool: "find",
    peer: () => [astGrepBinary(), "run", "-p", "Math.max($A, $B)", "."],
  },
  ...bothWays({ name: "inspect", tool: "report" }),
  ...bothWays({ name: "diff", tool: "report", peer: () => ["git", "diff"] }),
  { name: "guide", args: { flag: "--dry-run" } },
  graph("refs", { file, symbol: "damp" }),
  graph("callers", { file, symbol: "euclideanModulo" }),
  graph("callees", { file, symbol: "damp" }),
  graph("impact", { file, symbol: "pingpong" }),
  graph("trace", { from: `${file}:damp`, to: `${file}:lerp` }),
  graph("flow", { file, symbol: "damp", param: "x" }),
  { name: "check", tool: "report", peer: tsc, followsEdit: true },
  { ...op("edit", { file }), options: { old: "lambda * dt", new: "dt * lambda" }, peer: tsc },
  op("rename-symbol", { file, symbol: "pingpong", new: "bounce" }),
  op("move-symbol", { file, symbol: "inverseLerp", dest: "src/math/lerp.js" }),
  op("extract-function", { file, lines: "98-98", name: "share" }),
  op("inline-symbol", { file, symbol: "generateUUID.uuid" }),
  { ...op("history", {}), followsEdit: false },
  { name: "run", args: { command: ["seq", "100000"] }, peer: () => ["seq", "100000"] },
  ...["filters", "task list", "stats", "doctor"].map((name) => ({ name })),
  { name: "install", args: { flag: "--dry-run" }, options: { agent: "codex" } },
];

const SIZES: Record<string, { parts: string[]; copies: number }> = {
  Small: { parts: ["src/math", "src/utils.js", "src/constants.js"], copies: 1 },
  Large: { parts: ["src"], copies: 1 },
  "Ten times": { parts: ["src"], copies: 10 },
};

async function repository({ parts, copies }: (typeof SIZES)[string]): Promise<Scratch> {
  const scratch = createScratch();
  const dir = join(scratch.dir, "tree");
  for (let copy = 0; copy < copies; copy++)
    for (const part of parts)
      cpSync(join(MODULES, "three", part), join(dir, copy ? `copy${copy}` : "", part), { recursive: true });
  // At this one syntax error in a comment, `tsc` would stop without checking any types.
  for (const path of [...walk(dir, "")]
    .map(({ path }) => path)
    .filter((path) => path.endsWith("/LoopNode.js")))
    writeFileSync(path, readFileSync(path, "utf8").replace(/^ \* @typedef .*LoopNode~Params\n/m, ""));
  writeFileSync(join(dir, "package.json"), '{ "type": "module" }');
  const compilerOptions = { checkJs: true, noEmit: true, strict: false, module: "nodenext", types: [] };
  writeFileSync(join(scratch.dir, "peer.json"), JSON.stringify({ compilerOptions, include: ["tree"] }));
  const commit = ["-c", "user.name=bench", "-c", "user.email=", "commit", "-qm", "Start"];
  for (const args of [["init", "-q"], ["add", "."], commit]) run({ argv: ["git", ...args], cwd: dir });
  appendFileSync(join(dir, BOX), "export function added() {}\n");
  await setTimeout(SETTLE_MS);
  return { dir, env: scratch.env };
}

/** After a first run, which fills the caches. */
async function warm(work: () => unknown, prepare?: () => void): Promise<string> {
  await work();
  const times: number[] = [];
  while (times.length < ROUNDS && (times[0] ?? 0) < SLOW_MS) {
    prepare?.();
    times.push(await timed(work));
  }
  return Math.round(median(times)).toLocaleString("en-US");
}

async function cell(
  { name, args = {}, options = {}, tool, peer, followsEdit }: Row,
  { dir: cwd, env }: Scratch,
  { call }: Served,
): Promise<string> {
  const words = [
    ...name.split(" "),
    ...Object.values(args).flat(),
    ...Object.entries(options).map(([key, value]) => `--${key}=${value}`),
  ];
  const named = { ...args, ...options };
  const input =
    tool === name ? named : { [tool === "plan" ? "op" : "command"]: name.replace("op ", ""), args: named };
  const edit = followsEdit ? () => appendFileSync(join(cwd, BOX), `// ${crypto.randomUUID()}\n`) : undefined;
  // These exit with what they found.
  const statuses = { doctor: [0, 1, 4], check: [0, 1] }[name];
  if (!edit) await setTimeout(statSync(join(cwd, BOX)).mtimeMs + SETTLE_MS - Date.now());
  const cli = await warm(() => run({ argv: [AST_LENS, ...words], cwd, env, statuses }), edit);
  const server = tool ? ` / ${await warm(() => call(tool, input, name === "check"), edit)}` : "";
  const other =
    peer && (await warm(() => run({ argv: peer(), cwd, env, statuses: peer === tsc ? [1, 2] : [0] })));
  return cli + server + (other ? ` (${other})` : "");
}

function hookCell({ dir, env }: Scratch): Promise<string> {
  const path = join(dir, BOX);
  return warm(() => {
    const read = { session: crypto.randomUUID(), path, text: readFileSync(path, "utf8") };
    const [, after] = [preRead, postRead].map(
      (event) => run({ argv: [HOOK], env, input: event(read) }).stdout,
    );
    if (!after?.includes("This is an outline")) throw new Error("the hook gave no outline");
  });
}

export async function commands(): Promise<void> {
  const labelOf = ({ name, args, followsEdit }: Row): string => {
    const what = name === "outline" ? (args?.paths?.[0] === "." ? " DIR" : " FILE") : "";
    return `\`${name}${what}\`${followsEdit ? " *" : ""}`;
  };
  const chosen = ROWS.filter((row) => isChosen({ id: labelOf(row) }));
  const table = [["the Read hook, both events"], ...chosen.map((row) => [labelOf(row)])];
  for (const [name, size] of Object.entries(SIZES)) {
    const place = await repository(size);
    table[0]?.push(await hookCell(place));
    await withServer(place, async (server) => {
      for (const [i, row] of chosen.entries()) {
        const text = await cell(row, place, server);
        console.error(`${name}, ${labelOf(row)}: ${text}`);
        table[i + 1]?.push(text);
      }
    });
  }
  console.log("\nMilliseconds: CLI / MCP (peer). * is after an edit.");
  printTable(["Command", ...Object.keys(SIZES)], table);
}
