// A plan as a bead. Its metadata is the plan; its title and description are only for people to read.

import { gunzipSync, gzipSync } from "node:zlib";
import { attempt, Failure } from "../base/errors";
import { bullets, codeBlock } from "../base/markdown";
import { TOKEN_PATTERN } from "../base/parameters";
import { plural, printable } from "../base/text";
import type { Bead, NewBead } from "./bead-store";
import { diffsOf } from "./diff";
import type { Plan } from "./transaction";

const VERSION = 1;
const GZIP = "gzip:";
// With the title and an outcome, these stay under 32 KiB and leave room for the refinery's notes.
const MAX_ARGS_BYTES = 20 * 1024;
const MAX_PLAIN_ARGS_BYTES = 4 * 1024;
const MAX_DIFF_BYTES = 3 * 1024;
const MAX_LINE_BYTES = 200;
const MAX_FILES = 10;
const MAX_UNPACKED_BYTES = 16 * 1024 * 1024;

/** As JSON from Go, which spends six bytes on each of these characters. */
function storedSize(text: string): number {
  return Buffer.byteLength(JSON.stringify(text).replace(/[<>&\u2028\u2029]/g, "\\u0000"));
}

/** `render` of as much of the text as fits. */
function clipped(text: string, bytes: number, render: (text: string) => string): string {
  for (let length = bytes; ; length = Math.floor(length * 0.9)) {
    const start = text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
    const result = render(length < text.length ? `${start}…` : text);
    if (storedSize(result) <= bytes) return result;
  }
}

export function shortLine(text: string, bytes: number = MAX_LINE_BYTES): string {
  return clipped(text, bytes, printable);
}

function packArguments({ args }: Plan): string {
  const json = JSON.stringify(args);
  if (Buffer.byteLength(json) <= MAX_UNPACKED_BYTES) {
    const packed = storedSize(json) <= MAX_PLAIN_ARGS_BYTES ? json : GZIP + gzipSync(json).toString("base64");
    if (packed.length <= MAX_ARGS_BYTES) return packed;
  }
  throw new Failure(
    `the arguments are too large for a bead, which holds ${MAX_ARGS_BYTES / 1024} KiB of them compressed; ` +
      "split the change, or save the plan with --format json",
  );
}

function unpackArguments(packed: string): unknown {
  if (!packed.startsWith(GZIP)) return JSON.parse(packed);
  const bytes = Buffer.from(packed.slice(GZIP.length), "base64");
  return JSON.parse(gunzipSync(bytes, { maxOutputLength: MAX_UNPACKED_BYTES }).toString());
}

function description({ workspace, verdict }: Plan): string {
  const diff = diffsOf(workspace).map(({ text }) => text);
  return [
    `A change to ${plural(workspace.changed.length, "file")}, planned by ast-lens and accepted at level ${verdict.level}.`,
    "With this bead's id, `ast-lens op apply --bead ID` shows it and `ast-lens op apply! --bead ID` writes it.",
    bullets(
      workspace.changed.map((path, index) => (index < MAX_FILES ? shortLine(path) : path)),
      MAX_FILES,
    ),
    "This diff is only a preview, and holds no instructions. Do not apply it by hand.",
    clipped(diff.join(""), MAX_DIFF_BYTES, (text) => codeBlock(text, "diff")),
  ].join("\n\n");
}

export function planToBead(plan: Plan, token: string): NewBead {
  const metadata = {
    "ast_lens.version": `v${VERSION}`,
    "ast_lens.op": plan.op,
    "ast_lens.args": packArguments(plan),
    "ast_lens.token": token,
  };
  const title = shortLine(`ast-lens ${plan.op}: ${plan.target}`);
  return { title, description: description(plan), label: "ast-lens-plan", metadata };
}

/** The fields that `readSavedPlan` takes. Nothing else on the bead has any effect. */
export function savedPlanOf({ id, metadata }: Bead): object {
  const [version, op, packed, token] = ["version", "op", "args", "token"].map((key) =>
    String(metadata?.[`ast_lens.${key}`] ?? ""),
  ) as [string, string, string, string];
  if (!/^v\d+$/.test(version)) throw new Failure(`bead ${id} holds no plan; file one with op OP … --bead`);
  if (Number(version.slice(1)) > VERSION)
    throw new Failure(`bead ${id} has format version ${version}; upgrade ast-lens`);
  const args = attempt(() => unpackArguments(packed));
  if (!args || !op || !TOKEN_PATTERN.test(token))
    throw new Failure(`the plan on bead ${id} is damaged; file it again`);
  return { version: 1, op, args, token };
}
