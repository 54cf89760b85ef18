// What evaluating an expression involves, and what may change the things that it reads.

import { remembered } from "../base/maps";
import type { SourceFile, Syntax } from "../syntax/tree";
import { modelOf } from "./model";
import {
  changes,
  declarationOf,
  isAssigned,
  isBinder,
  isImported,
  isName,
  mentionsOf,
  scopeOf,
} from "./scopes";

/** What evaluating an expression involves. Each field holds the first part of it that is of that kind. */
export interface Effects {
  value: Syntax;
  effect?: Syntax;
  identity?: Syntax;
  read?: Syntax;
  failure?: Syntax;
  /** The variables that it reads, and those whose contents it looks at. */
  operands: Syntax[];
  inspected: Syntax[];
}

const CONSTRUCTOR = /^(constructor|__init__)$/;

/** The node, and the parts of it that run when it does. */
export function evaluated(node: Syntax, found: Syntax[] = []): Syntax[] {
  const model = modelOf(node);
  found.push(node);
  for (const part of node.is(model.functions) ? (model.eagerParts?.(node) ?? []) : node.children)
    evaluated(part, found);
  return found;
}

export const functionOf = (node: Syntax): Syntax | undefined => node.parent?.closest(modelOf(node).functions);
export const isMember = (node: Syntax): boolean => node.is(modelOf(node).member[0]);
export const isCallee = (node: Syntax): boolean => node.standsIn(`${modelOf(node).call}.function`);
const rootOf = (node: Syntax): Syntax =>
  node.children[0]?.standsIn(modelOf(node).objects) ? rootOf(node.children[0]) : node;

const assigned = new WeakMap<Syntax[], Syntax[]>();
/** The variables and members of one name that a file assigns to. */
function targetsNamed({ names }: SourceFile, text: string): Syntax[] {
  const all = names.get(text) ?? [];
  const targetOf = (name: Syntax): Syntax =>
    name.parent && isMember(name.parent) && !isName(name) ? name.parent : name;
  return remembered(assigned, all, () => all.map(targetOf).filter(isAssigned));
}

/** The assignments in this file to any member of the same name. */
const assignmentsTo = (member: Syntax): Syntax[] =>
  targetsNamed(member.source, member.get(modelOf(member).member[2])?.text ?? "").filter(isMember);

function isOfModule(member: Syntax): boolean {
  const root = rootOf(member);
  const declaration = declarationOf(root);
  return (
    isName(root) && (!declaration || isImported(declaration) || declaration.standsIn("enum_declaration"))
  );
}

/** Such as `Math.PI`, `time.Second` or a member of an enum. */
function isConstantMember(member: Syntax): boolean {
  const isConstant =
    /^[\w$]+\.\p{Lu}\w*$/u.test(member.text) && !modelOf(member).variableMembers?.test(member.text);
  return isConstant && isOfModule(member) && !assignmentsTo(member).length;
}

