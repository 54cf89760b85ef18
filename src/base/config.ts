import * as v from "valibot";
import { parse } from "yaml";
import { Failure, messageOf } from "./errors";
import { HOOK_MODES } from "./hook-modes";
import type { Settings } from "./settings";

const WHOLE = "must be a whole number, 0 or more";
const PHRASES = "must be a list of phrases";
const count = v.pipe(v.number(WHOLE), v.integer(WHOLE), v.minValue(0, WHOLE));
const entries = {
  budget: count,
  threshold: count,
  hook: v.picklist(HOOK_MODES, "must be replace, prepend or off"),
  minSaving: count,
  sanitise: v.array(v.pipe(v.string(PHRASES), v.nonEmpty(PHRASES)), PHRASES),
};
const schema = v.partial(
  v.strictObject(entries, `must be one of the keys ${Object.keys(entries).join(", ")}`),
);

/** Parses the text of a `.ast-lens.yml`. */
export function parseConfig(text: string, path: string): Partial<Settings> {
  try {
    return v.parse(schema, parse(text, { logLevel: "error" }) ?? {});
  } catch (error) {
    const cause = v.isValiError(error)
      ? `${v.getDotPath(error.issues[0]) ?? "each entry"} ${error.message}`
      : messageOf(error).replace(/:?\n.*/s, "");
    throw new Failure(`${path}: ${cause}; correct the file`);
  }
}
