// Reads the new parameter list, and matches it with the old one.

import { Failure } from "../../base/errors";
import { printable } from "../../base/text";
import type { Syntax } from "../../syntax/tree";
import type { SignatureProject } from "./project";
import type { Declaration, Parameter, Shape } from "./rules";

export interface Request {
  parameters: string;
  /** Each is `NAME=EXPRESSION`. */
  value?: string[];
  /** Each is `NEW=OLD`. */
  from?: string[];
}

/** One parameter of the new list. */
export interface Slot extends Shape {
  /** Unset for a new one. */
  old?: Parameter;
  /** For the calls that do not pass it. */
  value?: Syntax;
  /** Its place in the list that the user gave. */
  index?: number;
}

/** What becomes of one declaration. */
export interface Plan {
  declaration: Declaration;
  receiver?: Slot;
  slots: Slot[];
  /** Its rest parameters take some of the arguments that other declarations name. */
  absorbs?: boolean;
}

const squeezed = (text: string | undefined): string | undefined => text?.replace(/\s+|,\s*(?=[}\])])/g, "");

export const isSameCode = (a: Syntax | undefined, b: Syntax | undefined): boolean =>
  squeezed(a?.text) === squeezed(b?.text);

export const labelOf = ({ name, type }: Shape): string => name || (type?.text ?? "");

export const isPositional = ({ kind, byPosition }: Shape): boolean => kind === "plain" && byPosition;

async function readList(project: SignatureProject, text: string, old: Declaration): Promise<Declaration> {
  const { rules } = project;
  // The list may come with its parentheses.
  for (const list of new Set([text.replace(/^\s*\((.*)\)\s*$/s, "$1"), text])) {
    const source = rules.withParameters(`${list}${/#|\/\//.test(list) ? "\n" : ""}`);
    const file = await project.parse(source, old.name.source);
    const [given] = rules.declarationsAt(file.names.get("f")?.[0] ?? file.root);
    if (given && !file.hasError && given.list.end - given.list.start >= list.length + 2)
      return rules.interpret?.(given, old) ?? given;
  }
  throw new Failure(`"${printable(text)}" is not a parameter list in this language; check its syntax`);
}

async function readValue(project: SignatureProject, text: string, old: Declaration): Promise<Syntax> {
  const file = await project.parse(project.rules.withArgument(text), old.name.source);
  const value = file.root.find("arguments argument_list")[0]?.children[0];
  if (file.hasError || value?.text !== text || /keyword_argument|splat|spread/.test(value.type))
    throw new Failure(`--value: "${printable(text)}" is not one expression; check its syntax`);
  return value;
}

/** By its name, or by its position from 1, for one that has no name. */
function named<T extends Shape>(list: T[], word: string, option: string, which: string): T {
  const found = /^\d+$/.test(word) ? list[Number(word) - 1] : list.find(({ name }) => name === word);
  if (found) return found;
  const known = list.map(labelOf).join(", ") || "none";
  throw new Failure(
    printable(`${option}: "${word}" is not among the ${which} parameters, which are: ${known}`),
  );
}

function pairs(given: string[], option: string, form: string, list: Parameter[]): Map<Parameter, string> {
  const found = new Map<Parameter, string>();
  for (const text of given) {
    const [, name, value] = /^\s*([^=\s]+)\s*=\s*(\S.*)$/s.exec(text) ?? [];
    if (!name || !value) throw new Failure(`${option} takes ${form}, not "${printable(text)}"`);
    const parameter = named(list, name, option, "new");
    if (found.has(parameter)) throw new Failure(`${option} is given twice for ${name}; leave one out`);
    found.set(parameter, value.trimEnd());
  }
  return found;
}

