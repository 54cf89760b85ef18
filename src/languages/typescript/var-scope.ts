// Whether a `var` means the same as `let` would.

import { countBefore } from "../../base/edits";
import type { Range } from "../../base/lines";
import { remembered } from "../../base/maps";
import { functionOf } from "../../semantics/effects";
import { readModelled } from "../../semantics/model";
import { bindersOf, declarationOf, lookUp, mentionsOf } from "../../semantics/scopes";
import type { Syntax } from "../../syntax/tree";
import { has } from "../../syntax/tree";
import { FUNCTIONS, model } from "./model";
import { javascript, tsx, typescript } from "./outline";

const HOISTED = "function_declaration generator_function_declaration";
const LOOPS = "for_statement for_in_statement while_statement do_statement";
const GLOBAL_OBJECT = /^(window|globalThis|global|self|this)$/;
/** `let` cannot declare these. */
const SPECIAL = "arguments let undefined";
/** A CommonJS file is the body of a function with these parameters. */
const MODULE_PARAMETERS = "exports require module __filename __dirname";

const homeOf = (node: Syntax): Syntax => functionOf(node) ?? node.source.root;
const holderOf = (name: Syntax): Syntax => name.through(model.patterns).parent as Syntax;
const earliest = new WeakMap<Syntax, (Range & { calledAt: number })[]>();

/** The functions that a block declares. `calledAt` is where the block first names that one or one below it. */
function hoistedIn(block: Syntax): (Range & { calledAt: number })[] {
  return remembered(earliest, block, () => {
    const functions = block.children
      .map((node) => node.get("declaration") ?? node)
      .filter((node) => node.is(HOISTED));
    let calledAt = Infinity;
    const fromLast = functions.reverse().map((node) => {
      const name = node.get("name") as Syntax;
      calledAt = Math.min(
        calledAt,
        name.start,
        mentionsOf(declarationOf(name) ?? name)[0]?.start ?? Infinity,
      );
      return { start: node.start, end: node.end, calledAt };
    });
    return fromLast.reverse();
  });
}

function mayBeUsedEarly(name: Syntax, uses: Syntax[], block: Syntax): boolean {
  const holder = holderOf(name);
  const value = holder.get("value");
  const readyAt = (holder.get("right") ?? holder).end;
  // A function may name the variable that holds it.
  if (uses.some(({ start }) => start < (value?.is(FUNCTIONS) ? value.start : readyAt))) return true;
  const hoisted = hoistedIn(block);
  const isInHoisted = ({ start }: Syntax): boolean =>
    start < (hoisted[countBefore(hoisted, start) - 1]?.end ?? 0);
  // Any of the functions below may call any other.
  return (hoisted[countBefore(hoisted, readyAt)]?.calledAt ?? Infinity) < readyAt && uses.some(isInHoisted);
}

const namesakeFacts = new WeakMap<Syntax[], { hoistedHomes: Set<Syntax>; isOfGlobal: boolean }>();

/** Worked out once for a name, which a file may declare thousands of times. */
function factsOf(namesakes: Syntax[]): { hoistedHomes: Set<Syntax>; isOfGlobal: boolean } {
  return remembered(namesakeFacts, namesakes, () => ({
    hoistedHomes: new Set(
      namesakes
        .filter((each) => each.field === "name" && each.standsIn(HOISTED))
        .map((each) => homeOf(each.parent as Syntax)),
    ),
    isOfGlobal: namesakes.some(
      (each) => each.field === "property" && GLOBAL_OBJECT.test(each.parent?.get("object")?.text ?? ""),
    ),
  }));
}

function reasonToKeepName(name: Syntax, block: Syntax, isInLoop: boolean): string | undefined {
  const [home, holder, { text }] = [homeOf(name), holderOf(name), name];
  const { hoistedHomes, isOfGlobal } = factsOf(name.source.names.get(text) ?? []);
  if (isInLoop && holder.is("variable_declarator") && !holder.get("value"))
    return "without an initialiser, it keeps its value between turns of the loop";
  // Outside strict mode, a function in a block also declares a `var`.
  if (
    bindersOf(name.source, text).get(home)?.length !== 1 ||
    lookUp(text, holder) !== name ||
    hoistedHomes.has(home)
  )
    return "the name is declared again";
  const uses = mentionsOf(name);
  if (!uses.every((use) => block.contains(use))) return "the name is used outside the block";
  if (mayBeUsedEarly(name, uses, block)) return "the name may be used before this line";
  if (isInLoop && uses.some((use) => homeOf(use) !== home)) return "a closure in the loop captures it";
  if (has(SPECIAL, text) || (!home.parent && has(MODULE_PARAMETERS, text)))
    return `${text} is declared already, or is no ordinary name`;
  return !home.parent && isOfGlobal ? "it may be reached through the global object" : undefined;
}

/** `declaration` is a `var` statement, or the `for … in` or `for … of` that holds the keyword. */
function reasonToKeep(declaration: Syntax): string | undefined {
  const isLoopHead = declaration.is("for_in_statement");
  const isInBlock = declaration.standsIn("program statement_block for_statement.initializer");
  if (!(isLoopHead || isInBlock) || declaration.closest("ambient_declaration"))
    return "it is exported, ambient, or not directly in a block";
  const block = isLoopHead ? declaration : (declaration.parent as Syntax);
  const isInLoop = declaration.closest(`${LOOPS} ${FUNCTIONS}`)?.is(LOOPS) === true;
  const patterns = isLoopHead
    ? declaration.getAll("left")
    : declaration.children.flatMap((each) => each.getAll("name"));
  const names = patterns.flatMap((pattern) =>
    pattern.all().filter((name) => !name.children.length && name.through(model.patterns) === pattern),
  );
  return names.map((name) => reasonToKeepName(name, block, isInLoop)).find(Boolean);
}

/** For the `var` keyword at an offset, why it must stay, if it must. */
export async function reasonsToKeepVar(
  text: string,
  language: string,
): Promise<(offset: number) => string | undefined> {
  const { root } = await readModelled("", text, { typescript, tsx }[language] ?? javascript, model);
  return (offset) => reasonToKeep(root.at(offset));
}
