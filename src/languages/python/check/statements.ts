// A module's top-level statements, cut into the parts through which each can pass a change on.
import { codeIn } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { withParser } from "../../../syntax/parser";
import { isProse, isWithin, type Spelling, spellingOf, without, wordsOf } from "./spelling";

/** Some code, and what may get another type when something that it spells does. */
export interface Part extends Spelling {
  /** Names of the module. Unset if it may do more than that. */
  binds?: string[];
  /** Members of the class that the statement defines. */
  sets: string[];
}

export interface Imported {
  /** What it is imported from, as written. */
  module: string;
  name: string;
  local: string;
}

export interface Statement {
  /** Without the function bodies that other files learn nothing from. */
  visible: string;
  /** What of it decides whether the module goes on loading. Empty if it cannot stop that. */
  course: string;
  /** The names that it gives a type, apart from those that it imports. Unset if it may do more than that. */
  binds?: string[];
  imports: Imported[];
  /** Those in its functions and classes. */
  innerImports: Imported[];
  /** The words in what it calls as the module loads. A call that never returns hides the rest of the module. */
  called: Set<string>;
  parts: Part[];
  /** For the function, or each method: all that decides what a call of it gives, if its parameters have no part in that. */
  results: [name: string, result: string | undefined][];
  /** For a class whose methods can change one by one: all the rest of it, and what is visible of each. */
  outline?: { shell: string; methods: { visible: string; sets: string[] }[] };
}

