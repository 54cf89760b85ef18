import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { SignatureProject } from "../../../refactor/signature/project";
import { placeOf } from "../../../refactor/signature/project";
import type { Caller, Declaration, Renaming, SignatureRules } from "../../../refactor/signature/rules";
import { isCallee } from "../../../semantics/effects";
import { bindersOf, scopeOf } from "../../../semantics/scopes";
import type { Syntax } from "../../../syntax/tree";
import { isTestFile } from "../file-names";
import { inlining } from "../inline";
import { scopeAround } from "../model";
import { typeshedFolder } from "../project/layout";
import { Hierarchy, lineageOf, membersNamed } from "../rename/hierarchy";
import { isLibraryMember } from "../rename/untyped-uses";
import { Navigator } from "../server/navigator";
import {
  ACCESSOR,
  CONSTRUCTOR,
  classOf,
  constructorsOf,
  declarationsAt,
  decoratorsOf,
  faultIn,
  interpret,
  STARS,
  spell,
} from "./declarations";
import { BY_POSITION, otherUses, useAt } from "./uses";

/** Decorators whose result takes the function's own arguments. */
const TRANSPARENT =
  /(^|\.)((static|class|abstract)method|overload|override|final|deprecated|no_type_check|(lru_)?cache|(async)?contextmanager)$/;
const TAKES_KEYWORDS = /^__(call|prepare|init_subclass)__$/;
const SPECIAL = /^__([a-z]+|init_subclass|set_name|class_getitem|post_init|reduce_ex|length_hint)__$/;

let builtins: Set<string> | undefined;

function isBuiltin(name: string): boolean {
  builtins ??= new Set(
    readFileSync(join(typeshedFolder, "stdlib", "builtins.pyi"), "utf8").match(
      /(?<=^( {4}(?=class ))?(def |class ))\w+|^[A-Z]\w+(?=:| =)/gm,
    ),
  );
  return builtins.has(name) || /^__\w+__$/.test(name);
}

const docstringOf = (definition: Syntax | undefined): Syntax[] =>
  definition?.get("body")?.children[0]?.children.filter((each) => each.is("string")) ?? [];

async function reliance(
  { context }: SignatureProject,
  declaration: Declaration,
  suits: (caller: Caller) => boolean,
): Promise<string | undefined> {
  const { name, node } = declaration;
  const owner = classOf(declaration)?.get("name");
  const decorator = decoratorsOf(node).find(
    (each) => !TRANSPARENT.test(each) && !(ACCESSOR.test(each) && suits(BY_POSITION)),
  );
  if (decorator) return `@${decorator} may call it`;
  if (name.text.startsWith("test") && isTestFile(name.source.path)) return "the test runner calls it";
  if (!owner) return undefined;
  if (CONSTRUCTOR.test(name.text))
    return new Set(constructorsOf(owner).map(({ text }) => text)).size > 1
      ? "__new__ and __init__ get the same arguments"
      : undefined;
  const isServed = !TAKES_KEYWORDS.test(name.text) && suits(BY_POSITION);
  if (SPECIAL.test(name.text)) return isServed ? undefined : "Python itself calls it";
  const navigator = await Navigator.open(context, name.source.path);
  const found = await new Hierarchy(navigator).classAt(placeOf(owner));
  const lineage = found ? lineageOf(found) : [];
  // A library may also pick a method by its prefix, as `ast.NodeVisitor` does.
  const isPicked = /^(visit|do)_/.test(name.text) && lineage.some((each) => !navigator.isOwn(each.name));
  let isRelied = isPicked && !suits(BY_POSITION);
  const inherited = membersNamed(lineage, name.text).filter((each) => !navigator.isOwn(each));
  // A base may also let its user put another function in the method's place.
  const methods = inherited.filter(({ role }) => role === "definition");
  for (const member of methods.length ? methods : inherited) {
    const caller = callerThrough(declarationsAt(await navigator.nodeAt(member))[0]);
    isRelied ||= !caller || !suits(caller);
  }
  return isRelied ? "a library's base class calls it" : undefined;
}

