// Reads a filter. Every fault is given with its file and line.
import { basename, extname } from "node:path";
import * as v from "valibot";
import { parseDocument } from "yaml";
import { messageOf } from "../base/errors";
import { Lines } from "../base/lines";
import { offsetOf } from "../base/yaml-places";

/** It stays text, so that a filter can be cached as JSON. */
const regex = v.pipe(
  v.string("expected a regular expression"),
  v.rawCheck(({ dataset, addIssue }) => {
    try {
      if (dataset.typed) new RegExp(dataset.value);
    } catch (error) {
      addIssue({ message: messageOf(error) });
    }
  }),
);
const regexes = v.optional(v.array(regex, "expected a list of regular expressions"), []);
const count = v.optional(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(1000)));

const SCHEMA = v.strictObject({
  description: v.optional(v.string()),
  commands: regexes,
  output: regexes,
  data: regexes,
  drop: regexes,
  keep: regexes,
  sections: v.optional(v.array(v.strictObject({ from: regex, until: regex })), []),
  mute: regexes,
  plain: regexes,
  tests: v.optional(v.strictObject({ starts: v.optional(regex), passes: regex, fails: regex })),
  failures: v.optional(v.strictObject({ from: regex, until: regex, ignore: regexes })),
  head: count,
  tail: count,
  examples: v.optional(
    v.array(v.strictObject({ command: v.string(), input: v.string(), output: v.string() })),
    [],
  ),
});

export type Filter = v.InferOutput<typeof SCHEMA> & { name: string };

/** A text in place of the filter says what is wrong with it. */
export function parseFilter(text: string, file: string): Filter | string {
  const document = parseDocument(text, { prettyErrors: false });
  const fault = (offset: number, message: string): string =>
    `${file}:${new Lines(text).lineAt(offset)}: ${message}`;
  const [error] = document.errors;
  if (error) return fault(error.pos[0], error.message);
  let data: unknown;
  try {
    data = document.toJS() ?? {};
  } catch (aliasError) {
    return fault(0, messageOf(aliasError));
  }
  const parsed = v.safeParse(SCHEMA, data);
  if (parsed.success) return { ...parsed.output, name: basename(file, extname(file)) };
  const [{ path: steps = [], message, expected }] = parsed.issues;
  const keys = steps.map(({ key }) => key);
  return fault(
    offsetOf(document, keys),
    `${keys.join(".")}: ${expected === "never" ? "unknown key" : message}`,
  );
}
