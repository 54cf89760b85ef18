// What the names of one file are, as far as its syntax shows.

import {
  declarationOf,
  isAssigned,
  isBinder,
  isImported,
  isName,
  isParameter,
  scopeOf,
} from "../../../semantics/scopes";
import type { Syntax } from "../../../syntax/tree";
import { model, readPython, scopeAround } from "../model";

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
  otherHalf?: number;
  decorators?: string;
  /** Where the last name of each base of a class starts. */
  bases?: number[];
}

const startOf = (scope: Syntax): number => (scope.parent ? (scope.get("name") ?? scope).start : -1);

/** The `c` of `a.b.c[T]`. */
export function lastName(node: Syntax | undefined): number | undefined {
  if (node?.is("subscript")) return lastName(node.get("value"));
  return (node?.is("attribute") ? node.get("attribute") : node)?.start;
}

/** The class whose member `self.x = …` declares. */
function classAssignedTo(attribute: Syntax): Syntax | undefined {
  const object = attribute.get("object") as Syntax;
  const isTarget =
    isAssigned(attribute) &&
    !attribute.through(model.patterns).standsIn("delete_statement augmented_assignment");
  const receiver = isTarget && isName(object) ? declarationOf(object) : undefined;
  const method = receiver && scopeOf(receiver);
  const owner = method && scopeAround(method);
  const isFirst = receiver && method?.get("parameters")?.children[0]?.contains(receiver);
  return isFirst && owner?.is("class_definition") ? owner : undefined;
}

function inImport(node: Syntax): Partial<Name> {
  const item = node.through("dotted_name");
  const other = item.standsIn("aliased_import")
    ? item.parent?.get(item === node ? "name" : "alias")
    : undefined;
  const otherHalf = other?.text === node.text ? other.start : undefined;
  if (item === node) return { role: "alias", otherHalf };
  const isMember = item
    .through("aliased_import")
    .standsIn("import_from_statement.name future_import_statement");
  return { role: isMember ? "imported" : "module", otherHalf };
}

function describe(node: Syntax): Name | undefined {
  const parent = node.parent as Syntax;
  const binds =
    isBinder(node) && !node.through(model.patterns).standsIn("delete_statement augmented_assignment");
  const scope = binds ? scopeOf(node) : scopeAround(node);
  const memberOf = scope.is("class_definition") ? startOf(scope) : undefined;
  const name: Name = { text: node.text, offset: node.start, role: "use", scope: startOf(scope), binds };
  if (node.is("string_content")) {
    const assigned = parent.parent?.parent?.get("left")?.text ?? "";
    return /^__(slots|match_args)__$/.test(assigned) ? { ...name, role: "slot", memberOf } : undefined;
  }
  if (node.standsIn("function_definition.name class_definition.name")) {
    const decorators = parent.standsIn("decorated_definition") ? parent.parent?.children.slice(0, -1) : [];
    const bases = parent.get("superclasses")?.children.filter((base) => !base.is("keyword_argument")) ?? [];
    return {
      ...name,
      role: "definition",
      memberOf,
      decorators: decorators?.map(({ text }) => text).join(""),
      bases: parent.is("class_definition") ? bases.flatMap((base) => lastName(base) ?? []) : undefined,
    };
  }
  if (node.standsIn("attribute.attribute")) {
    const assignedTo = classAssignedTo(parent);
    return { ...name, role: "attribute", memberOf: assignedTo && startOf(assignedTo) };
  }
  if (parent.is("keyword_pattern")) return { ...name, role: "attribute" };
  if (node.standsIn("keyword_argument.name"))
    return { ...name, role: "keyword", callee: lastName(parent.parent?.parent?.get("function")) };
  if (isImported(node)) return { ...name, ...inImport(node) };
  return binds ? { ...name, role: isParameter(node) ? "parameter" : "variable", memberOf } : name;
}

/** The names in `text` that are spelt `word`; without one, those that define something or are a member. */
export async function namesIn(path: string, text: string, word?: string): Promise<Name[]> {
  const { root } = await readPython(path, text);
  const nodes = root.find("identifier string_content");
  if (word !== undefined) return nodes.flatMap((node) => (node.text === word && describe(node)) || []);
  const declaring = nodes.filter(
    (node) =>
      node.field === "name" || node.through(`${model.patterns} attribute`).standsIn("assignment.left"),
  );
  return declaring
    .flatMap((node) => describe(node) ?? [])
    .filter(({ role, memberOf }) => role === "definition" || memberOf !== undefined);
}
