// Module specifiers: where a file has them, which file each one means, and how to write one for another file.

import { posix } from "node:path";
import * as ts from "typescript/ast";
import { type CompilerOptions, ModuleKind } from "typescript/async";
import { remembered } from "../../../base/maps";
import { foldersAbove } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { DECLARATIONS, JAVASCRIPT, SOURCE, stemOf } from "../file-names";
import type { Aliases } from "../modules";
import { aliasesFrom, isRelative, relativePath, ScriptModules } from "../modules";
import type { Module, Written } from "./modules";
import { walk } from "./references";

const LOADER =
  /^(import|require(\.resolve)?|import\.meta\.resolve|(vi|jest)\.(\w*[mM]ock\w*|\w+Actual)|mock\.module|proxyquire)$/;

export const isLiteral = (node: ts.Node): boolean =>
  ts.isStringLiteral(node) || ts.isNoSubstitutionTemplateLiteral(node);

/** The argument that names a file, in a call that loads or mocks a module or makes a URL beside this file. */
export function loadedBy(node: ts.Node): ts.Node | undefined {
  if (ts.isCallExpression(node))
    return LOADER.test(node.expression.getText()) ? node.arguments[0] : undefined;
  if (!ts.isNewExpression(node) || node.expression.getText() !== "URL") return undefined;
  return node.arguments?.[1]?.getText() === "import.meta.url" ? node.arguments[0] : undefined;
}

export function literalsOf(file: ts.SourceFile): ts.Node[] {
  const found: ts.Node[] = [...file.imports];
  walk(file, (node) => {
    const literal = ts.isModuleDeclaration(node) ? node.name : loadedBy(node);
    if (literal && isLiteral(literal)) found.push(literal);
  });
  const written = found.filter((node) => node.pos >= 0 && node.end > node.pos);
  return [...new Map(written.map((node) => [node.end, node])).values()].sort((a, b) => a.end - b.end);
}

/** `target` with the kind of ending that `like` has. */
function withEnding(target: string, home: Module, like: Written | undefined): string {
  if (!SOURCE.test(target)) return target;
  if (like && /\.[cm]?tsx?$/.test(like.specifier) && !DECLARATIONS.test(target)) return target;
  const { module = 0 } = home.options;
  const isStrict = module >= ModuleKind.Node16 && module <= ModuleKind.NodeNext;
  const needsEnding = !home.isCommonJs && (isStrict || JAVASCRIPT.test(home.path));
  const kind = /\.([cm])[jt]s$/.exec(target)?.[1] ?? "";
  if (kind || (like ? JAVASCRIPT.test(like.specifier) : needsEnding))
    return JAVASCRIPT.test(target) ? target : `${stemOf(target)}.${kind}js`;
  return /\/index$/.test(like?.specifier ?? "") ? stemOf(target) : stemOf(target).replace(/(^|\/)index$/, "");
}

/** How a file at `importer` names `target`, in the manner of `like`, which is one of the links of `home`. */
export function specifierFor(
  home: Module,
  importer: string,
  target: string,
  like: Written | undefined,
): string {
  const { workspace } = home;
  const short = withEnding(target, home, like);
  // A file beside a folder wins over the folder's index.
  const isHidden =
    short.length < stemOf(target).length && (modulesIn(workspace).fileAt(short) ?? target) !== target;
  const path = isHidden ? stemOf(target) : short;
  if (like && !isRelative(like.specifier)) {
    const aliases = [...aliasesOf(home.options), ...subpathImports(workspace, importer)].filter(([pattern]) =>
      pattern.includes("*"),
    );
    const own = aliases.filter(([pattern]) => wildcardIn(pattern, like.specifier) !== undefined);
    for (const [pattern, place] of [...own, ...aliases]) {
      const named = place.endsWith("*")
        ? path
        : JAVASCRIPT.test(place)
          ? target.replace(/ts(x?)$/, "js$1")
          : target;
      const part = wildcardIn(place, workspace.absolute(named));
      if (part) return pattern.replace("*", () => part);
    }
  }
  return relativePath(importer, path).replace(/^\.\/$/, ".");
}

/** The specifier of `link` once the code that holds it is at `importer`. */
export function rebased(home: Module, link: Written, importer: string): string {
  const { specifier } = link;
  if (!isRelative(specifier) || posix.dirname(importer) === posix.dirname(home.path)) return specifier;
  const place = posix.join(posix.dirname(home.path), specifier);
  const path = relativePath(importer, place).replace(/\/$/, "");
  const isFolderOfImporter = /^[./]+$/.test(path) && link.target && stemOf(link.target) === place;
  if (isFolderOfImporter) return `${path === "." ? "" : `${path}/`}../${posix.basename(place)}`;
  return specifier.endsWith("/") ? `${path}/` : path;
}

function wildcardIn(pattern: string, text: string): string | undefined {
  const [head = "", tail] = pattern.split("*");
  if (tail === undefined) return pattern === text ? "" : undefined;
  return text.startsWith(head) && text.endsWith(tail)
    ? text.slice(head.length, text.length - tail.length)
    : undefined;
}

const aliasesOf = ({ paths = {} }: CompilerOptions): [string, string][] =>
  Object.entries(paths)
    .flatMap(([pattern, targets]) => (targets ?? []).map((target): [string, string] => [pattern, target]))
    .sort(([a], [b]) => b.length - a.length);

/** The `imports` of the nearest package.json, as patterns and absolute paths. */
function subpathImports(workspace: Workspace, importer: string): [string, string][] {
  const modules = modulesIn(workspace);
  const folder = foldersAbove(importer).find((above) => modules.manifestIn(above)) ?? ".";
  const leaves = (value: unknown): string[] =>
    typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(leaves);
  return Object.entries(modules.manifestIn(folder)?.imports ?? {}).flatMap(([pattern, value]) =>
    leaves(value).map((place): [string, string] => [pattern, workspace.absolute(posix.join(folder, place))]),
  );
}

const resolvers = new WeakMap<Workspace, ScriptModules>();
const matchers = new WeakMap<CompilerOptions, Aliases | undefined>();
const modulesIn = (workspace: Workspace): ScriptModules =>
  remembered(resolvers, workspace, () => new ScriptModules(workspace));

export function resolved(
  workspace: Workspace,
  options: CompilerOptions,
  importer: string,
  specifier: string,
): string | undefined {
  return modulesIn(workspace).resolve(
    importer,
    specifier,
    remembered(matchers, options, () => aliasesFrom(options.paths)),
  );
}