/** A method, or a field of the receiver that only its constructor sets. */
export function isSettled(member: Syntax): boolean {
  const isSet = assignmentsTo(member).some(
    (each) => !CONSTRUCTOR.test(functionOf(each)?.get("name")?.text ?? ""),
  );
  const isOwn = /^(this|self)\.[#\w$]+$/.test(member.text) && member.standsIn(modelOf(member).objects);
  return (
    !isSet &&
    (isCallee(member) || isOwn || (isOfModule(member) && isCallee(member.through(modelOf(member).objects))))
  );
}

export const readsMemory = (node: Syntax): boolean =>
  isMember(node) ? !isConstantMember(node) : modelOf(node).reads(node);

const writes = new WeakMap<Syntax, Syntax[]>();
export function writesTo(name: Syntax): Syntax[] {
  const declaration = declarationOf(name);
  if (!declaration)
    return targetsNamed(name.source, name.text).filter((each) => isName(each) && !declarationOf(each));
  // The first assignment may be one in a function, as after `global x`.
  const isRemote =
    isAssigned(declaration) &&
    functionOf(declaration) !== scopeOf(declaration).closest(modelOf(name).functions);
  const later = remembered(writes, declaration, () => mentionsOf(declaration).filter(changes));
  return isRemote ? [declaration, ...later] : later;
}

/** Whether a call could change the variable. */
export function isExposed(name: Syntax): boolean {
  const declaration = declarationOf(name);
  const home = declaration && scopeOf(declaration).closest(modelOf(name).functions);
  return writesTo(name).some(
    (write) =>
      functionOf(write) !== home ||
      (modelOf(name).addressesEscape && modelOf(name).exposes?.(write) === true),
  );
}

/** Whether the next round of a loop around the name gives the same variable another value. */
export function isSharedByRounds(name: Syntax): boolean {
  const declaration = declarationOf(name);
  const isShared = declaration && modelOf(name).isSharedByRounds?.(declaration);
  return isShared === true && name.path().some((node) => node.standsIn(modelOf(node).repeated));
}

const ALIASING = "variable_declarator assignment assignment_expression";

/** The variable, and those that are set to it or that it is set to. */
export function aliasesOf(name: Syntax): Syntax[] {
  const found = new Set([declarationOf(name) ?? name]);
  for (const variable of found)
    for (const mention of [variable, ...mentionsOf(variable)].filter((each) => each.standsIn(ALIASING)))
      for (const other of (mention.parent as Syntax).children.filter(isName))
        found.add(declarationOf(other) ?? other);
  return [...found];
}

const MUTATOR =
  /\.(append|extend|insert|add|update|push|pop\w*|(un)?shift|splice|remove|clear|sort|reverse|fill|set\w*)$/;

/** Whether this mention changes the object that the variable holds. */
export function isMutated(name: Syntax): boolean {
  const whole = name.through(modelOf(name).objects);
  return whole !== name && (isAssigned(whole) || MUTATOR.test(whole.text));
}

/** The parameter that takes an argument, if this file declares the callee. */
function parameterFor(argument: Syntax): Syntax | undefined {
  const list = argument.parent as Syntax;
  const callee = list.field === "arguments" ? list.parent?.get("function") : undefined;
  const holder = callee && isName(callee) ? declarationOf(callee)?.parent : undefined;
  const parameters = (holder?.get("value") ?? holder)?.get("parameters")?.children;
  return parameters?.[list.children.indexOf(argument)]?.all().find(isBinder);
}

const mutable = new WeakMap<Syntax, boolean>();

/** Whether the file shows that a variable of unknown type holds an object whose contents change. */
export function holdsMutable(name: Syntax): boolean {
  const start = declarationOf(name) ?? name;
  return remembered(mutable, start, () => {
    const variables = new Set(aliasesOf(start));
    for (const variable of variables)
      for (const mention of mentionsOf(variable)) {
        if (isMutated(mention)) return true;
        const parameter = parameterFor(mention);
        if (parameter) variables.add(parameter);
      }
    return false;
  });
}

export function effectsOf(value: Syntax): Effects {
  const model = modelOf(value);
  const parts = evaluated(value);
  const names = (model.capturesEagerly ? value.all() : parts).filter(isName);
  const operands = names.filter((name) => !value.contains(declarationOf(name) ?? value.source.root));
  return {
    value,
    effect: parts.find((part) => model.hasEffect(part) || part.is(model.exits) || isAssigned(part)),
    identity: parts.find((part) => model.allocates(part)),
    read: parts.find(readsMemory),
    failure: parts.find((part) => model.canFail?.(part)),
    operands,
    inspected: operands.filter((name) =>
      name.path().some((part) => value.contains(part) && model.inspects?.(part, name)),
    ),
  };
}

/** Whether it is the same wherever and however often it is evaluated. */
export const isTimeless = ({ effect, identity, read, failure, operands, inspected }: Effects): boolean =>
  !effect &&
  !identity &&
  !read &&
  !failure &&
  !inspected.length &&
  operands.every((name) => !writesTo(name).length && !isSharedByRounds(name));

export const operatorOf = (node: Syntax): string => node.tokens[0] ?? "";

export const isNumber = (node: Syntax | undefined): boolean =>
  node?.is("number integer float int_literal float_literal integer_literal") === true;

/** A division that fails for some divisor. */
export const divides = (node: Syntax): boolean =>
  /^(\/\/?|%)$/.test(operatorOf(node)) && !isNumber(node.get("right")) && !node.get("left")?.is("string");
