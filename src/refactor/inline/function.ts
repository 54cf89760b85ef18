// Inlines the calls of a function, and decides whether its declaration can go.

import { attempt, refuse } from "../../base/errors";
import { say, type Wording } from "../../base/message";
import { changes, isAssigned, isName } from "../../semantics/scopes";
import type { Syntax } from "../../syntax/tree";
import { CallInliner } from "./calls";
import type { Project } from "./project";
import type { Rewrite } from "./rewrite";
import type { InlineCalls, SimpleFunction } from "./rules";
import { Declined, rulesOf } from "./rules";
import type { FoundUses } from "./uses";
import { inlineVariable } from "./variable";

interface Outcome {
  statement: Syntax;
  /** Why the declaration has to stay. */
  stays?: Wording;
}

const callOf = (use: Syntax): Syntax | undefined => {
  const callee = use.through("generic_function.function");
  return callee.standsIn(`${rulesOf(use).call}.function`) ? callee.parent : undefined;
};

/** Every other member of a method's name in the project: any of them may override it, or be a use. */
async function namesakes(project: Project, name: Syntax): Promise<Syntax[]> {
  const found = [...(name.source.names.get(name.text) ?? [])];
  for (const path of name.text.startsWith("#") ? [] : await project.filesWith(name.text, name.source))
    found.push(...((await project.source(path)).names.get(name.text) ?? []));
  return found.filter((each) => each !== name);
}

/** Gives a member of the same name that the toolchain could not tie to the method. */
async function checkMethod(project: Project, name: Syntax, values: Syntax[]): Promise<Syntax | undefined> {
  const others = await namesakes(project, name);
  const isMember = (each: Syntax): boolean =>
    each.standsIn(`${rulesOf(each).member[0]}.${rulesOf(each).member[2]}`);
  const override = others.find((each) =>
    isMember(each)
      ? isAssigned(each.parent as Syntax)
      : rulesOf(each).isMethod(each)
        ? each.field !== "function"
        : each.standsIn(rulesOf(each).overriding ?? ""),
  );
  if (override)
    refuse(say`${name.text} is also defined at ${override.where}, so a call may run that instead`);
  return others.find((each) => isMember(each) && !values.includes(each.parent as Syntax));
}

async function inlineByServer(
  inlineCalls: InlineCalls,
  project: Project,
  name: Syntax,
  callees: Syntax[],
  rewrite: Rewrite,
): Promise<void> {
  const places = callees.map(({ source, end }) => ({ path: source.path, offset: end - name.text.length }));
  const edits = await inlineCalls(
    project.context,
    { path: name.source.path, offset: name.start },
    name.text,
    places,
  );
  for (const [path, list] of edits) rewrite.edits.set(path, list);
}

/** With `only`, the name at one call, the other calls stay. */
export async function inlineFunction(
  project: Project,
  name: Syntax,
  uses: FoundUses,
  rewrite: Rewrite,
  only?: Syntax,
): Promise<Outcome> {
  const { text } = name;
  const rules = rulesOf(name);
  const node = rules.functionAt(name) as Syntax;
  const { values } = uses;
  const callees = values.filter((use) => callOf(use) && (!only || use.contains(only)));
  const variable = node.standsIn("variable_declarator") && !only && !callees.length && rules.variableOf(name);
  if (variable) {
    await inlineVariable(project, variable, uses, rewrite);
    return { statement: variable.statement };
  }
  const server = await rules.server?.();
  const simple = server ? undefined : rules.simpleFunction?.(node, name);
  const inner = values.find((use) => node.contains(use));
  if (inner) refuse(say`${text} is recursive: it names itself at ${inner.where}`);
  const unsure =
    simple && rulesOf(name).isMethod(name) ? await checkMethod(project, name, values) : undefined;
  const write = values.find(
    (use) =>
      (isName(use) ? changes(use) : isAssigned(use)) && !use.standsIn("function_signature delete_statement"),
  );
  if (write) refuse(say`${text} is defined again at ${write.where}, so a call may run that instead`);
  if (!callees.length)
    refuse(
      only
        ? say`${only.where} does not call ${text}`
        : `nothing calls ${text}; to remove it, use delete-symbol`,
    );

  const inlineAll = (callee: SimpleFunction): void => {
    const inliner = new CallInliner(callee, rewrite);
    const calls = callees.map((use) => callOf(use) as Syntax);
    for (const call of calls.sort((a, b) => a.end - b.end)) inliner.inline(call);
  };
  if (simple) inlineAll(simple);
  else if (server)
    await inlineByServer(server, project, name, callees, rewrite).catch((error) => {
      const callee = error instanceof Declined && attempt(() => rules.simpleFunction?.(node, name));
      if (!callee) throw error;
      inlineAll(callee);
    });

  const other = values.find((use) => !callOf(use)) ?? unsure;
  const isPublic = rules.isPublic(name) && "it is public";
  const stays = only
    ? "only one call was named"
    : other
      ? say`${other.where} still uses it`
      : isPublic || undefined;
  return { statement: simple?.statement ?? node, stays };
}
