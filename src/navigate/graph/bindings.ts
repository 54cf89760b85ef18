// Which local variable or parameter a name means, by the language's `locals` rules.

import { holds } from "../../base/lines";
import { remembered } from "../../base/maps";
import type { Locals } from "../../syntax/outline-rules";
import { isImported, isLabel, isMember } from "./calls";
import type { Source } from "./source";
import { around, childIn, type Syntax, standsIn } from "./syntax";

const FUNCTION =
  /^((generator_)?function(_(declaration|definition|expression|item|signature|type))?|arrow_function|method_(definition|declaration|signature|elem)|func_literal|closure_expression|lambda)$/;
const BLOCK =
  /^((statement_)?block|(for|for_in|if|\w+_switch)_statement|(for|if|while)_expression|catch_clause|match_arm|\w+_case|switch_body)$/;
const COMPREHENSION = /_comprehension$|^generator_expression$/;
const BLOCK_SCOPE = new RegExp(`${FUNCTION.source}|${BLOCK.source}`);
/** In `x := f(x)` and `let x = f(x)`, the new variable starts after the statement. */
const STARTS_AFTER = /^(short_var_declaration|var_spec|range_clause|let_declaration|let_condition)$/;

interface Binding {
  name: Syntax;
  start: number;
  end: number;
}

const bindingsBySource = new WeakMap<Source, Map<string, Binding[]>>();

function bindingOf(name: Syntax, source: Source, locals: Locals): Binding | undefined {
  let pattern = name;
  while (standsIn(pattern, locals.patterns)) pattern = pattern.parent as Syntax;
  const isInnerFunction =
    name.field === "name" && /^function_(declaration|definition|item)$/.test(name.parent?.type ?? "");
  if (!(isInnerFunction || standsIn(pattern, locals.binders)) || isImported(name)) return undefined;
  const binder = pattern.parent as Syntax;
  const from = isInnerFunction ? binder : pattern;
  const isHoisted = locals.isFunctionScoped || binder.parent?.type === "variable_declaration";
  const scope = around(
    from,
    binder.type === "for_in_clause" ? COMPREHENSION : isHoisted ? FUNCTION : BLOCK_SCOPE,
  );
  if (!scope) return undefined;
  const isDeclaredOutside = (other: Syntax): boolean =>
    /^(global|nonlocal)_statement$/.test(other.parent?.type ?? "") && around(other, FUNCTION) === scope;
  if (locals.isFunctionScoped) {
    const isAttribute = around(from, /^(class|function)_definition$/)?.type === "class_definition";
    if (isAttribute || source.named(source.textOf(name)).some(isDeclaredOutside)) return undefined;
  }
  // A function's own name, and Python's default values, belong to the scope around it.
  const body = FUNCTION.test(scope.type) ? childIn(scope, "body") : undefined;
  return { name, start: STARTS_AFTER.test(binder.type) ? binder.end : (body ?? scope).start, end: scope.end };
}

function bindingsOf(word: string, source: Source, locals: Locals): Binding[] {
  const known = remembered(bindingsBySource, source, () => new Map());
  return remembered(known, word, () =>
    source.named(word).flatMap((name) => bindingOf(name, source, locals) ?? []),
  );
}

/** Where the local that `name` means is first declared. Undefined for any other name, or without rules. */
export function localOf(name: Syntax, source: Source): Syntax | undefined {
  const { locals } = source.language;
  if (!locals || isMember(name) || isLabel(name)) return undefined;
  const all = bindingsOf(source.textOf(name), source, locals);
  const own = all.find((binding) => binding.name === name);
  const visible = own
    ? all.filter(({ start, end }) => start === own.start && end === own.end)
    : all.filter((binding) => holds(binding, name.start));
  return visible.toSorted((a, b) => b.start - a.start)[0]?.name;
}
