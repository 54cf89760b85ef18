// A module's imports, its uses of names, and where each name that it binds gets its type from.

import type { Range } from "../../../base/lines";
import { codeIn, enclosing, rangeOf } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { withParser } from "../../../syntax/parser";
import type { Syntax } from "../../../syntax/tree";
import { IMPORT_STATEMENTS, importNodesIn, importStatementOf } from "../imports/statements";

export interface Import extends Range {
  /** With the dots of a relative import. */
  module: string;
  moduleOffset: number;
  /** The name taken from the module, or `*`. */
  member?: string;
  binds: string;
  /** The code expects that it may fail. */
  isOptional: boolean;
}

export interface Reference {
  name: string;
  offset: number;
  isAttribute: boolean;
  /** For `a.name`, where `a` starts. */
  receiver?: number;
  /** For `super`, the bases of the class. */
  bases?: Range[];
}

export interface Binding extends Range {
  sources: Range[];
}

export interface References {
  references: Reference[];
  bindings: Binding[];
  /** Each call, outermost first. */
  calls: (Range & { callee: Range })[];
  /** Each `a.name`, outermost first. */
  attributes: Range[];
}

const CATCHES_IMPORT = /^except\s*:|\b(ImportError|ModuleNotFoundError|(Base)?Exception)\b/;

const fieldsOf = (node: Node | undefined, ...names: string[]): Range[] =>
  names.flatMap((name) => node?.childForFieldName(name) ?? []).map(rangeOf);

function expectsFailure(statement: Syntax): boolean {
  const head = (clause: Syntax): string =>
    clause.is("with_clause") ? clause.text : clause.text.slice(0, clause.text.indexOf(":") + 1);
  return statement
    .path()
    .filter((node) => node.is("try_statement with_statement"))
    .flatMap(({ children }) => children)
    .some((clause) => clause.is("except_clause with_clause") && CATCHES_IMPORT.test(head(clause)));
}

export async function importsIn(text: string): Promise<Import[]> {
  const skipped = Array.from(text.matchAll(/\bimportorskip\(\s*["'](\w+)/g), ([, name]) => name);
  return (await importNodesIn(text))
    .filter((node) => !node.is("future_import_statement"))
    .flatMap((node) => {
      const { from, items } = importStatementOf(node);
      const isGuarded = expectsFailure(node);
      return items.map(({ start, end, name, local }): Import => {
        const module = from?.text ?? name;
        const isOptional = isGuarded || skipped.includes(module.split(".")[0]);
        return {
          start,
          end,
          module,
          moduleOffset: from?.start ?? start,
          member: from && name,
          binds: local,
          isOptional,
        };
      });
    });
}

const basesAround = (node: Node): Range[] => fieldsOf(enclosing(node, ["class_definition"]), "superclasses");

function bindingsBy(node: Node): Binding[] {
  const bind = (targets: Range[], sources: Range[]): Binding[] =>
    targets.map((target) => ({ ...target, sources }));
  const decorators = codeIn(node.parent?.type === "decorated_definition" ? node.parent : undefined).slice(
    0,
    -1,
  );
  switch (node.type) {
    case "class_definition":
      return bind(fieldsOf(node, "name"), [...decorators.map(rangeOf), ...fieldsOf(node, "superclasses")]);
    case "function_definition": {
      const declared = fieldsOf(node, "return_type");
      const result = declared.length
        ? declared
        : node.descendantsOfType(["return_statement", "yield"]).map(rangeOf);
      const parameters = codeIn(node.childForFieldName("parameters"));
      const sourcesOf = (parameter: Node): Range[] =>
        /^(self|cls)$/.test(parameter.text)
          ? basesAround(node)
          : fieldsOf(parameter, "type", "value").slice(0, 1);
      return [
        ...bind(fieldsOf(node, "name"), [
          ...decorators.map(rangeOf),
          ...parameters.flatMap((parameter) => fieldsOf(parameter, "type")),
          ...result,
        ]),
        ...parameters.flatMap((parameter) => bind([rangeOf(parameter)], sourcesOf(parameter))),
      ];
    }
    case "as_pattern":
      return bind(fieldsOf(node, "alias"), [rangeOf(node.firstNamedChild as Node)]);
    case "named_expression":
      return bind(fieldsOf(node, "name"), fieldsOf(node, "value"));
    default:
      return bind(fieldsOf(node, "left"), fieldsOf(node, "type", "right").slice(0, 1));
  }
}

const BINDERS = [
  "class_definition",
  "function_definition",
  "assignment",
  "type_alias_statement",
  "for_statement",
  "for_in_clause",
  "as_pattern",
  "named_expression",
];

export function referencesIn(text: string): Promise<References> {
  return withParser("python", (parse) => {
    const root = parse(text);
    const attributes = root.descendantsOfType("attribute");
    const receivers = new Map(
      attributes.map((node) => [node.lastChild?.startIndex, node.firstChild as Node]),
    );
    const skipped = new Set(
      [
        ...root.descendantsOfType(IMPORT_STATEMENTS).flatMap((node) => node.descendantsOfType("identifier")),
        ...root.descendantsOfType("keyword_argument").map((node) => node.firstChild as Node),
      ].map(({ startIndex }) => startIndex),
    );
    const names = root.descendantsOfType("identifier").filter(({ startIndex }) => !skipped.has(startIndex));
    const references = names.map((node): Reference => {
      const receiver = receivers.get(node.startIndex);
      return {
        name: node.text,
        offset: node.startIndex,
        isAttribute: receiver !== undefined,
        receiver: receiver?.type === "identifier" ? receiver.startIndex : undefined,
        bases: !receiver && node.text === "super" ? basesAround(node) : undefined,
      };
    });
    const quoted = root
      .descendantsOfType("type")
      .flatMap((type) => (/\bLiteral\[/.test(type.text) ? [] : type.descendantsOfType("string_content")))
      .flatMap(({ text: content, startIndex }) =>
        Array.from(content.matchAll(/(?<![.\p{IDC}])\p{IDC}+/gu), ({ 0: name, index }) => ({
          name,
          offset: startIndex + index,
          isAttribute: false,
        })),
      );
    return {
      references: [...references, ...quoted].sort((a, b) => a.offset - b.offset),
      bindings: root.descendantsOfType(BINDERS).flatMap(bindingsBy),
      calls: root
        .descendantsOfType("call")
        .map((call) => ({ ...rangeOf(call), callee: rangeOf(call.firstChild as Node) })),
      attributes: attributes.map(rangeOf),
    };
  });
}