/** What code that knows only the base's method can pass. Undefined if that may be anything. */
function callerThrough(base: Declaration | undefined): Caller | undefined {
  if (!base || base.parameters.some(({ kind }) => kind === "keywords")) return undefined;
  const { parameters } = base;
  const isOpen = parameters.some(({ kind }) => kind === "rest");
  return {
    positions: isOpen ? Infinity : parameters.filter(({ byPosition }) => byPosition).length,
    keywords: parameters.filter(({ byName }) => byName).map(({ name }) => name),
  };
}

/** `f"{a=}"` prints the text of its expression, which has to stay. */
function spelledOut(hole: Syntax): Renaming {
  const expression = hole.get("expression") as Syntax;
  const format = hole.get("type_conversion format_specifier");
  const end = format?.start ?? hole.end - 1;
  const label = hole.source.text.slice(hole.start + 1, end).replace(/[{}]/g, "$&$&");
  return {
    start: hole.start,
    end: hole.end,
    text: (textOf) =>
      `${label}{${textOf(expression)}${format ? textOf({ start: end, end: hole.end }) : "!r}"}`,
  };
}

export const signature: SignatureRules = {
  code: inlining,
  withParameters: (list) => `def f(${list}): pass\n`,
  withArgument: (value) => `f(${value})\n`,
  declarationsAt,
  standsFor(name) {
    const isOverload = decoratorsOf(name.parent ?? name).some((each) => /\boverload$/.test(each));
    return isOverload ? (bindersOf(name.source, name.text).get(scopeOf(name)) ?? []) : constructorsOf(name);
  },
  interpret,
  faultIn,
  spell,
  ownerOf: (declaration) => classOf(declaration)?.get("name")?.text,
  docsOf: (declaration) => [
    ...docstringOf(declaration.node),
    ...(CONSTRUCTOR.test(declaration.name.text) ? docstringOf(classOf(declaration)) : []),
  ],
  reliance,

  renamed(_, uses, to) {
    const holes = new Set(
      uses.flatMap((use) =>
        use.path().filter((node) => node.is("interpolation") && node.tokens.includes("=")),
      ),
    );
    return [...uses.map(({ start, end }) => ({ start, end, text: to })), ...[...holes].map(spelledOut)];
  },
  reflectionIn: ({ node }, renames) =>
    renames
      ? node.source.names.get("locals")?.find((name) => isCallee(name) && scopeAround(name) === node)
      : undefined,

  async mentions(project, declaration) {
    const { name } = declaration;
    const owner = CONSTRUCTOR.test(name.text) ? classOf(declaration)?.get("name") : undefined;
    // A subclass's constructor has its own parameters. Only a stub repeats them.
    if (!owner || project.context.workspace.exists(`${name.source.path}i`))
      return project.relatedTo(declaration);
    const overloads = constructorsOf(owner).filter(({ text }) => text === name.text);
    return [...overloads.map((each) => ({ name: each })), ...(await project.usesOf(name))];
  },
  useAt,
  otherUses,
  inherits: (declaration) => Boolean(classOf(declaration)?.get("superclasses")?.children.length),
  isCommon: (_, { text }) => isLibraryMember(text),

  spread: (name, kind) => STARS[kind ?? "plain"] + name,
  isGlobal: ({ text }, { source }) => isBuiltin(text) || /^from \S+ import \*/m.test(source.text),
  pure: /^(len|str|repr|bool|isinstance|range|object)$/,
  // A variable in a class's body would be a member.
  isStatement: (node) =>
    node.standsIn("module block") && !node.is("case_clause") && !scopeAround(node).is("class_definition"),
  statementFor({ name, text, value }) {
    const isLoose =
      value.is("named_expression") ||
      (text.includes("\n") && !value.is("call list dictionary tuple")) ||
      /\n\s*\./.test(text);
    return `${name ? `${name} = ` : ""}${isLoose ? `(${text})` : text}`;
  },
  wrappable: "argument_list keyword_argument.value pair.value list tuple assignment.right return_statement",
  wrapper(parameters, call, { declaration, carry }) {
    const written = parameters.map((each) => ({
      ...each,
      type: undefined,
      fallback: each.fallback && carry(each.fallback),
    }));
    const list = spell(written, declaration).map(({ text }) => text);
    return `lambda${list.length ? " " : ""}${list.join(", ")}: ${call}`;
  },
};
