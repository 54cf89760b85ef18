// Turns the model of one file into what a move needs: each top-level statement, with its imports and its uses.

import { append, remembered } from "../../../base/maps";
import type { ModelledFile } from "../../../semantics/model";
import {
  bindersOf,
  declarationOf,
  isAssigned,
  isBinder,
  isName,
  lookUp,
  scopeOf,
} from "../../../semantics/scopes";
import type { Syntax } from "../../../syntax/tree";
import { has } from "../../../syntax/tree";
import { importStatementOf } from "../imports/statements";
import { DEFINITIONS, IMPORTS, model, readPython, scopeAround } from "../model";
import type { GlobalUse, Import, Item, Module, Statement } from "./module";
import { isStar } from "./module";

const CHAIN = /(?<![.\p{ID_Continue}])[\p{ID_Start}_]\p{ID_Continue}*(\.\p{ID_Continue}+)*/gu;

/** The circumstances in which a node is evaluated. */
interface Setting extends Pick<GlobalUse, "when" | "mayRun" | "bodyStart"> {
  /** In an annotation, where a string is code. */
  isType?: boolean;
}

const withoutWrapper = (node: Syntax): Syntax =>
  node.is("expression_statement") ? (node.children[0] ?? node) : node;

/** Where the first statement after a function's docstring starts. */
function bodyStartOf(definition: Syntax): number | undefined {
  const [first, second] = definition.is("function_definition")
    ? (definition.get("body")?.children ?? [])
    : [];
  return (first && withoutWrapper(first).is("string") ? second : first)?.start;
}

/** Whether a call takes this argument as a type, as `cast` takes its first. */
function isTypeArgument(argument: Syntax): boolean {
  const callee = /^(?:\w+\.)?(cast|TypeVar)$/.exec(argument.parent?.parent?.get("function")?.text ?? "")?.[1];
  return callee !== undefined && (callee === "cast") === (argument.parent?.children[0] === argument);
}

function actionOn(whole: Syntax): GlobalUse["action"] {
  if (whole.standsIn("call.function decorator")) return "call";
  const container = whole.through(model.objects);
  if (container !== whole && isAssigned(container)) return "assign-item";
  if (!isAssigned(whole) && !isBinder(whole)) return "read";
  return whole.through(model.patterns).standsIn("delete_statement") ? "delete" : "assign";
}

class Reader {
  private readonly items = new Map<number, Item>();
  private readonly pending: [GlobalUse, declaration: Syntax | undefined][] = [];

  constructor(
    private readonly file: ModelledFile,
    private readonly postponesAnnotations: boolean,
  ) {}

  read(node: Syntax): Statement {
    const statement: Statement = {
      start: node.start,
      end: node.end,
      type: withoutWrapper(node).type,
      binds: new Set(),
      locals: new Set(),
      uses: [],
      imports: [],
      hasAnnotations: false,
    };
    this.walk(node, { when: "load", mayRun: false }, statement);
    return statement;
  }

  /** Gives each use the imports that bind it, once all are known. */
  finish(): void {
    for (const [use, declaration] of this.pending) {
      const binders = declaration ? (bindersOf(this.file, use.name).get(scopeOf(declaration)) ?? []) : [];
      use.items = binders.flatMap(
        (name) => this.items.get(name.through("dotted_name aliased_import").start) ?? [],
      );
      use.isGlobal = !declaration || !scopeOf(declaration).parent;
      if (use.isGlobal || use.items.length) use.topLevel.uses.push(use);
    }
  }

  private walk(node: Syntax, at: Setting, statement: Statement): void {
    if (node.is(IMPORTS)) this.import(node, at, statement);
    else if (isName(node)) this.name(node, at, statement);
    else for (const child of node.children) this.walk(child, this.settingOf(child, at, statement), statement);
    if (node.is("string")) this.string(node, at, statement);
  }

