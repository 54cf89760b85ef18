// What a source file declares outside its tests, as plain data. It is read from the syntax alone.
import type { Node } from "web-tree-sitter";
import { DIALECTS, type Dialect } from "../changes/dialects";
import { type Declared, enclosing, type Fn, lineOf, nameOf, parserFor, sitesIn } from "../changes/sites";
import type { OpLanguage } from "../projects/catalogue";

export interface Parameter {
  text: string;
  /** Missing from a pattern, or a mark such as Python's `*`. */
  name?: string;
  kind: "required" | "optional" | "rest" | "receiver";
  /** Whether the rest of the function spells its name. */
  isUsed: boolean;
}

export interface Declaration {
  name: string;
  selector: string;
  scope: Declared["scope"];
  /** With the comments above it. */
  text: string;
  /** It is a statement of the file, and no other name depends on its place. */
  standsAlone: boolean;
  /** A member of a TypeScript interface or object type. */
  isSignature: boolean;
  /** The Rust trait that it implements. */
  trait?: string;
  parameters?: Parameter[];
}

const SCRIPT = {
  functions: ["generator_function_declaration", "generator_function"],
  declarations: [
    "generator_function_declaration",
    "abstract_class_declaration",
    "abstract_method_signature",
    "method_signature",
  ],
};

/** Real projects have more kinds of declaration than the small packages do. */
const MORE: Record<OpLanguage, Partial<Record<"functions" | "declarations" | "containers", string[]>>> = {
  TypeScript: SCRIPT,
  JavaScript: SCRIPT,
  Python: {},
  Go: { functions: ["func_literal"], declarations: ["method_elem"], containers: ["interface_type"] },
  Rust: {
    functions: ["closure_expression"],
    declarations: ["function_signature_item", "static_item", "mod_item"],
  },
};

function dialectOf(language: OpLanguage): Dialect {
  const [dialect, { functions = [], declarations = [], containers = [] }] = [
    DIALECTS[language],
    MORE[language],
  ];
  return {
    ...dialect,
    functions: [...dialect.functions, ...functions],
    declarations: [...dialect.declarations, ...declarations],
    containers: [...dialect.containers, ...containers],
  };
}

export const wordsIn = (text: string): string[] => text.match(/[\p{L}_][\p{L}\p{N}_]*/gu) ?? [];

/** The comments and attributes that lead up to it. */
function preamble(node: Node): string {
  const before = node.previousNamedSibling;
  return before && /comment$|^attribute_item$/.test(before.type) ? `${preamble(before)}${before.text}\n` : "";
}

function isInRustTest(name: Node): boolean {
  const item = enclosing(name, ["mod_item", "function_item", "impl_item"]);
  return !!item && (/^#\[(cfg\((all\()?)?(test|bench)\b/m.test(preamble(item)) || isInRustTest(item));
}

/** A method of an object literal that is handed on, or given a type, has the name that its receiver asks for. */
function isCallback({ parent }: Node): boolean {
  const literal = parent?.parent;
  if (literal?.type !== "object") return false;
  return literal.parent?.type !== "variable_declarator" || !!literal.parent.childForFieldName("type");
}

/** Python's `self.name = ...` in a constructor. */
function attributesOf({ name, body }: Fn): Declared[] {
  if (name?.text !== "__init__") return [];
  return body.descendantsOfType("assignment").flatMap((assignment) => {
    const left = assignment.childForFieldName("left");
    const attribute = /^self\.\w+$/.test(left?.text ?? "") && left?.childForFieldName("attribute");
    return attribute ? [{ name: attribute, whole: assignment, scope: "member" as const }] : [];
  });
}

function kindOf({ type, text, children }: Node): Parameter["kind"] {
  if (type === "self_parameter" || /^(mut )?(self|cls|this)\b/.test(text)) return "receiver";
  if (/variadic|separator/.test(type) || /^(\*|\.\.\.)/.test(text)) return "rest";
  return /optional|default/.test(type) || children.some((child) => child.type === "=")
    ? "optional"
    : "required";
}

/** Undefined for an accessor or an overload's stub, whose parameters are not the author's to choose. */
function parametersOf({ node, parameters }: Fn, whole: Node): Parameter[] | undefined {
  const head = whole.text.slice(0, node.startIndex - whole.startIndex);
  const isAccessor = node.children.some(({ type }) => type === "get" || type === "set");
  if (isAccessor || /^\s*@.*(property|\.setter|\.deleter|overload)\b/m.test(head)) return undefined;
  const words = wordsIn(node.text);
  return parameters.flatMap((parameter) => {
    const describe = (text: string, name?: string): Parameter => ({
      text,
      name,
      kind: kindOf(parameter),
      isUsed: words.filter((word) => word === name).length > 1,
    });
    // Go's `a, b int` is two parameters.
    const names = parameter.childrenForFieldName("name");
    if (names.length > 1)
      return names.map(({ text }) => describe(`${text} ${parameter.childForFieldName("type")?.text}`, text));
    const name = parameter.type === "typed_parameter" ? parameter.firstNamedChild : parameter;
    return describe(parameter.text, name ? nameOf(name)?.text : undefined);
  });
}

export async function declarationsIn(
  path: string,
  text: string,
  language: OpLanguage,
): Promise<Declaration[]> {
  const dialect = dialectOf(language);
  const tree = (await parserFor(path.endsWith(".tsx") ? "tsx" : dialect.grammar)).parse(text);
  if (!tree) throw new Error(`cannot parse ${path}`);
  const { functions, declared } = sitesIn(tree.rootNode, dialect);
  const named = new Map(
    functions.map((fn) => [(fn.name ?? fn.node.parent?.childForFieldName("name"))?.id, fn]),
  );
  const lines = text.split("\n");
  const attributes = functions.flatMap(attributesOf);
  // Python's `def f(a: int)` gives its parameter no field.
  const annotated = functions
    .flatMap(({ parameters }) => parameters)
    .flatMap((whole): Declared[] => {
      const name = whole.type === "typed_parameter" && whole.firstNamedChild;
      return name && name.type === "identifier" ? [{ name, whole, scope: "parameter" }] : [];
    });
  const declarations = [...declared, ...attributes, ...annotated]
    .filter(
      ({ name, scope }) =>
        scope !== "local" && !isCallback(name) && !(language === "Rust" && isInRustTest(name)),
    )
    .map(({ name, whole, scope }): Declaration => {
      const { row, column } = name.startPosition;
      const isRepeated = wordsIn(lines[row] ?? "").filter((word) => word === name.text).length > 1;
      const fn = named.get(name.id);
      const isInGroup = /^(const|type)_declaration$/.test(whole.type) && whole.children[1]?.type === "(";
      const own = isInGroup ? (name.parent as Node) : whole;
      const trait = scope === "member" && enclosing(name, ["impl_item"])?.childForFieldName("trait");
      return {
        name: name.text,
        selector: `${name.text}@${lineOf(name)}${isRepeated ? `:${column + 1}` : ""}`,
        scope,
        text: preamble(own) + own.text,
        standsAlone:
          whole.parent?.id === tree.rootNode.id &&
          whole.type !== "mod_item" &&
          !(whole.type === "const_declaration" && /\biota\b/.test(whole.text)),
        isSignature: /^(property|method)_signature$/.test(whole.type),
        trait: trait ? wordsIn(trait.text.replace(/<.*/s, "")).at(-1) : undefined,
        parameters: fn && parametersOf(fn, whole),
      };
    });
  tree.delete();
  return declarations;
}
