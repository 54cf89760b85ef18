// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what it removes
import { stripVTControlCharacters } from "node:util";

/** Without colour codes, and with only the last state of a progress bar. */
export function visible(raw: string): string {
  if (!/[\x00-\x08\x0b-\x1f]/.test(raw)) return raw.trimEnd();
  const states = raw.split(/\r|\x1b\[[01]?G/).map((state) => stripVTControlCharacters(state));
  return (states.findLast((state) => state.trim()) ?? "").replace(/[\x00-\x08\x0b-\x1f]/g, "").trimEnd();
}
