// Resolves the names of one file by Python's scope rules.

import { append } from "../../../base/maps";
import type { Node } from "../../../syntax/outline-rules";
import { field } from "../../../syntax/rules";
import { codeIn, rangeOf } from "../../../syntax/nodes";
import { withParser } from "../../../syntax/parser";
import type { Import, Item, Module, Top, Use } from "./module";

interface Scope {
  kind: "module" | "class" | "function" | "comprehension";
  parent?: Scope;
  /** Each bound name, with the imports that bind it. */
  names: Map<string, Item[]>;
  globals: Set<string>;
}

interface Place extends Pick<Use, "when" | "mayRun" | "bodyStart" | "top"> {
  scope: Scope;
  /** In an annotation, where a string is code. */
  isType?: boolean;
}

const TARGET_LIST =
  /^(\w*pattern_list|expression_list|tuple|list|(tuple|list|\w+_splat)_pattern|list_splat|parenthesized_expression|as_pattern_target)$/;
const CHAIN = /(?<![.\p{ID_Continue}])[\p{ID_Start}_]\p{ID_Continue}*(\.\p{ID_Continue}+)*/gu;

const bare = (node: Node): Node =>
  node.type === "expression_statement" ? (node.firstNamedChild ?? node) : node;
const scopeIn = (parent: Scope | undefined, kind: Scope["kind"]): Scope => ({
  kind,
  parent,
  names: new Map(),
  globals: new Set(),
});

class Reader {
  readonly root: Scope = scopeIn(undefined, "module");
  private readonly found: [Use, Scope][] = [];

  constructor(private readonly postponesAnnotations: boolean) {}

  walk(node: Node | null | undefined, at: Place): void {
    if (!node) return;
    const { type } = node;
    if (type === "identifier" || type === "attribute") this.chain(node, at, "read");
    else if (/^(future_)?import_(from_)?statement$/.test(type)) this.import(node, at);
    else if (type === "function_definition" || type === "lambda") this.function(node, at);
    else if (type === "class_definition") this.class(node, at);
    else if (/_comprehension$|^generator_expression$/.test(type)) this.comprehension(node, at);
    else if (type === "string") this.string(node, at);
    else if (type === "call" || type === "decorator") this.call(node, at);
    else if (type === "keyword_argument") this.walk(field(node, "value"), at);
    else if (type === "global_statement") for (const { text } of codeIn(node)) at.scope.globals.add(text);
    else if (type === "delete_statement") for (const each of codeIn(node)) this.target(each, at, "delete");
    else if (type === "as_pattern_target") this.target(node, at);
    else if (type === "dotted_name" || type === "splat_pattern") this.pattern(node, at);
    else this.other(node, at);
  }

