// Rewrites one call, or wraps the function where it is used as a value.

import { refuse } from "../../base/errors";
import { remembered } from "../../base/maps";
import { say } from "../../base/message";
import { effectsOf, functionOf, isMember, isSettled, writesTo } from "../../semantics/effects";
import { isAssigned, isName, lookUp, scopeOf } from "../../semantics/scopes";
import { indentAt, startsLine } from "../../syntax/indentation";
import { preferring } from "../../syntax/selector";
import type { Syntax } from "../../syntax/tree";
import type { Manner, Passed } from "./arguments";
import { arrange, needsValue } from "./arguments";
import type { Editor } from "./editor";
import { relisted } from "./lists";
import { barrierIn, earlyArguments, hasEffect, statementRunning } from "./order";
import type { Plan, Slot } from "./request";
import { labelOf } from "./request";
import type { TextOf } from "./rewrites";
import type { Argument, Call, Temporary, Use } from "./rules";

/** Makes the edits. It is not run for a use that the user leaves out. */
export type Action = () => void;

const WORD = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u;
/** Callees that look at which function they are given, and would not know it in a wrapper. */
const KNOWS_FUNCTIONS =
  /mock|spy|patch|expect|assert|remove|delete|\boff$|\bun[a-z]|disconnect|wraps|signature|(Value|Type)Of/i;

/** Inside a function that gains the same parameter, a call passes that on. */
function forwarded({ plans, rules }: Editor, slot: Slot, at: Syntax): string | undefined {
  if (slot.old || slot.kind !== "plain" || rules.isCopied?.(slot.type) === false) return undefined;
  const outer = at.path().find((node) => plans.get(node)?.declaration.body?.contains(at));
  const own =
    outer && plans.get(outer)?.slots.find(({ index }) => index !== undefined && index === slot.index);
  if (!outer || !own || own.old || !WORD.test(own.name) || own.name === "_") return undefined;
  const hiding = lookUp(own.name, at);
  return hiding && outer.contains(scopeOf(hiding)) ? undefined : own.name;
}

function mannerAt(editor: Editor, at: Syntax, all: Argument[] = []): Manner {
  const outer = editor.plans.get(functionOf(at) ?? at);
  const spreads = all.filter(({ spread }) => spread);
  const isOwnRest = ({ value }: Argument): boolean =>
    outer?.slots.some(
      ({ kind, old }) => kind !== "plain" && old?.name === (value.children[0] ?? value).text,
    ) === true;
  const passesOn = outer?.absorbs && spreads.length > 0 && spreads.every(isOwnRest);
  return {
    passesOn,
    fills: (slot) => forwarded(editor, slot, at) !== undefined || (!passesOn && needsValue(slot)),
    hasOneName: ({ index, name }) =>
      [...editor.plans.values()].every(({ slots }) =>
        slots.every(
          (other) => index === undefined || other.index !== index || (other.name === name && other.byName),
        ),
      ),
  };
}

/** What a call passes for a parameter that it left out. */
function filling(editor: Editor, slot: Slot, at: Syntax): string {
  const { rules, names } = editor;
  const given = forwarded(editor, slot, at) ?? (slot.value && names.carry(slot.value, at));
  if (given) return given;
  const fallback = needsValue(slot) ? slot.old?.fallback : rules.omitted ? undefined : slot.fallback;
  if (!fallback && rules.omitted) return rules.omitted;
  const effects = fallback && effectsOf(fallback);
  // Python makes a default once, and all calls share it.
  if (!fallback || (!rules.omitted && (effects?.effect || effects?.identity)))
    refuse(say`the call at ${at.where} leaves out ${labelOf(slot)}; add --value ${labelOf(slot)}=EXPRESSION`);
  return names.carry(fallback, at);
}

function temporaryName({ temporaries }: Editor, wanted: string, at: Syntax): string {
  const scope = functionOf(at) ?? at.source.root;
  const taken = remembered(
    temporaries,
    scope,
    () =>
      new Set(
        scope
          .all()
          .filter(isName)
          .map(({ text }) => text),
      ),
  );
  const stem = WORD.test(wanted) && wanted !== "_" ? wanted : "argument";
  let name = stem;
  for (let count = 2; taken.has(name) || lookUp(name, at); count++) name = stem + count;
  taken.add(name);
  return name;
}

/** Puts statements before `statement`. */
export function insertBefore(
  { rewrites }: Editor,
  statement: Syntax,
  lines: (textOf: TextOf) => string[],
): void {
  const { source, start } = statement;
  const end = (line: string): string =>
    startsLine(source.text, start)
      ? `${line}\n${indentAt(source.text, start)}`
      : `${line.replace(/;$/, "")}; `;
  rewrites.add(source, statement, (textOf) => lines(textOf).map(end).join("") + textOf(statement));
}

function evaluateEarly(
  editor: Editor,
  call: Call,
  at: Syntax,
  early: Map<Argument, string | undefined>,
): void {
  const { rules, rewrites } = editor;
  const { node, list } = call;
  const values = [...early.keys()].map(({ value }) => value);
  const temporaries = (textOf: TextOf): Temporary[] =>
    [...early].map(([{ value }, name]) => ({ name, value, text: textOf(value) }));
  const isFree = (outer: Syntax): boolean => !barrierIn(outer, node as Syntax, list.start, values, rules);
  if (node && ![...early.keys()].some(({ spread }) => spread)) {
    const statement = node.source === at.source && statementRunning(node, rules);
    if (statement && isFree(statement)) {
      insertBefore(editor, statement, (textOf) =>
        temporaries(textOf).map((each) => rules.statementFor(each, statement)),
      );
      return;
    }
    const enclosed = (textOf: TextOf): string =>
      rules.enclosed?.(temporaries(textOf), textOf(node), node) ?? "";
    if (isFree(node) && enclosed(() => "")) {
      rewrites.add(at.source, node, enclosed);
      return;
    }
  }
  const [[{ value }, name]] = preferring([...early], ([, each]) => !each) as [[Argument, string | undefined]];
  const harm = name ? "would be evaluated in another order" : "may have effects, which would be lost";
  refuse(say`${value.brief} at ${at.where} ${harm}; put it in a variable first, in the same batch`);
}

