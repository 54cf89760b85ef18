// Puts a call's arguments into a Rust function's body: in place where that is the same, else through `let`.
import { applyEdits, type TextEdit } from "../../base/edits";
import { Refusal } from "../../base/errors";
import type { Range } from "../../base/lines";
import type { Node } from "../../languages/language";
import { codeIn } from "../../syntax/nodes";
import { bindingOf, boundBy, type Mention, mentionsIn } from "../../toolchains/rust/scopes";

/** The body starts with `let PATTERN: TYPE = MARKER;` for each parameter, and one more for the result. */
export const MARKER = "__ast_lens";

export interface Call extends Range {
  where: string;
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

export function expand(root: Node, call: Call, given: string[]): string {
  const source = root.text;
  const block = root.descendantsOfType("block")[0] as Node;
  const lets = codeIn(block).filter((each) => each.childForFieldName("value")?.text === MARKER);
  const last = lets.pop() as Node;
  const typeOf = (node: Node): string => node.childForFieldName("type")?.text as string;
  const statements = codeIn(block).filter(({ startIndex }) => startIndex >= last.endIndex);
  const mentions = statements.flatMap(mentionsIn);
  const captured = mentions.find(({ node, name }) => !bindingOf(node, name) && call.locals.includes(name));
  if (captured)
    throw new Refusal(
      `${call.where}: a local variable hides ${captured.name}, which the body uses; rename it first`,
    );
  if (lets.length !== given.length)
    throw new Refusal(`${call.where}: the call has the wrong number of arguments; fix it first`);

  const rebound = [
    ...lets,
    ...block
      .descendantsOfType([
        "let_declaration",
        "let_condition",
        "for_expression",
        "match_pattern",
        "closure_parameters",
      ])
      .filter(({ startIndex }) => startIndex >= last.endIndex),
  ].flatMap(boundBy);
  const isInert = call.given.every(
    ({ kind }, i) => kind.endsWith("_literal") || PLACE.test((given[i] as string).replace(/^[&-]/, "")),
  );
  const isFragile = /\bas\b|\.\s*[a-z_]\w*(\(|::)/.test(source.slice(last.endIndex)) || call.needsType;
  const hasClosure = block.descendantsOfType(["closure_expression", "async_block"]).length > 0;
  const isBase = ({ end }: Mention): boolean => /^\s*\.(?!\.)/.test(source.slice(end));
  const edits: TextEdit[] = [];
  const bound: { pattern: string; type: string; value: string }[] = [];
  lets.forEach((binding, i) => {
    const [type, { kind, declaredType }] = [typeOf(binding), call.given[i] as Call["given"][number]];
    const pattern = binding.text
      .slice("let".length, (binding.childForFieldName("type") as Node).startIndex - binding.startIndex)
      .replace(/:\s*$/, "")
      .trim();
    const uses = mentions.filter(({ node, name }) => bindingOf(node, name)?.parent?.id === binding.id);
    const argument = given[i] as string;
    const isReceiver = call.isMethod && i === 0;
    let direct: string | undefined;
    if (/^(integer|float)_literal$/.test(kind) && NUMBER.test(type)) {
      const isDefault = /^(i32|f64)$/.test(type) && !isFragile;
      direct = isDefault || argument.endsWith(type) ? argument : argument.replace(/\.$/, ".0") + type;
    } else if (/^(boolean|char|string)_literal$/.test(kind) && SCALAR.test(type)) direct = argument;
    else if (
      isInert &&
      !hasClosure &&
      !rebound.some((each) => each.parent?.id !== binding.id && each.text === /\w+/.exec(argument)?.[0])
    ) {
      // While a shared borrow lasts nothing changes the variable, and a copy differs only if the body changes the original.
      const isAlone = !lets.some((other) => other !== binding && typeOf(other).startsWith("&mut"));
      if (
        kind === "identifier" &&
        SCALAR.test(type) &&
        isAlone &&
        call.locals.includes(argument) &&
        (declaredType === type || (/^(i32|f64|bool|char)$/.test(type) && !isFragile))
      )
        direct = argument;
      else if (
        isReceiver &&
        type.startsWith("&") &&
        uses.every((use) => isBase(use) && !/^\s*\.\s*\w+\s*[(:]/.test(source.slice(use.end)))
      )
        direct = argument;
    }
    if (direct && /^\w+$/.test(pattern) && uses.every(({ isInFormat }) => !isInFormat)) {
      for (const { start, end, node } of uses)
        edits.push({
          start,
          end,
          text: node.parent?.type === "shorthand_field_initializer" ? `${pattern}: ${direct}` : direct,
        });
      return;
    }
    const borrow = isReceiver ? (/^&(mut )?/.exec(type)?.[0] ?? "") : "";
    const isReborrowed = borrow && (declaredType?.startsWith("&") ?? false);
    bound.push({ pattern, type, value: isReborrowed ? argument : borrow + argument });
  });

  let body = applyEdits(source.slice(0, block.endIndex - 1), edits)
    .slice(last.endIndex)
    .trim();
  const value = statements.at(-1);
  const result = typeOf(last);
  // A temporary in a block's last expression would live to the end of the caller's statement.
  const holdsGuard =
    /\.(try_)?(lock|borrow|borrow_mut|read|write)\(\)|(?<![.\w])\w+\([^()]*\)\./.test(value?.text ?? "") &&
    !value?.text.endsWith(";");
  const isTyped = !holdsGuard && (result === "_" || hasOwnType(value, result));
  if (
    !bound.length &&
    isTyped &&
    statements.length === 1 &&
    value &&
    !/;$|\/\//.test(body) &&
    !value.type.endsWith("_statement")
  )
    return call.standsAlone || call.isStatement || TIGHT.test(value.type) ? body : `(${body})`;
  if (!isTyped)
    body =
      statements.length > 1 || body.includes("//")
        ? `let result: ${result} = {\n${body}\n};\nresult`
        : `let result: ${result} = ${body};\nresult`;
  // One `let` for all, where an argument names an earlier parameter.
  const clashes = bound.some(({ value: text }, i) =>
    bound
      .slice(0, i)
      .some(({ pattern }) => pattern.match(/\w+/g)?.some((word) => new RegExp(`\\b${word}\\b`).test(text))),
  );
  const tuple = (part: "pattern" | "type" | "value"): string =>
    `(${bound.map((each) => each[part]).join(", ")})`;
  const prologue = clashes
    ? [`let ${tuple("pattern")}: ${tuple("type")} = ${tuple("value")};`]
    : bound.map(
        ({ pattern, type, value: text }) =>
          `let ${pattern === "_" ? "_unused" : pattern}${type === "_" ? "" : `: ${type}`} = ${text};`,
      );
  const whole = `{ ${[...prologue, body].join(" ").replace(/;\nresult$/, "; result")}${body.includes("//") ? "\n" : " "}}`;
  return call.standsAlone || call.isStatement ? whole : `(${whole})`;
}