  private settingOf(node: Syntax, at: Setting, statement: Statement): Setting {
    const parent = node.parent as Syntax;
    if (node.standsIn("function_definition.body lambda.body"))
      return {
        when: at.when === "type" ? "type" : "call",
        mayRun: false,
        bodyStart: bodyStartOf(parent) ?? at.bodyStart,
      };
    if (has("type return_type type_parameters", node.field)) {
      statement.hasAnnotations = true;
      // Dataclasses and the like evaluate the annotations of fields.
      const isField = parent.is("assignment") && scopeAround(parent).is("class_definition");
      return { ...at, isType: true, when: this.postponesAnnotations && !isField ? "type" : at.when };
    }
    if (
      node.standsIn("if_statement.consequence") &&
      /^(\w+\.)?TYPE_CHECKING$/.test(parent.get("condition")?.text ?? "")
    )
      return { ...at, when: "type" };
    if (parent.is("call decorator")) return { ...at, mayRun: true, isType: false };
    if (parent.is("argument_list") && isTypeArgument(node)) return { ...at, isType: true };
    return at.isType && /^[\w.]*\b(Literal|Annotated)\[/.test(parent.text) ? { ...at, isType: false } : at;
  }

  private name(node: Syntax, at: Setting, statement: Statement): void {
    if (isBinder(node) && !scopeAround(node).closest(DEFINITIONS) && !scopeOf(node).parent)
      statement.binds.add(node.text);
    else if (isBinder(node) && scopeOf(node).parent) statement.locals.add(node.text);
    if (node.field === "name" && node.parent?.is(DEFINITIONS)) return;
    if (
      node.standsIn("global_statement nonlocal_statement") ||
      node.closest("type_alias_statement")?.get("left")?.contains(node)
    )
      return;
    const attributes: GlobalUse["attributes"] = [];
    let whole = node;
    for (; whole.standsIn("attribute.object"); whole = whole.parent as Syntax) {
      const member = whole.parent?.get("attribute") as Syntax;
      attributes.push({ name: member.text, end: member.end });
    }
    if (node.standsIn("dotted_name"))
      attributes.push(
        ...(node.parent as Syntax).children.slice(1).map(({ text, end }) => ({ name: text, end })),
      );
    this.add(
      { name: node.text, start: node.start, attributes, action: actionOn(whole) },
      at,
      statement,
      declarationOf(node),
    );
  }

  private add(
    use: Pick<GlobalUse, "name" | "start" | "attributes" | "action">,
    { when, mayRun, bodyStart }: Setting,
    statement: Statement,
    declaration: Syntax | undefined,
  ): void {
    const end = use.start + use.name.length;
    this.pending.push([
      { ...use, end, when, mayRun, bodyStart, topLevel: statement, isGlobal: true, items: [] },
      declaration,
    ]);
  }

  private string(node: Syntax, at: Setting, statement: Statement): void {
    const { text } = node;
    if (at.isType && !/Literal\[/.test(text))
      this.spelt(text, node.start, node, { ...at, when: "type" }, statement, "");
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
    this.spelt(code, node.start, this.file.root, { ...at, when: "doctest" }, statement, own.join(" "));
  }

  /** Adds the names in `code`, which is the text of a string at `offset` and is evaluated at `place`. */
  private spelt(
    code: string,
    offset: number,
    place: Syntax,
    at: Setting,
    statement: Statement,
    except: string,
  ): void {
    const skipped = new Set(except.match(CHAIN));
    for (const { 0: chain, index } of code.matchAll(CHAIN)) {
      const [name, ...rest] = chain.split(".") as [string, ...string[]];
      let end = offset + index + name.length;
      const attributes = rest.map((each) => {
        end += each.length + 1;
        return { name: each, end };
      });
      if (!skipped.has(name))
        this.add(
          { name, start: offset + index, attributes, action: "read" },
          { ...at, mayRun: false },
          statement,
          lookUp(name, place),
        );
    }
  }

  private import(node: Syntax, { when }: Setting, outer: Statement): void {
    const { items, ...written } = importStatementOf(node);
    const isGlobal = !scopeAround(node).parent;
    const isAloneInBlock = node.standsIn("block") && node.parent?.children.length === 1;
    const statement: Import = { ...written, items: [], when, isGlobal, isAloneInBlock, topLevel: outer };
    statement.items = items.map((item) => ({ ...item, statement }));
    for (const item of statement.items) {
      this.items.set(item.start, item);
      if (isGlobal && !isStar(item)) outer.binds.add(item.local);
      else outer.locals.add(item.local);
    }
    outer.imports.push(statement);
  }
}

const modules = new WeakMap<ModelledFile, Module>();

export async function readModule(path: string, text: string): Promise<Module> {
  const file = await readPython(path, text);
  return remembered(modules, file, () => moduleOf(path, text, file));
}

function moduleOf(path: string, text: string, file: ModelledFile): Module {
  const reader = new Reader(
    file,
    path.endsWith(".pyi") || /^from __future__ import [^#]*?\bannotations\b/m.test(text),
  );
  const bindings = new Map<string, Statement[]>();
  let all: string[] | undefined;
  const statements = file.root.children.map((node) => {
    const statement = reader.read(node);
    for (const name of statement.binds) append(bindings, name, statement);
    if (statement.binds.has("__all__") || text.startsWith("__all__.", node.start))
      all = [...(all ?? []), ...node.find("string_content").map((each) => each.text)];
    return statement;
  });
  reader.finish();
  const [uses, imports] = [
    statements.flatMap((each) => each.uses),
    statements.flatMap((each) => each.imports),
  ];
  return {
    path,
    text,
    statements,
    uses,
    imports,
    bindings,
    all,
    words: new Set(file.names.keys()),
    isBroken: file.hasError,
  };
}