/** A text says why the call cannot be rewritten. Undefined if it stays as it is. */
export function rewriteCall(editor: Editor, plan: Plan, call: Call, at: Syntax): Action | string | undefined {
  const { rules, rewrites, dropped } = editor;
  const [receivers, own] = [call.arguments.slice(0, call.receivers), call.arguments.slice(call.receivers)];
  const manner = mannerAt(editor, at, own);
  const argumentsIn = (list: Passed<Argument>[]): Argument[] =>
    list.flatMap(({ argument }) => argument ?? []);
  const options = [false, true].map((keepsOrder) => arrange(plan, own, { ...manner, keepsOrder }));
  if (typeof options[0] === "string") return options[0];
  const [usual, ordered] = (options as Passed<Argument>[][]).map((list) => {
    const passed: Passed<Argument>[] = [...receivers.map((argument) => ({ argument })), ...list];
    return { passed, early: earlyArguments(call.arguments, argumentsIn(passed), rules) };
  }) as [
    { passed: Passed<Argument>[]; early: Argument[] },
    { passed: Passed<Argument>[]; early: Argument[] },
  ];
  const { passed, early } = ordered.early.length < usual.early.length ? ordered : usual;
  const isSame = ({ argument, keyword }: Passed<Argument>, i: number): boolean =>
    argument !== undefined && argument === call.arguments[i] && keyword === argument.keyword;
  if (passed.length === call.arguments.length && passed.every(isSame)) return undefined;

  return () => {
    const kept = new Map(passed.map(({ argument, slot }) => [argument, slot]));
    const names = new Map(
      early.map((each) => [
        each,
        kept.has(each) ? temporaryName(editor, kept.get(each)?.name ?? "", at) : undefined,
      ]),
    );
    for (const each of own) if (!kept.has(each) && !names.has(each)) dropped.add(each.value);
    const fillings = passed.map(({ argument, slot }) =>
      argument ? undefined : filling(editor, slot as Slot, at),
    );
    rewrites.add(at.source, call.list, (textOf) => {
      const entries = passed.map(({ argument, keyword }, i) => {
        const made = argument ? names.get(argument) : fillings[i];
        if (argument && !made && keyword === argument.keyword)
          return { text: textOf(argument), origin: argument };
        const text = made ?? textOf((argument as Argument).value);
        const value = !made && argument?.value.is("named_expression") ? `(${text})` : text;
        return { text: keyword ? `${keyword}=${value}` : value, origin: argument };
      });
      return relisted(at.source.text, call.list, entries);
    });
    if (early.length) evaluateEarly(editor, call, at, names);
  };
}

/** Puts a function with the old parameters in the place of the value. A text says why it cannot. */
export function wrapValue(
  editor: Editor,
  plan: Plan,
  use: Use & { kind: "value" },
  at: Syntax,
): Action | string {
  const { rules, names, rewrites } = editor;
  const { node, callee, receivers, qualifier = "" } = use;
  const { declaration } = plan;
  const taker = node.through("keyword_argument").parent?.parent?.get("function")?.text ?? "";
  // A wrapper looks the function up later, and each time.
  const isFixed =
    !hasEffect(callee, rules) &&
    callee.all().every((part) => part === callee || !isMember(part) || isSettled(part)) &&
    effectsOf(callee).operands.every((name) => !writesTo(name).some(isAssigned));
  if (!node.standsIn(rules.wrappable) || KNOWS_FUNCTIONS.test(taker) || !isFixed)
    return "it is used as a value";

  const words = [callee, ...plan.slots.map(({ value }) => value)].flatMap(
    (code) => code?.text.match(/(?<![.\w$])[\w$]+/g) ?? [],
  );
  const olds = [
    ...(receivers && declaration.receiver ? [declaration.receiver] : []),
    ...declaration.parameters,
  ];
  const parameters = olds.map((old, i) => {
    const isUsable =
      WORD.test(old.name) && old.name !== "_" && !words.includes(old.name) && (i >= receivers || old.byName);
    return { ...old, modifiers: "", name: isUsable ? old.name : `argument${i + 1}` };
  });
  const given = parameters.slice(receivers).map(({ name, kind, byPosition }) => ({
    name,
    keyword: kind === "plain" && !byPosition ? name : undefined,
    spread: kind === "plain" ? undefined : kind,
  }));
  const passed = arrange(plan, given, mannerAt(editor, at));
  const wrapper = (list: string[], carry: (code: Syntax) => string): string | undefined =>
    rules.wrapper(parameters, `${qualifier}${callee.text}(${list.join(", ")})`, { declaration, node, carry });
  if (
    typeof passed === "string" ||
    olds.length < declaration.parameters.length + receivers ||
    !wrapper([], () => "")
  )
    return "it is used as a value";
  return () => {
    const list = passed.map(({ argument, slot, keyword }) => {
      const text = argument
        ? rules.spread(argument.name, argument.spread)
        : filling(editor, slot as Slot, at);
      return keyword ? `${keyword}=${text}` : text;
    });
    const own = parameters.slice(0, receivers).map(({ name }) => name);
    rewrites.add(at.source, node, wrapper([...own, ...list], (code) => names.carry(code, at)) as string);
  };
}
