// The arguments that add-import and remove-import share.

import type { ChangeSet } from "../base/change-set";
import type { Context } from "../base/context";
import { editsBetween } from "../base/edits";
import { Failure } from "../base/errors";
import { pathText, say } from "../base/message";
import type { Parameter } from "../base/parameters";
import { printable } from "../base/text";
import type { ImportedName, ImportRequest } from "../semantics/imports";
import { FILE } from "./op";
import { refactoringFor } from "./refactoring";

export interface ImportArguments {
  file: string;
  module: string;
  names?: string[];
  default?: string;
  namespace?: string;
  type?: boolean;
}

export const IMPORT_PARAMETERS: Parameter[] = [
  FILE,
  { name: "module", positional: true, help: "as an import spells it, without quotes; or MODULE as ALIAS" },
  {
    name: "names",
    type: "list",
    positional: true,
    optional: true,
    placeholder: "NAME",
    help: "NAME or NAME as ALIAS; in Go, the package's alias",
  },
  { name: "default", placeholder: "NAME", help: "TS and JS: the default export, under this name" },
  { name: "namespace", placeholder: "NAME", help: "the whole module, under this name" },
  { name: "type", type: "flag", help: "TS: types only" },
];

/** `a as b` may come as one word or as three. */
function requestOf(args: ImportArguments): ImportRequest {
  const [, module = args.module, alias] = /^(\S+) as (\S+)$/.exec(args.module) ?? [];
  if (!module.trim() || printable(module) !== module || module.includes("\\"))
    throw new Failure("MODULE must be one line of visible text, with / between its folders");
  const whole: ImportedName = { name: module, alias: args.namespace ?? alias };
  const names = new Map<string, ImportedName>();
  const words = (args.names ?? []).flatMap((word) => word.trim().split(/\s*,\s*|\s+/)).filter(Boolean);
  const listed: ImportedName[] = [];
  for (let word = words.shift(); word; word = words.shift()) {
    const last = listed.at(-1) ?? whole;
    if (word !== "as") listed.push({ name: word });
    else if (words.length && !last.alias) last.alias = words.shift();
    else throw new Failure('"as" must stand between a name and its alias');
  }
  for (const each of listed) {
    const local = each.alias === "_" ? each.name : (each.alias ?? each.name);
    if ((names.get(local) ?? each).name !== each.name)
      throw new Failure(`two names would be called ${local}`);
    names.set(local, each);
  }
  return {
    module,
    alias: whole.alias,
    names: [...names.values()],
    defaultName: args.default,
    isType: args.type,
  };
}

export async function importChange(
  ability: "addImport" | "removeImport",
  op: string,
  args: ImportArguments,
  context: Context,
): Promise<ChangeSet> {
  const request = requestOf(args);
  const text = context.workspace.text(args.file);
  const edits = editsBetween(
    text,
    await (await refactoringFor(args.file, "editImports", op))[ability](context, args.file, request),
  );
  const isMissing = ability === "removeImport" && !edits.length;
  return {
    target: say`the import of ${request.module} in ${pathText(args.file)}`,
    files: new Map([[args.file, { edits }]]),
    warnings: isMissing ? [say`${pathText(args.file)} has no such import from ${args.module}`] : [],
  };
}