  private other(node: Node, at: Place): void {
    const { type } = node;
    const binds = /^((augmented_)?assignment|for_statement|for_in_clause)$/.test(type);
    const isGuard =
      type === "if_statement" && /^(\w+\.)?TYPE_CHECKING$/.test(field(node, "condition")?.text ?? "");
    const holdsValues = at.isType && /^[\w.]*\b(Literal|Annotated)\[/.test(node.text);
    for (const [i, child] of node.namedChildren.entries()) {
      if (i === 0 && binds) this.target(child, at);
      else if (i === 0 && type === "named_expression") {
        let { scope } = at;
        while (scope.kind === "comprehension") scope = scope.parent as Scope;
        this.target(child, { ...at, scope });
      } else if (i === 0 && type === "type_alias_statement")
        this.bind(child.text.replace(/\s*\[.*/s, ""), at);
      else if (i > 0 && type === "as_pattern" && child.type === "identifier") this.target(child, at);
      else if (child.type === "identifier" && /^(keyword_pattern|member_type)$/.test(type)) continue;
      // Dataclasses and the like evaluate the annotations of fields.
      else if (child.type === "type" && type === "assignment")
        this.annotation(child, at, at.scope.kind === "class");
      else if (isGuard && child.type === "block") this.walk(child, { ...at, when: "type" });
      else this.walk(child, holdsValues ? { ...at, isType: false } : at);
    }
  }

  private bind(name: string, { scope, top }: Place, item?: Item): void {
    scope.names.set(name, [...(scope.names.get(name) ?? []), ...(item ? [item] : [])]);
    if (scope === this.root) top.binds.add(name);
  }

  private use(name: string, start: number, at: Place, rest: Partial<Use>): void {
    const { scope, when, mayRun, bodyStart, top } = at;
    const use: Use = {
      name,
      start,
      end: start + name.length,
      when,
      mayRun,
      bodyStart,
      top,
      attributes: [],
      action: "read",
      isGlobal: true,
      items: [],
      ...rest,
    };
    this.found.push([use, scope]);
  }

  private chain(node: Node, at: Place, action: Use["action"]): void {
    const attributes: Use["attributes"] = [];
    let base = node;
    for (; base.type === "attribute"; base = field(base, "object") as Node)
      attributes.unshift({ name: field(base, "attribute")?.text ?? "", end: base.endIndex });
    if (base.type === "identifier") this.use(base.text, base.startIndex, at, { attributes, action });
    else if (base.type === "subscript" && action.startsWith("assign")) this.target(base, at);
    else this.walk(base, at);
  }

  private target(node: Node, at: Place, action: Use["action"] = "assign"): void {
    if (node.type === "subscript") {
      const [value, ...keys] = node.namedChildren;
      this.chain(value as Node, at, "assign-item");
      for (const key of keys) this.walk(key, at);
    } else if (TARGET_LIST.test(node.type)) for (const each of codeIn(node)) this.target(each, at, action);
    else {
      if (node.type === "identifier") this.bind(node.text, at);
      this.chain(node, at, action);
    }
  }

  private pattern(node: Node, at: Place): void {
    const [first, ...rest] = node.namedChildren;
    if (!first) return;
    if (!rest.length && node.parent?.type !== "class_pattern") this.target(first, at);
    else
      this.use(first.text, first.startIndex, at, {
        attributes: rest.map(({ text, endIndex }) => ({ name: text, end: endIndex })),
      });
  }

  private call(node: Node, at: Place): void {
    const [callee, ...rest] = codeIn(node);
    const running = { ...at, mayRun: true, isType: false };
    if (callee) this.chain(callee, running, "call");
    const takesTypes = /^(\w+\.)?(cast|TypeVar)$/.test(callee?.text ?? "");
    for (const each of rest) {
      const types = callee?.text.endsWith("cast") ? codeIn(each).slice(0, 1) : codeIn(each).slice(1);
      for (const argument of takesTypes ? codeIn(each) : [each])
        this.walk(argument, { ...running, isType: takesTypes && types.some(({ id }) => id === argument.id) });
    }
  }

  private annotation(node: Node | null, at: Place, isEvaluated: boolean = false): void {
    if (!node) return;
    at.top.hasAnnotations = true;
    const isPostponed = this.postponesAnnotations && !isEvaluated;
    this.walk(node, { ...at, isType: true, when: isPostponed ? "type" : at.when });
  }

  private string(node: Node, at: Place): void {
    const { text, startIndex } = node;
    for (const part of node.namedChildren) if (part.type === "interpolation") this.walk(part, at);
    if (at.isType && !/Literal\[/.test(text)) this.spelt(text, startIndex, { ...at, when: "type" }, "");
    if (!text.includes(">>> ")) return;
    // A doctest sees its module's globals.
    const code = text.replace(/^.*$/gm, (line) =>
      /^\s*("""|''')?(>>>|\.\.\.) /.test(line)
        ? line.replace(/(["'])[^"']+\1|#.*/g, (quoted) => " ".repeat(quoted.length))
        : " ".repeat(line.length),
    );
    const own =
      code.match(/\b(def|class|as) \w+|\bimport .*|(?<=(>>>|\.\.\.) )[\w, ]+=(?!=)|\bfrom \S+|\w+=(?!=)/g) ??
      [];
    this.spelt(code, startIndex, { ...at, scope: this.root, when: "doctest" }, own.join(" "));
  }

  private spelt(code: string, offset: number, at: Place, except: string): void {
    const skipped = new Set(except.match(CHAIN));
    for (const { 0: chain, index } of code.matchAll(CHAIN)) {
      const [name, ...rest] = chain.split(".") as [string, ...string[]];
      let end = offset + index + name.length;
      const attributes = rest.map((each) => {
        end += each.length + 1;
        return { name: each, end };
      });
      if (!skipped.has(name)) this.use(name, offset + index, at, { attributes, mayRun: false });
    }
  }

  /** The scope of `[T]` in `def f[T]`. */
  private generic(node: Node, at: Place): Place {
    const parameters = field(node, "type_parameters");
    if (!parameters) return at;
    const inner = { ...at, scope: scopeIn(at.scope, "function") };
    for (const { text } of codeIn(parameters)) this.bind(text.match(CHAIN)?.[0] ?? "", inner);
    this.annotation(parameters, inner);
    return inner;
  }

  private function(node: Node, at: Place): void {
    const [name, body, parameters] = [field(node, "name"), field(node, "body"), field(node, "parameters")];
    if (name) this.bind(name.text, at);
    const outer = this.generic(node, at);
    const [first, second] = name && body ? codeIn(body) : [];
    const opening = first && bare(first).type === "string" ? second : first;
    const inner: Place = {
      top: at.top,
      scope: scopeIn(outer.scope, "function"),
      when: at.when === "type" ? "type" : "call",
      mayRun: false,
      bodyStart: opening?.startIndex ?? at.bodyStart,
    };
    for (const parameter of parameters ? codeIn(parameters) : []) {
      this.bind(parameter.text.match(CHAIN)?.[0] ?? "", inner);
      this.annotation(field(parameter, "type"), outer);
      this.walk(field(parameter, "value"), at);
    }
    this.annotation(field(node, "return_type"), outer);
    this.walk(body, inner);
  }

  private class(node: Node, at: Place): void {
    this.bind(field(node, "name")?.text ?? "", at);
    const outer = this.generic(node, at);
    this.walk(field(node, "superclasses"), outer);
    this.walk(field(node, "body"), { ...outer, scope: scopeIn(outer.scope, "class") });
  }

  private comprehension(node: Node, at: Place): void {
    const inner = { ...at, scope: scopeIn(at.scope, "comprehension") };
    const first = node.namedChildren.find(({ type }) => type === "for_in_clause");
    for (const child of node.namedChildren)
      if (child.id !== first?.id) this.walk(child, inner);
      else
        for (const [i, part] of child.namedChildren.entries())
          if (i) this.walk(part, at);
          else this.target(part, inner);
  }

  private import(node: Node, at: Place): void {
    const from = node.type === "future_import_statement" ? node.child(1) : field(node, "module_name");
    const statement: Import = {
      ...rangeOf(node),
      from: from ? { ...rangeOf(from), text: from.text.replace(/\s/g, "") } : undefined,
      items: [],
      when: at.when,
      isGlobal: at.scope === this.root,
      isAloneInBlock: node.parent?.type === "block" && codeIn(node.parent).length === 1,
      top: at.top,
    };
    const stars = node.namedChildren.filter(({ type }) => type === "wildcard_import");
    for (const each of [...node.childrenForFieldName("name"), ...stars]) {
      const [name, alias] = [(field(each, "name") ?? each).text, field(each, "alias")?.text];
      const item = {
        ...rangeOf(each),
        name,
        alias,
        local: alias ?? (name.split(".")[0] as string),
        statement,
      };
      statement.items.push(item);
      if (name !== "*") this.bind(item.local, at, item);
    }
    at.top.imports.push(statement);
  }

  /** Gives each use to its statement, once every binding is known. */
  resolve(): void {
    for (const [use, own] of this.found) {
      let scope = own;
      // `x = x` in a class body reads the global.
      const isRead = use.action !== "assign" && use.when === "load" && this.root.names.has(use.name);
      const holds = ({ kind, names }: Scope): boolean =>
        names.has(use.name) && (kind !== "class" || (scope === own && !isRead));
      while (scope.parent && (scope.globals.has(use.name) || !holds(scope)))
        scope = scope.globals.has(use.name) ? this.root : scope.parent;
      use.isGlobal = scope === this.root;
      use.items = scope.names.get(use.name) ?? [];
      if (use.isGlobal || use.items.length) use.top.uses.push(use);
    }
  }
}

export function readModule(path: string, text: string): Promise<Module> {
  return withParser("python", (parse) => {
    const root = parse(text);
    const reader = new Reader(
      path.endsWith(".pyi") || /^from __future__ import [^#]*?\bannotations\b/m.test(text),
    );
    const bindings = new Map<string, Top[]>();
    let all: string[] | undefined;
    const tops = codeIn(root).map((node) => {
      const top: Top = {
        ...rangeOf(node),
        type: bare(node).type,
        binds: new Set(),
        uses: [],
        imports: [],
        hasAnnotations: false,
      };
      reader.walk(node, { scope: reader.root, when: "load", mayRun: false, top });
      for (const name of top.binds) append(bindings, name, top);
      if (top.binds.has("__all__") || text.startsWith("__all__.", top.start))
        all = [...(all ?? []), ...node.descendantsOfType("string_content").map((each) => each.text)];
      return top;
    });
    reader.resolve();
    const [uses, imports] = [tops.flatMap((top) => top.uses), tops.flatMap((top) => top.imports)];
    const words = new Set(root.descendantsOfType("identifier").map((each) => each.text));
    return { path, text, tops, uses, imports, bindings, all, words, isBroken: root.hasError };
  });
}
