// gopls gives the types. Its own function is not used: it copies what must be shared, and drops writes.
import { applyEdits, editsBetween, type TextEdit } from "../../base/edits";
import { Refusal } from "../../base/errors";
import { fixImports } from "../../toolchains/go/fix-imports";
import { format } from "../../toolchains/go/gofmt";
import { withTree } from "../../toolchains/go/tree";
import { freshName } from "../statement-run";
import type { Extractor } from "./extractor";
import { type Facts, factsOf } from "./go-facts";
import { type Passed, passingOf } from "./go-passing";

function zeroOf(type: string): string {
  if (/^(\*|\[\]|map\[|chan\b|<-|func\(|interface\b|(error|any)$)/.test(type)) return "nil";
  if (/^(u?int\d*|uintptr|float\d+|complex\d+|byte|rune)$/.test(type)) return "0";
  if (type === "string") return '""';
  if (type === "bool") return "false";
  return /^(\[|struct\b)/.test(type) ? `${type}{}` : `*new(${type})`;
}

function pointerEdits(
  { name, type, isComposite, uses, isDeclaredInside, bareDeclaration }: Passed,
  text: string,
): TextEdit[] {
  const edits = uses
    .filter(({ isInside }) => isInside)
    .flatMap(({ start, end, next, effect }) => {
      if ((next === "selector" && isComposite) || (next === "operator" && /^\[\d/.test(type))) return [];
      if (effect === "address" && !next && text[start - 1] === "&")
        return { start: start - 1, end, text: name };
      return { start, end, text: next ? `(*${name})` : `*${name}` };
    });
  return isDeclaredInside && bareDeclaration ? [...edits, { ...bareDeclaration, text: "" }] : edits;
}

/** The new function hands back its variables, the values to return, and which exit was taken. */
function compose(
  text: string,
  facts: Facts,
  variables: Passed[],
  name: string,
): { call: string[]; declaration: string } {
  const { exits, results } = facts;
  const fresh = (wanted: string): string =>
    freshName(wanted, text.slice(facts.top.start, facts.top.end) + name);
  const jumps = [...new Set(exits.map(({ jump }) => jump))];
  const isTail = facts.terminates && jumps.every((jump) => jump === "return");
  const outputs = isTail ? [] : variables.filter(({ isReturned }) => isReturned);
  outputs.sort((a, b) => Number(a.type === "error") - Number(b.type === "error"));
  const values =
    isTail || jumps.includes("return")
      ? results.map(({ type }, i) => ({ name: fresh(`result${results.length > 1 ? `${i + 1}` : ""}`), type }))
      : [];
  const isFlag = jumps.length === 1;
  const signals =
    isTail || !jumps.length
      ? []
      : [isFlag ? { name: fresh("done"), type: "bool" } : { name: fresh("exit"), type: "int" }];
  const signalOf = (jump: string): string[] =>
    signals.map(() => (isFlag ? "true" : `${jumps.indexOf(jump) + 1}`));
  const zeros = (list: { type: string }[]): string[] => list.map(({ type }) => zeroOf(type));
  const names = (list: { name: string }[]): string[] => list.map((each) => each.name);
  const returning = (list: string[]): string => `return ${list.join(", ")}`.trim();

  const shared = variables.filter(({ isShared }) => isShared);
  const edits = shared.flatMap((variable) => pointerEdits(variable, text));
  for (const { start, end, jump, isBare, count } of exits) {
    const [before, after] = [zeros(outputs), signalOf(jump)];
    const keyword = { start, end: start + "return".length };
    if (!count) {
      const named = results.map(({ name: result, type }) =>
        result === "_"
          ? zeroOf(type)
          : `${shared.some((each) => each.isResult && each.name === result) ? "*" : ""}${result}`,
      );
      edits.push({ start, end, text: returning([...before, ...(isBare ? named : zeros(values)), ...after]) });
    } else if (count < results.length && !isTail) {
      edits.push({ ...keyword, text: `${names(values).join(", ")} :=` });
      edits.push({ start: end, end, text: `\n${returning([...before, ...names(values), ...after])}` });
    } else {
      edits.push({ ...keyword, text: `return${before.map((zero) => ` ${zero},`).join("")}` });
      edits.push({ start: end, end, text: after.map((signal) => `, ${signal}`).join("") });
    }
  }
  const handed = [...outputs, ...values, ...signals];
  const body = [applyEdits(text.slice(0, facts.end), edits).slice(facts.start).trim()];
  const endsInJump = exits.some(({ end }) => end === facts.codeEnd);
  if (handed.length && !facts.terminates && !endsInJump)
    body.push(returning([...names(outputs), ...zeros(values), ...zeros(signals)]));

  const inputs = variables.filter((each) => each.isShared || !each.isDeclaredInside);
  const parameters = inputs.map((each) => `${each.name} ${each.isShared ? "*" : ""}${each.type}`);
  const types = handed.map(({ type }) => type).join(", ");
  const declaration = [
    `func ${name}${facts.typeParameters}(${parameters.join(", ")}) ${handed.length > 1 ? `(${types})` : types} {`,
    ...facts.constants,
    ...(facts.shadows ? ["{", ...body, "}"] : body),
    "}",
  ].join("\n");

  const invocation = `${name}${facts.typeArguments}(${inputs.map((each) => `${each.isShared ? "&" : ""}${each.name}`).join(", ")})`;
  const assigns = outputs.some(({ isDeclaredInside }) => !isDeclaredInside);
  const own = [...outputs.filter(({ isDeclaredInside }) => isDeclaredInside), ...values, ...signals];
  const declared = [...shared.filter(({ isDeclaredInside }) => isDeclaredInside), ...(assigns ? own : [])];
  const hidden = declared.find((each) =>
    variables.some((other) => other !== each && other.name === each.name),
  );
  if (hidden) throw new Refusal(`the range uses two variables named ${hidden.name}; rename one first`);
  const call = declared.map((each) => `var ${each.name} ${each.type}`);
  if (isTail)
    call.push(
      ...(results.length
        ? [`return ${invocation}`]
        : [invocation, ...(facts.endsFunction ? [] : ["return"])]),
    );
  else
    call.push(
      handed.length ? `${names(handed).join(", ")} ${assigns ? "=" : ":="} ${invocation}` : invocation,
    );
  for (const signal of signals)
    for (const jump of jumps)
      call.push(
        `if ${signal.name}${isFlag ? "" : ` == ${signalOf(jump)}`} {`,
        `\t${jump === "return" ? returning(names(values)) : jump}`,
        "}",
      );
  for (const each of outputs)
    if (
      each.isDeclaredInside &&
      each.uses.every(({ isInside, effect }) => isInside || effect === "assign" || effect === "redeclare")
    )
      call.push(`_ = ${each.name}`);
  return { call, declaration };
}

export const extract: Extractor = async (context, path, span, name) => {
  const text = context.workspace.text(path);
  if (/^(init|main|_)$/.test(name))
    throw new Refusal(`Go cannot call a function named "${name}"; choose another name`);
  const facts = await withTree(text, (root) => factsOf(root, text, span));
  const variables = await passingOf(context, path, facts);
  const { call, declaration } = compose(text, facts, variables, name);
  const indent = text.slice(text.lastIndexOf("\n", facts.start) + 1, facts.start);
  const formatted = (await format(context, path, declaration)) ?? declaration;
  const after = facts.top.end + (/^[ \t]*\/\/.*/.exec(text.slice(facts.top.end))?.[0].length ?? 0);
  const edits = [
    {
      start: facts.start,
      end: facts.end - Number(text[facts.end - 1] === "\r"),
      text: call.join(`\n${indent}`),
    },
    { start: after, end: after, text: `\n\n${formatted.trim()}` },
  ];
  const files = new Map([[path, { edits }]]);
  // A variable can have a type from a package that the file never names.
  const packages = variables.flatMap(({ type }) => type.match(/[\p{L}\d_]+(?=\.\p{L})/gu) ?? []);
  if (packages.every((each) => new RegExp(`["/]${each}"|\\b${each} "`).test(text))) return { files };
  const workspace = context.workspace.with({ files });
  const fixed = await fixImports({ ...context, workspace }, path);
  const all = editsBetween(text, applyEdits(workspace.text(path), fixed.edits));
  return { files: new Map([[path, { edits: all }]]), warnings: fixed.warnings };
};
