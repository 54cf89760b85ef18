// How a file depends on others: what it loads as it is loaded, and what it takes whole.
import { escapeRegExp } from "../../base/text";
import type { Node } from "../../syntax/outline-rules";
import { field, unquote } from "../../syntax/rules";
import { familyOf } from "../uses";
import type { Source } from "./facts";

/** Without `names`, it takes the module itself. */
export type Load = [specifier: string, line: number, names?: string[]];

export interface Links {
  loads: Load[];
  /** Modules of which it may use any export without naming it. */
  wholes: string[];
  /** Modules whose exports it passes on. */
  stars: string[];
  /** Starts of paths that it completes at run time. */
  globs: string[];
}

const DEFERRED = /function|method|lambda|^class_body$/;
const NEVER_ON_IMPORT = /^(\w+\.)?(TYPE_CHECKING|MYPY|False)$|^__name__ *==/;
const GLOB = /\b(?:import|require|glob(?:Eager)?|context)(?:<[^()]{0,200}>)?\(\s*\[?\s*["'`]([^"'`$*{\n]*)/g;

function runsOnImport(node: Node): boolean {
  for (let inner = node, outer = node.parent; outer; inner = outer, outer = outer.parent) {
    if (DEFERRED.test(outer.type)) return false;
    if (inner.type === "block" && NEVER_ON_IMPORT.test(field(outer, "condition")?.text ?? "")) return false;
  }
  return true;
}

const isTypeOnly = (node: Node): boolean => node.children.some(({ type }) => type === "type");

function ecma({ nodes, nodesOfType, lines, code }: Source, links: Links): void {
  const namespaces = new Map<string, string>();
  for (const node of nodes.filter(({ type }) => type === "import_statement" || type === "export_statement")) {
    const from = field(node, "source") ?? field(node.firstNamedChild, "source");
    if (!from) continue;
    const specifier = unquote(from);
    const items = node.descendantsOfType(["import_specifier", "export_specifier"]);
    const head = code.slice(node.startIndex, from.startIndex);
    const namespace = /\*\s*as\s+([^\s,]+)/.exec(head)?.[1];
    if (node.type === "export_statement" && !items.length) links.stars.push(specifier);
    if (namespace) namespaces.set(namespace, specifier);
    if (namespace && node.type === "export_statement") links.wholes.push(specifier);
    const names = items.filter((item) => !isTypeOnly(item)).map((item) => field(item, "name")?.text ?? "");
    const isByName = items.length > 0 && /^\w+\s*\{/.test(head);
    if (!/^\w+\s+type\b(?!\s*(,|from\s*$))/.test(head) && (!isByName || names.length))
      links.loads.push([specifier, lines.lineAt(node.startIndex), isByName ? names : undefined]);
  }
  // A namespace that stands without a member is handed on, or indexed.
  if (namespaces.size)
    for (const [name] of code.matchAll(/(?<![\w$/"'-]|\bas )[\w$]+(?![\w$.])/g)) {
      if (namespaces.has(name)) links.wholes.push(namespaces.get(name) as string);
      namespaces.delete(name);
    }
  if (!/\b(require|import)\s*\(|\.(glob|context)/.test(code)) return;
  for (const call of nodesOfType(["call_expression"])) {
    const head = code.slice(call.startIndex, Math.min(call.endIndex, call.startIndex + 300));
    const [, callee] = /^(require\.context|import\.meta\.glob\w*|require|import)\s*[(<]/.exec(head) ?? [];
    if (!callee || field(call, "function")?.text !== callee) continue;
    const argument = field(call, "arguments")?.namedChildren.find(({ type }) => type !== "comment");
    if (argument?.type !== "string" || callee.includes(".")) {
      for (const [, start] of head.matchAll(GLOB)) links.globs.push(start as string);
      continue;
    }
    if (callee === "require" && runsOnImport(call))
      links.loads.push([unquote(argument), lines.lineAt(call.startIndex)]);
    let user = call.parent;
    while (user && /^(await|parenthesized)_expression$/.test(user.type)) user = user.parent;
    const isPicked = user?.type === "member_expression" && field(user, "property")?.text !== "then";
    if (!isPicked && field(user, "name")?.type !== "object_pattern") links.wholes.push(unquote(argument));
  }
}

function python({ nodesOfType, lines, code }: Source, links: Links): void {
  const reflected = new Set(
    [...code.matchAll(/\b(?:getattr|vars|dir|getmembers)\(\s*([\w.]+)/g)].map(([, name]) => name),
  );
  for (const node of nodesOfType(["import_statement", "import_from_statement"])) {
    const module = field(node, "module_name")?.text;
    const items = node.childrenForFieldName("name");
    const names = items.map((item) => (field(item, "name") ?? item).text);
    if (module && !names.length) links.stars.push(module);
    for (const [at, item] of items.entries())
      if (reflected.has((field(item, "alias") ?? item).text))
        links.wholes.push(module ? submodule(module, names[at] as string) : (names[at] as string));
    if (!runsOnImport(node)) continue;
    const line = lines.lineAt(node.startIndex);
    if (module) links.loads.push([module, line, names.length ? names : undefined]);
    else for (const name of names) links.loads.push([name, line]);
  }
}

export function submodule(module: string, name: string): string {
  return module.endsWith(".") ? module + name : `${module}.${name}`;
}

/** `specifiers` are those of the file's outline. */
export function linksOf(source: Source, specifiers: string[]): Links {
  const links: Links = { loads: [], wholes: [], stars: [], globs: [] };
  const family = familyOf(source.languageName);
  if (family === "ecma") ecma(source, links);
  else if (family === "python") python(source, links);
  // Nothing imports a Go program, and one may share a package's folder behind a build tag.
  else if (family !== "rust" && !(family === "go" && /^package main\b/m.test(source.code)))
    for (const specifier of specifiers) {
      const written = escapeRegExp(specifier.replace(/^\.\//, ""));
      const patterns = [`["'</]${written}["'>]`, `(?<![\\w:.])${written}(?![\\w:.])`];
      const offset = patterns.map((pattern) => source.code.search(pattern)).find((at) => at >= 0);
      const line = source.lines.lineAt(offset ?? 0);
      if (!source.isInFunction(line)) links.loads.push([specifier, line]);
    }
  return links;
}
