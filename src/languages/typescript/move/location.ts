// Code whose meaning depends on where its file is.

import { posix } from "node:path";
import * as ts from "typescript/ast";
import { Refusal } from "../../../base/errors";
import { Lines } from "../../../base/lines";
import { pathText, say, type Wording } from "../../../base/message";
import type { Module } from "./modules";
import { nodesIn, referencesIn, walk } from "./references";
import { isLiteral, loadedBy, resolved } from "./specifiers";

export const placeOf = ({ path, file }: Module, node: ts.Node): Wording =>
  say`${pathText(path)}:${new Lines(file.text).lineAt(node.getStart())}`;

function dependsOnFolder(node: ts.Node): boolean {
  const loaded = loadedBy(node);
  if (loaded) return !isLiteral(loaded) && /^["'`]\./.test(loaded.getText());
  if (!ts.isPropertyAccessExpression(node) || !ts.isMetaProperty(node.expression)) return false;
  // The specifiers of these follow the move.
  const argument = loadedBy(node.parent);
  if ((argument && isLiteral(argument)) || /^(\w+\.)?createRequire\(/.test(node.parent.getText()))
    return false;
  return /^(url|dir|dirname|filename|path|resolve|glob)$/.test(node.name.text);
}

const AS_FOLDER = /^(\w+\.)?(dirname|createRequire)$/;

/** Whether only the folder is taken from the file's own path or URL at `node`. */
function givesFolder({ parent }: ts.Node): boolean {
  if (!ts.isCallExpression(parent) && !ts.isNewExpression(parent)) return false;
  const callee = parent.expression.getText();
  if (/^(\w+\.)?fileURLToPath$/.test(callee)) return givesFolder(parent);
  const isBeside =
    parent.arguments?.length === 2 && /^["'`](?!\$\{)[^"'`?#]/.test(parent.arguments[0]?.getText() ?? "");
  return callee === "URL" ? isBeside : AS_FOLDER.test(callee);
}

function dependsOnFile(node: ts.Node): boolean {
  if (!ts.isMetaProperty(node) || node.name.text !== "meta") return false;
  const member = ts.isPropertyAccessExpression(node.parent) ? node.parent.name.text : undefined;
  return (
    !member ||
    /^(main|file|hot)$/.test(member) ||
    (/^(url|filename|path)$/.test(member) && !givesFolder(node.parent))
  );
}

/** For code that leaves its file, even for one beside it. */
export function refuseIfBoundToFile(module: Module, statements: ts.Node[], to: string): void {
  const found = statements
    .flatMap(referencesIn)
    .filter(({ name }) => !module.declarations.has(name) && !module.imports.has(name))
    .filter(({ name, node }) =>
      name === "__filename" ? !givesFolder(node) : name === "module" && !module.isCommonJs,
    )
    .map(({ node }) => node);
  for (const node of nodesIn(statements).filter(dependsOnFile))
    found.push(ts.isPropertyAccessExpression(node.parent) ? node.parent : node);
  if (found[0])
    throw new Refusal(
      say`${found[0].getText()} at ${placeOf(module, found[0])} would mean another file in ${pathText(to)}; pass it in first`,
    );
}

export function refuseIfUnspellable(from: string, to: string): void {
  const [sign] = /["'`#?%\\\n]/.exec(posix.relative(posix.dirname(`/${from}`), `/${to}`)) ?? [];
  if (sign)
    throw new Refusal(
      say`an import cannot hold the ${JSON.stringify(sign)} of ${pathText(to)} as it is; choose another path`,
    );
}

/** The one of `targets` that a call names by a path that is no specifier, or by one that it computes. */
function reachedBy(
  module: Module,
  call: ts.CallExpression | ts.NewExpression,
  targets: string[],
): string | undefined {
  const { workspace, options, path, links } = module;
  const loaded = loadedBy(call);
  if (loaded && isLiteral(loaded)) return undefined;
  const head = loaded && /^["'`](\.[^"'`$]*\/)[^"'`$/]*(\$\{|["']\s*\+)/.exec(loaded.getText())?.[1];
  if (head) {
    const folder = posix.join(posix.dirname(path), head, ".");
    return targets.find((target) => posix.dirname(target) === folder && target !== path);
  }
  const given = [...(call.arguments ?? [])];
  const parts = given
    .filter((each) => isLiteral(each) && !links.some(({ node }) => node === each))
    .map((each) => each.getText().slice(1, -1));
  if (!parts.length) return undefined;
  const isBeside = /^(__dirname|import\.meta\.dirname)$/.test(given[0]?.getText() ?? "");
  const isRequired = /\bcreateRequire\(/.test(
    [call.expression, ...(module.declarations.get(call.expression.getText()) ?? [])]
      .map((each) => each.getText())
      .join(),
  );
  const found = (isBeside || isRequired) && resolved(workspace, options, path, `./${parts.join("/")}`);
  return targets.find((target) => target === found);
}

export function refuseIfReachedByPath(module: Module, targets: string[]): void {
  walk(module.file, (node) => {
    const target =
      (ts.isCallExpression(node) || ts.isNewExpression(node)) && reachedBy(module, node, targets);
    if (target)
      throw new Refusal(
        say`${placeOf(module, node)} may load ${pathText(target)} by a path that is not an import; change that first`,
      );
  });
}

export function refuseIfBoundToFolder(module: Module, statements: ts.Node[], to: string): void {
  if (posix.dirname(module.path) === posix.dirname(to)) return;
  const found = statements
    .flatMap(referencesIn)
    .filter(({ name }) => /^__(dir|file)name$/.test(name) && !module.declarations.has(name))
    .map(({ node }) => node);
  found.push(...nodesIn(statements).filter(dependsOnFolder));
  if (found[0])
    throw new Refusal(
      say`${found[0].getText().split("\n")[0]} at ${placeOf(module, found[0])} would mean something else in ${posix.dirname(to)}/; keep the folder, or pass the path in first`,
    );
}

/** For a file whose whole folder moves to another parent: only a path that climbs out means something else. */
export function climbsOut({ file, links }: Module): boolean {
  const climbs = (node: ts.Node): boolean =>
    /(^["'`]|\/)\.\.["'`/]/.test(node.getText()) && !links.some((link) => link.node === node);
  return (
    /dirname\((\w+\.)?(dirname\(|__dirname)/.test(file.text) ||
    nodesIn([file]).some((node) => (isLiteral(node) || ts.isTemplateHead(node)) && climbs(node))
  );
}
