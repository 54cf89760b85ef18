// Which edited functions have kept their inferred types. The compiler is asked, so that their users need no check.
import type * as Lsp from "vscode-languageserver-protocol";
import type { Context } from "../../../base/context";
import type { TextEdit } from "../../../base/edits";
import type { Range } from "../../../base/lines";
import type { Workspace } from "../../../base/workspace";
import { enclosing } from "../../../syntax/nodes";
import { withParser } from "../../../syntax/parser";
import { serverFor } from "../server/server";

interface Body extends Range {
  text: string;
  /** Where the function's name stands, and each attribute that it sets. */
  names: number[];
  /** Its statements that other code sees the effect of. */
  exits: string;
  declaresResult: boolean;
}

const EXITS = ["return_statement", "yield", "global_statement", "import_statement", "import_from_statement"];

/** By the text before each, from its classes down. Where two have the same, the later one counts. */
function bodiesIn(text: string): Promise<Map<string, Body>> {
  return withParser("python", (parse) => {
    const root = parse(text);
    const functions = root.hasError ? [] : root.descendantsOfType("function_definition");
    const bodies = functions.flatMap((node): [string, Body][] => {
      const [name, body] = ["name", "body"].map((field) => node.childForFieldName(field));
      const colon = node.children.find(({ type }) => type === ":");
      if (!name || !body || !colon || enclosing(node, ["function_definition"])) return [];
      const owner = enclosing(node, ["class_definition"])?.childForFieldName("name")?.text;
      const set = body
        .descendantsOfType("attribute")
        .filter(
          ({ parent, endIndex }) =>
            /assignment|pattern|for_/.test(parent?.type ?? "") &&
            /^(self|cls)\./.test(parent?.text ?? "") &&
            endIndex <= (parent?.childForFieldName("left")?.endIndex ?? Infinity),
        )
        .flatMap((each) => each.childForFieldName("attribute") ?? []);
      const range = { start: colon.endIndex, end: node.endIndex };
      return [
        [
          `${owner} ${text.slice(node.startIndex, range.start)}`,
          {
            ...range,
            text: text.slice(range.start, range.end),
            names: [name, ...set].map(({ startIndex }) => startIndex),
            exits: JSON.stringify(
              [...body.descendantsOfType(EXITS), ...set.map((each) => each.parent?.parent)].map(
                (each) => each?.text,
              ),
            ),
            declaresResult: node.childForFieldName("return_type") !== null,
          },
        ],
      ];
    });
    return new Map(bodies);
  });
}

/** An attribute is shown with the value that it has just been given, but others see only that value's class. */
const withoutLiterals = (type: string): string =>
  type.startsWith("(variable)")
    ? type
        .replace(/Literal\[-?\d+\]/g, "int")
        .replace(/Literal\['[^']*'\]/g, "str")
        .replace(/Literal\[(True|False)\]/g, "bool")
    : type;

async function typesAt(
  context: Context,
  workspace: Workspace,
  path: string,
  bodies: Body[],
): Promise<string[]> {
  const server = await serverFor(context, path);
  server.show(workspace, [path]);
  const types: string[] = [];
  for (const { names } of bodies) {
    const hovers = await Promise.all(
      names.map((offset) =>
        server.request<Lsp.Hover | null>("textDocument/hover", server.at(workspace, { path, offset })),
      ),
    );
    // The docstring comes after the type.
    types.push(
      hovers
        .map(
          (hover) => (hover?.contents as Lsp.MarkupContent | undefined)?.value.split("\n\n")[0] ?? "Unknown",
        )
        .map(withoutLiterals)
        .join("\n"),
    );
  }
  return types;
}

export interface Narrowed {
  /** The change, without the edits that no other file can see. */
  workspace: Workspace;
  /** What remains is all in the bodies of functions. */
  isInBodies: boolean;
}

export async function withoutUnseenEdits(context: Context, changed: string[]): Promise<Narrowed> {
  const { workspace } = context;
  const { original } = workspace;
  const [all, unseen] = [new Map<string, { edits: TextEdit[] }>(), new Map<string, { edits: TextEdit[] }>()];
  for (const path of changed.filter((each) => workspace.exists(each) && original.exists(each))) {
    const [before, after] = [
      await bodiesIn(original.read(path) ?? ""),
      await bodiesIn(workspace.read(path) ?? ""),
    ];
    const pairs = [...after].flatMap(([key, now]) => {
      const old = before.get(key);
      return old && old.text !== now.text
        ? { old, now, undo: { start: now.start, end: now.end, text: old.text } }
        : [];
    });
    all.set(path, { edits: pairs.map(({ undo }) => undo) });
    const asked = pairs.filter(
      ({ old, now }) => !now.declaresResult || old.names.length + now.names.length > 2,
    );
    if (!asked.length) continue;
    const oldTypes = await typesAt(
      context,
      original,
      path,
      asked.map(({ old }) => old),
    );
    const newTypes = await typesAt(
      context,
      workspace,
      path,
      asked.map(({ now }) => now),
    );
    // An unknown result may be known where the arguments are, so it counts as kept only if what gives it stays.
    const kept = asked.filter(
      ({ old, now }, i) =>
        oldTypes[i] === newTypes[i] &&
        (old.exits === now.exits || !/(->|\(variable\)).*Unknown|^Unknown/m.test(newTypes[i] ?? "")) &&
        !/\bglobal\b/.test(old.exits + now.exits),
    );
    unseen.set(path, { edits: kept.map(({ undo }) => undo) });
  }
  const without = (files: typeof all): Workspace => workspace.with({ files, isMechanical: true });
  const bare = without(all);
  return {
    workspace: without(unseen),
    isInBodies: changed.every((path) => bare.read(path) === original.read(path)),
  };
}
