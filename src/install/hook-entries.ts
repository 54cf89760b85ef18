// Our entries under `hooks` in a JSON settings file. All else in the file stays as it is.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  applyEdits,
  findNodeAtLocation,
  type JSONPath,
  modify,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { HOOK_MARKER } from "../agents/claude-hooks";
import { lineEndingOf } from "../base/edits";
import { Failure } from "../base/errors";
import { packageRoot } from "../base/folders";
import { Lines } from "../base/lines";

interface Entry {
  matcher?: string;
  hooks?: { command?: unknown }[];
}
export type Hooks = Record<string, Entry[]>;

/** Tells one install's commands from all others. */
export type Owns = (command: string) => boolean;

const isAgentHook: Owns = (command) => command.includes(HOOK_MARKER) && !command.includes("$GC_CITY");

const isObject = (value: unknown): boolean =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const handlersOf = (entry: Entry | null): NonNullable<Entry["hooks"]> =>
  Array.isArray(entry?.hooks) ? entry.hooks : [];

const commandsOf = (entry: Entry | null): string[] =>
  handlersOf(entry).map((handler) => String(handler?.command));

function hooksIn(text: string, path: string): Hooks {
  const errors: ParseError[] = [];
  const settings = text.trim() ? parse(text, errors, { allowTrailingComma: true }) : {};
  const [error] = errors;
  if (error)
    throw new Failure(
      `${path}:${new Lines(text).lineAt(error.offset)}: not valid JSON (${printParseErrorCode(error.error)}); correct the file`,
    );
  const hooks = settings?.hooks ?? {};
  // Gemini CLI keeps switches among the lists.
  for (const name of ["enabled", "notifications"]) if (typeof hooks[name] === "boolean") hooks[name] = [];
  if (!isObject(settings) || !isObject(hooks) || !Object.values(hooks).every(Array.isArray))
    throw new Failure(`${path}: expected an object whose "hooks" holds lists; correct the file`);
  return hooks;
}

/** The plugin's own entries, with another command. */
export function hooksRunning(command: string): Hooks {
  const text = readFileSync(join(packageRoot, "hooks", "hooks.json"), "utf8");
  return JSON.parse(text, (key, value) => (key === "command" ? command : value)).hooks;
}

export function ourCommands(text: string, path: string, owns: Owns = isAgentHook): string[] {
  return [...new Set(Object.values(hooksIn(text, path)).flat().flatMap(commandsOf).filter(owns))];
}

/** Only the inserted value is laid out: the library's own formatting would reflow its neighbours. */
function inserted(text: string, at: JSONPath, value: unknown): string {
  const [edit] = modify(text, at, "\0", {});
  if (!edit) return text;
  const eol = lineEndingOf(text);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const isOneLine = !text.trim().includes("\n") && text.trim() !== "{}";
  const indent = eol + unit.repeat(at.length);
  const json = isOneLine ? JSON.stringify(value) : JSON.stringify(value, null, unit).replaceAll("\n", indent);
  const content = edit.content.replace(JSON.stringify("\0"), () => json);
  if (isOneLine || edit.length) return applyEdits(text, [{ ...edit, content }]);
  const isFirst = !content.startsWith(",");
  const closing =
    isFirst && !/^[ \t]*\r?\n/.test(text.slice(edit.offset)) ? eol + unit.repeat(at.length - 1) : "";
  return applyEdits(text, [
    { ...edit, content: isFirst ? indent + content + closing : `,${indent}${content.slice(1)}` },
  ]);
}

/** Takes out the value, the space before it and one comma. The library's removal would take comments too. */
function removed(text: string, at: JSONPath): string {
  const value = findNodeAtLocation(parseTree(text) as Node, at) as Node;
  const node = value.parent?.type === "property" ? value.parent : value;
  const siblings = node.parent?.children as Node[];
  const commaAfter = ({ offset, length }: Node): number | undefined => {
    const gap = /^(?:\s|\/\/.*\n|\/\*[\s\S]*?\*\/)*,/.exec(text.slice(offset + length))?.[0];
    return gap ? offset + length + gap.length - 1 : undefined;
  };
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = previous ? commaAfter(previous) : commaAfter(node);
  const start = text.slice(0, node.offset).trimEnd().length;
  const end = node.offset + node.length;
  // A line comment before it needs its line break.
  const from =
    /\/\/[^\n"]*$/.test(text.slice(0, start)) && !/^,?[ \t]*\r?\n/.test(text.slice(end))
      ? node.offset
      : start;
  const cuts = [
    { offset: from, length: end - from },
    ...(comma === undefined ? [] : [{ offset: comma, length: 1 }]),
  ];
  return applyEdits(
    text,
    cuts.map((cut) => ({ ...cut, content: "" })),
  );
}

/** The outermost thing around one of our handlers that holds nothing else. */
function firstOfOurs(hooks: Hooks, owns: Owns): JSONPath | undefined {
  for (const [event, entries] of Object.entries(hooks))
    for (const [index, entry] of entries.entries()) {
      const handler = commandsOf(entry).findIndex(owns);
      if (handler < 0) continue;
      const path = ["hooks", event, index, "hooks", handler];
      if (handlersOf(entry).length > 1) return path;
      return path.slice(0, entries.length > 1 ? 3 : Object.keys(hooks).length > 1 ? 2 : 1);
    }
  return undefined;
}

export function withoutOurHooks(text: string, path: string, owns: Owns = isAgentHook): string {
  const at = firstOfOurs(hooksIn(text, path), owns);
  return at ? withoutOurHooks(removed(text, at), path, owns) : text;
}

export function withOurHooks(text: string, path: string, wanted: Hooks, owns: Owns = isAgentHook): string {
  const present = Object.entries(hooksIn(text, path))
    .map(([event, entries]) => [event, entries.filter((entry) => commandsOf(entry).some(owns))] as const)
    .filter(([, entries]) => entries.length);
  if (isDeepStrictEqual(JSON.parse(JSON.stringify(Object.fromEntries(present))), wanted)) return text;

  let result = text.trim() ? withoutOurHooks(text, path, owns) : "{}\n";
  if (!parse(result).hooks) return inserted(result, ["hooks"], wanted);
  for (const [event, entries] of Object.entries(wanted))
    if (hooksIn(result, path)[event])
      for (const entry of entries) result = inserted(result, ["hooks", event, -1], entry);
    else result = inserted(result, ["hooks", event], entries);
  return result;
}
