import { dirname, resolve } from "node:path";
import { Exit, Failure, MissingPath } from "../../base/errors";
import { codeBlock } from "../../base/markdown";
import { regexOption } from "../../base/parameters";
import { settingsFor } from "../../base/settings";
import { printable } from "../../base/text";
import { skipWasmOptimiser } from "../../syntax/parser";
import type { Command, Context } from "../command";
import { choose } from "./choose";
import { Finder, type Found, type Request } from "./find";
import { signatureOf, type View, viewOf } from "./view";

interface Asked {
  file?: string;
  symbols: string[];
  focus?: string;
  numbers?: boolean;
  full?: boolean;
  calls?: boolean;
}

const MAX_LISTED = 12;

function listing(found: Found[]): string[] {
  const more = found.length > MAX_LISTED ? [`and ${found.length - MAX_LISTED} more`] : [];
  return [...found.slice(0, MAX_LISTED).map(signatureOf), ...more];
}

async function withCalls(view: View, { path, entry }: Found, context: Context): Promise<View> {
  if (!entry) return view;
  const { callsOf } = await import("../graph-question");
  const [calls] = await callsOf(path, [`${entry.qualified}@${entry.symbol.startLine}`], context);
  return { json: { ...view.json, ...calls?.json }, text: `${view.text}\n${calls?.text.trimEnd()}` };
}

async function print({ file, symbols, focus, numbers, full, calls }: Asked, context: Context) {
  const pattern = focus === undefined ? undefined : regexOption("--focus", focus, "im");
  const results = await new Finder(context).findAll(file === undefined ? symbols : [file, ...symbols]);
  const requests = results.filter((result): result is Request => !(result instanceof Failure));
  const failures = results.filter((result) => result instanceof Failure);
  const views: View[] = [];
  const notes: string[] = [];
  const seen = new Set<unknown>();
  for (const request of requests) {
    const { printed, listed } = choose(request, requests);
    for (const found of printed.filter(({ entry, span }) => span || !entry || !seen.has(entry))) {
      seen.add(found.span ?? found.entry);
      const { sanitise: phrases } = await settingsFor(dirname(resolve(context.cwd, found.path)));
      const view = viewOf(found, { isFull: !!full, isNumbered: !!numbers, focus: pattern, phrases });
      views.push(calls ? await withCalls(view, found, context) : view);
    }
    const name = printable(request.selector);
    if (printed.length && listed.length) notes.push(`== other ${name}`, ...listing(listed));
    else if (listed.length) {
      const failure = new Failure(`${name} is ambiguous; name one as FILE:LINE`);
      failures.push(Object.assign(failure, { details: listing(listed).map(printable) }));
    }
  }
  return { views, notes, failures };
}

export const show: Command<Asked> = {
  name: "show",
  summary: "Print the source of symbols, from any files",
  example: "Ledger.post openLedger src/money.ts:10-40 --focus 'retry|timeout'",
  parameters: [
    { name: "file", positional: true, optional: true, isPath: true, help: "where to look first" },
    {
      name: "symbols",
      type: "list",
      positional: true,
      placeholder: "SYMBOL",
      help: "name, Class.method, FILE:name, FILE:START-END, a heading or a key path",
    },
    { name: "focus", placeholder: "REGEX", help: "fold long symbols around the lines that match" },
    { name: "numbers", short: "n", type: "flag", help: "number the lines" },
    { name: "full", type: "flag", help: "whole docs, and the source even of a very large class" },
    { name: "calls", type: "flag", help: "also list each symbol's callers and callees" },
  ],
  async run(asked, context) {
    if (!context.session) skipWasmOptimiser();
    const { views, notes, failures } = await print(asked, context);
    const texts = [...views.map(({ text }) => text), ...notes];
    const isJson = context.format === "json";
    return {
      output: isJson
        ? views.map(({ json }) => `${JSON.stringify(json)}\n`).join("")
        : texts.length
          ? `${codeBlock(texts.join("\n"))}\n`
          : "",
      messages: [
        ...failures.flatMap(({ message, details }) => [message, ...details.map(String)]),
        ...(isJson ? notes.map(printable) : []),
      ],
      missing: failures.filter((failure) => failure instanceof MissingPath),
      exitCode: failures.length ? Exit.badInput : Exit.done,
    };
  },
};
