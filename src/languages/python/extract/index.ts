// extract-function for Python: where the new function goes, and its text.

import type { TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { insertion } from "../../../refactor/annotations";
import type { Extractor } from "../../../refactor/refactorings";
import { reindented } from "../../../refactor/reindent";
import { withFileIn } from "../../../refactor/select";
import { indentAt, lineStart, usualUnit } from "../../../syntax/indentation";
import { Layout } from "../../../syntax/layout";
import { literalsOf } from "../../../syntax/literals";
import type { Syntax } from "../../../syntax/tree";
import { KEYWORDS } from "../keywords";
import { outline } from "../outline";
import { sourcesContaining } from "../project/layout";
import { declaredAs, parametersOf } from "./accesses";
import { annotated } from "./annotations";
import { lifetimesIn } from "./lifetimes";
import { endOf, type Run, refuseIfReturnIsLost, runAt } from "./range";
import { type Variables, variablesOf } from "./variables";

const NEEDS_CLASS = /^__(?!.*__$)|^(super|__class__)$/;

interface Receiver {
  name: string;
  decorator: string;
}

/** It is a method, a closure in the place of the range, or else a function at the top level. */
interface Design {
  name: string;
  method?: Receiver;
  isNested: boolean;
  /** With a method's receiver first. */
  passed: string[];
}

const decorated = (node: Syntax): Syntax =>
  node.parent?.type === "decorated_definition" ? node.parent : node;

/** The first parameter of a method, if methods can be called on it, and the decorator that those need. */
function receiverOf(scope: Syntax, { uses }: Variables): Receiver | undefined {
  const [first] = parametersOf(scope);
  const whole = decorated(scope);
  if (whole.parent?.parent?.type !== "class_definition" || !/^(self|cls)$/.test(first?.text ?? "")) return;
  const name = (first as Syntax).text;
  const isClassMethod = whole.children.some(({ text }) => text === "@classmethod");
  const isStatic = whole.children.some(({ text }) => text === "@staticmethod");
  // These classes may run their own code to look a method up.
  const intercepts = /def __getattribute__\b/.test(whole.parent.text);
  if (isStatic || intercepts || isClassMethod !== (name === "cls")) return;
  if (uses.some((use) => use.name === name && use.kind !== "read")) return;
  return { name, decorator: isClassMethod ? "@classmethod" : "" };
}

function designOf({ statements, scope }: Run, variables: Variables, name: string, mayClash: boolean): Design {
  const words = statements.flatMap((one) => one.find("identifier")).map((word) => word.text);
  const needsClass =
    scope.parent?.closest("class_definition") !== undefined &&
    [name, ...words].some((word) => NEEDS_CLASS.test(word));
  const receiver = variables.isNested || mayClash ? undefined : receiverOf(scope, variables);
  const method = receiver && (needsClass || variables.inputs.includes(receiver.name)) ? receiver : undefined;
  // A bare super() takes the first parameter of the function that it stands in.
  const self = method?.name ?? (words.includes("super") ? parametersOf(scope)[0]?.text : undefined);
  const passed = [...new Set([...(self ? [self] : []), ...variables.inputs])];
  return { name, method, isNested: variables.isNested || (needsClass && !method), passed };
}

/** The `global` and `nonlocal` statements for the names that `namesFor` gives. */
const declarations = (namesFor: (keyword: "global" | "nonlocal") => string[]): string[] =>
  (["global", "nonlocal"] as const).flatMap((key) =>
    namesFor(key).length ? `${key} ${namesFor(key).join(", ")}` : [],
  );

function definitionOf(layout: Layout, run: Run, variables: Variables, design: Design): string {
  const { name, method, isNested, passed } = design;
  const { outputs, globals, nonlocals, uses } = variables;
  const indent = isNested || method ? indentAt(layout.text, (method ? run.scope : run.first).start) : "";
  const inner = indent + (usualUnit(layout.text) ?? "    ");
  const parameters = passed.map((one) => annotated(one, run.scope, uses, run.start, !!method));
  return [
    ...(method?.decorator ? [indent + method.decorator] : []),
    `${indent}${run.isAsync ? "async " : ""}def ${name}(${parameters.join(", ")}):`,
    ...declarations((key) =>
      (key === "global" ? globals : nonlocals).filter(
        (one) => !declaredAs(key, run.statements).includes(one),
      ),
    ).map((line) => inner + line),
    reindented(layout, run, inner),
    ...(outputs.length && !run.exit ? [`${inner}return ${outputs.join(", ")}`] : []),
  ].join("\n");
}

function callOf({ isAsync, exit }: Run, { outputs }: Variables, { name, method, passed }: Design): string {
  const call = method
    ? `${method.name}.${name}(${passed.slice(1).join(", ")})`
    : `${name}(${passed.join(", ")})`;
  const taker = exit ? "return " : outputs.length ? `${outputs.join(", ")} = ` : "";
  return `${taker}${isAsync ? "await " : ""}${call}`;
}

/** Above its first use, which may run while the module loads. Overloads stay together. */
function topLevelPlace(layout: Layout, { first, start }: Run): number {
  let top = first.path().at(-2) as Syntax;
  while (/^@(\w+\.)?overload\b/.test(top.sibling(-1)?.text ?? "")) top = top.sibling(-1) as Syntax;
  return top === first ? start : (layout.docOf(top.start)[0]?.start ?? top.start);
}

function editsFor(layout: Layout, run: Run, variables: Variables, design: Design): TextEdit[] {
  const { statements, scope, start, end } = run;
  const definition = definitionOf(layout, run, variables, design);
  const here = indentAt(layout.text, run.first.start);
  const text = [
    // They hold for the rest of the old function too.
    ...declarations((key) => declaredAs(key, statements)).map((line) => here + line),
    ...(design.isNested ? [`${definition}\n`] : []),
    here + callOf(run, variables, design),
  ].join("\n");
  const replaced = { start: lineStart(layout.text, start), end, text };
  if (design.isNested) return [replaced];
  if (design.method) return [replaced, insertion(Math.max(endOf(layout, scope), end), `\n\n${definition}`)];
  return [insertion(topLevelPlace(layout, run), `${definition}\n\n\n`), replaced];
}

export const extract: Extractor = async ({ workspace }, path, span, name) => {
  if (KEYWORDS.has(name) || name.includes("$"))
    throw new Refusal(`${name} cannot name a Python function; choose another name`);
  const text = workspace.text(path);

  const layout = new Layout(text, await literalsOf(text, outline), outline);
  // A method could override, or be overridden by, one in another file.
  const member = new RegExp(`(def\\s+|\\.)${name}(?!\\p{ID_Continue})|^[ \\t]+${name}\\s*[:=]`, "mu");
  const mayClash = (await sourcesContaining(workspace, name)).some((other) =>
    member.test(workspace.read(other) ?? ""),
  );
  const lifetimes = await lifetimesIn(workspace, path);
  const edits = await withFileIn(outline, workspace, path, (file) => {
    const run = runAt(file, layout, span, path);
    const variables = variablesOf(run.statements, run.scope, lifetimes);
    refuseIfReturnIsLost(run, variables.completes);
    return editsFor(layout, run, variables, designOf(run, variables, name, mayClash));
  });
  return { files: new Map([[path, { edits }]]) };
};