function match(given: Parameter[], olds: Parameter[], from: string[]): Map<Parameter, Parameter> {
  const matches = new Map<Parameter, Parameter>();
  const free = new Set(olds);
  for (const [parameter, word] of pairs(from, "--from", "NEW=OLD", given)) {
    const old = named(olds, word, "--from", "old");
    if (!free.delete(old)) throw new Failure(`--from: two parameters come from ${word}; give one a --value`);
    matches.set(parameter, old);
  }
  const isNameless = ({ name }: Shape): boolean => name === "" || name === "_";
  const tests = [
    (a: Parameter, old: Parameter): boolean =>
      squeezed(labelOf(a)) === squeezed(labelOf(old)) &&
      (!isNameless(old) || !a.type || isSameCode(a.type, old.type)),
    (a: Parameter, old: Parameter): boolean => !old.name && isSameCode(a.type, old.type),
  ];
  for (const test of tests)
    for (const parameter of given.filter((each) => !matches.has(each))) {
      const old = [...free].find((each) => test(parameter, each));
      if (old && free.delete(old)) matches.set(parameter, old);
    }
  return matches;
}

/** A bare name keeps all else, and a name with only a default keeps its type. */
function slotFor(given: Parameter, old: Parameter | undefined): Slot {
  if (!old) return given;
  const { byName, byPosition, isGrouped } = given;
  const name = old.name || given.name !== labelOf(old) ? given.name : "";
  const isBare = !given.type && !given.fallback && (given.kind !== "plain" || !given.isOptional);
  if (!isBare || (given.kind !== "plain" && given.kind !== old.kind))
    return { ...given, old, type: given.type ?? old.type };
  const passing = old.kind === "plain" && { byName, byPosition };
  const modifiers = given.modifiers || old.modifiers;
  return { ...old, ...passing, old, name, modifiers, isGrouped: isGrouped || old.isGrouped };
}

function refuseFaults({ rules }: SignatureProject, slots: Slot[], olds: Parameter[]): void {
  const removed = olds.find((old) => !slots.some((slot) => slot.old === old));
  for (const [i, slot] of slots.entries()) {
    const { name, old, kind } = slot;
    const label = printable(labelOf(slot));
    if (name && name !== "_" && slots.slice(0, i).some((other) => other.name === name))
      throw new Failure(`the new list has ${label} twice`);
    if (old && old.kind !== kind)
      throw new Failure(`${label} cannot change how many arguments it takes; give the new one another name`);
    const next = slots[i + 1];
    if (next && (kind === "keywords" || (kind === "rest" && next.byPosition)))
      throw new Failure(`${label} takes the remaining arguments, so it must come last`);
    if (old || slot.isOptional || slot.value) continue;
    const word = /^[\p{ID_Continue}$]+$/u.test(name) ? name : i + 1;
    const source =
      removed && (removed.pattern?.children.length === 0 ? removed.name : olds.indexOf(removed) + 1);
    throw new Failure(
      `${label} is new, so the calls need a value for it; add --value ${word}=EXPRESSION${source ? `, or --from ${word}=${source} if it is a new name` : ""}`,
    );
  }
  const fault = rules.faultIn?.(slots);
  if (fault) throw new Failure(printable(fault));
}

export async function readRequest(
  project: SignatureProject,
  declaration: Declaration,
  { parameters, value = [], from = [] }: Request,
): Promise<Plan> {
  const given = await readList(project, parameters, declaration);
  const matches = match(given.parameters, declaration.parameters, from);
  const values = pairs(value, "--value", "NAME=EXPRESSION", given.parameters);
  const slots: Slot[] = [];
  for (const [index, parameter] of given.parameters.entries()) {
    const text = values.get(parameter);
    const slot = { ...slotFor(parameter, matches.get(parameter)), index };
    if (slot.byName && slots.some(({ kind }) => kind === "rest")) slot.byPosition = false;
    if (text && slot.kind === "keywords")
      throw new Failure(`--value: ${slot.name} takes keywords, so it has no one value`);
    slots.push({ ...slot, value: text ? await readValue(project, text, declaration) : undefined });
  }
  refuseFaults(project, slots, declaration.parameters);
  const old = declaration.receiver;
  if (given.receiver && !old)
    throw new Failure(`${declaration.name.text} has no receiver, and cannot be given one; use edit`);
  const receiver = old && (given.receiver ? slotFor(given.receiver, old) : { ...old, old });
  return { declaration, receiver, slots };
}
