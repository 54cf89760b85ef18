// C and C++. The rules see declarations as mask.ts leaves them.

import type { Declaration, Kind, Node, OutlineRules, Rule, Scope } from "../../../syntax/outline-rules";
import {
  block,
  childOfType,
  field,
  inner,
  isLarge,
  largeBlocks,
  named,
  tokenOf,
} from "../../../syntax/rules";
import { basesIn } from "./bases";
import { NO_NAME } from "./head-writer";
import { maskC } from "./mask";
import { C_LITERALS } from "./tokens";

/** The last access label that was read in each class. */
const access = new WeakMap<Declaration, string>();

const hasWord = (node: Node, word: string): boolean =>
  node.children.some((child) => child.endIndex - child.startIndex === word.length && child.text === word);
const isMember = ({ parent }: Scope): boolean => parent !== undefined && parent.kind !== "namespace";

function isPublic(node: Node, scope: Scope): boolean {
  const { parent } = scope;
  if (!parent || !isMember(scope)) return parent?.public !== false && !hasWord(node, "static");
  return (access.get(parent) ?? (parent.kind === "class" ? "private" : "public")) !== "private";
}

/** `b` and `A` for `A::b`. */
function unqualified(path: Node): { name: Node; owner?: string } {
  const scopes: string[] = [];
  let name = path;
  for (; name.type === "qualified_identifier"; name = field(name, "name") as Node)
    scopes.push(field(name, "scope")?.text ?? "");
  return { name, owner: scopes.join("::") || undefined };
}

function innermost(declarator: Node): Node {
  const within =
    declarator.type.endsWith("_declarator") &&
    (field(declarator, "declarator") ?? declarator.firstNamedChild);
  return within ? innermost(within) : declarator;
}

function parameterNames(list: Node | null): string[] {
  return (list?.children ?? []).flatMap((parameter) => {
    if (parameter.text === "...") return "...";
    if (!parameter.isNamed || parameter.type === "comment" || parameter.text === "void") return [];
    const declarator = field(parameter, "declarator");
    return declarator ? innermost(declarator).text : "_";
  });
}

