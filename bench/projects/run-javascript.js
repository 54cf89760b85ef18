// The judge for CommonJS: compile every file, load every module, run the tests. judge.ts calls it.
const { readFileSync, writeFileSync } = require("node:fs");
const { Session } = require("node:inspector");
const { resolve } = require("node:path");
const { pathToFileURL } = require("node:url");
const { compileFunction } = require("node:vm");

const { all, modules, tests } = JSON.parse(process.argv[2]);
const scripts = all.filter((path) => path.endsWith(".js"));

/** The lines that hold code which did not run. V8 lists a range before those inside it. */
function unrunLines(text, functions) {
  const ran = new Uint8Array(text.length);
  for (const { startOffset, endOffset, count } of functions.flatMap(({ ranges }) => ranges))
    ran.fill(count > 0 ? 1 : 0, startOffset, endOffset);
  let start = 0;
  return text.split("\n").flatMap((line, i) => {
    const isUnrun = [...line.matchAll(/\w/g)].some(({ index }) => !ran[start + index]);
    start += line.length + 1;
    return isUnrun ? [i + 1] : [];
  });
}

function reportCoverage(report) {
  const session = new Session();
  session.connect();
  session.post("Profiler.enable");
  session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  process.on("exit", () =>
    session.post("Profiler.takePreciseCoverage", (_, { result }) => {
      const entries = scripts.map((path) => {
        const functions = result.find(({ url }) => url === pathToFileURL(path).href)?.functions ?? [];
        return [path, unrunLines(readFileSync(path, "utf8"), functions)];
      });
      writeFileSync(report, JSON.stringify(Object.fromEntries(entries)));
    }),
  );
}

// The test reporter prints thousands of passes; only its failures and their messages are of use.
function printOnlyFailures() {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = (chunk, ...rest) =>
    write(`${chunk}`.replace(/^(?! *(not ok|error:)).*\n?/gm, ""), ...rest);
}

function each(paths, action) {
  for (const path of paths) {
    try {
      action(path);
    } catch (error) {
      console.error(`${path}: ${error}`);
      process.exit(1);
    }
  }
}

each(scripts, (path) => compileFunction(readFileSync(path, "utf8")));
if (process.env.BENCH_UNRUN) reportCoverage(process.env.BENCH_UNRUN);
printOnlyFailures();
// One process for all test files: `node --test` would start Node once for each.
each([...modules, ...tests], (path) => require(resolve(path)));
