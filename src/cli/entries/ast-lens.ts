import { printAndExit } from "../print";
import { runProgram } from "../program";
import { onTerminal } from "../terminal";

void onTerminal(runProgram(process.argv.slice(2), process.cwd())).then(printAndExit);
