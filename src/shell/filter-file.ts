// Reads a filter. Every fault is given with its file and line.
import * as v from "valibot";
import { parseDocument } from "yaml";
import { Failure, messageOf } from "../base/errors";
import { decode, readUserFile } from "../base/files";
import { Lines } from "../base/lines";
import { offsetOf } from "../base/yaml-places";

const regex = v.pipe(
  v.string("expected a regular expression"),
  v.rawTransform(({ dataset, addIssue, NEVER }) => {
    try {
      return new RegExp(dataset.value);
    } catch (error) {
      addIssue({ message: messageOf(error) });
      return NEVER;
    }
  }),
);
const regexes = v.optional(v.array(regex, "expected a list of regular expressions"), []);
const count = v.optional(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(1000)));

const RUNNER = v.strictObject({ starts: v.optional(regex), passes: regex, fails: regex });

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
  tests: v.optional(RUNNER),
  head: count,
  tail: count,
  examples: v.optional(
    v.array(v.strictObject({ command: v.string(), input: v.string(), output: v.string() })),
    [],
  ),
});

export type Runner = v.InferOutput<typeof RUNNER>;
export type Filter = v.InferOutput<typeof SCHEMA> & { name: string };

export function readFilter(path: string, name: string, shownAs: string): Filter {
  const lines = new Lines(decode(readUserFile(path, shownAs)));
  const document = parseDocument(lines.text, { prettyErrors: false });
  const fault = (offset: number, message: string): Failure =>
    new Failure(`${shownAs}:${lines.lineAt(offset)}: ${message}`);
  const [error] = document.errors;
  if (error) throw fault(error.pos[0], error.message);
  const parsed = v.safeParse(SCHEMA, document.toJS() ?? {});
  if (parsed.success) return { ...parsed.output, name };
  const [{ path: steps = [], message, expected }] = parsed.issues;
  const keys = steps.map(({ key }) => key);
  throw fault(
    offsetOf(document, keys),
    `${keys.join(".")}: ${expected === "never" ? "unknown key" : message}`,
  );
}
