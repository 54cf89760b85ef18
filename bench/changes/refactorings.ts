// Every extract and inline that can be asked of a package, and whether it is plainly valid. That is
// decided from the syntax, before the op runs, and leans towards "valid".
import type { Node } from "web-tree-sitter";
import { codeIn, type Declared, enclosing, type File, isSpecial, lineOf } from "./sites";

export interface Refactoring {
  op: string;
  args: string[];
  isValid: boolean;
}

type Finder = (file: File, all: File[]) => Refactoring[];

const JUMPS =
  /^(return|break|continue|yield|goto|defer|fallthrough|try)_expression$|^(return|break|continue|goto|defer|fallthrough|labeled|global|nonlocal)_statement$|^yield$/;
const WRITES = /assignment|update_expression|^(inc|dec)_statement$/;
const EFFECTS =
  /call|new_|await|macro|array|object|list|dictionary|^set|composite|func|lambda|closure|comprehension|generator|member|attribute|subscript|selector|index|field_|try_|regex|unary|reference|struct_/;
const DEFERS =
  /^(for|while|loop|do|switch|try|with|match)_|block|clause|function|func_literal|lambda|closure|comprehension|generator|conditional|ternary|boolean_operator/;

const within = (outer: Node, { startIndex, endIndex }: Node): boolean =>
  outer.startIndex <= startIndex && endIndex <= outer.endIndex;
const holds = (node: Node, type: RegExp): boolean =>
  (node.isNamed && type.test(node.type)) || node.namedChildren.some((child) => holds(child, type));
const selector = ({ name }: Declared): string => `${name.text}@${lineOf(name)}`;
const isMember = ({ previousSibling }: Node): boolean => previousSibling?.type === ".";

function usesOf({ name }: Declared, { names }: File, scope: Node): Node[] {
  return names.filter(
    (use) => use.text === name.text && use.id !== name.id && !isMember(use) && within(scope, use),
  );
}

function isWritten({ names }: File, text: string, scope: Node, declaration?: Node): boolean {
  return names.some((use) => {
    if (use.text !== text || use.id === declaration?.id || !within(scope, use)) return false;
    if (/^(pattern_list|tuple_pattern|nonlocal_statement)$/.test(use.parent?.type ?? "")) return true;
    let target = use;
    while (target.parent?.firstChild?.id === target.id && !WRITES.test(target.parent.type))
      target = target.parent;
    return WRITES.test(target.parent?.type ?? "") && target.parent?.firstNamedChild?.id === target.id;
  });
}

/** Runs of one to four statements that have their lines to themselves. */
const extract: Finder = ({ path, text, functions, dialect }) => {
  const lines = text.split("\n");
  const ownsLines = (first: Node, last: Node): boolean =>
    !lines[first.startPosition.row]?.slice(0, first.startPosition.column).trim() &&
    !lines[last.endPosition.row]?.slice(last.endPosition.column).trim();
  const name = ["python", "rust"].includes(dialect.grammar) ? "extracted_part" : "extractedPart";
  const blocks = functions.flatMap(({ body }) =>
    body.descendantsOfType(["block", "statement_block", "statement_list"]),
  );
  return [...new Map(blocks.map((block) => [block.id, block])).values()].flatMap((block) => {
    const statements = codeIn(block).filter(
      (one) => /statement$|declaration$/.test(one.type) && one.firstNamedChild?.type !== "string",
    );
    return statements.flatMap((first, index) => {
      const run = statements.slice(index, index + 1 + (first.startIndex % 4));
      const last = run.at(-1) as Node;
      if (!ownsLines(first, last)) return [];
      const isValid = !codeIn(block).some(
        (one) =>
          one.startIndex >= first.startIndex &&
          one.endIndex <= last.endIndex &&
          (holds(one, JUMPS) || /^super\(/.test(one.text)),
      );
      return [
        {
          op: "extract-function",
          args: [path, `${lineOf(first)}-${last.endPosition.row + 1}`, name],
          isValid,
        },
      ];
    });
  });
};

function initialiserOf({ name }: Declared): Node | undefined {
  const owner = name.parent?.type === "expression_list" ? name.parent.parent : name.parent;
  if (name.parent?.type === "expression_list" && name.parent.namedChildCount > 1) return undefined;
  return owner?.childForFieldName("value") ?? owner?.childForFieldName("right") ?? undefined;
}

/** Whether the use is in the statement after the declaration, and nothing there runs first or decides on it. */
function comesNext({ whole }: Declared, use: Node): boolean {
  const statements = codeIn(whole.parent as Node);
  const next = statements[statements.findIndex(({ id }) => id === whole.id) + 1];
  if (!next || !within(next, use) || /\)|&&|\|\|/.test(next.text.slice(0, use.startIndex - next.startIndex)))
    return false;
  for (let node = use.parent; node && within(next, node); node = node.parent)
    if (DEFERS.test(node.type)) return false;
  return true;
}

const inlineVariable: Finder = (file) =>
  file.declared.flatMap((one) => {
    const value = initialiserOf(one);
    const scope = enclosing(one.name, file.dialect.functions);
    if (!value || !scope || one.scope !== "local" || isSpecial(one.name.text)) return [];
    const uses = usesOf(one, file, scope);
    if (!uses[0] || /^let mut\b/.test(one.whole.text) || isWritten(file, one.name.text, scope, one.name))
      return [];
    const operands = file.names.filter((name) => within(value, name));
    const isSteady = !holds(value, EFFECTS) && !operands.some(({ text }) => isWritten(file, text, scope));
    const isValid = isSteady || (uses.length === 1 && comesNext(one, uses[0]));
    return [{ op: "inline-symbol", args: [file.path, selector(one)], isValid }];
  });

const inlineFunction: Finder = (file, all) =>
  file.functions.flatMap(({ name, first, body, list }) => {
    const one = file.declared.find((declared) => declared.name.id === name?.id);
    const isLast = codeIn(first.parent ?? body).at(-1)?.id === first.id;
    const isSimple = isLast && (first.type === "return_statement" || first.type.endsWith("_expression"));
    if (one?.scope !== "top-level" || !isSimple || isSpecial(one.name.text) || /^@/.test(one.whole.text))
      return [];
    const uses = all.flatMap((other) => usesOf(one, other, other.root));
    const calls = uses.filter(({ parent }) => /^call/.test(parent?.type ?? ""));
    if (!calls.length || calls.some((call) => call.tree === body.tree && within(body, call))) return [];
    const hasPlainArguments = calls.every(
      ({ nextNamedSibling }) => !holds(nextNamedSibling as Node, /call|spread|splat/),
    );
    const isValid =
      hasPlainArguments &&
      !/go:build/.test(file.text) &&
      !/\*|\.\.\./.test(list.text) &&
      !/ is |asserts /.test(one.whole.text.split("{")[0] ?? "");
    return [{ op: "inline-symbol", args: [file.path, selector(one)], isValid }];
  });

/** By family, then by the kinds that take turns in it. */
export const FAMILIES: Record<string, Finder[]> = {
  extract: [extract],
  inline: [inlineVariable, inlineFunction],
};
