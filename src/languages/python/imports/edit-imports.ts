// Adds and removes module-level imports, and leaves the others as they are.

import { posix } from "node:path";
import { Lines } from "../../../base/lines";
import { foldersAbove } from "../../../base/project";
import {
  alreadyBound,
  nextLine,
  type Placed,
  refuseIfBroken,
  replaced,
  requireForm,
  requirePlain,
  spelled,
  withFirstLine,
  withItems,
  withoutItems,
  withoutStatement,
  withPlacedLine,
} from "../../../refactor/import-edits";
import type { ImportEditor } from "../../../refactor/refactorings";
import type { ImportedName, ImportRequest } from "../../../semantics/imports";
import { lineStart } from "../../../syntax/indentation";
import { withParser } from "../../../syntax/parser";
import type { Syntax } from "../../../syntax/tree";
import { copyTree } from "../../../syntax/tree";
import { DEFINITIONS, IMPORTS } from "../model";
import { outline } from "../outline";
import { layoutOf, standardModules, topLevelNames } from "../project/layout";
import { namesIn } from "../rename/names";
import { importStatementOf } from "./statements";

const WORD = "[\\p{XID_Start}_]\\p{XID_Continue}*";
const NAME = new RegExp(`^${WORD}$`, "u");
const DOTTED = new RegExp(`^${WORD}(\\.${WORD})*$`, "u");
const RELATIVE = new RegExp(`^\\.*(\\.|${WORD}(\\.${WORD})*)$`, "u");

/** `from` is undefined for a plain `import`, whose items are modules. */
interface Wanted {
  from?: string;
  items: ImportedName[];
}

function wantedBy(request: ImportRequest, isRemoval: boolean): Wanted {
  requirePlain(request);
  const { module, names, alias } = request;
  const isPlain = !names.length;
  if (isPlain && !isRemoval) requireForm(DOTTED, module, "a module that Python imports without a NAME");
  requireForm(RELATIVE, module, "a Python module");
  const words = names.flatMap((each) => (spelled(each) === "*" ? [] : [each.name, each.alias]));
  for (const word of [alias, ...words]) requireForm(NAME, word, "a Python name");
  return isPlain ? { items: [{ name: module, alias }] } : { from: module, items: names };
}

const isImport = (node: Syntax): boolean => node.is(IMPORTS);

async function treeOf(path: string, text: string): Promise<Syntax> {
  return withParser(outline.grammar, (parse) => {
    const root = parse(text);
    refuseIfBroken(path, root);
    return copyTree(path, new Lines(text), outline, root.children).root;
  });
}

/** As isort orders them. */
function placeOf({ from, items }: Wanted, own: Set<string>): Placed {
  const module = from ?? items[0]?.name ?? "";
  const top = module.split(".")[0] as string;
  const section = [top === "__future__", standardModules.has(top), top && !own.has(top), top, true];
  return { section: section.findIndex(Boolean), key: `${from ? 1 : 0}${module.toLowerCase()}` };
}

function withImport(
  text: string,
  root: Syntax,
  from: string | undefined,
  item: ImportedName,
  own: Set<string>,
): string {
  const code = [...root.children];
  const host = code
    .filter(isImport)
    .map(importStatementOf)
    .find((each) => from && each.from?.text === from && each.items[0]?.name !== "*");
  if (host && item.name !== "*") return withItems(text, host.items, [spelled(item)]);

  const line = `${from ? `from ${from} ` : ""}import ${spelled(item)}\n`;
  const [first] = code;
  const isString = /^(concatenated_)?string$/.test(
    (first?.type === "expression_statement" ? first.parts[0] : first)?.type ?? "",
  );
  const docstring = isString ? code.shift() : undefined;
  // Imports below other code may depend on it, but not on such as `__all__` and `__version__`.
  const end = code.findIndex((node) => !isImport(node) && !/^__\w+__\s*[=:]/.test(node.text));
  const head = (end < 0 ? code : code.slice(0, end)).filter(isImport).map(importStatementOf);
  const present = head.map((each) => ({
    ...each,
    ...placeOf({ from: each.from?.text, items: each.items }, own),
  }));
  if (head.length) return withPlacedLine(text, present, placeOf({ from, items: [item] }, own), line);

  // A comment right above the code is about that code, unless a tool reads it at the top.
  const above = text.slice(0, code[0] ? lineStart(text, code[0].start) : text.length);
  const header =
    /^([\s\S]*\n[ \t]*\r?\n|(#(!|.*coding[:=]| *(type|ruff|mypy|pyright|flake8):).*\r?\n)*)/.exec(above);
  const offset = docstring
    ? nextLine(text, docstring.end)
    : code[0]
      ? (header?.[0].length ?? 0)
      : text.length;
  return withFirstLine(text, offset, line, code[0]?.type.endsWith("_definition") ? 2 : 1);
}

export const addImport: ImportEditor = async ({ workspace }, path, request) => {
  const { from, items } = wantedBy(request, false);
  const { sources, projects } = await layoutOf(workspace);
  const project = foldersAbove(path).find((folder) => projects.has(folder)) ?? ".";
  const own = topLevelNames(sources, [project, posix.join(project, "src")]);
  let text = workspace.text(path);
  for (const item of items) {
    const root = await treeOf(path, text);
    const statements = root.children.filter(isImport).map(importStatementOf);
    const local = item.alias ?? item.name;
    const isSame = ({ name, alias = name }: ImportedName): boolean => name === item.name && alias === local;
    if (statements.some((each) => each.from?.text === from && each.items.some(isSame))) continue;
    const bound = local.split(".")[0] as string;
    // `import a.b` and `import a.c` bind the same `a`.
    const rival = (await namesIn(path, text, bound)).find(
      ({ binds, scope, role }) => binds && scope === -1 && (role !== "module" || from || item.alias),
    );
    if (rival) throw alreadyBound(path, text, bound, rival.offset);
    text = withImport(text, root, from, item, own);
  }
  return text;
};

export const removeImport: ImportEditor = async ({ workspace }, path, request) => {
  const { from, items } = wantedBy(request, true);
  const isNamed = ({ name, alias }: ImportedName): boolean =>
    items.some((each) =>
      each.alias ? each.name === name && each.alias === alias : each.name === name || each.name === alias,
    );
  const takesAll = !from && !request.alias;
  let text = workspace.text(path);
  const root = await treeOf(path, text);
  const left = new Map<Syntax, number>();
  for (const node of root.find(IMPORTS).reverse()) {
    const statement = importStatementOf(node);
    const isGone = (item: ImportedName): boolean =>
      statement.from?.text === from ? isNamed(item) : takesAll && statement.from?.text === request.module;
    if (node.closest(DEFINITIONS) || !statement.items.some(isGone)) continue;
    if (!statement.items.every(isGone)) {
      text = withoutItems(text, statement.items, isGone);
      continue;
    }
    const block = node.parent as Syntax;
    left.set(block, (left.get(block) ?? block.children.length) - 1);
    const emptiesBlock = block.type === "block" && !left.get(block);
    text = emptiesBlock ? replaced(text, statement, "pass") : withoutStatement(text, statement);
  }
  return text;
};
