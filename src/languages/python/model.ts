// Python's scopes, imports and effects.

import { remembered } from "../../base/maps";
import { divides, holdsMutable, isNumber, operatorOf } from "../../semantics/effects";
import type { Model, ModelledFile } from "../../semantics/model";
import { fileOf, readModelled } from "../../semantics/model";
import { bindersOf, isBinder, scopeOf } from "../../semantics/scopes";
import type { Syntax } from "../../syntax/tree";
import { has } from "../../syntax/tree";
import { isPackageInit } from "./file-names";
import { outline } from "./outline";

export const COMPREHENSIONS =
  "list_comprehension set_comprehension dictionary_comprehension generator_expression";

export const DEFINITIONS = "function_definition class_definition lambda";

export const SCOPES = `module ${DEFINITIONS} ${COMPREHENSIONS}`;

export const IMPORTS = "import_statement import_from_statement future_import_statement";
/** The places in a `case` where a lone name captures a value. */
const CAPTURES = "case_pattern keyword_pattern union_pattern";

/** The first iterable of a comprehension is evaluated once, and outside it. */
export const isFirstIterable = (node: Syntax): boolean =>
  node.standsIn("for_in_clause.right") && node.parent?.parent?.children[1] === node.parent;

/** The scope in which a node is evaluated. A function's defaults and decorators are evaluated outside it. */
export function scopeAround(start: Syntax): Syntax {
  let node = start;
  for (let { parent } = node; parent; { parent } = node) {
    if (isFirstIterable(node)) node = parent.parent as Syntax;
    else if (parent.is(SCOPES) && (!parent.is(DEFINITIONS) || node.field === "body")) return parent;
    else node = parent;
  }
  return node;
}

/** With a literal on one side, these give a number or a string, from another. */
const isScalar = (node: Syntax): boolean =>
  node.is("unary_operator") ||
  (node.is("binary_operator comparison_operator") &&
    (has("is", operatorOf(node).slice(0, 2)) ||
      (!/^(\*|%|in|not in)$/.test(operatorOf(node)) &&
        node.children.some((each) => isNumber(each) || each.is("string") || isScalar(each.bare)))));

/** Whether `name` is the `A` of `type A = …` or `type A[T] = …`. */
const isAliasName = (name: Syntax): boolean =>
  name.through("generic_type").parent?.standsIn("type_alias_statement.left") === true &&
  !name.standsIn("type_parameter");

/** For the `T` of `def f[T]`, `class C[T]` or `type A[T]`, that definition. */
function genericOf(name: Syntax): Syntax | undefined {
  let item = name;
  while (item.standsIn("type splat_type constrained_type") && item.parent?.children[0] === item)
    item = item.parent;
  const list = item.parent;
  if (!list?.is("type_parameter")) return undefined;
  if (list.field === "type_parameters") return list.parent;
  const left = list.parent?.parent;
  return left?.standsIn("type_alias_statement.left") ? left.parent : undefined;
}

const statements = new WeakMap<Syntax[], Map<Syntax, Syntax>>();

/** The `global` or `nonlocal` statement of `scope` that lists this name. */
export function statementAbout({ source, text }: Syntax, scope: Syntax): Syntax | undefined {
  const names = source.names.get(text) ?? [];
  const listed = (): Syntax[] => names.filter((each) => each.standsIn("global_statement nonlocal_statement"));
  return remembered(
    statements,
    names,
    () => new Map(listed().map((each) => [scopeAround(each), each.parent as Syntax])),
  ).get(scope);
}