const ACTIONS = ["call", "raise_statement", "assert_statement", "while_statement"];
const BRANCHES = ["if_statement", "try_statement", "with_statement", "for_statement", "match_statement"];
const IMPORTS = ["import_statement", "import_from_statement"];
const ASSIGNMENTS = ["assignment", "augmented_assignment", "for_statement", "as_pattern_target"];
const DEFINITIONS = ["function_definition", "class_definition"];
const MAIN = /^if __name__ == (["'])__main__\1:/;
/** An annotation that leaves the type to be inferred. */
const BARE = /^(\w+\.)?(Final|ClassVar)$/;
const RETURNS =
  /^((typing\.)?(TypeVar|NewType)|(frozen)?set|dict|list|tuple|object|property|re\.compile|logging\.getLogger|(functools\.)?lru_cache|(dataclasses\.)?(dataclass|field))$/;
const KEPT_TEXTS = 2000;

/** Python looks these up by itself. */
export const isImplicit = (name: string): boolean => /^__.*__$/.test(name);

const bodyOf = (definition: Node): Node => definition.childForFieldName("body") as Node;
const nameOf = (definition: Node): string => wordsOf(definition.childForFieldName("name")?.text ?? "").join();
const definitionIn = (node: Node): Node => node.childForFieldName("definition") ?? node;
const isFunction = (node: Node): boolean => definitionIn(node).type === "function_definition";
const has = (node: Node, types: string[]): boolean => node.descendantsOfType(types).length > 0;
const targetsIn = (node: Node): Node[] =>
  node.descendantsOfType(ASSIGNMENTS).map((each) => each.childForFieldName("left") ?? each);
/** The `a`, `b.c` and `d[0]` of `a, (b.c, *d[0])`. */
const leavesOf = (target: Node): Node[] =>
  /^(identifier|attribute|subscript)$/.test(target.type) ? [target] : codeIn(target).flatMap(leavesOf);
const declaresResult = (definition: Node): boolean =>
  definition.childForFieldName("return_type") !== null || nameOf(definition) === "__init__";
const mayBeStub = (body: Node): boolean =>
  /^(\.\.\.|pass\b|raise\b|[rR]?["'])/.test(codeIn(body).at(-1)?.text ?? "pass");

/** Whether other files learn nothing from a function's body: no type, attribute, global or abstractness. */
function isOpaque(definition: Node): boolean {
  if (!definition.childForFieldName("return_type")) return false;
  const body = bodyOf(definition);
  // A `yield` decides whether calling an `async def` gives a coroutine.
  const telling = definition.firstChild?.type === "async" ? ["yield"] : [];
  return (
    !has(body, [...telling, "global_statement", "nonlocal_statement"]) &&
    !targetsIn(body).some((target) => target.type !== "subscript" && target.text.includes(".")) &&
    !mayBeStub(body)
  );
}

const visibleOf = (node: Node): string =>
  without(node, node.descendantsOfType("function_definition").filter(isOpaque).map(bodyOf));

/** What decides a method's own type. The attributes that it assigns are members by themselves. */
function signatureOf(node: Node): string {
  const definition = definitionIn(node);
  const body = bodyOf(definition);
  const isTelling = !declaresResult(definition) || definition.firstChild?.type === "async" || mayBeStub(body);
  return isTelling ? visibleOf(node) : without(node, [body]);
}

function importsBy(statement: Node): Imported[] {
  const module = statement.childForFieldName("module_name")?.text ?? "";
  if (has(statement, ["wildcard_import"])) return [{ module, name: "*", local: "*" }];
  return statement.childrenForFieldName("name").map((item) => {
    const path = wordsOf((item.childForFieldName("name") ?? item).text);
    const [alias] = wordsOf(item.childForFieldName("alias")?.text ?? "");
    return { module, name: path.join("."), local: alias ?? (path[0] as string) };
  });
}

/** An import, or an `if TYPE_CHECKING:` with nothing else in it. */
function onlyImports(node: Node): boolean {
  if (IMPORTS.includes(node.type)) return true;
  const block = /^if (\w+\.)?TYPE_CHECKING:/.test(node.text) && node.childForFieldName("consequence");
  return !!block && !node.childForFieldName("alternative") && codeIn(block).every(onlyImports);
}

/** Nothing follows it, so it can neither hide nor narrow anything. */
const isMainBlock = (node: Node, isLast: boolean): boolean =>
  isLast &&
  MAIN.test(node.text) &&
  !has(node, ["match_statement", "type_alias_statement", "delete_statement"]);

/** The names that a block assigns or defines in its own scope. */
function namesBoundIn(block: Node): Node[] {
  const inner = block.descendantsOfType(DEFINITIONS).map(bodyOf);
  const named = block.descendantsOfType([...DEFINITIONS, "named_expression"]);
  return [...targetsIn(block), ...named.flatMap((each) => each.childForFieldName("name") ?? [])]
    .filter((target) => !isWithin(target, inner))
    .flatMap(leavesOf)
    .filter(({ type }) => type === "identifier");
}

function boundBy(node: Node, isMain: boolean): string[] | undefined {
  if (onlyImports(node)) return [];
  const definition = definitionIn(node);
  const globals = node.descendantsOfType("global_statement").flatMap(codeIn);
  const names = isMain
    ? [...namesBoundIn(node), ...globals]
    : DEFINITIONS.includes(definition.type)
      ? [definition.childForFieldName("name"), ...globals]
      : node.firstNamedChild?.type === "assignment" && !has(node, ["named_expression"])
        ? targetsIn(node)
        : undefined;
  return names?.flatMap((name) => wordsOf(name?.text ?? ""));
}

/** The `b` of `a.b`. */
const attributeIn = (target: Node | null): string[] =>
  target?.type === "attribute" && target.firstChild?.type === "identifier"
    ? wordsOf(target.text).slice(-1)
    : [];

/** The attributes whose types are inferred from what a method assigns. */
function attributesOf(method: Node, declared: Set<string>): string[] {
  const names = targetsIn(bodyOf(method)).flatMap(leavesOf).flatMap(attributeIn);
  return names.filter((name) => !declared.has(name));
}

/** Each `self.name: Type` of a method. */
function annotationsIn(method: Node): { sets: string[]; type: Node }[] {
  return method.descendantsOfType("assignment").flatMap((each) => {
    const [sets, type] = [attributeIn(each.childForFieldName("left")), each.childForFieldName("type")];
    return type && sets.length && !BARE.test(type.text) ? { sets, type } : [];
  });
}

/** The members that a class gives a type, which no assignment changes. */
function declaredBy(items: Node[]): Set<string> {
  return new Set(
    items.flatMap((item) => {
      if (isFunction(item))
        return [nameOf(definitionIn(item)), ...annotationsIn(item).flatMap(({ sets }) => sets)];
      const type = item.firstNamedChild?.childForFieldName("type");
      return type && !BARE.test(type.text) ? wordsOf(item.text).slice(0, 1) : [];
    }),
  );
}

/** What a function's head spells, and what its body does. */
function halvesOf(node: Node, skipped: Node[] = []): [head: Spelling, body: Spelling] {
  const definition = definitionIn(node);
  const body = bodyOf(definition);
  const parameters = codeIn(definition.childForFieldName("parameters")).map((each) =>
    /^(typed|default)_/.test(each.type) ? (each.firstNamedChild as Node) : each,
  );
  // What it imports can change, even if it also assigns to that name.
  const imported = body.descendantsOfType(IMPORTS).flatMap(importsBy);
  const locals = [...parameters, ...namesBoundIn(body)]
    .flatMap(({ text }) => wordsOf(text))
    .filter((word) => !imported.some(({ local }) => local === word));
  return [spellingOf(node, [body, ...parameters, ...skipped]), spellingOf(body, [], locals)];
}

function partsOfMethod(node: Node, owner: string[], declared: Set<string>): Part[] {
  const definition = definitionIn(node);
  const [name, attributes] = [nameOf(definition), attributesOf(definition, declared)];
  const [head, body] = halvesOf(node, definition.childrenForFieldName("name"));
  const itself = isImplicit(name)
    ? { binds: owner, sets: attributes }
    : { binds: [], sets: [name, ...attributes] };
  // A decorator or a default may be another member, and an override must fit what it overrides.
  const members = new Set([name, ...head.members, ...head.globals]);
  // An override takes the types that it does not declare from its base.
  const parameters = codeIn(definition.childForFieldName("parameters")).slice(1);
  if (!declaresResult(definition) || parameters.some(({ type }) => !/^typed|separator$/.test(type)))
    head.uncalled.add(name);
  return [
    { ...head, members, ...itself },
    { ...body, ...(declaresResult(definition) ? { binds: [], sets: attributes } : itself) },
    ...annotationsIn(node).map(({ type, sets }) => ({ ...spellingOf(type), binds: [], sets })),
  ];
}

/** The members of an enum are its values, and those of `class A[T]` decide its variance. */
function isDivisible(definition: Node): boolean {
  return (
    definition.type === "class_definition" &&
    !definition.childForFieldName("type_parameters") &&
    !/Enum|Flag/.test(definition.childForFieldName("superclasses")?.text ?? "")
  );
}

function partsOf(node: Node, binds: string[] | undefined): Pick<Statement, "parts" | "outline"> {
  const definition = definitionIn(node);
  const whole = (skipped: Node[]): Part => ({ ...spellingOf(node, skipped), binds, sets: [] });
  if (!binds || has(node, ["global_statement"])) return { parts: [whole([])] };
  if (isFunction(node)) {
    const [head, body] = halvesOf(node);
    const parts = [
      { ...head, binds, sets: [] },
      { ...body, binds: definition.childForFieldName("return_type") ? [] : binds, sets: [] },
    ];
    return { parts };
  }
  if (!isDivisible(definition)) return { parts: [whole([])] };
  const items = bodyOf(definition).namedChildren.filter((each) => !isProse(each));
  const methods = items.filter(isFunction);
  const declared = declaredBy(items);
  const shell = [without(node, [bodyOf(definition)])];
  const visibles: NonNullable<Statement["outline"]>["methods"] = [];
  for (const item of items) {
    const method = isFunction(item) ? definitionIn(item) : undefined;
    if (!method) shell.push(visibleOf(item));
    else if (isImplicit(nameOf(method))) shell.push(signatureOf(item));
    else visibles.push({ visible: signatureOf(item), sets: [nameOf(method)] });
    const sets = method ? attributesOf(method, declared) : [];
    if (sets.length) visibles.push({ visible: item.text, sets });
    for (const { type, sets } of method ? annotationsIn(item) : [])
      visibles.push({ visible: type.text, sets });
  }
  return {
    parts: [whole(methods), ...methods.flatMap((method) => partsOfMethod(method, binds, declared))],
    outline: { shell: JSON.stringify(shell), methods: visibles },
  };
}

function resultsOf(node: Node): Statement["results"] {
  const definition = definitionIn(node);
  const items = definition.type === "class_definition" ? codeIn(bodyOf(definition)) : [node];
  return items.filter(isFunction).map((item) => {
    const own = definitionIn(item);
    const decorators =
      item === own
        ? []
        : codeIn(item)
            .slice(0, -1)
            .map(({ text }) => text);
    const type = own.childForFieldName("return_type")?.text;
    const isPlain =
      type !== undefined &&
      !own.childForFieldName("type_parameters") &&
      decorators.every((each) => /^@(class|static)method$/.test(each));
    const kind = own.firstChild?.type === "async" ? `async ${has(own, ["yield"])}` : "";
    return [nameOf(own), isPlain ? [...decorators, kind, type].join(" ") : undefined];
  });
}

function statementOf(node: Node, isLast: boolean, classes: string[]): Statement {
  const bodies = node.descendantsOfType("function_definition").map(bodyOf);
  const atLoad = (types: string[]): Node[] =>
    node.descendantsOfType(types).filter((each) => !isWithin(each, bodies));
  const isMain = isMainBlock(node, isLast);
  // What may run no times cannot stop the module.
  const optional = atLoad(["lambda", "for_in_clause"]).flatMap((each) =>
    each.type === "lambda" ? each : (each.parent?.childForFieldName("body") ?? []),
  );
  const returns = (action: Node): boolean => {
    const callee = action.childForFieldName("function")?.text ?? "";
    return classes.includes(callee) || RETURNS.test(callee);
  };
  const actions = isMain ? [] : atLoad(ACTIONS).filter((each) => !isWithin(each, optional) && !returns(each));
  const bindsInPassing = !isMain && atLoad(["named_expression"]).length > 0;
  const binds = bindsInPassing ? undefined : boundBy(node, isMain);
  const callees = actions.map((each) => (each.childForFieldName("function") ?? each).text);
  const [imports, inner] = [node.descendantsOfType(IMPORTS), node.descendantsOfType(DEFINITIONS)];
  const isStraight = binds && !(actions.length && atLoad(BRANCHES).length);
  return {
    visible: visibleOf(node),
    course: isStraight ? actions.map(({ text }) => text).join("\n") : without(node, bodies),
    binds,
    imports: imports.filter((each) => !isWithin(each, inner)).flatMap(importsBy),
    innerImports: imports.filter((each) => isWithin(each, inner)).flatMap(importsBy),
    called: new Set(callees.flatMap(wordsOf)),
    results: resultsOf(node),
    ...partsOf(node, binds),
  };
}

const known = new Map<string, Statement[] | undefined>();

/** Undefined for a text that does not parse. */
export async function statementsOf(text: string): Promise<Statement[] | undefined> {
  if (known.has(text)) return known.get(text);
  const statements = await withParser("python", (parse) => {
    const root = parse(text);
    if (root.hasError) return undefined;
    const nodes = root.namedChildren.filter((node) => !isProse(node));
    // Only `__new__` can make the call of a class one that never returns.
    const classes = nodes
      .map(definitionIn)
      .filter((each) => each.type === "class_definition" && !each.childForFieldName("superclasses"))
      .flatMap((each) => (each.text.includes("__new__") ? [] : nameOf(each)));
    return nodes.map((node, i) => statementOf(node, i === nodes.length - 1, classes));
  });
  if (known.size >= KEPT_TEXTS) known.clear();
  known.set(text, statements);
  return statements;
}
