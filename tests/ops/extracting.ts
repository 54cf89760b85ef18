import { extractFunction } from "../../src/ops/extract-function";
import { planned } from "./planning";

/** Extracts the lines of `marked` that start with `>`. */
export async function extracted(file, marked, { name = "part", others = {} } = {}) {
  const numbers = marked.split("\n").flatMap((line, i) => (line.startsWith(">") ? [i + 1] : []));
  const before = marked.replace(/^>/gm, "");
  const lines = `${numbers[0]}-${numbers.at(-1)}`;
  const { texts } = await planned(extractFunction, { [file]: before, ...others }, { file, lines, name });
  return { before, after: texts[file] };
}
