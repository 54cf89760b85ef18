// Imports that the compiler lets pass, and that fail when the code is bundled or run.
import { posix } from "node:path";
import * as ts from "typescript/ast";
import { attempt } from "../../base/errors";
import { Lines } from "../../base/lines";
import type { Workspace } from "../../base/workspace";
import type { Diagnostic } from "../toolchain";
import { usersOfRemoved } from "./assets";
import { DECLARATIONS, JAVASCRIPT, SOURCE } from "./file-names";
import { needsExactPaths } from "./node-esm";
import { isRequireCall } from "./nodes";
import { matchingAliases } from "./options";
import { type Programs, type Unit, unitOf } from "./programs";

/** What a loader or a bundler may add to a path. */
const ENDINGS = ["", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".json", ".node", ".vue", ".svelte"];
const EXCUSED = /@ts-(ignore|expect-error)|@vite-ignore|webpackIgnore/;
const FILE_URL = /\bnew URL\(\s*["'`](\.{0,2}[^"'`$]+)["'`]\s*,\s*import\.meta\.url/g;

function mayLoad(workspace: Workspace, target: string): boolean {
  const isThere = (path: string): boolean => ENDINGS.some((ending) => workspace.exists(path + ending));
  const source = target.replace(/\.([cm]?)jsx?$/, ".$1ts");
  return [target, source, `${source}x`, `${target}/index`, `${target}/package`].some(isThere);
}

function isTypeOnly({ parent }: ts.Node): boolean {
  if (ts.isImportDeclaration(parent)) return parent.importClause?.phaseModifier === ts.SyntaxKind.TypeKeyword;
  if (ts.isExportDeclaration(parent)) return parent.isTypeOnly;
  return !ts.isCallExpression(parent) && !ts.isExternalModuleReference(parent);
}

async function problemWith(
  programs: Programs,
  { project }: Unit,
  path: string,
  node: ts.StringLiteralLikeNode,
  lines: Lines,
): Promise<string | undefined> {
  const { workspace } = programs;
  const specifier = node.text.replace(/(?<=.)[?#].*/, "");
  const isRelative = /^\.\.?(\/|$)/.test(specifier);
  const targets = isRelative
    ? [posix.join(posix.dirname(path), specifier)]
    : matchingAliases(workspace, project.program.getCompilerOptions(), specifier);
  const [first] = targets;
  if (!first || isTypeOnly(node)) return undefined;
  if (
    !targets.some(
      (target) =>
        mayLoad(workspace, target) || mayLoad(workspace, attempt(() => decodeURI(target)) ?? target),
    )
  ) {
    if (targets.some((target) => mayLoad(workspace.original, target))) {
      const isSource = targets.some((target) => mayLoad(workspace, `${target.replace(SOURCE, "")}.d`));
      // A .d.ts may take the place of a module that only types are imported from.
      if (!isSource || JAVASCRIPT.test(path)) return `'${node.text}' does not exist.`;
    }
    const line = lines.lineAt(node.getStart());
    if (EXCUSED.test(lines.slice(Math.max(line - 1, 1), line))) return undefined;
    const isResolved = await project.program.getResolvedModuleFromModuleSpecifier(node);
    // An alias may also stand for a module that a plugin makes up, but not one with an asset's extension.
    const isFile = isRelative || /\.\w+$/.test(specifier);
    return isFile && !isResolved?.resolvedFileName ? `'${node.text}' does not exist.` : undefined;
  }
  if (!isRelative || isRequireCall(node.parent) || ts.isExternalModuleReference(node.parent))
    return undefined;
  const isExact = workspace.exists(first) || (!JAVASCRIPT.test(path) && SOURCE.test(first));
  if (isExact || !(await needsExactPaths(programs, path))) return undefined;
  return `Node cannot resolve '${node.text}': an ES module must name the file, with its extension.`;
}

/** Those in the changed files, and in the files that may import a removed one. */
export async function runtimeImportErrors(
  programs: Programs,
  changed: string[],
  only: string[] | undefined,
): Promise<Diagnostic[]> {
  const { workspace } = programs;
  const paths = new Set(only ?? [...changed, ...(await usersOfRemoved(workspace, changed)).keys()]);
  const errors: Diagnostic[] = [];
  for (const path of paths) {
    const unit = SOURCE.test(path) && !DECLARATIONS.test(path) ? unitOf(programs, path) : undefined;
    const file = await unit?.project.program.getSourceFile(workspace.absolute(path));
    if (!unit || !file) continue;
    const lines = new Lines(file.text);
    const report = (offset: number, message: string): void =>
      void errors.push({ path, ...lines.positionOf(offset), code: "unresolved-import", message });
    for (const node of file.imports as readonly ts.StringLiteralLikeNode[]) {
      const message = node.pos >= 0 && (await problemWith(programs, unit, path, node, lines));
      if (message) report(node.getStart(), message);
    }
    // Such a URL may also name a file that the code is about to write.
    for (const { 1: url = "", index } of file.text.matchAll(FILE_URL)) {
      const target = posix.join(posix.dirname(path), url);
      const isCode = ts.getTokenAtPosition(file, index).getStart() === index;
      if (isCode && workspace.original.exists(target) && !workspace.exists(target))
        report(index, `'${url}' does not exist.`);
    }
  }
  return errors;
}