export const model: Model = {
  names: "identifier",
  isLabel(name) {
    if (name.standsIn("attribute.attribute keyword_argument.name")) return true;
    const parent = name.parent as Syntax;
    if (parent.is("keyword_pattern member_type"))
      return parent.is("member_type") || parent.children[0] === name;
    if (!parent.is("dotted_name")) return false;
    return (
      parent.children[0] !== name ||
      parent.standsIn("aliased_import relative_import import_from_statement.module_name")
    );
  },
  binders: `assignment.left augmented_assignment.left for_statement.left for_in_clause.left named_expression.name
    as_pattern_target parameters lambda_parameters function_definition.name class_definition.name delete_statement
    aliased_import.alias splat_pattern`,
  patterns: `pattern_list tuple_pattern list_pattern list_splat_pattern dictionary_splat_pattern typed_parameter.
    default_parameter.name typed_default_parameter.name tuple list list_splat expression_list parenthesized_expression`,
  binds(name) {
    const parent = name.parent as Syntax;
    if (parent.is("dotted_name"))
      return parent.standsIn(IMPORTS) || (parent.standsIn(CAPTURES) && parent.children.length === 1);
    const isCaptureAlias = parent.is("as_pattern") && parent.children[0] !== name;
    return isCaptureAlias || isAliasName(name) || genericOf(name) ? true : undefined;
  },
  isAttribute: (name) =>
    name.standsIn("attribute.attribute") &&
    /^(self|cls)$/.test(name.parent?.get("object")?.text ?? "") &&
    (name.parent as Syntax).through(model.patterns).standsIn("assignment.left"),
  scopes: SCOPES,
  holdsMembers: (scope) => scope.is("class_definition"),
  redeclaring: "assigns",
  scopeOf(name, nearest) {
    if (name.through(this.patterns).standsIn("parameters lambda_parameters")) return nearest;
    const generic = genericOf(name);
    if (generic) return generic;
    let scope = scopeAround(name);
    while (name.standsIn("named_expression") && scope.is(COMPREHENSIONS)) scope = scopeAround(scope);
    const stated = statementAbout(name, scope);
    if (!stated) return scope;
    if (stated.is("global_statement")) return name.source.root;
    const declares = (outer: Syntax): boolean =>
      (name.source.names.get(name.text) ?? []).some(
        (each) => outer.contains(each) && !scope.contains(each) && isBinder(each) && scopeOf(each) === outer,
      );
    return (
      scope.path().find((outer) => outer !== scope && outer.is("function_definition") && declares(outer)) ??
      scope
    );
  },
  isVisible(name, scope, at) {
    if (genericOf(name)) return true;
    let around = scopeAround(at);
    // Until a class has bound a name, its body reads the global.
    if (scope.is("class_definition"))
      return (
        around === scope && (name.standsIn("assignment") ? (name.parent as Syntax) : name).end <= at.start
      );
    for (const own = around; around !== scope && around.parent; around = scopeAround(around)) {
      if (around.is("class_definition") && around !== own) continue;
      const isClassName = around.is("class_definition") && bindersOf(name.source, name.text).has(around);
      if (isClassName || statementAbout(name, around)?.is("global_statement")) return !scope.parent;
    }
    return around === scope;
  },
  writes: "assignment.left augmented_assignment.left for_statement.left delete_statement as_pattern_target",
  imports: IMPORTS,
  modulesAreValues: true,
  importOf(name) {
    const from = name.closest(IMPORTS)?.get("module_name")?.text;
    const alias = name.field === "alias" ? name.text : undefined;
    const imported = (name.parent?.get("name") ?? (name.parent as Syntax)).text;
    return from
      ? { module: from, names: [{ name: imported, alias }] }
      : { module: imported, names: [], alias };
  },
  isReexported: (name) => isPackageInit(name.source.path),
  exports: "global_statement nonlocal_statement",
  isPublic: (name) => !/^_(?!_.*__$)/.test(name.text) && !scopeAround(name).closest("function_definition"),

  functions: "function_definition lambda generator_expression",
  eagerParts(node) {
    if (node.is("generator_expression")) return node.children[1]?.children.filter(isFirstIterable) ?? [];
    const defaults = node.get("parameters")?.children.map((each) => each.get("value")) ?? [];
    return [...defaults, node.get("name")].filter((part) => part !== undefined);
  },
  repeated: `for_statement.body while_statement.condition while_statement.body ${COMPREHENSIONS}`,
  isSharedByRounds(name) {
    const inner = name.closest(`for_statement while_statement for_in_clause ${DEFINITIONS}`);
    return inner !== undefined && !inner.is(DEFINITIONS);
  },
  isConditional(node) {
    const index = node.parent?.children.indexOf(node) as number;
    if (node.standsIn("conditional_expression")) return index !== 1;
    if (node.standsIn("comparison_operator")) return index > 1;
    return (
      has("consequence alternative", node.field) ||
      node.standsIn("boolean_operator.right assert_statement") ||
      node.is("except_clause else_clause case_clause")
    );
  },
  skipsToOuter: (node) => (isFirstIterable(node) ? node.parent?.parent : undefined),
  guarded: "try_statement with_statement.body",
  rightFirst: "assignment",
  call: "call",
  member: ["attribute", "object", "attribute"],
  objects: "attribute.object subscript.value",
  getters: {
    word: "property",
    names:
      /(?<=@[\w.]*property\b.*\r?\n(?:[ \t]*[@#].*\r?\n)*[ \t]*def +)\p{ID_Continue}+|(?<!\p{ID_Continue})\p{ID_Continue}+(?=\s*=\s*property\()/gu,
  },
  hasEffect: (node) =>
    node.is(`call await yield named_expression augmented_assignment delete_statement list_splat for_statement
      with_item decorator assert_statement ${IMPORTS} ${COMPREHENSIONS}`) ||
    (node.is("attribute") && fileOf(node).getters.has(node.get("attribute")?.text ?? "")),
  allocates: (node) => node.is("list dictionary set lambda"),
  reads: (node) => node.is("subscript dictionary_splat"),
  // An array takes part in arithmetic as a number does.
  inspects: (node, name) =>
    node.is(
      "binary_operator unary_operator comparison_operator boolean_operator not_operator conditional_expression interpolation",
    ) &&
    (!isScalar(node) || (!operatorOf(node).startsWith("is") && holdsMutable(name))),
  canFail: (node) => node.is("subscript") || (node.is("binary_operator") && divides(node)),
  exits: "return_statement raise_statement break_statement continue_statement",
};

/** A tree takes about a hundred times the memory of its text. */
const KEPT_CHARACTERS = 2_000_000;
/** The last used is last. */
const trees = new Map<string, ModelledFile>();
let keptCharacters = 0;

/** One refactoring asks for a file many times, and a server's next one mostly for the same files. */
export async function readPython(path: string, text: string): Promise<ModelledFile> {
  const key = `${path}\0${text}`;
  const file = trees.get(key) ?? (await readModelled(path, text, outline, model));
  if (!trees.delete(key)) keptCharacters += key.length;
  trees.set(key, file);
  for (const oldest of trees.keys()) {
    if (keptCharacters <= KEPT_CHARACTERS) break;
    trees.delete(oldest);
    keptCharacters -= oldest.length;
  }
  return file;
}
