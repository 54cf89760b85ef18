// Rewrites one declaration: its list, the names in its body, and its docs.

import { refuse } from "../../base/errors";
import { say } from "../../base/message";
import { modelOf } from "../../semantics/model";
import { declarationOf, isBinder, isName, lookUp, mentionsOf, scopeOf } from "../../semantics/scopes";
import type { Syntax } from "../../syntax/tree";
import { docEdits } from "./docs";
import type { Editor } from "./editor";
import { relisted } from "./lists";
import type { Plan, Slot } from "./request";
import { isSameCode } from "./request";
import type { TextOf } from "./rewrites";
import type { Parameter, Written } from "./rules";

export const bindersIn = ({ pattern }: Parameter): Syntax[] => pattern?.all().filter(isBinder) ?? [];

const removedBy = ({ declaration, slots }: Plan): Parameter[] =>
  declaration.parameters.filter((old) => !slots.some((slot) => slot.old === old));

/** Refuses a name for a parameter that the function already uses for something else. */
function refuseCapture({ rules, dropped }: Editor, plan: Plan, slot: Slot, mentions: Syntax[]): void {
  const { node, body, parameters } = plan.declaration;
  const olds = new Set(parameters.flatMap(bindersIn));
  const isInside = (found: Syntax | undefined): found is Syntax =>
    !!found && node.contains(found) && scopeOf(found) !== node.parent && node.contains(scopeOf(found));
  const clashes = (name: Syntax): boolean => {
    if (!isName(name) || dropped.has(name)) return false;
    const found = declarationOf(name);
    if (found && olds.has(found)) return false;
    if (isInside(found))
      return modelOf(node).redeclaring !== "shadows" && [node, body].includes(scopeOf(found));
    if (!body?.contains(name)) return false;
    // The body may have been written for the new parameter, or for one that takes the place of a global.
    return slot.old
      ? true
      : slot.value?.text !== slot.name && (found !== undefined || rules.isGlobal(name, name));
  };
  const hides = (mention: Syntax): boolean => {
    const found = lookUp(slot.name, mention);
    return isInside(found) && !olds.has(found);
  };
  const namesakes = node.all().filter((each) => !each.children.length && each.text === slot.name);
  const clash = namesakes.find(clashes) ?? mentions.find(hides);
  if (clash) refuse(say`${slot.name} already means something else at ${clash.where}; choose another name`);
}

function rewriteBody(editor: Editor, plan: Plan): Map<string, string | undefined> {
  const { rules, rewrites, dropped } = editor;
  const { declaration, slots } = plan;
  const { source } = declaration.node;
  const names = new Map<string, string | undefined>();
  const removed = removedBy(plan);
  const refuseIfUsed = (name: Syntax, verb: string): void => {
    const isGone = (use: Syntax): boolean =>
      dropped.has(use) || removed.some(({ start, end }) => start <= use.start && use.end <= end);
    const mentions = mentionsOf(name);
    // The name of a parameter may be spelt in a format string.
    const hidden = rules.renamed(name, [], "_").map(({ start }) => source.root.at(start));
    const use = [...mentions, ...hidden].find((each) => !isGone(each));
    if (use)
      refuse(say`${name.text} is ${verb}, but ${use.where} uses it; change that first, in the same batch`);
  };
  for (const name of removed.flatMap(bindersIn)) {
    refuseIfUsed(name, "removed");
    names.set(name.text, undefined);
  }
  for (const [i, slot] of slots.entries()) {
    const { old, name } = slot;
    const early = (old ? bindersIn(old) : [])
      .flatMap(mentionsOf)
      .find((use) => slots.slice(0, i).some(({ fallback }) => fallback?.contains(use)));
    if (early) refuse(say`the default at ${early.where} reads ${early.text}, which would come after it`);
    if (old?.name === name || !name) continue;
    const pattern = old?.pattern;
    if (
      old &&
      pattern &&
      (pattern.children.length || !/^[\p{ID_Continue}$#]+$/u.test(name) || name === "_")
    ) {
      const words: string[] = name.match(/[\p{ID_Continue}$]+/gu) ?? [];
      for (const gone of bindersIn(old))
        if (!words.includes(gone.text)) refuseIfUsed(gone, "no longer declared");
      continue;
    }
    const mentions =
      pattern && isBinder(pattern) ? mentionsOf(pattern).filter(({ impliedName }) => !impliedName) : [];
    if (name !== "_") refuseCapture(editor, plan, slot, mentions);
    if (!pattern) continue;
    for (const { text, ...range } of rules.renamed(pattern, mentions, name))
      rewrites.add(source, range, text);
    names.set(pattern.text, name);
  }
  return names;
}

/** The parts are spelt now, and the function that this gives puts in the renames. */
function writer({ names }: Editor, { declaration }: Plan, slot: Slot): (textOf: TextOf) => Written {
  const { old } = slot;
  const spelt = (
    code: Syntax | undefined,
    own: Syntax | undefined,
  ): ((textOf: TextOf) => string | undefined) => {
    if (own && isSameCode(code, own)) return (textOf) => textOf(own);
    const text = code && names.carry(code, declaration.node, true);
    return () => text;
  };
  const [type, fallback] = [spelt(slot.type, old?.type), spelt(slot.fallback, old?.fallback)];
  const isKept =
    old &&
    isSameCode(slot.type, old.type) &&
    isSameCode(slot.fallback, old.fallback) &&
    slot.isOptional === old.isOptional &&
    slot.modifiers === old.modifiers &&
    (old.pattern !== undefined || slot.name === old.name);
  return (textOf) => {
    const { pattern } = old ?? {};
    const name = pattern && slot.name === old?.name ? textOf(pattern) : slot.name;
    const kept = !isKept
      ? undefined
      : pattern
        ? textOf({ start: old.start, end: pattern.start }) +
          name +
          textOf({ start: pattern.end, end: old.end })
        : textOf(old);
    return { ...slot, name, type: type(textOf), fallback: fallback(textOf), origin: old, kept };
  };
}

export function rewriteDeclaration(editor: Editor, plan: Plan): void {
  const { rules, rewrites } = editor;
  const { declaration, receiver, slots } = plan;
  const { list } = declaration;
  const { source } = declaration.node;
  const renames = rewriteBody(editor, plan);
  for (const doc of renames.size ? rules.docsOf(declaration) : [])
    for (const edit of docEdits(source.text, doc, renames)) rewrites.add(source, edit, edit.text);

  const writers = [...(receiver ? [receiver] : []), ...slots].map((slot) => writer(editor, plan, slot));
  rewrites.add(source, list, (textOf) => {
    const entries = rules.spell(
      writers.map((write) => write(textOf)),
      declaration,
    );
    const [only] = entries;
    const staysBare = list.isBare && only && entries.length === 1 && /^[\p{ID_Continue}$]+$/u.test(only.text);
    return staysBare ? only.text : relisted(source.text, list, entries);
  });
}
