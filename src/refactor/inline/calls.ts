// Replaces a call with the expression that the function returns.

import { editedRange } from "../../base/edits";
import { refuse } from "../../base/errors";
import { say } from "../../base/message";
import { type Effects, effectsOf, evaluated, isTimeless } from "../../semantics/effects";
import { changes, declarationOf, freeNames, mentionsOf } from "../../semantics/scopes";
import type { Syntax } from "../../syntax/tree";
import { refuseIfUnmovable } from "./motion";
import { pieceOf, placed, reindented } from "./placement";
import type { Rewrite } from "./rewrite";
import { routeTo } from "./route";
import { ATOM, type Parameter, type Piece, rulesOf, type SimpleFunction } from "./rules";

/** A value that a call hands over, and the places in the body that take it. */
interface Argument {
  subject: string;
  /** Unset if the call leaves it out. */
  value?: Syntax;
  uses: Syntax[];
  parameter?: Parameter;
}

/** In the order of their evaluation. */
function argumentsOf({ parameters, receivers, result }: SimpleFunction, call: Syntax): Argument[] {
  const list = call.get("arguments") as Syntax;
  if (list.is("template_string")) refuse(say`${call.where} uses the function as a tag`);
  const isStrict = !rulesOf(call).missingArgument;
  const taking = (parameter: Parameter | undefined, value?: Syntax): Argument => ({
    subject: parameter ? `the parameter ${parameter.name.text}` : "a spare argument",
    value,
    uses: parameter ? mentionsOf(parameter.name).filter((use) => result.contains(use)) : [],
    parameter,
  });
  const given = (list.is("generator_expression") ? [list] : list.children).map((node, index) => {
    if (/splat|spread/.test(node.type))
      refuse(say`${node.brief} at ${node.where} hides which parameter gets what`);
    const keyword = node.is("keyword_argument") ? node.get("name")?.text : undefined;
    const parameter = keyword ? parameters.find(({ name }) => name.text === keyword) : parameters[index];
    if (!parameter && isStrict) refuse(say`the call at ${call.where} does not fit the parameters`);
    return taking(parameter, keyword ? node.get("value") : node);
  });
  const omitted = parameters.filter((parameter) => !given.some((each) => each.parameter === parameter));
  if (isStrict && omitted.some(({ fallback }) => !fallback))
    refuse(say`the call at ${call.where} does not fit the parameters`);
  const object = call.get("function")?.get(rulesOf(call).member[1]);
  if (
    receivers &&
    (!object || /^super\b/.test(object.text) || declarationOf(object)?.standsIn("class_definition"))
  )
    refuse(say`the call at ${call.where} is not made on an instance`);
  const receiver = receivers ? [{ subject: "the receiver", value: object, uses: receivers }] : [];
  return [...receiver, ...given, ...omitted.map((parameter) => taking(parameter, parameter.fallback))];
}

/** Arguments are evaluated once each, in order, and before the body. */
function refuseReordering(all: Argument[], result: Syntax, call: Syntax): void {
  const moving: (Argument & { effects: Effects })[] = [];
  for (const argument of all) {
    const effects = argument.value && effectsOf(argument.value);
    if (!effects || isTimeless(effects)) continue;
    if (
      argument.value === argument.parameter?.fallback &&
      argument.uses.length &&
      (rulesOf(call).evaluatesDefaultsOnce || effects.effect)
    )
      refuse(
        say`the default ${effects.value.brief} is no constant, and the call at ${call.where} relies on it`,
      );
    moving.push({ ...argument, effects });
  }
  for (const [index, { effects, uses, subject }] of moving.entries()) {
    const routes = uses.map((use) => {
      const route = routeTo(use, result);
      const before = new Set(route.passed);
      // Later arguments that the body now evaluates first.
      const overtaking = moving
        .slice(index + 1)
        .filter((later) => later.uses.some((each) => before.has(each)));
      return {
        ...route,
        passed: [...route.passed, ...overtaking.flatMap((later) => evaluated(later.effects.value))],
      };
    });
    refuseIfUnmovable(effects, routes, say`${subject} of the call at ${call.where}`);
  }
}

export class CallInliner {
  /** What the calls that are done have become. */
  private readonly done = new Map<Syntax, Piece>();