function declared(node: Node, declarator: Node, scope: Scope): Declaration {
  const { name, owner } = unqualified(innermost(declarator));
  const given =
    name.text === NO_NAME
      ? /(\w+)\s*\(/.exec(scope.file.text.slice(node.startIndex, declarator.endIndex))?.[1]
      : undefined;
  const common = { node, name: given ?? name, owner, public: isPublic(node, scope) };
  const body = field(node, "body");
  if (body || declarator.type === "function_declarator") {
    const isFriend = /\bfriend\s/.test(scope.file.text.slice(node.startIndex, name.startIndex));
    const parentName = scope.parent?.name;
    const type =
      owner?.split("::").at(-1) ??
      (isMember(scope) ? (typeof parentName === "string" ? parentName : parentName?.text) : undefined);
    const kind = type === undefined || isFriend ? "function" : type === name.text ? "constructor" : "method";
    const list = field(declarator, "parameters");
    return {
      ...common,
      public: common.public || isFriend,
      kind,
      body,
      parameters: list ? parameterNames(list) : undefined,
    };
  }
  const kind = isMember(scope) ? "field" : hasWord(node, "const") ? "constant" : "variable";
  const [first] = node.childrenForFieldName("declarator");
  const value = tokenOf(declarator, "=", "initializer_list") ?? tokenOf(node, "=", "initializer_list");
  const typeBody = field(field(node, "type"), "body");
  if (typeBody) return { ...common, kind, signature: [[node, typeBody], "{…} ", name] };
  return {
    ...common,
    kind,
    signature: first?.id === declarator.id ? [[node, value]] : [[node, first], name],
  };
}

function type(kind: Kind): Rule {
  return (node, scope) => {
    const [members, path] = [field(node, "body"), field(node, "name")];
    if (!members) return undefined;
    const name = path ? unqualified(path).name : "(anonymous)";
    return { kind, name, node, members, public: isPublic(node, scope) };
  };
}

/** A type that is defined on the way, and then each declared name. */
const declaration: Rule = (node, scope) => {
  const names = node
    .childrenForFieldName("declarator")
    .filter(({ text }) => text !== NO_NAME)
    .map((declarator) => declared(node, declarator, scope));
  const [defined] = scope.read(field(node, "type"));
  if (!defined) return names;
  const whole = { ...defined, extent: node };
  if (typeof defined.name !== "string" || !names[0]) return [whole, ...names];
  return [{ ...names[0], members: defined.members }, ...names.slice(1)];
};

/** `typedef struct tag {…} Name;` has its members under the name that code uses. */
const typedef: Rule = (node, scope) => {
  const [defined] = scope.read(field(node, "type"));
  const isVisible = isPublic(node, scope);
  const aliases = node.childrenForFieldName("declarator").map((declarator, i): Declaration => {
    const common = { name: innermost(declarator), node, public: isVisible };
    if (!defined) return { ...common, kind: "type" };
    const signature: Declaration["signature"] = [[node, defined.members], "{…} ", declarator];
    return i
      ? { ...common, kind: "type", signature }
      : { ...common, kind: defined.kind, members: defined.members, signature };
  });
  const tag = field(defined?.node, "name");
  if (!defined || !tag || aliases.some(({ name }) => (name as Node).text === tag.text)) return aliases;
  return [{ ...defined, members: undefined, signature: [[defined.node, defined.members]] }, ...aliases];
};

const namespace: Rule = (node, scope) => {
  const name = field(node, "name");
  return {
    kind: "namespace",
    name: name ?? "(anonymous)",
    node,
    members: field(node, "body"),
    public: name !== null && isPublic(node, scope),
  };
};

const macro: Rule = (node, scope) => {
  const list = field(node, "parameters");
  return named(node, list ? "function" : "constant", {
    last: field(node, "value") ?? list ?? field(node, "name") ?? undefined,
    signature: ["#define ", field(node, "name") ?? "", list ?? ""],
    parameters: list?.children.filter(({ text }) => !/^[(,)]$/.test(text)).map(({ text }) => text),
    public: scope.parent?.public,
  });
};

function dialect(grammar: "c" | "cpp", more: Pick<OutlineRules, "declarations" | "landmarks">): OutlineRules {
  return {
    grammar,
    publicMeans: grammar === "c" ? "not `static`" : "not `static`, `private` or in an unnamed namespace",
    basesIn,
    hasOverloads: true,
    mask: (text) => maskC(text, grammar === "cpp"),
    maskBodies: (text, hides) => maskC(text, grammar === "cpp", hides),
    comments: ["comment"],
    stringsAndComments: C_LITERALS,
    opaque: ["string_literal", "raw_string_literal"],
    editing: {
      indent: "    ",
      separators: { enumerator_list: "," },
      notDoc: /^#/,
      unseparated: /^#/,
      dividers: ["preproc_call", "preproc_def", "preproc_function_def", "access_specifier"],
    },
    declarations: {
      preproc_include(node, { file }) {
        file.imports.push(field(node, "path")?.text.slice(1, -1) ?? "");
        return undefined;
      },
      preproc_def: macro,
      preproc_function_def: macro,
      function_definition: declaration,
      declaration,
      field_declaration: declaration,
      type_definition: typedef,
      struct_specifier: type("struct"),
      union_specifier: type("struct"),
      enum_specifier: type("enum"),
      enumerator: (node) => named(node, "field", { signature: [field(node, "name") ?? ""] }),
      ...more.declarations,
    },
    landmarks: {
      ...largeBlocks({
        if_statement: "if",
        for_statement: "for",
        while_statement: "while",
        do_statement: "do",
        switch_statement: "switch",
      }),
      struct_specifier: (node, scope) => (field(node, "name") ? scope.read(node) : undefined),
      enum_specifier: (node, scope) => (field(node, "name") ? scope.read(node) : undefined),
      ...more.landmarks,
    },
  };
}

export const c = dialect("c", { declarations: {}, landmarks: {} });

export const cpp = dialect("cpp", {
  declarations: {
    class_specifier: type("class"),
    namespace_definition: namespace,
    alias_declaration: (node, scope) => named(node, "type", { public: isPublic(node, scope) }),
    access_specifier(node, { parent }) {
      if (parent) access.set(parent, node.text);
      return undefined;
    },
    import_declaration(node, { file }) {
      file.imports.push(node.text.replace(/^(export\s+)?import\s*|[<>";\s]/g, ""));
      return undefined;
    },
  },
  landmarks: {
    ...largeBlocks({ for_range_loop: "for", try_statement: "try/catch" }),
    class_specifier: inner,
    lambda_expression(node) {
      const [name, statement] = [childOfType(node.parent, "identifier"), node.parent?.parent];
      if (node.parent?.type === "init_declarator" && name && statement)
        return { kind: "function", name, node: statement, signature: [[statement, field(node, "body")]] };
      return isLarge(node) ? block(node, "lambda") : undefined;
    },
  },
});
