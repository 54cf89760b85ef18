// basedpyright skips code for other versions, and an ignore comment silences even its syntax errors.
// Ruff's parser has neither gap.

import { Lines } from "../../../base/lines";
import type { Diagnostic } from "../../../checking/checker";
import { codeFrom } from "../../../checking/error-code";
import { NEWEST_MINOR } from "../project/environment";
import { withRuff } from "../ruff";

/** What Python's compiler rejects although it parses, such as `return` outside a function. */
const COMPILE_ERRORS = ["F404", "F406", "F407", "F621", "F622", "F701", "F702", "F704", "F706", "F707"];
const SCOPE_ERRORS = ["PLE0115", "PLE0117", "PLE0118", "PLE1142", "PLE1700"];
const UNDEFINED_NAME = "F821";
/** Python passes a special method a fixed number of arguments, from calls that no checker sees. */
const SPECIAL_SIGNATURE = "PLE0302";

export interface RuffErrors {
  syntax: Diagnostic[];
  atRunTime: Diagnostic[];
}

export async function ruffErrors(path: string, text: string, minor: number): Promise<RuffErrors> {
  // A stub is never run, so it may use newer syntax and name things before it defines them.
  const isStub = path.endsWith(".pyi");
  const settings = {
    "target-version": `py3${isStub ? NEWEST_MINOR : Math.max(7, Math.min(minor, NEWEST_MINOR))}`,
    lint: {
      select: [...COMPILE_ERRORS, ...SCOPE_ERRORS, ...(isStub ? [] : [UNDEFINED_NAME, SPECIAL_SIGNATURE])],
    },
  };
  const [syntax, atRunTime]: [Diagnostic[], Diagnostic[]] = [[], []];
  const lines = new Lines(text);
  for (const { code, message, start_location } of await withRuff(settings, (ruff) => ruff.check(text))) {
    const error = { path, line: start_location.row, column: start_location.column, message };
    if (code === UNDEFINED_NAME) atRunTime.push({ ...error, code: "reportUndefinedVariable" });
    else if (code === SPECIAL_SIGNATURE) {
      // A decorator may supply or take arguments.
      const isDecorated = error.line > 1 && /^\s*(@|\)\s*$)/.test(lines.slice(error.line - 1));
      if (!isDecorated) atRunTime.push({ ...error, code: "special-method-signature" });
    } else
      syntax.push({
        ...error,
        code: codeFrom("syntax", message),
        // After an error of the grammar, the parser guesses what the rest means, and ruff's rules do not run.
        ...(!/^(F|PLE)\d/.test(code ?? "") && !/\bPython 3\./.test(message) && { hidesErrors: true }),
      });
  }
  return { syntax, atRunTime };
}