  constructor(
    private readonly callee: SimpleFunction,
    private readonly rewrite: Rewrite,
  ) {
    for (const receiver of callee.receivers ?? []) rewrite.receivers.add(receiver);
    const write = callee.parameters.flatMap(({ name }) => mentionsOf(name)).find(changes);
    if (write) refuse(say`the parameter ${write.text} is changed at ${write.where}`);
  }

  /** Calls that are arguments of others come first. */
  inline(call: Syntax): void {
    const { result, node } = this.callee;
    if (
      call
        .get("function")
        ?.all()
        .some((part) => part.is("optional_chain") || part.tokens.includes("?."))
    )
      refuse(say`the call at ${call.where} is optional`);
    const object = call.get("function")?.get(rulesOf(call).member[1]);
    if (object && !this.callee.receivers && effectsOf(object).effect)
      refuse(say`${object.brief} at ${call.where} would be lost`);
    if (call.standsIn("go_statement defer_statement"))
      refuse(say`the call at ${call.where} runs later than its arguments`);
    const all = argumentsOf(this.callee, call);
    refuseReordering(all, result, call);
    const taken = new Set(all.flatMap(({ uses }) => uses));
    this.rewrite.carry(
      freeNames(result).filter((name) => !taken.has(name)),
      result,
      call,
    );

    const body = pieceOf(result);
    const pieces = new Map(
      all.flatMap((argument) =>
        argument.uses.map((use) => [use, this.pieceFor(argument, use, call)] as const),
      ),
    );
    const placings = [...pieces].flatMap(([use, piece]) => placed(piece, use));
    // Two uses may need the same edit around them.
    const edits = [...new Map(placings.map((edit) => [edit.start, edit])).values()];
    const whole = pieces.get(body.node) ?? {
      ...body,
      text: editedRange(result.source.text, body.node, edits),
    };
    const typed = this.converted(whole, this.callee.resultType, call, call);
    const piece = reindented(typed, result.text.includes("\n") ? result : call, call);
    if (node.contains(call)) refuse(say`the function calls itself at ${call.where}`);
    this.done.set(call, piece);
    for (const edit of placed(piece, call)) this.rewrite.add(call.source, edit);
  }

  private converted(piece: Piece, type: Syntax | undefined, at: Syntax, call: Syntax): Piece {
    const typed = (type && rulesOf(call).converted?.(piece, type, at)) ?? piece;
    if (type && typed !== piece) this.rewrite.carry(freeNames(type), type, call);
    return typed;
  }

  private pieceFor({ value, parameter }: Argument, use: Syntax, call: Syntax): Piece {
    const { missingArgument: missing } = rulesOf(call);
    if (!value) return { node: use, text: missing?.text ?? "" };
    const { fallback, type } = parameter ?? {};

    const mayDefault = fallback && (value === fallback || (missing && !missing.isGiven(value)));
    if (mayDefault) this.rewrite.carry(freeNames(fallback), fallback, call);
    for (const name of freeNames(value)) {
      const inner = declarationOf(name, use);
      if (inner && this.callee.result.contains(inner))
        refuse(
          say`${name.text} from the call at ${call.where} would be captured at ${inner.where}; rename one of them first`,
        );
    }
    const rebinds = use
      .path()
      .some((node) => this.callee.result.contains(node) && node.is("function_expression method_definition"));
    if (rebinds && /\b(this|arguments)\b/.test(value.text))
      refuse(say`${value.brief} means something else at ${use.where}`);
    if (value === fallback) return pieceOf(value);
    const piece =
      this.done.get(value.bare) ??
      pieceOf(value, (node) =>
        editedRange(call.source.text, node, this.rewrite.edits.get(call.source.path) ?? []),
      );
    if (mayDefault) {
      if (value.text === missing?.text) return pieceOf(fallback);
      const effects = effectsOf(value);
      if (effects.effect || !value.is("identifier member_expression") || !isTimeless(effectsOf(fallback)))
        refuse(say`${value.brief} at ${value.where} may be undefined, and then the default applies`);
      return {
        node: use,
        text: `(${piece.text} === ${missing?.text} ? ${fallback.text} : ${piece.text})`,
        rank: ATOM,
      };
    }
    if (rulesOf(call).converted) return this.converted(piece, type, use, call);
    return (parameter && rulesOf(call).argument?.(piece, parameter, use, call)) ?? piece;
  }
}
