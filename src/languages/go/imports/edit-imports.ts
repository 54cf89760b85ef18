// Adds and removes one import. Go imports whole packages, so a NAME is the package's alias.
import { posix } from "node:path";
import { Failure } from "../../../base/errors";
import { alreadyBound, refuseIfBroken, requireForm, requirePlain } from "../../../refactor/import-edits";
import type { ImportEditor } from "../../../refactor/refactorings";
import type { ImportRequest } from "../../../semantics/imports";
import { Layout } from "../project/layout";
import { withTree } from "../tree";
import { type Import, rewriteImports, specOf } from "./import-block";

function importOf(request: ImportRequest): Import {
  requirePlain(request);
  const [first, second] = request.names;
  if (second || first?.alias)
    throw new Failure("Go imports whole packages; give at most one NAME, the alias");
  const name = request.alias ?? first?.name;
  requireForm(/^[\p{L}\p{N}_.~+/-]+$/u, request.module, "a Go import path");
  requireForm(/^(\.|[\p{L}_][\p{L}\p{N}_]*)$/u, name, "a Go name");
  return { name, path: request.module };
}

/** By convention a package is named after the last part of its path that is not a version. */
const localName = ({ name, path }: Import): string => name ?? posix.basename(path.replace(/[/.]v\d+$/, ""));

type Found<T> = T & { offset: number };

function topLevel(
  path: string,
  text: string,
): Promise<{ imports: Found<Import>[]; declared: Found<{ name: string }>[] }> {
  return withTree(text, (root) => {
    refuseIfBroken(path, root);
    const declarations = root.namedChildren
      .flatMap((node) => (/^(var|const|type)_declaration$/.test(node.type) ? node.namedChildren : node))
      .flatMap((node) => (node.type === "var_spec_list" ? node.namedChildren : node))
      .filter(({ type }) => type !== "method_declaration");
    return {
      imports: root
        .descendantsOfType("import_spec")
        .map((node) => ({ ...specOf(node), offset: node.startIndex })),
      declared: declarations
        .flatMap((node) => node.childrenForFieldName("name"))
        .map((node) => ({ name: node.text, offset: node.startIndex })),
    };
  });
}

export const addImport: ImportEditor = async ({ workspace }, path, request) => {
  const text = workspace.text(path);
  const added = importOf(request);
  const name = localName(added);
  const { imports, declared } = await topLevel(path, text);
  if (imports.some((each) => each.path === added.path && (name === "_" || localName(each) === name)))
    return text;
  const rival =
    imports.find((each) => localName(each) === name) ?? declared.find((each) => each.name === name);
  if (rival && !/^[_.]$/.test(name)) throw alreadyBound(path, text, name, rival.offset);
  const layout = await Layout.of(workspace);
  const folder = posix.dirname(path);
  const isOwn = (other: string): boolean => layout.modules.resolve(other, folder) !== undefined;
  return rewriteImports(text, { unused: [], added: [added], isOwn });
};

export const removeImport: ImportEditor = async ({ workspace }, path, request) => {
  const text = workspace.text(path);
  const gone = importOf(request);
  if (gone.path === "C") throw new Failure('the comment above import "C" is code; remove both with edit');
  const unused = (await topLevel(path, text)).imports
    .filter((each) => each.path === gone.path && (!gone.name || localName(each) === gone.name))
    .map(({ offset }) => offset);
  return unused.length ? rewriteImports(text, { unused, added: [], isOwn: () => false }) : text;
};
