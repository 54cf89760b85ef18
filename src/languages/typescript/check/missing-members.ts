// Calls in JavaScript that the compiler lets pass, of a member that the change removed or that exists nowhere.
import * as ts from "typescript/ast";
import type { Project } from "typescript/async";
import type { Context } from "../../../base/context";
import { holds, Lines } from "../../../base/lines";
import { escapeRegExp } from "../../../base/text";
import type { Diagnostic } from "../../../checking/checker";
import { DECLARATIONS, JAVASCRIPT, SOURCE, stemOf, TEST_FILE } from "../file-names";
import { isTestedFor, spellingsOf } from "../nodes";
import { openFile, type Programs, programsOf, scriptsOf } from "../project/programs";
import { isLibraryName } from "../rename/library-names";
import { accessAt, declaresMember, isCalled, ownerOf } from "../rename/untyped-members";
import { HOST_GLOBAL } from "./error-codes";

interface Spelling {
  path: string;
  offset: number;
  node: ts.Node;
  project: Project;
}

/** These two only choose the names that are worth a look at the syntax trees. */
const CALLED = /(?<=\.)[\p{ID_Continue}$]+(?=\s*\()/gu;
const DECLARED =
  /(?<=\.)[\p{ID_Continue}$]+(?=\s*=[^=])|(?<![.\p{ID_Continue}$]|function )[\p{ID_Continue}$]+(?=\s*[(<:=])/gu;

function fewerDeclared(before = "", after = ""): string[] {
  const counts = new Map<string, number>();
  for (const name of before.match(DECLARED) ?? []) counts.set(name, (counts.get(name) ?? 0) + 1);
  for (const name of after.match(DECLARED) ?? []) counts.set(name, (counts.get(name) ?? 0) - 1);
  return [...counts].flatMap(([name, count]) => (count > 0 ? name : []));
}

async function spellingsIn(programs: Programs, paths: string[], name: string): Promise<Spelling[]> {
  const found = paths.map(async (path) => {
    const opened = await openFile(programs, path);
    return opened
      ? spellingsOf(opened.file, name).map((each) => ({ ...each, path, project: opened.project }))
      : [];
  });
  return (await Promise.all(found)).flat();
}

/** A string may become a member's name, as in `for (const verb of ["get"]) api[verb] = …`. */
function mayDeclare({ node }: Spelling): boolean {
  const isTitle = ts.isCallExpression(node.parent) && HOST_GLOBAL.test(node.parent.expression.getText());
  return declaresMember(node) || !(ts.isIdentifier(node) || accessAt(node) || isTitle);
}

/** The constructor function that made the receiver of a call, if all of its members are in plain sight. */
async function makerOf(
  programs: Programs,
  { node, project }: Spelling,
): Promise<ts.FunctionDeclaration | undefined> {
  const { checker } = project;
  const receiver = accessAt(node)?.expression as ts.Node;
  let maker: ts.Node | undefined;
  if (ts.isIdentifier(receiver)) {
    const variable = await (await checker.getSymbolAtLocation(receiver))?.declarations[0]?.resolve(project);
    const isConstant =
      variable && ts.isVariableDeclaration(variable) && variable.parent.flags & ts.NodeFlags.Const;
    const value = isConstant ? variable.initializer : undefined;
    if (!value || !ts.isCallOrNewExpression(value)) return undefined;
    const type = await checker.getTypeAtLocation(value.expression);
    const symbol = await type?.getSymbol();
    maker = await symbol?.declarations[0]?.resolve(project);
    const { fileName = "" } = maker?.getSourceFile() ?? {};
    if (DECLARATIONS.test(fileName)) {
      const counterpart = scriptsOf(programs).find(
        (path) => stemOf(programs.workspace.absolute(path)) === stemOf(fileName),
      );
      const named = counterpart && symbol ? await spellingsIn(programs, [counterpart], symbol.name) : [];
      maker = named.map((each) => each.node.parent).find(ts.isFunctionDeclaration);
    }
  } else {
    const owner = ownerOf(node);
    maker = [...node.getSourceFile().statements].find(
      (each) => ts.isFunctionDeclaration(each) && each.name?.text === owner,
    );
  }
  if (!maker || !ts.isFunctionDeclaration(maker) || !maker.name) return undefined;
  const name = escapeRegExp(maker.name.text);
  const inherits = new RegExp(
    `(inherits|extend|mixin)\\w*\\(${name}\\b|\\b${name}\\.prototype\\s*([,)=]|\\.__proto__)`,
  );
  const borrows = /(\.call|\.apply|assign)\(this\b|\breturn (?!new |this\b)\S/;
  return inherits.test(maker.getSourceFile().text) || borrows.test(maker.getText()) ? undefined : maker;
}

/** Those of `calls` that relied on a declaration that the change took away. */
async function orphaned(
  programs: Programs,
  calls: Spelling[],
  now: Spelling[],
  before: Spelling[],
  name: string,
): Promise<Spelling[]> {
  // An object literal or a test's stand-in is only one of the values that callers may pass.
  const lost = before.filter(({ node }) => declaresMember(node) && ownerOf(node));
  const reached = calls.filter((call) =>
    lost.some(({ path }) => !TEST_FILE.test(path) || TEST_FILE.test(call.path)),
  );
  if (!reached.length || name in Object.prototype) return [];
  if (!now.length && !(await isLibraryName(programs, name))) return reached;
  const makers = await Promise.all(reached.map((call) => makerOf(programs, call)));
  return reached.filter((call, i) => {
    const maker = makers[i];
    if (!maker) return false;
    const isItsOwn = ({ node }: Spelling): boolean => ownerOf(node) === maker.name?.text;
    const isBeside = ({ node }: Spelling): boolean =>
      node.getSourceFile().path === maker.getSourceFile().path;
    // `this` may also be an instance of a subclass.
    const isExact = ts.isIdentifier(accessAt(call.node)?.expression as ts.Node);
    const mayStandIn = (each: Spelling): boolean =>
      ownerOf(each.node)
        ? isItsOwn(each) ||
          (!isExact && /\b(inherits|extends|prototype\s*[,)=])/.test(each.node.getSourceFile().text))
        : Boolean(accessAt(each.node)) || isBeside(each);
    return lost.some((each) => isItsOwn(each) && isBeside(each)) && !now.some(mayStandIn);
  });
}

export async function missingMembers(context: Context, programs: Programs): Promise<Diagnostic[]> {
  const { workspace } = context;
  const { original } = workspace;
  const changed = workspace.changed.filter((path) => SOURCE.test(path));
  const scripts = scriptsOf(programs);
  if (!changed.length || !scripts.length) return [];
  const calledIn = (paths: string[], from = workspace): Set<string> =>
    new Set(paths.flatMap((path) => from.read(path)?.match(CALLED) ?? []));
  const removed = new Set(
    changed.flatMap((path) => fewerDeclared(original.read(path), workspace.read(path))),
  );
  const called = calledIn(removed.size ? scripts : changed.filter((path) => JAVASCRIPT.test(path)));
  const [calledBefore, calledNow] = [calledIn(changed, original), calledIn(changed)];
  const isNew = (name: string): boolean => calledNow.has(name) && !calledBefore.has(name);

  // A .d.ts beside a changed script goes on promising what the script no longer has.
  const stems = new Set(
    changed
      .filter((path) => JAVASCRIPT.test(path))
      .map((path) => stemOf(workspace.absolute(path)).toLowerCase()),
  );
  const isStale = (file: string): boolean => DECLARATIONS.test(file) && stems.has(stemOf(file).toLowerCase());

  const errors: Diagnostic[] = [];
  for (const name of [...called].filter((each) => removed.has(each) || isNew(each))) {
    const isUnresolvedCall = async ({ path, node, project }: Spelling): Promise<boolean> =>
      JAVASCRIPT.test(path) &&
      isCalled(node) &&
      !isTestedFor(node) &&
      ((await project.checker.getSymbolAtLocation(node))?.declarations ?? []).every((each) =>
        isStale(each.path),
      );
    const holders = (paths: string[]): string[] =>
      paths.filter((path) => workspace.read(path)?.includes(name));
    const nearby = await spellingsIn(programs, holders(removed.has(name) ? scripts : changed), name);
    const unresolved = await Promise.all(nearby.map(isUnresolvedCall));
    const calls = nearby.filter((_, i) => unresolved[i]);
    if (!calls.length) continue;
    const now = (await spellingsIn(programs, await workspace.filesContaining(name), name)).filter(mayDeclare);
    const report = ({ path, offset }: Spelling, message: string): void => {
      const position = new Lines(workspace.text(path)).positionOf(offset);
      errors.push({ path, ...position, code: "missing-member", message, isUncertain: true });
    };
    if (removed.has(name)) {
      const earlier = await programsOf({ ...context, workspace: original }, changed);
      const real = now.filter(({ path }) => !isStale(workspace.absolute(path)));
      const before = await spellingsIn(earlier, changed, name);
      for (const call of await orphaned(programs, calls, real, before, name))
        report(call, `'${name}' is still called here, but the change removes its declaration.`);
    } else if (!now.length && !(await isLibraryName(programs, name)))
      for (const call of calls)
        if (workspace.writtenRanges(call.path).some((range) => holds(range, call.offset)))
          report(call, `Nothing in the project or its libraries has a member '${name}'.`);
  }
  return errors;
}
