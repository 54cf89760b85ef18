// Puts a call's arguments into a Rust function's body: in place where that is the same, else through `let`.

import { editedRange, type TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import type { Range } from "../../../base/lines";
import { say, type Wording } from "../../../base/message";
import { codeIn } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { bindingOf, type Mention, mentionsIn } from "../locals";

/** The body starts with `let PATTERN: TYPE = MARKER;` for each parameter, and one more for the result. */
export const MARKER = "__ast_lens";

export interface Call extends Range {
  where: Wording;
  isMethod: boolean;
  isStatement: boolean;
  /** A method or a cast follows, so a bare number would not fall back to its default type. */
  needsType: boolean;
  /** No operator beside it could take a part of what replaces it. */
  standsAlone: boolean;
  /** The receiver and the arguments. */
  given: (Range & { kind: string; declaredType?: string })[];
  /** The variables in scope. */
  locals: string[];
}

const NUMBER = /^([iu](8|16|32|64|128|size)|f32|f64)$/;
const SCALAR = /^([iu](8|16|32|64|128|size)|f32|f64|bool|char|&str)$/;
const TIGHT =
  /^(identifier|self|\w+_literal|macro_invocation|(call|field|index|parenthesized|tuple|array)_expression)$/;
const PLACE = /^\w+(\.\w+)*$/;

/** Whether an expression has its type without the help of a signature. */
function hasOwnType(node: Node | null | undefined, type: string): boolean {
  if (!node || type === "()") return true;
  if (/\b(into|parse|sum|product|collect|default)\(/.test(node.text)) return false;
  if (/^(i32|f64|bool|char)$/.test(type)) return true;
  switch (node.type) {
    case "binary_expression":
      return (
        hasOwnType(node.firstChild, type) ||
        (!/<<|>>/.test(node.child(1)?.text ?? "") && hasOwnType(node.lastChild, type))
      );
    case "parenthesized_expression":
    case "unary_expression":
      return hasOwnType(node.lastNamedChild, type);
    case "identifier":
      return (
        NUMBER.test(type) && Boolean(bindingOf(node)?.parent?.childForFieldName("type") ?? !bindingOf(node))
      );
    case "call_expression":
      return type === "String" || NUMBER.test(type);
    case "macro_invocation":
      return type === "String";
    default:
      return NUMBER.test(type) && /^(field|type_cast|index)_expression$/.test(node.type);
  }
}

/** The function's block, taken apart. */
interface Body {
  source: string;
  block: Node;
  /** The marked `let` of each parameter. */
  lets: Node[];
  /** The marked `let` of the result, after which the function's own statements start. */
  last: Node;
  statements: Node[];
  mentions: Mention[];
}

/** A parameter that needs a `let`. */
interface Bound {
  pattern: string;
  type: string;
  value: string;
}

const typeOf = (node: Node): string => node.childForFieldName("type")?.text as string;

function bodyOf(root: Node): Body {
  const block = root.descendantsOfType("block")[0] as Node;
  const lets = codeIn(block).filter((each) => each.childForFieldName("value")?.text === MARKER);
  const last = lets.pop() as Node;
  const statements = codeIn(block).filter(({ startIndex }) => startIndex >= last.endIndex);
  return { source: root.text, block, lets, last, statements, mentions: statements.flatMap(mentionsIn) };
}

/** Whether a bare number could get another type than it has as an argument. */
function isFragile({ source, last }: Body, call: Call): boolean {
  return /\bas\b|\.\s*[a-z_]\w*(\(|::)/.test(source.slice(last.endIndex)) || call.needsType;
}

/** Whether the body would see the same variable under an argument's name, at each use. */
function keepsMeaning({ block }: Body, binding: Node, argument: string): boolean {
  if (block.descendantsOfType(["closure_expression", "async_block"]).length) return false;
  const variable = /\w+/.exec(argument)?.[0];
  return !block
    .descendantsOfType(["identifier", "shorthand_field_identifier"])
    .some(
      (each) => each.text === variable && each.parent?.id !== binding.id && bindingOf(each)?.id === each.id,
    );
}

/** The text that can stand for each use of parameter `i`, if there is one. */
function substituteFor(
  body: Body,
  call: Call,
  given: string[],
  i: number,
  uses: Mention[],
): string | undefined {
  const [binding, argument] = [body.lets[i] as Node, given[i] as string];
  const [type, { kind, declaredType }] = [typeOf(binding), call.given[i] as Call["given"][number]];
  if (/^(integer|float)_literal$/.test(kind) && NUMBER.test(type)) {
    const isDefault = /^(i32|f64)$/.test(type) && !isFragile(body, call);
    return isDefault || argument.endsWith(type) ? argument : argument.replace(/\.$/, ".0") + type;
  }
  if (/^(boolean|char|string)_literal$/.test(kind) && SCALAR.test(type)) return argument;
  const isInert = call.given.every(
    (each, at) => each.kind.endsWith("_literal") || PLACE.test((given[at] as string).replace(/^[&-]/, "")),
  );
  if (!isInert || !keepsMeaning(body, binding, argument)) return undefined;

  // While a shared borrow lasts nothing changes the variable, and a copy differs only if the body changes the original.
  const isAlone = !body.lets.some((other) => other !== binding && typeOf(other).startsWith("&mut"));
  const hasType = declaredType === type || (/^(i32|f64|bool|char)$/.test(type) && !isFragile(body, call));
  const isCopy = kind === "identifier" && SCALAR.test(type) && call.locals.includes(argument);
  if (isCopy && isAlone && hasType) return argument;
  const readsField = ({ end }: Mention): boolean =>
    /^\s*\.(?!\.)/.test(body.source.slice(end)) && !/^\s*\.\s*\w+\s*[(:]/.test(body.source.slice(end));
  return call.isMethod && i === 0 && type.startsWith("&") && uses.every(readsField) ? argument : undefined;
}

/** Each argument is either edited into the body, or bound. */
function passArguments(body: Body, call: Call, given: string[]): { edits: TextEdit[]; bound: Bound[] } {
  const edits: TextEdit[] = [];
  const bound: Bound[] = [];
  for (const [i, binding] of body.lets.entries()) {
    const pattern = binding.text
      .slice("let".length, (binding.childForFieldName("type") as Node).startIndex - binding.startIndex)
      .replace(/:\s*$/, "")
      .trim();
    const uses = body.mentions.filter(({ node, name }) => bindingOf(node, name)?.parent?.id === binding.id);
    const direct = substituteFor(body, call, given, i, uses);
    if (direct && /^\w+$/.test(pattern) && uses.every(({ isInFormat }) => !isInFormat)) {
      for (const { start, end, node } of uses) {
        const isShorthand = node.parent?.type === "shorthand_field_initializer";
        edits.push({ start, end, text: isShorthand ? `${pattern}: ${direct}` : direct });
      }
    } else {
      const type = typeOf(binding);
      const needsBorrow = call.isMethod && i === 0 && !call.given[i]?.declaredType?.startsWith("&");
      const borrow = needsBorrow ? (/^&(mut )?/.exec(type)?.[0] ?? "") : "";
      bound.push({ pattern, type, value: borrow + given[i] });
    }
  }
  return { edits, bound };
}

/** Whether the result must go through a `let` with the function's return type. */
function needsResult({ statements, last }: Body): boolean {
  const value = statements.at(-1);
  // A temporary in a block's last expression would live to the end of the caller's statement.
  const holdsGuard =
    /\.(try_)?(lock|borrow|borrow_mut|read|write)\(\)|(?<![.\w])\w+\([^()]*\)\./.test(value?.text ?? "") &&
    !value?.text.endsWith(";");
  return holdsGuard || !(typeOf(last) === "_" || hasOwnType(value, typeOf(last)));
}

function prologueOf(bound: Bound[]): string[] {
  // One `let` for all, where an argument names an earlier parameter.
  const clashes = bound.some(({ value }, i) =>
    bound
      .slice(0, i)
      .some(({ pattern }) => pattern.match(/\w+/g)?.some((word) => new RegExp(`\\b${word}\\b`).test(value))),
  );
  const tuple = (part: keyof Bound): string => `(${bound.map((each) => each[part]).join(", ")})`;
  if (clashes) return [`let ${tuple("pattern")}: ${tuple("type")} = ${tuple("value")};`];
  return bound.map(
    ({ pattern, type, value }) =>
      `let ${pattern === "_" ? "_unused" : pattern}${type === "_" ? "" : `: ${type}`} = ${value};`,
  );
}

export function expand(root: Node, call: Call, given: string[]): string {
  const body = bodyOf(root);
  const { source, block, lets, last, statements, mentions } = body;
  const captured = mentions.find(({ node, name }) => !bindingOf(node, name) && call.locals.includes(name));
  if (captured)
    throw new Refusal(
      say`${call.where}: a local variable hides ${captured.name}, which the body uses; rename it first`,
    );
  if (lets.length !== given.length)
    throw new Refusal(say`${call.where}: the call has the wrong number of arguments; fix it first`);

  const { edits, bound } = passArguments(body, call, given);
  let text = editedRange(source, { start: last.endIndex, end: block.endIndex - 1 }, edits).trim();
  const fits = call.standsAlone || call.isStatement;
  const [only, second] = statements;
  if (needsResult(body))
    text = `let result: ${typeOf(last)} = ${second || text.includes("//") ? `{\n${text}\n}` : text};\nresult`;
  else if (only && !second && !bound.length && !/;$|\/\//.test(text) && !only.type.endsWith("_statement"))
    return fits || TIGHT.test(only.type) ? text : `(${text})`;
  const inner = [...prologueOf(bound), text].join(" ").replace(/;\nresult$/, "; result");
  const whole = `{ ${inner}${text.includes("//") ? "\n" : " "}}`;
  return fits ? whole : `(${whole})`;
}
