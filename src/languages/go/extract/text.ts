// Writes the new Go function, and the statements that take the place of the range.
import { editedRange, type TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { freshName } from "../../../refactor/statement-run";
import type { Facts } from "./facts";
import type { Passed } from "./passing";

interface Value {
  name: string;
  type: string;
}

/** What the new function takes, and the three things that it hands back, in this order. */
interface Signature {
  inputs: Passed[];
  outputs: Passed[];
  /** What the old function is to return. */
  values: Value[];
  /** At most one, which tells by which of `jumps` the range was left. */
  signals: Value[];
  jumps: string[];
  /** The range always returns, so its results are those of the old function. */
  isTail: boolean;
}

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

const zeros = (list: Value[]): string[] => list.map(({ type }) => zeroOf(type));
const names = (list: Value[]): string[] => list.map(({ name }) => name);
const returning = (list: string[]): string => `return ${list.join(", ")}`.trim();
const signalFor = ({ signals, jumps }: Signature, jump: string): string[] =>
  signals.map(({ type }) => (type === "bool" ? "true" : `${jumps.indexOf(jump) + 1}`));

function signatureOf(text: string, facts: Facts, variables: Passed[], name: string): Signature {
  const { exits, results, top } = facts;
  const fresh = (wanted: string, type: string): Value => ({
    name: freshName(wanted, text.slice(top.start, top.end) + name),
    type,
  });
  const jumps = [...new Set(exits.map(({ jump }) => jump))];
  const isTail = facts.terminates && jumps.every((jump) => jump === "return");
  const outputs = isTail ? [] : variables.filter(({ isReturned }) => isReturned);
  const returned = isTail || jumps.includes("return") ? results : [];
  const signal = jumps.length === 1 ? fresh("done", "bool") : fresh("exit", "int");
  return {
    inputs: variables.filter((each) => each.isShared || !each.isDeclaredInside),
    outputs: outputs.sort((a, b) => Number(a.type === "error") - Number(b.type === "error")),
    values: returned.map(({ type }, i) => fresh(`result${results.length > 1 ? i + 1 : ""}`, type)),
    signals: isTail || !jumps.length ? [] : [signal],
    jumps,
    isTail,
  };
}

function exitEdits({ exits, results }: Facts, signature: Signature): TextEdit[] {
  const { inputs, outputs, values, isTail } = signature;
  const isPointer = (name?: string): boolean =>
    inputs.some((each) => each.isShared && each.isResult && each.name === name);
  const named = results.map(({ name, type }) =>
    name === "_" ? zeroOf(type) : `${isPointer(name) ? "*" : ""}${name}`,
  );
  return exits.flatMap(({ start, end, jump, isBare, count }) => {
    const [before, after] = [zeros(outputs), signalFor(signature, jump)];
    if (!count)
      return { start, end, text: returning([...before, ...(isBare ? named : zeros(values)), ...after]) };
    // A call with several results cannot stand in a longer list.
    const [opening, closing] =
      count < results.length && !isTail
        ? [`${names(values).join(", ")} :=`, `\n${returning([...before, ...names(values), ...after])}`]
        : [
            `return${before.map((zero) => ` ${zero},`).join("")}`,
            after.map((signal) => `, ${signal}`).join(""),
          ];
    return [
      { start, end: start + "return".length, text: opening },
      { start: end, end, text: closing },
    ];
  });
}

function declarationOf(text: string, facts: Facts, signature: Signature, name: string): string {
  const { inputs, outputs, values, signals } = signature;
  const edits = [
    ...inputs.filter(({ isShared }) => isShared).flatMap((variable) => pointerEdits(variable, text)),
    ...exitEdits(facts, signature),
  ];
  const handed = [...outputs, ...values, ...signals];
  const body = [editedRange(text, facts, edits).trim()];
  if (handed.length && !facts.terminates && !facts.exits.some(({ end }) => end === facts.codeEnd))
    body.push(returning([...names(outputs), ...zeros(values), ...zeros(signals)]));
  const parameters = inputs.map((each) => `${each.name} ${each.isShared ? "*" : ""}${each.type}`);
  const types = handed.map(({ type }) => type).join(", ");
  return [
    `func ${name}${facts.typeParameters}(${parameters.join(", ")}) ${handed.length > 1 ? `(${types})` : types} {`,
    ...facts.constants,
    ...(facts.shadows ? ["{", ...body, "}"] : body),
    "}",
  ].join("\n");
}

function callOf(facts: Facts, variables: Passed[], signature: Signature, name: string): string[] {
  const { inputs, outputs, values, signals, jumps } = signature;
  const given = inputs.map((each) => `${each.isShared ? "&" : ""}${each.name}`);
  const invocation = `${name}${facts.typeArguments}(${given.join(", ")})`;
  const born = outputs.filter(({ isDeclaredInside }) => isDeclaredInside);
  const assigns = born.length < outputs.length;
  const declared = [
    ...inputs.filter(({ isDeclaredInside }) => isDeclaredInside),
    ...(assigns ? [...born, ...values, ...signals] : []),
  ];
  const hidden = declared.find((each) =>
    variables.some((other) => other !== each && other.name === each.name),
  );
  if (hidden) throw new Refusal(`the range uses two variables named ${hidden.name}; rename one first`);
  const lines = declared.map((each) => `var ${each.name} ${each.type}`);
  if (signature.isTail && values.length) return [...lines, `return ${invocation}`];
  if (signature.isTail) return [...lines, invocation, ...(facts.endsFunction ? [] : ["return"])];

  const takers = names([...outputs, ...values, ...signals]).join(", ");
  lines.push(takers ? `${takers} ${assigns ? "=" : ":="} ${invocation}` : invocation);
  for (const signal of signals)
    for (const jump of jumps)
      lines.push(
        `if ${signal.name}${signal.type === "bool" ? "" : ` == ${signalFor(signature, jump)}`} {`,
        `\t${jump === "return" ? returning(names(values)) : jump}`,
        "}",
      );
  const unread = born.filter(({ uses }) =>
    uses.every(({ isInside, effect }) => isInside || effect === "assign" || effect === "redeclare"),
  );
  return [...lines, ...unread.map((each) => `_ = ${each.name}`)];
}

export function compose(
  text: string,
  facts: Facts,
  variables: Passed[],
  name: string,
): { call: string[]; declaration: string } {
  const signature = signatureOf(text, facts, variables, name);
  return {
    call: callOf(facts, variables, signature, name),
    declaration: declarationOf(text, facts, signature, name),
  };
}
