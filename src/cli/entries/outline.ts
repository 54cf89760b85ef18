import { outline } from "../../commands/outline";
import { printAndExit } from "../print";
import { runCommand } from "../run";

void runCommand(outline, process.argv.slice(2), process.cwd()).then(printAndExit);
