// What the names of one file are, as far as its syntax shows.
import type { Node } from "../../../syntax/outline-rules";
import { withParser } from "../../../syntax/parser";

type Role =
  | "definition"
  | "variable"
  | "parameter"
  /** The `y` of `from x import y`, with or without an alias. */
  | "imported"
  | "alias"
  | "module"
  | "attribute"
  | "keyword"
  /** A string in `__slots__` or `__match_args__`. */
  | "slot"
  | "use";

export interface Name {
  text: string;
  offset: number;
  role: Role;
  /** Where the name of the function or class around it starts; -1 at the top level. */
  scope: number;
  /** Whether it binds a name in that scope. */
  binds: boolean;
  /** The class of which it declares a member. */
  memberOf?: number;
  /** The name of what a keyword is passed to. */
  callee?: number;
  /** The other half of `y as y`. */
  twin?: number;
  decorators?: string;
  /** Where the last name of each base of a class starts. */
  bases?: number[];
}

const SCOPE = /^(function_definition|class_definition|lambda|\w+_comprehension|generator_expression)$/;
const UNPACKING = /^(pattern_list|(tuple|list|list_splat|dictionary_splat)_pattern|typed_parameter)$/;

const isField = (node: Node, field: string): boolean => node.parent?.childForFieldName(field)?.id === node.id;
const startOf = (scope: Node | undefined): number =>
  scope ? (scope.childForFieldName("name") ?? scope).startIndex : -1;

function scopeAround(node: Node): Node | undefined {
  const { parent } = node;
  return !parent || SCOPE.test(parent.type) ? (parent ?? undefined) : scopeAround(parent);
}

/** The `c` of `a.b.c[T]`. */
function lastName(node: Node | null | undefined): number | undefined {
  if (node?.type === "subscript") return lastName(node.childForFieldName("value"));
  return (node?.type === "attribute" ? node.childForFieldName("attribute") : node)?.startIndex;
}

function targetKind(node: Node): "variable" | "parameter" | undefined {
  const parent = node.parent as Node;
  if (UNPACKING.test(parent.type)) return targetKind(parent);
  if (/parameters$/.test(parent.type) || (/default_parameter$/.test(parent.type) && isField(node, "name")))
    return "parameter";
  const isTarget =
    (/^(assignment|for_statement|for_in_clause)$/.test(parent.type) && isField(node, "left")) ||
    (parent.type === "named_expression" && isField(node, "name")) ||
    parent.type === "as_pattern_target";
  return isTarget ? "variable" : undefined;
}

/** The class whose member `self.x = …` declares. */
function classAssignedTo(attribute: Node): Node | undefined {
  const receiver = attribute.childForFieldName("object")?.text;
  for (let scope = scopeAround(attribute); scope && targetKind(attribute); scope = scopeAround(scope)) {
    const first = scope.childForFieldName("parameters")?.firstNamedChild?.text.split(":")[0];
    const owner = scopeAround(scope);
    if (first === receiver && owner?.type === "class_definition") return owner;
  }
  return undefined;
}

function inImport(node: Node): Partial<Name> | undefined {
  const item = node.parent?.type === "dotted_name" ? node.parent : node;
  const aliased = item.parent?.type === "aliased_import" ? item.parent : undefined;
  const statement = (aliased ?? item).parent;
  if (!statement || !/^(\w*import_\w*statement|relative_import)$/.test(statement.type)) return undefined;
  const other = aliased?.childForFieldName(item === node ? "name" : "alias");
  const twin = other?.text === node.text ? other.startIndex : undefined;
  if (item === node) return { role: "alias", binds: true, twin };
  if (statement.type === "import_statement")
    return { role: "module", binds: !aliased && item.startIndex === node.startIndex, twin };
  const isModule = statement.type === "relative_import" || isField(item, "module_name");
  return isModule ? { role: "module" } : { role: "imported", binds: !aliased, twin };
}

function describe(node: Node): Name | undefined {
  const parent = node.parent as Node;
  const isDefinition = /_definition$/.test(parent.type) && isField(node, "name");
  const scope = scopeAround(isDefinition ? parent : node);
  const owner = scope?.type === "class_definition" ? startOf(scope) : undefined;
  const name: Name = {
    text: node.text,
    offset: node.startIndex,
    role: "use",
    scope: startOf(scope),
    binds: false,
  };
  if (node.type === "string_content") {
    const assigned = parent.parent?.parent?.childForFieldName("left")?.text ?? "";
    return /^__(slots|match_args)__$/.test(assigned) ? { ...name, role: "slot", memberOf: owner } : undefined;
  }
  if (isDefinition) {
    const decorators = parent.parent?.type === "decorated_definition" ? parent.parent.namedChildren : [];
    const bases = parent.childForFieldName("superclasses")?.namedChildren ?? [];
    return {
      ...name,
      role: "definition",
      binds: true,
      memberOf: owner,
      decorators: decorators.map((child) => (child.type === "decorator" ? child.text : "")).join(""),
      bases:
        parent.type === "class_definition"
          ? bases.flatMap((base) =>
              /^(keyword_argument|comment)$/.test(base.type) ? [] : (lastName(base) ?? []),
            )
          : undefined,
    };
  }
  if (parent.type === "attribute" && isField(node, "attribute")) {
    const assignedTo = classAssignedTo(parent);
    return { ...name, role: "attribute", memberOf: assignedTo && startOf(assignedTo) };
  }
  if (parent.type === "keyword_pattern") return { ...name, role: "attribute" };
  if (parent.type === "keyword_argument" && isField(node, "name"))
    return {
      ...name,
      role: "keyword",
      callee: lastName(parent.parent?.parent?.childForFieldName("function")),
    };
  const role = targetKind(node);
  return role ? { ...name, role, binds: true, memberOf: owner } : { ...name, ...inImport(node) };
}

/** The names in `text` that are spelt `word`; without one, those that define something or are a member. */
export function namesIn(text: string, word?: string): Promise<Name[]> {
  return withParser("python", (parse) => {
    const root = parse(text);
    if (word !== undefined)
      return root
        .descendantsOfType(["identifier", "string_content"])
        .flatMap((node) => (node.text === word && describe(node)) || []);
    const declaring = root.descendantsOfType(["function_definition", "class_definition", "assignment"]);
    return declaring
      .map((node) => (node.childForFieldName("name") ?? node.childForFieldName("left")) as Node)
      .flatMap((target) => target.descendantsOfType("identifier").flatMap((node) => describe(node) ?? []))
      .filter(({ role, memberOf }) => role === "definition" || memberOf !== undefined);
  });
}
