// extract-function for Python: where the new function goes, and its text.

import { Refusal } from "../../base/errors";
import type { Node } from "../../languages/language";
import { indentAt, lineStart, startsLine, usualUnit } from "../../syntax/indentation";
import { Layout } from "../../syntax/layout";
import { literalsOf } from "../../syntax/literals";
import { ancestorsOf, rangeOf } from "../../syntax/nodes";
import { KEYWORDS } from "../../toolchains/python/keywords";
import { languageFor, withFile } from "../select";
import { insertion } from "../symbols/annotations";
import { reindented } from "../symbols/reindent";
import { afterPrologue, refuseIfUnnestable, statementsAt } from "../symbols/statements";
import type { Extractor } from "./extractor";
import { annotated } from "./python-annotations";
import { declaredAs, ownNodes, parametersOf, SCOPES } from "./python-names";
import { habitsOf } from "./python-project";
import { type Variables, variablesOf } from "./python-variables";

const READS_FRAME =
  /^((locals|vars|dir)\(\)|(eval|exec)\([^,]*$|[\w.]*\b(_getframe|currentframe)\(|inspect\.stack\(|[\w.]*warn\(.*\bstacklevel\s*=)/s;
const NEEDS_CLASS = /^__(?!.*__$)|^(super|__class__)$/;

const lineOf = (node: Node): string => `L${node.startPosition.row + 1}`;
const decorated = (node: Node): Node => (node.parent?.type === "decorated_definition" ? node.parent : node);

function refuseIfBoundToFrame(statements: Node[]): void {
  const refuse = (node: Node | undefined, why: string): void => {
    if (node) throw new Refusal(`${node.text.split("\n")[0]} at ${lineOf(node)} ${why}; change the range`);
  };
  const start = (statements[0] as Node).startIndex;
  const escapes = (jump: Node): boolean =>
    !ancestorsOf(jump).some(
      ({ type, parent }) =>
        type === "block" && parent && parent.startIndex >= start && /^(for|while)_/.test(parent.type),
    );
  refuse(ownNodes(statements, ["yield"])[0], "would make the new function a generator");
  refuse(ownNodes(statements, ["break_statement", "continue_statement"]).find(escapes), "leaves the range");
  refuse(ownNodes(statements, ["wildcard_import"])[0]?.parent ?? undefined, "must stay at the top level");
  refuse(
    ownNodes(statements, ["call"]).find(({ text }) => READS_FRAME.test(text)),
    "depends on the function that it runs in",
  );
}

/** Whether the function ends when this statement does. */
function isTail(node: Node): boolean {
  const block = node.parent as Node;
  const owner = block.parent as Node;
  if (block.namedChildren.findLast(({ type }) => type !== "comment")?.id !== node.id) return false;
  const statement = /^el(if|se)_clause$/.test(owner.type) ? (owner.parent as Node) : owner;
  return owner.type === "function_definition" || (/^(if|with)_/.test(statement.type) && isTail(statement));
}

/** The first parameter of a method, if methods can be called on it, and the decorator that those need. */
function receiverOf(scope: Node, { uses }: Variables): { name: string; decorator: string } | undefined {
  const [first] = parametersOf(scope);
  const whole = decorated(scope);
  if (whole.parent?.parent?.type !== "class_definition" || !/^(self|cls)$/.test(first?.text ?? "")) return;
  const name = (first as Node).text;
  const isClassMethod = whole.namedChildren.some(({ text }) => text === "@classmethod");
  const isStatic = whole.namedChildren.some(({ text }) => text === "@staticmethod");
  // These classes may run their own code to look a method up.
  const intercepts = /def __getattribute__\b/.test(whole.parent.text);
  if (isStatic || intercepts || isClassMethod !== (name === "cls")) return;
  if (uses.some((use) => use.name === name && use.kind !== "read")) return;
  return { name, decorator: isClassMethod ? "@classmethod" : "" };
}

export const extract: Extractor = async ({ workspace }, path, span, name) => {
  if (KEYWORDS.has(name) || name.includes("$"))
    throw new Refusal(`${name} cannot name a Python function; choose another name`);
  const text = workspace.text(path);
  const language = await languageFor(workspace, path);
  const layout = new Layout(text, await literalsOf(text, language), language);
  const unit = usualUnit(text) ?? "    ";
  // A method could override, or be overridden by, one in another file.
  const member = new RegExp(`(def\\s+|\\.)${name}\\b|^[ \\t]+${name}\\s*[:=]`, "m");
  const mayClash = (await workspace.filesContaining(name)).some(
    (other) => /\.pyi?$/.test(other) && member.test(workspace.read(other) ?? ""),
  );

  const habits = await habitsOf(workspace, path);
  const edits = await withFile(workspace, path, (file) => {
    const given = statementsAt(file, layout, span, path);
    const opensScope = /^module$|_definition$/.test(
      (given[0]?.parent?.parent ?? given[0]?.parent)?.type ?? "",
    );
    const statements = given.filter(
      (one) => !opensScope || one.firstChild?.type !== "string" || afterPrologue([one], file).length,
    );
    const [first, last] = [statements[0], statements.at(-1)];
    if (!first || !last) throw new Refusal("the range holds only a docstring; choose statements");
    refuseIfUnnestable(statements, file);
    refuseIfBoundToFrame(statements);
    const ancestors = ancestorsOf(first);
    const scope = ancestors.find(({ type }) => SCOPES.includes(type)) ?? (ancestors.at(-1) as Node);
    if (scope.type === "class_definition")
      throw new Refusal("the range defines members of a class; choose statements of a function");
    if (!startsLine(text, first.startIndex))
      throw new Refusal(`${lineOf(first)} holds several statements; put them on their own lines`);

    const variables = variablesOf(statements, scope, habits);
    const { inputs, outputs, globals, nonlocals, completes } = variables;
    const [exit] = ownNodes(statements, ["return_statement"]);
    if (exit && completes && !isTail(last))
      throw new Refusal(
        `only some paths of the range return (${lineOf(exit)}); extend it to the end of the function`,
      );
    if (exit && scope.firstChild?.type === "async" && ownNodes(scope.namedChildren, ["yield"]).length)
      throw new Refusal(`the return at ${lineOf(exit)} ends an async generator; change the range`);

    const words = statements.flatMap((one) => one.descendantsOfType("identifier")).map((word) => word.text);
    const isInClass = ancestors.some(({ type }) => type === "class_definition");
    const needsClass = isInClass && [name, ...words].some((word) => NEEDS_CLASS.test(word));
    const receiver = variables.isNested || mayClash ? undefined : receiverOf(scope, variables);
    const method = receiver && (needsClass || inputs.includes(receiver.name)) ? receiver : undefined;
    const isNested = variables.isNested || (needsClass && !method);
    // A bare super() takes the first parameter of the function that it stands in.
    const self = method?.name ?? (words.includes("super") ? parametersOf(scope)[0]?.text : undefined);
    const passed = [...new Set([...(self ? [self] : []), ...inputs])];

    const start =
      layout.docOf(first.startIndex).find((one) => one.start >= file.lines.startOf(span.startLine))?.start ??
      first.startIndex;
    const { end } = layout.stretchOf({ start: last.startIndex, end: layout.codeBefore(last.endIndex) });
    const here = indentAt(text, first.startIndex);
    const indent = isNested ? here : method ? indentAt(text, scope.startIndex) : "";
    const inner = indent + unit;
    const isAsync = ownNodes(statements, ["await", "async"]).length > 0;
    const parameters = passed.map((one) => annotated(one, scope, variables.uses, start, !!method));
    const declarations = (of: (keyword: "global" | "nonlocal") => string[]): string[] =>
      (["global", "nonlocal"] as const).flatMap((key) =>
        of(key).length ? `${key} ${of(key).join(", ")}` : [],
      );
    const results = exit ? "" : outputs.join(", ");
    const definition = [
      ...(method?.decorator ? [indent + method.decorator] : []),
      `${indent}${isAsync ? "async " : ""}def ${name}(${parameters.join(", ")}):`,
      ...declarations((key) =>
        (key === "global" ? globals : nonlocals).filter((one) => !declaredAs(key, statements).includes(one)),
      ).map((line) => inner + line),
      reindented(layout, { start, end }, inner),
      ...(results ? [`${inner}return ${results}`] : []),
    ].join("\n");

    const callee = method ? `${method.name}.${name}` : name;
    const call = `${isAsync ? "await " : ""}${callee}(${passed.slice(method ? 1 : 0).join(", ")})`;
    const replacement = [
      // They hold for the rest of the old function too.
      ...declarations((key) => declaredAs(key, statements)).map((line) => here + line),
      ...(isNested ? [`${definition}\n`] : []),
      `${here}${exit ? "return " : results && `${results} = `}${call}`,
    ].join("\n");
    const replaced = { start: lineStart(text, start), end, text: replacement };
    if (isNested) return [replaced];
    if (method) {
      const after = layout.stretchOf({ ...rangeOf(scope), end: layout.codeBefore(scope.endIndex) }).end;
      return [replaced, insertion(Math.max(after, end), `\n\n${definition}`)];
    }
    // Above its first use, which may run while the module loads. Overloads stay together.
    let top = [first, ...ancestors].at(-2) as Node;
    while (/^@(\w+\.)?overload\b/.test(top.previousNamedSibling?.text ?? ""))
      top = top.previousNamedSibling as Node;
    const above = top.id === first.id ? start : (layout.docOf(top.startIndex)[0]?.start ?? top.startIndex);
    return [insertion(above, `${definition}\n\n\n`), replaced];
  });
  return { files: new Map([[path, { edits }]]) };
};
