// How the new Rust function hands its values, its errors and its jumps to the caller.
import type { TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import type { Draft } from "./draft";
import type { Exit, Facts } from "./facts";

export interface Flow {
  type: string;
  edits: TextEdit[];
  /** The function's last expression, given the value of the statements. */
  finish?(value: string): string;
  call(invocation: string): string;
}

/** `Result<T, E>`, `io::Result<T>` or `Option<T>` with another `T`. */
function withSuccess(type: string, success: string): string {
  const open = type.indexOf("<");
  if (open < 0 && success === "()") return type;
  if (open < 0 && type.endsWith("fmt::Result"))
    return `Result<${success}, ${type.replace(/Result$/, "Error")}>`;
  for (let [at, depth] = [open + 1, 0]; open > 0 && at < type.length; at++) {
    const char = type.charAt(at);
    if (!depth && /[,>]/.test(char)) return type.slice(0, open + 1) + success + type.slice(at);
    if (/[<([]/.test(char)) depth++;
    else if (/[>)\]]/.test(char) && type[at - 1] !== "-") depth--;
  }
  throw new Refusal(`the range uses ?, and ${type} cannot carry another value; use edit`);
}

export function flowOf(text: string, facts: Facts, draft: Draft, core: string): Flow {
  const { exits, tries, returnType, tail, hasValue } = facts;
  const { outputs, outputType } = draft;
  const statement = (value: string): string =>
    outputs ? `let ${outputs} = ${value};` : hasValue ? value : `${value};`;
  if (returnType && (tail === "return" || (tail && (hasValue || exits.length || tries.length))))
    return {
      type: returnType,
      edits: [],
      call: (invocation) => (tail === "value" ? invocation : `return ${invocation};`),
    };
  if (!exits.length && !tries.length)
    return { type: outputType, edits: [], finish: outputs ? (value) => value : undefined, call: statement };
  if (!returnType && (tries.length || exits.some(({ jump }) => jump === "return")))
    throw new Refusal("the range returns from a closure that does not declare its type; declare it first");

  const declared = returnType as string;
  const isOption = /^(\w+::)*Option</.test(declared);
  const isFailure = ({ value }: Exit): boolean =>
    value !== undefined && (isOption ? /^None$/ : /^Err\(/).test(text.slice(value.start, value.end));
  const fails =
    tries.length > 0 ||
    (exits.some(isFailure) && exits.every((exit) => isFailure(exit) || exit.jump !== "return"));
  const jumping = exits.filter((exit) => !fails || !isFailure(exit));
  const [jump, other] = new Set(jumping.map((exit) => exit.jump));
  if (other)
    throw new Refusal(
      `the range is left by both \`${jump}\` and \`${other}\`; choose a range with one of them`,
    );
  const success = (value: string): string => (fails ? `${isOption ? "Some" : "Ok"}(${value})` : value);
  const typed = (type: string): string => (fails ? withSuccess(declared, type) : type);
  const mark = fails ? "?" : "";
  if (!jump)
    return {
      type: typed(outputType),
      edits: [],
      finish: success,
      call: (invocation) => statement(invocation + mark),
    };

  const carries = jumping.some(({ value }) => value);
  const leave = carries ? "return value" : jump;
  const leaving = (wrap: (value: string) => string): TextEdit[] =>
    jumping.flatMap(({ start, end, value }) => {
      const [before, after] = success(wrap(value ? "\0" : "()")).split("\0") as [string, string];
      return value
        ? [
            { start, end: value.start, text: `return ${before}` },
            { start: end, end, text: after },
          ]
        : [{ start, end, text: `return ${before}` }];
    });
  if (/^(\(\)|!)$/.test(outputType))
    return {
      type: typed(carries ? `Option<${declared}>` : "bool"),
      edits: leaving((value) => (carries ? `Some(${value})` : "true")),
      finish: () => success(carries ? "None" : "false"),
      call: (invocation) =>
        `if ${carries ? "let Some(value) = " : ""}${invocation}${mark} {\n    ${leave};\n}`,
    };
  const flow = `${core}::ops::ControlFlow`;
  return {
    type: typed(`${flow}<${carries ? declared : "()"}, ${outputType}>`),
    edits: leaving((value) => `${flow}::Break(${value})`),
    finish: (value) => success(`${flow}::Continue(${value})`),
    call: (invocation) =>
      statement(
        `match ${invocation}${mark} {\n    ${flow}::Continue(value) => value,\n    ${flow}::Break(${carries ? "value" : "()"}) => ${leave},\n}`,
      ),
  };
}
