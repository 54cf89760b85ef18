import { printAndExit } from "../print";
import { runProgram } from "../program";

void runProgram(process.argv.slice(2), process.cwd()).then(printAndExit);
