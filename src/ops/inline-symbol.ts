import { Failure } from "../base/errors";
import { parseSelector } from "../syntax/selector";
import { byToolchain } from "./by-toolchain";
import { FILE, type Op, SYMBOL } from "./op";
import { selectName } from "./select";
import type { Dialect } from "../refactor/inline/rules";
import { go } from "../languages/go/inline";
import { python } from "../languages/python/inline";
import { rust } from "../languages/rust/inline";
import { typescript } from "../languages/typescript/inline";
import { inlineFunction } from "../refactor/inline/function";
import { Project } from "../refactor/inline/project";
import { Rewrite } from "../refactor/inline/rewrite";
import { declarationOf, isBinder, isImported, isName, twinOf } from "../semantics/scopes";
import { refuse, type Syntax } from "../syntax/tree";
import { usesOf } from "../refactor/inline/uses";
import { inlineVariable } from "../refactor/inline/variable";

export const DIALECTS: Record<string, () => Promise<Dialect>> = {
  typescript: async () => typescript,
  python: async () => python,
  go: async () => go,
  rust: async () => rust,
};

async function declarationFor(project: Project, selected: Syntax): Promise<Syntax> {
  const { dialect } = selected;
  const near = isName(selected) ? declarationOf(selected) : undefined;
  if (near && !isImported(near)) return near;
  if (selected.field === "name" && !near && !selected.standsIn("scoped_identifier")) return selected;
  const all = await project.references(selected);
  const found = all.find((name) => dialect.functionAt(name) || (isBinder(name) && !isImported(name)));
  if (!found) refuse(`${selected.text} is not declared as a variable or a function in this project`);
  await project.joinPackage(found.source);
  return found;
}

export const inlineSymbol: Op<{ file: string; symbol: string }> = {
  name: "inline-symbol",
  summary: "Replace the uses of a variable, or the calls of a simple function, with its value",
  example: "src/ledger.ts Ledger.post.total",
  parameters: [FILE, SYMBOL],
  async plan({ file, symbol }, context) {
    context.workspace.text(file);
    const dialect = await byToolchain(DIALECTS, file, "inline-symbol");
    const project = new Project(context, dialect);
    const { offset, name: text, description: target } = await selectName(context.workspace, file, symbol);
    const selected = await project.nameAt(file, offset, text);
    if (!selected) throw new Failure(`${target} is not a variable or a function; use edit`);
    await project.joinPackage(selected.source);
    const name = await declarationFor(project, selected);
    const broken = (name.closest(dialect.functions) ?? (name.parent as Syntax))
      .all()
      .find((node) => node.is("ERROR"));
    if (broken) refuse(`a syntax error at ${broken.where} hides how ${text} is used; fix it first`);

    const twin = twinOf(name);
    if (twin) refuse(`${text} is also declared at ${twin.where}, for another build`);

    const callee = dialect.functionAt(name);
    const variable = callee ? undefined : dialect.variableOf(name);
    if (!callee && !variable)
      refuse(
        `${text} at ${name.where} is neither a function nor a variable that is declared by itself with a value`,
      );
    const uses = await usesOf(project, name);
    const rewrite = new Rewrite(project, uses.imports);
    const isOneCall = selected !== name && parseSelector(symbol).line !== undefined;
    let stays = uses.pin && `${uses.pin.where} exports it or names it`;
    let statement = variable?.statement;
    if (variable) await inlineVariable(project, variable, uses, rewrite);
    else {
      const outcome = await inlineFunction(project, name, uses, rewrite, isOneCall ? selected : undefined);
      stays = outcome.stays ?? stays;
      statement = outcome.statement;
    }
    const warnings = stays ? [`the declaration of ${text} stays: ${stays}`] : [];
    if (!stays) await rewrite.remove(statement as Syntax);
    if (!stays && dialect.isPublic(name))
      warnings.push(`${text} was public; code outside this project may use it`);
    const files = await rewrite.finish(stays ? [] : uses.imports, name.source);
    return { target, files, warnings, isMechanical: true };
  },
};
