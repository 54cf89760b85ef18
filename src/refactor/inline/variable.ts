// Replaces the uses of a variable or a constant with its value.
import type { Variable } from "./rules";
import { refuseIfUnmovable } from "./motion";
import { pieceOf, placed, reindented } from "./placement";
import type { Project } from "./project";
import type { Rewrite } from "./rewrite";
import { type Route, routeTo } from "./route";
import {
  changes,
  declarationOf,
  freeNames,
  isAssigned,
  isImported,
  isName,
  mentionsOf,
} from "../../semantics/scopes";
import { isTimeless, traitsOf } from "../../semantics/effects";
import { refuse, type Syntax } from "../../syntax/tree";
import type { Uses } from "./uses";

const GUARDS =
  /\b(\w*lock|borrow(_mut)?|enter(ed)?|\w*[gG]uard\w*|temp(dir|file)|Temp\w+|BufWriter|File)\b|\.(read|write)\(\)/;

function refuseIfChanged({ name, value, isConstant }: Variable, uses: Syntax[]): void {
  // A copy of another variable has an address of its own; a temporary does not compile where it needs one.
  const isCopy =
    value.bare.is("identifier selector_expression index_expression unary_expression field_expression") &&
    !value.text.startsWith("&");
  if (
    uses.length > 1 &&
    name.parent?.children.some((each) => each.is("mutable_specifier")) &&
    !uses.some(isAssigned)
  )
    refuse(`${name.text} is declared \`mut\`, so one use may change it for the next`);
  for (const use of uses) {
    const change = isName(use) ? changes(use) : isAssigned(use);
    if (change === true || (change === "maybe" && isCopy && !isConstant))
      refuse(
        `${name.text} ${change === true ? "is" : "may be"} changed at ${use.where}, so it has no one value`,
      );
  }
}

/** A Rust variable lives to the end of its block, and a temporary only to the end of its statement. */
async function refuseEarlyDrop(
  project: Project,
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
    refuse(`${name.text} would be dropped at ${use.where}, and not at the end of its block`);
}

/** An imported `let` follows the assignments in its own module. */
async function remoteWriteTo(project: Project, name: Syntax): Promise<Syntax | undefined> {
  const declaration = declarationOf(name);
  if (!name.isIn("typescript") || !declaration || !isImported(declaration)) return undefined;
  const original = name.dialect.importOf(declaration).names[0]?.name;
  if (!original) return undefined;
  for (const keyword of ["let", "var"])
    for (const path of await project.filesWith(`export ${keyword} ${original}`, name.source)) {
      const exported = (await project.source(path)).names.get(original)?.find(name.dialect.isPublic);
      const write = exported && mentionsOf(exported).find(changes);
      if (write) return write;
    }
  return undefined;
}

function refuseIfUnset({ name, value, statement, isConstant }: Variable, uses: Syntax[]): void {
  const block = statement.through(
    "lexical_declaration variable_declaration export_statement var_spec_list var_declaration",
  ).parent as Syntax;
  for (const use of uses) {
    if (value.contains(use)) refuse(`${name.text} is used in its own value`);
    if (use.source !== name.source || isConstant) continue;
    const runsLater = use.start >= value.end || name.dialect.copies || routeTo(use, statement).closure;
    if (!runsLater || (block.parent && !block.contains(use)))
      refuse(`${name.text} may not have its value yet at ${use.where}`);
  }
}

export async function inlineVariable(
  project: Project,
  variable: Variable,
  { values, pin }: Uses,
  rewrite: Rewrite,
): Promise<void> {
  const { name, value, type, statement, isConstant } = variable;
  const { dialect } = name;
  if (statement.through("lexical_declaration variable_declaration").standsIn("for_statement for_clause"))
    refuse(`${name.text} is declared in the head of a loop; move it out first`);
  refuseIfChanged(variable, values);
  refuseIfUnset(variable, values);
  const traits = traitsOf(value);
  if (pin && (traits.effect ?? traits.identity))
    refuse(`${value.brief} would be evaluated twice, as ${pin.where} needs ${name.text} to stay`);
  // A route is as long as the code that it passes, so they are found only where they matter.
  const routes = (): Route[] => values.map((use) => routeTo(use, statement));
  if (!isConstant && !isTimeless(traits)) refuseIfUnmovable(traits, routes(), name.text);
  for (const operand of traits.operands) {
    const write = await remoteWriteTo(project, operand);
    if (write && routes().some(({ closure, passed }) => closure || passed.some(dialect.hasEffect)))
      refuse(`${operand.text} may change at ${write.where}, before ${name.text} is used`);
  }

  for (const use of values) {
    if (!isConstant && (traits.effect || traits.identity)) await refuseEarlyDrop(project, variable, use);
    const plain = pieceOf(value);
    const piece = dialect.typed?.(plain, variable, use) ?? plain;
    const typeNames = type && piece.text.includes(type.text) ? freeNames(type) : [];
    rewrite.carry([...freeNames(value), ...typeNames], value, use, name);
    rewrite.add(use.source, placed(reindented(piece, value, use), use));
  }
}
