// The process that prettier.ts starts. It loads the project's Prettier once, and answers each line with a line.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { asLine, type PrettierJob } from "./prettier";

const home = process.argv[2] as string;
const prettier: typeof import("prettier") = createRequire(`${home}/`)(home);
const answer = process.stdout.write.bind(process.stdout);
// A plugin or a config may print.
process.stdout.write = () => true;

async function format({ filepath, ignoreFiles, text }: PrettierJob): Promise<string> {
  // Version 2 takes one ignore file at a time.
  for (const ignorePath of ignoreFiles)
    if ((await prettier.getFileInfo(filepath, { ignorePath })).ignored) return text;
  const options = await prettier.resolveConfig(filepath, { editorconfig: true });
  return prettier.format(text, { ...options, filepath });
}

async function main(): Promise<void> {
  for await (const line of createInterface({ input: process.stdin }))
    answer(asLine(await format(JSON.parse(line)).catch(() => "")));
}

void main();
