import { printAndExit } from "../print";
import { runProgram } from "../program";
import { onTerminal } from "../terminal";

// The hook's own bundle has no checkers, so it starts this one.
if (process.argv[2] === "--judge-turn")
  void import("../judge-turn").then(({ run }) => run()).then(printAndExit);
else void onTerminal(runProgram(process.argv.slice(2), process.cwd())).then(printAndExit);
