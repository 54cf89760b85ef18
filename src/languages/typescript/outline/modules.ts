// Imports and exports, in ES modules and CommonJS.
import type { Declaration, Node, Rule, Scope } from "../../../syntax/outline-rules";
import { childOfType, childrenOfType, field, unquote, wrapped } from "../../../syntax/rules";
import { unwrap, withValue } from "./values";

export function noteRequire(value: Node | null | undefined, { file }: Scope): void {
  const call = value?.type === "member_expression" ? field(value, "object") : value;
  if (call?.type !== "call_expression" || field(call, "function")?.text !== "require") return;
  const source = field(call, "arguments")?.firstNamedChild;
  if (source?.type === "string") file.imports.push(unquote(source));
}

/** Marks the names that an exported expression hands out: `f`, `{ f, g: h }`, `memo(f)`. */
function noteExported(given: Node | null | undefined, scope: Scope): void {
  const value = unwrap(given);
  if (value?.type === "identifier" || value?.type === "shorthand_property_identifier")
    scope.file.exports.add(value.text);
  else if (value?.type === "pair") noteExported(field(value, "value"), scope);
  else if (value?.type === "object") for (const entry of value.namedChildren) noteExported(entry, scope);
  else if (value?.type === "call_expression") noteExported(field(value, "arguments")?.firstNamedChild, scope);
}

function defaultExport(
  node: Node,
  value: Node | null | undefined,
  prefix: string,
  scope: Scope,
): Declaration[] {
  noteExported(value, scope);
  noteRequire(value, scope);
  if (value?.type === "identifier") return [];
  const name = field(value, "name") ?? "default";
  return [
    withValue(
      { kind: "constant", name, node, signature: [prefix] },
      value,
      prefix.includes(" ") ? " " : " = ",
    ),
  ];
}

const exportStatement: Rule = (node, scope) => {
  const declaration = field(node, "declaration");
  if (declaration) {
    const decorators = childrenOfType(node, "decorator").flatMap((decorator) => [decorator, " "]);
    return wrapped(scope.read(declaration), declaration, node).map((found) => ({
      ...found,
      public: true,
      ...(decorators.length ? { signature: [...decorators, [found.node, found.members]] } : {}),
    }));
  }
  const source = field(node, "source");
  if (source) {
    scope.file.imports.push(unquote(source));
    return undefined;
  }
  const clause = childOfType(node, "export_clause");
  for (const specifier of clause?.namedChildren ?? []) noteExported(field(specifier, "name"), scope);
  return clause
    ? undefined
    : defaultExport(node, field(node, "value") ?? node.firstNamedChild, "export default", scope);
};

/** `module.exports = …`, `exports.f = …`, `Type.prototype.f = function` and `object.f = function`. */
function assignment(node: Node, expression: Node, scope: Scope): Declaration[] {
  const targets: Node[] = [];
  let value: Node | null = expression;
  for (; value?.type === "assignment_expression"; value = field(value, "right"))
    targets.push(field(value, "left") as Node);

  if (targets.some((target) => target.text === "module.exports")) {
    if (value?.type !== "object") return defaultExport(node, value, "module.exports", scope);
    noteExported(value, scope);
    return value.namedChildren
      .filter((entry) => field(entry, "value")?.type !== "identifier")
      .flatMap(scope.read)
      .map((found) => ({
        ...found,
        kind: found.parameters ? "function" : found.kind === "field" ? "constant" : found.kind,
      }));
  }
  return targets.flatMap((target) => {
    const name = field(target, "property");
    const object = field(target, "object")?.text ?? "";
    if (!name) return [];
    const plain = { kind: "constant" as const, name, node, signature: [target] };
    if (/^(module\.)?exports$/.test(object)) {
      noteExported(value, scope);
      // Compilers write `exports.f = void 0` ahead of the real assignment.
      return value?.type === "identifier" || value?.text === "void 0" ? [] : withValue(plain, value);
    }
    if (!/^[\w$.]+$/.test(object)) return [];
    const owner = object.replace(/\.prototype$/, "");
    const found = withValue({ ...plain, owner, public: !name.text.startsWith("_") }, value);
    return found.kind === "constant" && name.text !== "prototype" ? [] : found;
  });
}

export const moduleRules: Record<string, Rule> = {
  import_statement(node, { file }) {
    const source = field(node, "source") ?? field(node.firstNamedChild, "source");
    if (source) file.imports.push(unquote(source));
    return undefined;
  },
  export_statement: exportStatement,
  expression_statement(node, scope) {
    const expression = node.firstNamedChild;
    if (expression?.type === "internal_module") return scope.read(expression);
    if (expression?.type === "assignment_expression") return assignment(node, expression, scope);
    noteRequire(expression, scope);
    return undefined;
  },
};
