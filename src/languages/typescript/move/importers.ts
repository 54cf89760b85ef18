// Points the users of moved declarations at the destination.

import * as ts from "typescript/ast";
import { Refusal } from "../../../base/errors";
import { pathText, say, type Wording } from "../../../base/message";
import { type Binding, rangeOf } from "../imports/bound-names";
import { bindingsIn } from "../imports/edit-imports";
import { isJsxRuntimeExport } from "../jsx-callers";
import { isRelative } from "../modules";
import { isNameOfParent } from "../nodes";
import { completerOf, runsCode } from "./effects";
import { type Export, starOf } from "./exports";
import { placeOf } from "./location";
import { holds, type Link, loadingOf, type Module, phaseOf } from "./modules";
import type { Move } from "./move";
import { isAssigned, nodesIn, referencesIn } from "./references";

const movedAs = (move: Move, name: string | undefined): Export | undefined =>
  move.exports.find((each) => each.name === name && name !== "*");

function memberOf({ parent }: ts.Node): string | undefined {
  if (ts.isPropertyAccessExpression(parent)) return parent.name.text;
  return ts.isQualifiedName(parent) ? parent.right.text : undefined;
}

/** Turns `ns.f` into `f`. False if the namespace must go on having it. */
function followNamespace(move: Move, module: Module, binding: Binding, specifier: string): boolean {
  const uses = module.statements.flatMap(referencesIn).filter(({ name }) => name === binding.local);
  const moved = uses.filter(({ node }) => movedAs(move, memberOf(node)));
  const members = new Set(moved.map(({ node }) => memberOf(node) as string));
  const isTaken =
    members.has("default") ||
    nodesIn([module.file]).some(
      (node) => ts.isIdentifier(node) && members.has(node.text) && memberOf(node) !== node.text,
    );
  // Called as a member, a function gets the module as `this`.
  const usesThis = move.statements.some(
    (each) => !ts.isClassDeclaration(each) && /\bthis[.[]/.test(each.getText()),
  );
  if (usesThis && moved.some(({ node }) => ts.isCallExpression(node.parent.parent))) return false;
  const isSelf = module === move.dest;
  const isRenamed = isSelf && [...members].some((name) => movedAs(move, name)?.local !== name);
  if (isTaken || isRenamed || uses.some(({ node }) => !memberOf(node) || isAssigned(node.parent)))
    return false;
  const draft = move.draftOf(module);
  for (const { node } of moved) draft.replace(rangeOf(node.parent), memberOf(node) as string);
  for (const name of isSelf ? [] : members) {
    const wanted = move.passedOn(movedAs(move, name) as Export, specifier);
    draft.wanted.push({ ...wanted, isType: binding.isType || wanted.isType });
  }
  if (moved.length && moved.length === uses.length) draft.dropped.add(binding);
  return true;
}

function followBarrel(
  move: Move,
  module: Module,
  statement: ts.ExportDeclaration,
  specifier: string,
): boolean {
  const draft = move.draftOf(module);
  const isSelf = module === move.dest;
  if (starOf(statement)) {
    const hasDest = module.statements.some(
      (each) => module !== move.dest && move.dest && move.modules.behind(module, starOf(each)) === move.dest,
    );
    const wanted = move.exports
      .filter(({ name }) => name !== "default" && !module.exports.some((own) => own.name === name))
      .map((each) => move.passedOn(each, specifier))
      .filter(({ imported, local }) => !(hasDest || isSelf) || imported !== local)
      .map((each) => ({ ...each, isType: each.isType || statement.isTypeOnly }));
    if (isSelf) return !wanted.length;
    draft.addBelow(statement, draft.style.lines("export", wanted));
    return true;
  }
  const listed = module.exports.filter((each) => each.statement === statement);
  const gone = listed.filter(({ local }) => movedAs(move, local));
  if (!gone.length) return listed.length > 0;
  const wanted = gone.map(({ name, local, item }) => ({
    ...move.passedOn(movedAs(move, local) as Export, specifier, name),
    isType: statement.isTypeOnly || (item as ts.ExportSpecifier).isTypeOnly,
  }));
  if (isSelf && wanted.some(({ imported, local }) => imported !== local)) return false;
  const keepsEffects = gone.length === listed.length && !statement.isTypeOnly && runsCode(move.source);
  const bare = keepsEffects ? [draft.style.bareImport(gone[0]?.specifier as string)] : [];
  draft.unexport(gone, [...bare, ...(isSelf ? [] : draft.style.lines("export", wanted))]);
  return true;
}

/** False if this use still needs the source to export what moves. */
function follow(move: Move, module: Module, link: Link): boolean {
  const { packages } = move.modules.programs;
  const specifier = move.specifier(module, module.path, move.to, link);
  const isForeign = packages.folderOf(module.path) !== packages.folderOf(move.to);
  if (isForeign && !isRelative(link.specifier) && isRelative(specifier)) return false;
  const statement = module.statements.find((each) => holds(each, link));
  if (statement && ts.isExportDeclaration(statement)) return followBarrel(move, module, statement, specifier);
  const loading = loadingOf(module, link);
  if (!loading) {
    const member = link.node.parent && ts.isCallExpression(link.node.parent) && memberOf(link.node.parent);
    return Boolean(module.isCommonJs && member && member !== "then" && !movedAs(move, member));
  }
  // Node offers an ES module the whole of a CommonJS one, and a `require` in an ES module has its own form.
  if (Boolean(loading.isRequire) !== module.isCommonJs || module.isCommonJs !== move.source.isCommonJs)
    return false;
  const draft = move.draftOf(module);
  const results = bindingsIn(loading).map((binding) => {
    // A plain import of the destination would run at once.
    if (phaseOf(module, loading))
      return !module.file.text.split(/[^\p{ID_Continue}$]+/u).some((word) => movedAs(move, word));
    if (binding.imported === "*") return followNamespace(move, module, binding, specifier);
    const moved = movedAs(move, binding.imported);
    if (!moved) return true;
    if (/[={]/.test(module.file.text.slice(binding.start, binding.end))) return false;
    draft.dropped.add(binding);
    if (module !== move.dest)
      draft.wanted.push({
        ...move.passedOn(moved, specifier, binding.local),
        isType: binding.isType,
        isInline: binding.isType && !loading.isType,
      });
    else if (binding.local !== moved.local)
      throw new Refusal(
        say`${pathText(move.to)} imports ${moved.local ?? moved.name} as ${binding.local}; give both one name first`,
      );
    return true;
  });
  return results.every(Boolean);
}

/** Whether what stays in a CommonJS source may reach what moves through `exports` or `this`. */
function readsOwnExports(move: Move): boolean {
  const reaches = (node: ts.Node, statement: ts.Node): boolean => {
    if (node.kind === ts.SyntaxKind.ThisKeyword) return Boolean(movedAs(move, memberOf(node)));
    const isExports = ts.isPropertyAccessExpression(node)
      ? node.getText() === "module.exports"
      : ts.isIdentifier(node) && node.text === "exports" && !isNameOfParent(node);
    if (!isExports || node.getStart() === statement.getStart() || isAssigned(node)) return false;
    return !memberOf(node) || Boolean(movedAs(move, memberOf(node)));
  };
  return move.staying.some((statement) => nodesIn([statement]).some((node) => reaches(node, statement)));
}

/** Gives the reason, if there is one, why the source must go on exporting what moves. */
export function redirectImporters(move: Move, importers: Module[], component?: string): Wording | undefined {
  const { source, modules, exports } = move;
  if (!exports.length) return undefined;
  const uses = importers.flatMap((module) =>
    module.links
      .filter(({ target }) => target === source.path && module !== source)
      .map((link) => ({ module, link })),
  );
  const mock = uses.find(
    ({ link: { node } }) =>
      node.parent && ts.isCallExpression(node.parent) && /mock/i.test(node.parent.expression.getText()),
  );
  const isWhole = exports.some(({ name }) => name === "*");
  const completer = runsCode(source) ? undefined : completerOf(source, move.statements);
  const followed = mock || isWhole || completer ? uses.filter(({ module }) => module === move.dest) : uses;
  const isStar = ({ module, link }: (typeof uses)[number]): boolean =>
    module !== move.dest && module.statements.some((each) => holds(each, link) && starOf(each));
  const stuckAmong = (some: typeof uses): Wording | undefined => {
    const [stuck] = some.filter(({ module, link }) => !follow(move, module, link));
    return stuck && say`${pathText(stuck.module.path)} uses the module as a whole`;
  };
  const stuck = stuckAmong(followed.filter((use) => !isStar(use)));
  if (mock) return say`${pathText(mock.module.path)} mocks it`;
  if (isWhole) return "it is the file's whole export";
  if (exports.some(({ name }) => isJsxRuntimeExport(source.path, name))) return "compiled JSX imports it";
  if (completer) return say`${placeOf(source, completer)} may change it on load`;
  if (move.mayReexport && modules.programs.packages.isEntryPoint(source.path))
    return "it is an entry point of its package";
  if (source.isCommonJs && readsOwnExports(move)) return "it reads its own exports";
  if (component) return say`${pathText(component)} imports it`;
  // While the source exports it, so does `export *`.
  return stuck ?? stuckAmong(followed.filter(isStar));
}
