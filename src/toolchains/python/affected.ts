// Which files a change can break.
import { posix } from "node:path";
import type { Workspace } from "../../base/workspace";
import type { Node } from "../../languages/language";
import { withParser } from "../../syntax/parser";
import { modulePath } from "./layout";

/** It also matches in strings, which at worst has a file checked needlessly. */
const IMPORT = /(?:\bfrom\b[ \t]*([.\p{ID_Continue}]+)[ \t]*)?\bimport\b[ \t]*(\([^()]*\)|[^\n;]*)/gu;

/** The modules that a file may import: `a/b` for an absolute import, and `/folder/a/b` for a relative one. */
function importsOf(path: string, text: string): string[] {
  const code = text.replace(/#.*/g, "").replace(/\\\r?\n/g, " ");
  return [...code.matchAll(IMPORT)].flatMap(([, from, list = ""]) => {
    const names = list.split(",").flatMap((item) => /[.\p{ID_Continue}]+/u.exec(item) ?? []);
    if (!from)
      return names.flatMap((name) => name.split(".").map((_, i, parts) => parts.slice(0, i + 1).join("/")));
    const dotted = from.replace(/^\.+/, "");
    const dots = from.length - dotted.length;
    const module = posix.join(dots ? `/${path}${"/..".repeat(dots)}` : "", dotted.replaceAll(".", "/"));
    return [module, ...names.map((name) => posix.join(module, name))];
  });
}

/** `changed`, and those of `sources` that import one of them at any distance. */
export function withImporters(workspace: Workspace, sources: string[], changed: string[]): Set<string> {
  const importers = new Map<string, string[]>();
  for (const path of changed.length ? sources : [])
    for (const module of importsOf(path, workspace.read(path) ?? "")) {
      if (!importers.has(module)) importers.set(module, []);
      importers.get(module)?.push(path);
    }
  const reached = new Set(changed);
  for (const path of reached) {
    const parts = modulePath(path).split("/");
    // Any folder above it may be on the import path.
    for (const module of [posix.join("/", ...parts), ...parts.map((_, i) => parts.slice(i).join("/"))]) {
      for (const importer of importers.get(module) ?? []) reached.add(importer);
      importers.delete(module);
    }
  }
  return reached;
}

/** Whether other files learn nothing from a function's body: no type, attribute, global or abstractness. */
function isOpaque(definition: Node, body: Node): boolean {
  const assigns = body.descendantsOfType(["assignment", "for_statement", "as_pattern_target"]);
  const targets = assigns.map((node) => node.childForFieldName("left") ?? node);
  return (
    definition.childForFieldName("return_type") !== null &&
    body.descendantsOfType(["yield", "global_statement"]).length === 0 &&
    !targets.some((target) => target.text.includes(".")) &&
    !/^(\.\.\.|pass\b|raise\b|[rR]?["'])/.test(
      body.namedChildren.findLast((child) => child.type !== "comment")?.text ?? "pass",
    )
  );
}

function withoutOpaqueBodies(text: string): Promise<string> {
  return withParser("python", (parse) => {
    const root = parse(text);
    let [kept, at] = ["", 0];
    for (const definition of root.hasError ? [] : root.descendantsOfType("function_definition")) {
      const body = definition.childForFieldName("body") as Node;
      if (definition.startIndex < at || !isOpaque(definition, body)) continue;
      kept += `${text.slice(at, body.startIndex)}\0`;
      at = body.endIndex;
    }
    return kept + text.slice(at);
  });
}

/** Whether the pending change to a file can be seen from other files. */
export async function changesInterface(workspace: Workspace, path: string): Promise<boolean> {
  const [before, after] = [workspace.original.read(path), workspace.read(path)];
  if (before === after) return false;
  if (before === undefined || after === undefined) return true;
  return (await withoutOpaqueBodies(before)) !== (await withoutOpaqueBodies(after));
}
