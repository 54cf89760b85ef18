// extract-function for TypeScript and JavaScript: chooses the outermost place where the new function works.

import ts from "typescript6";
import { applyEdits } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { Lines } from "../../../base/lines";
import { remembered } from "../../../base/maps";
import type { Extractor } from "../../../refactor/refactorings";
import { withFileIn } from "../../../refactor/select";
import { afterPrologue, statementsAt } from "../../../refactor/statements";
import { Layout } from "../../../syntax/layout";
import { literalsOf } from "../../../syntax/literals";
import { outlineFor } from "../outline";
import { bindsThis, holds, type Run, runAt } from "./range";
import { serviceFor } from "./service";
import { type Design, type Extraction, editsFor, styleOf } from "./text";
import { isNarrowed } from "./types";
import { type Variable, variablesOf } from "./variables";

function isReserved(name: string): boolean {
  const kind = ts.identifierToKeywordKind(ts.factory.createIdentifier(name)) ?? ts.SyntaxKind.Identifier;
  const isKeyword = kind >= ts.SyntaxKind.FirstReservedWord && kind <= ts.SyntaxKind.LastFutureReservedWord;
  return isKeyword || ["await", "arguments", "eval", "constructor", "undefined"].includes(name);
}

/** The outermost statement around the range that lies inside all of `scopes`. */
function anchorIn(scopes: ts.Node[], { statements, ancestors }: Run): ts.Node {
  const isListed = ({ parent }: ts.Node): boolean =>
    !!parent && "statements" in parent && scopes.every((scope) => holds(scope, parent));
  return ancestors.findLast(isListed) ?? (statements[0] as ts.Node);
}

function outermost({ run, service }: Extraction, variables: Variable[], mayClash: boolean): Design {
  const shared = variables.filter(({ comes }) => comes === "shared").map(({ scope }) => scope);
  const owner = run.ancestors.find(bindsThis) as ts.Node;
  const isMember =
    ts.isClassElement(owner) && ts.isClassLike(owner.parent) && !ts.isClassStaticBlockDeclaration(owner);
  const within = (form: Design["form"], scopes: ts.Node[]): Design => {
    const anchor = anchorIn([...shared, ...scopes], run);
    // A variable that the new function can see and does not change need not be passed.
    const kept = variables.filter(
      (one) =>
        one.isWritten ||
        one.comes !== "passed" ||
        !holds(one.scope, anchor.parent) ||
        (service.isTyped && isNarrowed(service.checker, one)),
    );
    return { form, anchor, variables: kept, widely: true };
  };
  if (run.needsFrame) return within("arrow", [owner]);
  if (
    run.usesThis &&
    isMember &&
    !mayClash &&
    shared.every((scope) => scope !== owner && holds(scope, owner))
  )
    return { form: "method", anchor: owner, variables, widely: true };
  if (run.needsClass || (run.usesThis && (service.isTyped || shared.length))) return within("arrow", [owner]);
  return within("function", []);
}

/** From the best design to the one that asks the least of the types. */
function designsFor(extraction: Extraction, variables: Variable[], mayClash: boolean): Design[] {
  const { run, service } = extraction;
  const best = outermost(extraction, variables, mayClash);
  if (!service.isTyped) return [best];
  const inPlace = (isPassed: (one: Variable) => boolean): Design => ({
    form: "arrow",
    anchor: run.statements[0] as ts.Node,
    variables: variables.filter((one) => one.comes !== "passed" || one.keyword || isPassed(one)),
    widely: true,
  });
  const narrowed = inPlace((one) => one.isWritten || isNarrowed(service.checker, one));
  return [
    best,
    { ...best, widely: false },
    { ...best, keepsLiterals: true },
    inPlace(({ isWritten }) => isWritten),
    narrowed,
    inPlace(() => false),
    { ...best, assertsMembers: true },
  ];
}

export const extract: Extractor = async ({ workspace }, path, span, name) => {
  if (isReserved(name)) throw new Refusal(`${name} is a reserved word; choose another name`);
  const text = workspace.text(path);
  const language = outlineFor(path);
  const layout = new Layout(text, await literalsOf(text, language), language);
  const range = await withFileIn(language, workspace, path, (file) => {
    const given = statementsAt(file, layout, span, path);
    const statements = given.filter(
      (one) => one.firstChild?.type !== "string" || afterPrologue([one], file).length,
    );
    const [first, last] = [statements[0], statements.at(-1)];
    if (!first || !last) throw new Refusal("the range holds only a directive; choose statements");
    return { start: first.startIndex, end: last.endIndex };
  });

  const service = serviceFor(workspace, path);
  const run = runAt(service.file, range);
  const from = new Lines(text).startOf(span.startLine);
  // A comment that silences a tool goes with its statement, even from above the range.
  const comment = layout
    .docOf(run.start)
    .find((one) => one.start >= from || /@ts-|-next-line|-ignore/.test(layout.slice(one)));
  const moved = { start: comment?.start ?? run.start, end: layout.stretchOf(run, false).end };
  const extraction = { name, service, layout, run, moved, style: styleOf(service.file) };
  // A method could override, or be overridden by, one in another file.
  const mayClash =
    run.usesThis &&
    (await workspace.filesContaining(name)).some((other) => other !== path && /\.[cm]?[jt]sx?$/.test(other));
  const designs = designsFor(extraction, variablesOf(service, run), mayClash);

  const errors = new Map<string, number>();
  const errorsIn = (code: string): number => remembered(errors, code, () => service.errorsWith(code));
  const compiles = (design: Design): boolean => {
    const count = errorsIn(applyEdits(text, editsFor(extraction, design)));
    return !count || count <= errorsIn(text);
  };
  // If none compiles, the gate says what is wrong with the best.
  const design = (service.isTyped && designs.find(compiles)) || (designs[0] as Design);
  return { files: new Map([[path, { edits: editsFor(extraction, design) }]]) };
};
