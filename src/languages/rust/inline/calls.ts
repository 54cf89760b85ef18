// rust-analyzer spells the body for each call's module. The arguments are bound here, since it loses their types.

import type { Context } from "../../../base/context";
import { editedRange, type TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { Lines, type Range } from "../../../base/lines";
import { pathText, say, type Wording } from "../../../base/message";
import type { Place } from "../../../base/places";
import { freshName } from "../../../refactor/statement-run";
import { declaredBy } from "../../../semantics/parser-nodes";
import { ancestorsOf, codeIn, enclosing, rangeOf } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { type Analyzer, analyzerFor } from "../analyzer";
import { bindingOf, mentionsIn } from "../locals";
import { withTree } from "../tree";
import { type Call, expand, MARKER } from "./expand";

/** `host` is the macro that holds the call, or else the call. */
type Site = Call & { host: Range };

/** Rewrites the function so that its parameters and types are in the body, where they get spelled too. */
function probeOf(root: Node, text: string, offset: number, name: string): TextEdit[] {
  const item = enclosing(root.descendantForIndex(offset) as Node, ["function_item"]);
  const body = item?.childForFieldName("body");
  if (!item || !body) throw new Refusal(`${name} has no body to inline`);
  const refuse = (reason: string): never => {
    throw new Refusal(
      `${name} ${reason}, so its body would mean something else at a call; keep the function`,
    );
  };
  const leaves = body
    .descendantsOfType(["return", "?"])
    .find((node) => enclosing(node, ["function_item", "closure_expression", "async_block"])?.id === item.id);
  if (leaves) refuse(`uses \`${leaves.text}\``);
  if (/async|unsafe/.test(codeIn(item).find(({ type }) => type === "function_modifiers")?.text ?? ""))
    refuse("is async or unsafe");
  if (body.descendantsOfType("static_item").length) refuse("has a static of its own");
  if (enclosing(item, ["trait_item"])) refuse("can be overridden");
  const self = freshName("this", text);
  const generics = [item, enclosing(item, ["impl_item"])]
    .flatMap((each) => codeIn(each?.childForFieldName("type_parameters")))
    .flatMap(({ text }) => /^(?:const )?(\w+)/.exec(text)?.[1] ?? []);
  if (body.descendantsOfType(["type_identifier", "identifier"]).some((each) => generics.includes(each.text)))
    refuse("names a type parameter");
  const inferred = (type: string): string =>
    /\bimpl\b/.test(type)
      ? type.replace(/\bimpl\b.*/s, "_")
      : type
          .replace(/'(?!static)\w+/g, "'_")
          .replace(/&'_ /g, "&")
          .replace(/\w+(::\w+)*/g, (word) => (generics.includes(word.replace(/::.*/, "")) ? "_" : word));
  const edits: TextEdit[] = [];
  const lets = codeIn(item.childForFieldName("parameters")).map((parameter) => {
    if (parameter.type === "self_parameter") {
      const borrow = /^&/.test(parameter.text) ? `&${/\bmut\b/.test(parameter.text) ? "mut " : ""}` : "";
      return `let ${parameter.text.startsWith("mut") ? "mut " : ""}${self}: ${borrow}Self = ${MARKER};`;
    }
    const type = parameter.childForFieldName("type");
    if (!type || declaredBy(parameter).some(({ text }) => text === "self"))
      return refuse("has an unusual parameter");
    const pattern = text.slice(parameter.startIndex, type.startIndex).replace(/\s*:\s*$/, "");
    edits.push({ start: parameter.startIndex, end: type.startIndex, text: "_: " });
    return `let ${pattern}: ${inferred(type.text)} = ${MARKER};`;
  });
  const result = `let _: ${inferred(item.childForFieldName("return_type")?.text ?? "()")} = ${MARKER};`;
  edits.push({ start: body.startIndex + 1, end: body.startIndex + 1, text: [...lets, result].join(" ") });
  for (const { name: word, start, end } of mentionsIn(body))
    if (word === "self") edits.push({ start, end, text: self });
  return edits;
}

/** Whether the token `before` is part of the same path or chain of calls as `first`. */
function chains(before: Node, first: Node): boolean {
  if (/^(\.|::)$/.test(before.text) || first.text === "!") return true;
  if (before.text === "!")
    return first.type === "token_tree" && before.previousSibling?.type === "identifier";
  return /^(\.|::|\?|[([].+)$/s.test(first.text) && (before.isNamed || before.text === "?");
}

/** The call of `name` among a macro's tokens. */
function tokensOfCall(name: Node): Range {
  let [first, last]: [Node, Node | null] = [name, name.nextSibling];
  while (last && !last.text.startsWith("(")) last = last.nextSibling;
  while (first.previousSibling && chains(first.previousSibling, first)) first = first.previousSibling;
  return { start: first.startIndex, end: (last ?? name).endIndex };
}

/** The variables in scope at a node, with their declared types. */
function localsAt(node: Node): Map<string, string | undefined> {
  const words = enclosing(node, ["function_item"])?.descendantsOfType([
    "identifier",
    "self",
    "shorthand_field_identifier",
  ]);
  const locals = new Map<string, string | undefined>();
  for (const word of new Set(words?.map(({ text }) => text))) {
    const owner = bindingOf(node, word)?.parent;
    if (owner)
      locals.set(word, owner.type === "self_parameter" ? owner.text : owner.childForFieldName("type")?.text);
  }
  return locals;
}

/** A macro's arguments are only tokens, so the call in them is parsed by itself. */
async function callAt(root: Node, text: string, offset: number, where: Wording): Promise<Site> {
  const name = root.descendantForIndex(offset) as Node;
  const macro =
    name.parent?.type === "token_tree"
      ? ancestorsOf(name).findLast(({ type }) => type === "macro_invocation")
      : undefined;
  // Read now: `root` is freed before a macro's call is parsed.
  const locals = localsAt(name);
  const host = macro && rangeOf(macro);
  const read = (tree: Node, shift: number): Site => {
    const call = enclosing(tree.descendantForIndex(offset - shift) as Node, ["call_expression"]);
    const list = call?.childForFieldName("arguments");
    if (!call || !list || list.startIndex < offset - shift)
      throw new Refusal(say`${where}: this is not a plain call; use edit`);
    const moved = (node: Node): Range => ({ start: node.startIndex + shift, end: node.endIndex + shift });
    const callee = call.childForFieldName("function") as Node;
    const receiver = (callee.childForFieldName("function") ?? callee).childForFieldName("value");
    const range = moved(call);
    const around = `${/\S?\s*$/.exec(text.slice(Math.max(0, range.start - 200), range.start))?.[0].trim()} ${/\S/.exec(text.slice(range.end, range.end + 200))?.[0]}`;
    return {
      ...range,
      where,
      host: host ?? range,
      isMethod: Boolean(receiver),
      needsType: /^[\s)]*(\.|as\b)/.test(text.slice(range.end, range.end + 200)),
      isStatement: /^[;{}] ;$/.test(around),
      standsAlone:
        /^[(,[] [),\]]$|^[{;] \}$|^= [;,]$|^: [,}]$/.test(around) &&
        !/[=!<>]=\s*$/.test(text.slice(Math.max(0, range.start - 9), range.start)),
      given: [...(receiver ? [receiver] : []), ...codeIn(list)].map((node) => ({
        ...moved(node),
        kind: node.type,
        declaredType: locals.get(node.text),
      })),
      locals: [...locals.keys()],
    };
  };
  if (!macro) return read(root, 0);
  const { start, end } = tokensOfCall(name);
  const head = "fn f() { let _ = ";
  return withTree(`${head}${text.slice(start, end)}; }`, (tree) => read(tree, start - head.length));
}

/** The body with the probe's `let`s, as it must be spelled at the call. */
async function templateFor(
  { workspace }: Context,
  analyzer: Analyzer,
  probe: [string, TextEdit[]],
  place: Place,
  call: Site,
): Promise<string> {
  const source = workspace.text(place.path).slice(call.start, call.end);
  const head = `(${MARKER}_site, `;
  const own = { ...call.host, text: `${head}${source})` };
  const files = new Map([[probe[0], { edits: probe[1] }]]);
  files.set(place.path, { edits: [...(files.get(place.path)?.edits ?? []), own] });
  const scratch = workspace.with({ files });
  const start = scratch.text(place.path).indexOf(head) + head.length + place.offset - call.start;
  const action = {
    path: place.path,
    range: { start, end: start },
    kind: "refactor.inline",
    title: /^Inline `/,
  };
  const text = (await analyzer.textAfter(scratch, action)) ?? "";
  const template = await withTree(text, (root) => {
    const site = root.descendantsOfType("identifier").find((node) => node.text === `${MARKER}_site`);
    return site?.nextNamedSibling
      ?.descendantsOfType("block")
      .findLast((block) => codeIn(block).some((each) => each.childForFieldName("value")?.text === MARKER))
      ?.text;
  });
  if (!template) throw new Refusal(say`${call.where}: rust-analyzer cannot inline this call; use edit`);
  return template;
}

export async function inlineCalls(
  context: Context,
  declaration: Place,
  name: string,
  calls: Place[],
): Promise<Map<string, TextEdit[]>> {
  const { workspace } = context;
  const home = workspace.text(declaration.path);
  const probe = await withTree(home, (root) => probeOf(root, home, declaration.offset, name));
  const analyzer = await analyzerFor(context, name, declaration.path);
  const edits = new Map<string, TextEdit[]>();
  for (const path of new Set(calls.map((call) => call.path))) {
    const text = workspace.text(path);
    const lines = new Lines(text);
    const sites: [Place, Site][] = [];
    for (const place of calls.filter((each) => each.path === path))
      sites.push([
        place,
        await withTree(text, (root) =>
          callAt(root, text, place.offset, say`${pathText(path)}:${lines.lineAt(place.offset)}`),
        ),
      ]);
    // Inner calls first, so that their results become part of the outer ones' arguments.
    let done: TextEdit[] = [];
    for (const [place, call] of sites.sort(([, a], [, b]) => a.end - b.end)) {
      const given = call.given.map((range) => editedRange(text, range, done));
      const template = await templateFor(context, analyzer, [declaration.path, probe], place, call);
      const expanded = await withTree(`fn f() ${template}`, (root) => expand(root, call, given));
      done = [
        ...done.filter(({ start, end }) => start < call.start || end > call.end),
        { start: call.start, end: call.end, text: expanded },
      ];
    }
    edits.set(path, done);
  }
  return edits;
}
