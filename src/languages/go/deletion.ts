// Deleting Go.

import { posix } from "node:path";
import type { Context } from "../../base/context";
import type { Workspace } from "../../base/workspace";
import type { DeletionRules } from "../../refactor/deleting";
import { evaluated } from "../../semantics/effects";
import { type ModelledFile, readModelled } from "../../semantics/model";
import { declarationOf, isImported } from "../../semantics/scopes";
import type { Syntax } from "../../syntax/tree";
import { rewriteImports } from "./imports/import-block";
import { registering } from "./imports/registering";
import { model } from "./model";
import { sourcesOf } from "./move/facts";
import { outline } from "./outline";
import { Layout } from "./project/layout";

const PURE_CALL =
  /^(make|new|append|min|max|string|errors\.New|fmt\.(Errorf|Sprint\w*)|regexp\.MustCompile|reflect\.Type(Of|For)\b.*|sync\.Once\w+|(strings|bytes|math|strconv|path|big)\.\w+|time\.Duration)$/;
const DIRECTIVE = /^\/\/(export |go:(linkname|wasmexport))/m;

/** The names before a dot that are packages, or that the file does not declare. */
function qualifiersIn({ root }: ModelledFile): Set<string> {
  const names = root.find("selector_expression qualified_type").map(({ children }) => children[0] as Syntax);
  const isOuter = (name: Syntax): boolean => {
    const declaration = declarationOf(name);
    return !declaration || isImported(declaration);
  };
  return new Set(
    names.filter((name) => /identifier$/.test(name.type) && isOuter(name)).map(({ text }) => text),
  );
}

/** The paths of the packages whose names the file uses without a qualifier. Only the type checker knows. */
async function unqualifiedIn(context: Context, path: string): Promise<Set<string>> {
  const layout = await Layout.of(context.workspace);
  const file = layout.file(path);
  const [source] = file?.imports.some(({ name }) => name === ".")
    ? await sourcesOf(context, layout, [file])
    : [];
  return new Set(source?.uses.filter(({ qualifier }) => !qualifier).map(({ from }) => from));
}

async function withoutOrphanedImports(context: Context, path: string, before: Workspace): Promise<string> {
  const { workspace } = context;
  const read = (from: Workspace): Promise<ModelledFile> =>
    readModelled(path, from.text(path), outline, model);
  const file = await read(workspace);
  const [used, stillUsed] = [qualifiersIn(await read(before)), qualifiersIn(file)];
  const stillBare = await unqualifiedIn(context, path);
  const bare = await unqualifiedIn({ ...context, workspace: before }, path);
  const isOrphaned = (spec: Syntax): boolean => {
    const imported = spec.get("path")?.text.slice(1, -1) ?? "";
    if (bare.has(imported) && spec.text.startsWith(".")) return !stillBare.has(imported);
    const name = (spec.get("name") ?? spec.children.find(({ impliedName }) => impliedName))?.text ?? "";
    // A package's name may differ from its folder's, as `yaml` does from `go-yaml`.
    const isMeant = (qualifier: string): boolean =>
      used.has(name) || spec.get("name")
        ? qualifier === name
        : imported.split("/").slice(-2).join("").replace(/\W/g, "").includes(qualifier) &&
          !file.names.get(qualifier)?.some(isImported);
    const qualifiers = [...used].filter(isMeant);
    return imported !== "C" && qualifiers.length > 0 && !qualifiers.every((each) => stillUsed.has(each));
  };
  const unused = file.root
    .find("import_spec")
    .filter(isOrphaned)
    .map(({ start }) => start);
  if (!unused.length) return file.text;
  return rewriteImports(file.text, {
    unused,
    added: [],
    isOwn: () => false,
    mustLoad: await registering(workspace, path),
  });
}

export const deletion: DeletionRules = {
  rejectsUnusedImports: () => true,
  withoutOrphanedImports,
  async homesOf(workspace, file) {
    const clause = model.packageOf?.(file) ?? "";
    const isMember = (path: string): boolean =>
      path.endsWith(".go") &&
      posix.dirname(path) === posix.dirname(file.path) &&
      /^package \S+/m.exec(workspace.read(path) ?? "")?.[0] === clause;
    return (await workspace.files()).filter(isMember);
  },
  isVisibleIn: ({ file }, path) =>
    /\.(go|s|c)$/.test(path) && posix.dirname(path) === posix.dirname(file.path),
  mustStay(_, { file, name, start }) {
    if (/^(main|init)$/.test(name.text) || DIRECTIVE.test(file.text.slice(start, name.start))) return true;
    const value = name.standsIn("var_spec") ? name.parent?.get("value") : undefined;
    return (value ? evaluated(value) : []).some(
      (part) => model.hasEffect(part) && !PURE_CALL.test(part.get("function")?.text ?? ""),
    );
  },
};
