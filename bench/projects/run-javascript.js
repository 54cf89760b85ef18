// The judge for CommonJS: compile every file, load every module, run the tests. judge.ts calls it.
const { readFileSync } = require("node:fs");
const { resolve } = require("node:path");
const { compileFunction } = require("node:vm");

const { all, modules, tests } = JSON.parse(process.argv[2]);
const scripts = all.filter((path) => path.endsWith(".js"));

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
printOnlyFailures();
// One process for all test files: `node --test` would start Node once for each.
each([...modules, ...tests], (path) => require(resolve(path)));
