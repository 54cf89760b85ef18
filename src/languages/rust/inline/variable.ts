// The reasons that only Rust has to keep a variable.

import { refuse } from "../../../base/errors";
import { say } from "../../../base/message";
import type { InlineProject, Variable } from "../../../refactor/inline/rules";
import { effectsOf } from "../../../semantics/effects";
import type { Syntax } from "../../../syntax/tree";

const GUARDS =
  /\b(\w*lock|borrow(_mut)?|enter(ed)?|\w*[gG]uard\w*|temp(dir|file)|Temp\w+|BufWriter|File)\b|\.(read|write)\(\)/;

/** A Rust variable lives to the end of its block, and a temporary only to the end of its statement. */
async function refuseEarlyDrop(
  project: InlineProject,
  { name, value, statement }: Variable,
  use: Syntax,
): Promise<void> {
  const isBorrowed =
    use.standsIn("field_expression reference_expression unary_expression index_expression") ||
    use.impliedName ||
    use.parent?.parent?.get("function")?.text.endsWith("!");
  if (!statement.is("let_declaration") || !isBorrowed || statement.parent?.children.at(-1)?.contains(use))
    return;
  const paths = [name.source.path, ...(await project.filesWith("Drop for", name.source))];
  const code = paths.map((path) => project.context.workspace.text(path)).join("\n");
  const types = Array.from(code.matchAll(/\bDrop for (\w+)/g), ([, type]) => type as string);
  const makers = types.flatMap((type) =>
    Array.from(code.matchAll(new RegExp(`fn (\\w+)[^{;]*->[^{;]*\\b${type}\\b`, "g")), ([, maker]) => maker),
  );
  if (
    GUARDS.test(value.text) ||
    value.all().some(({ text }) => types.includes(text) || makers.includes(text))
  )
    refuse(say`${name.text} would be dropped at ${use.where}, and not at the end of its block`);
}

export async function refuseVariable(
  project: InlineProject,
  variable: Variable,
  uses: Syntax[],
): Promise<void> {
  const { name, value, isConstant } = variable;
  if (uses.length > 1 && name.parent?.children.some((each) => each.is("mutable_specifier")))
    refuse(`${name.text} is declared \`mut\`, so one use may change it for the next`);
  const { effect, identity } = effectsOf(value);
  if (!isConstant && (effect || identity))
    for (const use of uses) await refuseEarlyDrop(project, variable, use);
}
