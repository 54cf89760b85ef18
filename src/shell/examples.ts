import type { Filter } from "./filter-file";
import { Shortener } from "./shortener";

/** What the filters make of an example's input, however short, without the last line. */
export function outputFor(filters: Filter[], { command, input }: Filter["examples"][number]): string {
  let output = "";
  const shortener = new Shortener(filters, command, (line) => {
    output += `${line}\n`;
  });
  for (const line of input.replace(/\n$/, "").split("\n")) shortener.add(line);
  shortener.end();
  return output;
}
