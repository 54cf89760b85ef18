// Usage: tsx bench/run.ts [name...]. With no name, every benchmark runs but those that take arguments.
import { describeMachine } from "./lib/machine";
import { prepare } from "./lib/prepare";

// Loaded on demand, and timings first: a parent that holds a tokenizer or a corpus is slower to spawn from.
const BENCHMARKS = new Map<string, () => Promise<void>>([
  ["speed", async () => (await import("./benchmarks/speed.js")).speed()],
  ["directory", async () => (await import("./benchmarks/directory.js")).directory()],
  ["index", async () => (await import("./benchmarks/index-speed.js")).indexSpeed()],
  ["run", async () => (await import("./benchmarks/run.js")).run()],
  ["commands", async () => (await import("./benchmarks/commands.js")).commands()],
  ["op-speed", async () => (await import("./benchmarks/op-speed.js")).opSpeed()],
  ["mcp", async () => (await import("./benchmarks/mcp.js")).mcp()],
  ["completeness", async () => (await import("./benchmarks/completeness.js")).completeness()],
  ["size", async () => (await import("./benchmarks/size.js")).size()],
  ["languages", async () => (await import("./benchmarks/languages.js")).languages()],
  ["references", async () => (await import("./benchmarks/references.js")).references()],
  ["refactor", async () => (await import("./benchmarks/refactor.js")).refactor()],
  ["search", async () => (await import("./benchmarks/search.js")).search()],
  ["patterns", async () => (await import("./benchmarks/patterns.js")).patterns()],
  ["output", async () => (await import("./benchmarks/output.js")).output()],
]);

const WITH_ARGUMENTS = new Map<string, (args: string[]) => Promise<void>>([
  ["context", async (args) => (await import("./benchmarks/context.js")).context(args)],
  ["symbols", async (args) => (await import("./benchmarks/symbols.js")).symbols(args)],
  ["faults", async (args) => (await import("./benchmarks/faults.js")).faults(args)],
  ["turn", async (args) => (await import("./benchmarks/turn.js")).turn(args)],
  ["gate-load", async (args) => (await import("./benchmarks/gate-load.js")).gateLoad(args)],
  ["gate-speed", async (args) => (await import("./benchmarks/gate-speed.js")).gateSpeed(args)],
  ["history", async (args) => (await import("./benchmarks/history.js")).history(args)],
  ["refactorings", async (args) => (await import("./benchmarks/refactorings.js")).refactorings(args)],
]);

async function main(names: string[]): Promise<void> {
  const withArguments = WITH_ARGUMENTS.get(names[0] ?? "");
  if (withArguments) {
    console.log(describeMachine());
    return withArguments(names.slice(1));
  }
  const chosen = (names.length > 0 ? names : [...BENCHMARKS.keys()]).map((name) => {
    const benchmark = BENCHMARKS.get(name);
    if (!benchmark)
      throw new Error(
        `no benchmark "${name}"; choose from ${[...BENCHMARKS.keys(), ...WITH_ARGUMENTS.keys()].join(", ")}`,
      );
    return { name, benchmark };
  });
  await prepare();
  console.log(describeMachine());
  for (const { name, benchmark } of chosen) {
    console.log(`\n# ${name}`);
    await benchmark();
  }
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(`bench: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 2;
});
