// Imports that the compiler lets pass, and that fail when the code is bundled or run.
import { posix } from "node:path";
import * as ts from "typescript/ast";
import { attempt, type Gap } from "../../../base/errors";
import { Lines } from "../../../base/lines";
import type { Workspace } from "../../../base/workspace";
import type { Diagnostic } from "../../../checking/checker";
import { DECLARATIONS, JAVASCRIPT, SOURCE } from "../file-names";
import { isRequireCall } from "../nodes";
import { needsExactPaths } from "../project/node-esm";
import { matchingAliases } from "../project/options";
import { type Programs, type Unit, unitOf } from "../project/programs";
import { usersOfRemoved } from "./assets";
import { gapInGenerated } from "./gaps";

/** What a loader or a bundler may add to a path. */
const ENDINGS = ["", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".json", ".node", ".vue", ".svelte"];
const EXCUSED = /@ts-(ignore|expect-error)|@vite-ignore|webpackIgnore/;
const FILE_URL = /\bnew URL\(\s*["'`](\.{0,2}[^"'`$]+)["'`]\s*,\s*import\.meta\.url/g;

const RELATIVE = /^\.\.?(\/|$)/;

const absent = (specifier: string): string => `'${specifier}' does not exist.`;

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

/** The paths that the import may mean, if it names a file of the project that is loaded at run time. */
function targetsOf(
  { workspace }: Programs,
  { project }: Unit,
  path: string,
  node: ts.StringLiteralLikeNode,
): string[] {
  if (node.pos < 0 || isTypeOnly(node)) return [];
  const specifier = node.text.replace(/(?<=.)[?#].*/, "");
  const targets = RELATIVE.test(specifier)
    ? [posix.join(posix.dirname(path), specifier)]
    : matchingAliases(workspace, project.program.getCompilerOptions(), specifier);
  return targets.flatMap((target) => [target, attempt(() => decodeURI(target)) ?? target]);
}

function isRemoved(workspace: Workspace, path: string, targets: string[]): boolean {
  const isIn = (tree: Workspace): boolean => targets.some((target) => mayLoad(tree, target));
  // A .d.ts may take the place of a module that only types are imported from.
  const isDeclared = (target: string): boolean => workspace.exists(`${target.replace(SOURCE, "")}.d.ts`);
  const wasSource = (target: string): boolean =>
    workspace.original.exists(`${target.replace(SOURCE, "")}.ts`);
  const becameTypes =
    !JAVASCRIPT.test(path) && targets.some((target) => isDeclared(target) && wasSource(target));
  return !isIn(workspace) && isIn(workspace.original) && !becameTypes;
}

/** What is wrong with an import in a changed file. */
async function problemWith(
  programs: Programs,
  { project }: Unit,
  path: string,
  node: ts.StringLiteralLikeNode,
  targets: string[],
): Promise<string | undefined> {
  const { workspace } = programs;
  const isRelative = RELATIVE.test(node.text);
  if (!targets.some((target) => mayLoad(workspace, target))) {
    const lastLines = node.getSourceFile().text.slice(0, node.end).split("\n").slice(-2);
    // An alias may also stand for a module that a plugin makes up, but not one with an asset's extension.
    if (lastLines.some((line) => EXCUSED.test(line)) || !(isRelative || /\.\w+($|\?)/.test(node.text)))
      return undefined;
    const resolved = await project.program.getResolvedModuleFromModuleSpecifier(node);
    return resolved?.resolvedFileName ? undefined : absent(node.text);
  }
  if (!isRelative || isRequireCall(node.parent) || ts.isExternalModuleReference(node.parent))
    return undefined;
  const isExact = (target: string): boolean =>
    workspace.exists(target) || (!JAVASCRIPT.test(path) && SOURCE.test(target));
  if (targets.some(isExact) || !(await needsExactPaths(programs, path))) return undefined;
  return `Node cannot resolve '${node.text}': an ES module must name the file, with its extension.`;
}

/** Those in the changed files, and in the files that may import a removed one. */
export async function runtimeImportErrors(programs: Programs, changed: string[]): Promise<Diagnostic[]> {
  const { workspace } = programs;
  const edited = new Set(changed);
  const errors: Diagnostic[] = [];
  for (const path of new Set([...changed, ...(await usersOfRemoved(workspace, changed)).keys()])) {
    const unit = SOURCE.test(path) && !DECLARATIONS.test(path) ? unitOf(programs, path) : undefined;
    const file = await unit?.project.program.getSourceFile(workspace.absolute(path));
    if (!unit || !file) continue;
    const report = (offset: number, message: string, gap?: Gap): void =>
      void errors.push({
        path,
        ...new Lines(file.text).positionOf(offset),
        code: "unresolved-import",
        message,
        gap,
      });
    for (const node of file.imports as readonly ts.StringLiteralLikeNode[]) {
      const targets = targetsOf(programs, unit, path, node);
      if (isRemoved(workspace, path, targets)) report(node.getStart(), absent(node.text));
      else if (targets.length && edited.has(path)) {
        const message = await problemWith(programs, unit, path, node, targets);
        if (message) report(node.getStart(), message, await gapInGenerated(workspace, node.text, path));
      }
    }
    // Such a URL may also name a file that the code is about to write, so only a removal counts.
    for (const { 1: url = "", index } of file.text.matchAll(FILE_URL)) {
      const target = posix.join(posix.dirname(path), url);
      const isGone = workspace.original.exists(target) && !workspace.exists(target);
      if (isGone && ts.getTokenAtPosition(file, index).getStart() === index) report(index, absent(url));
    }
  }
  return errors;
}
