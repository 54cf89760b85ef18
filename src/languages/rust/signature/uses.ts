// The mentions of a Rust function, also in macros and in the examples of doc comments.

import type { Range } from "../../../base/lines";
import { remembered } from "../../../base/maps";
import { callsInExamples } from "../../../refactor/signature/examples";
import { listOf } from "../../../refactor/signature/lists";
import type { SignatureProject } from "../../../refactor/signature/project";
import { placeOf } from "../../../refactor/signature/project";
import type { Call, Declaration, FoundUse, Mention, Use } from "../../../refactor/signature/rules";
import { writesTo } from "../../../semantics/effects";
import { nameAt } from "../../../semantics/scopes";
import type { SourceFile, Syntax } from "../../../syntax/tree";
import { analyzerForAll } from "../analyzer";
import { endOfElement, endOfGroup, lex } from "../lexical";
import { Crates } from "../move/crates";
import { attributesOn, declarationsAt, itemsOf } from "./declarations";
import { resolvedExamples } from "./examples";

const TOKENS = "token_tree token_repetition";
const DOC_MARGIN = /^[ \t]*\/\/[/!]( #(?= ))?/gm;

const cratesAround = new WeakMap<SourceFile, Promise<Crates>>();
const lexed = new WeakMap<SourceFile, string>();

/** The text without comments and strings. */
const bareText = (file: SourceFile): string => remembered(lexed, file, () => lex(file.text).bare);

/** For a method's name, its `impl` or its trait. */
const holderOf = (name: Syntax): Syntax | undefined => name.parent?.parent?.parent;

/** The trait that a function belongs to, or else its type. */
export function ownerOf({ name }: Pick<Declaration, "name">): string | undefined {
  const holder = holderOf(name);
  const owner = holder?.is("impl_item trait_item")
    ? (holder.get("trait") ?? holder.get("type name"))
    : undefined;
  return owner?.text.replace(/<.*/s, "").replace(/.*::/, "");
}

function callOf(node: Syntax, receivers: number): Call {
  const list = node.get("arguments") as Syntax;
  const items = itemsOf(list);
  return { node, list: listOf(list, items), arguments: items, receivers };
}

/** Parses a call that the file's tree holds as tokens or as a comment. `bare` is `code` as `lex` gives it. */
async function callIn(
  project: SignatureProject,
  file: SourceFile,
  offset: number,
  code: string,
  bare: string,
  root: Declaration,
): Promise<Call | string | undefined> {
  const head = /^[\p{XID_Continue}#]+\s*(::\s*<[^()]*>\s*)?(?=\()/u.exec(
    bare.slice(offset, offset + 300),
  )?.[0];
  if (!head) return undefined;
  const before = bare.slice(Math.max(0, offset - 200), offset);
  const path = /(?:[$\p{XID_Continue}]+(?:\.|::))*$/u.exec(before)?.[0] ?? "";
  const isWhole = !/(\.|::)\s*$/.test(before.slice(0, before.length - path.length));
  const start = isWhole ? offset - path.length : offset;
  const parsed = await project.fragment(
    file,
    start,
    `${code.slice(start, endOfGroup(bare, offset + head.length))};`,
  );
  const node = parsed.root.find("call_expression")[0];
  if (!node || parsed.hasError) return "a macro makes its arguments";
  const call = callOf(node, Number(root.receiver !== undefined && !/\.\s*$/.test(before)));
  return isWhole ? call : { ...call, node: undefined };
}

export async function useAt(
  project: SignatureProject,
  name: Syntax,
  root: Declaration,
): Promise<Use | undefined> {
  const { source } = name;
  if (name.standsIn(TOKENS)) {
    const call = await callIn(project, source, name.start, source.text, bareText(source), root);
    if (!call && /\buse\s[^;]*$/.test(bareText(source).slice(Math.max(0, name.start - 200), name.start)))
      return undefined;
    return typeof call === "object"
      ? { kind: "call", ...call }
      : { kind: "obstacle", reason: call ?? "a macro is given its name" };
  }
  const callee = name.through("scoped_identifier.name field_expression.field generic_function.function");
  const node = callee.through("parenthesized_expression");
  const receivers = Number(root.receiver !== undefined && !name.standsIn("field_expression"));
  if (node.standsIn("call_expression.function"))
    return { kind: "call", ...callOf(node.parent as Syntax, receivers) };
  const variable = node.standsIn("let_declaration.value") ? node.parent?.get("pattern") : undefined;
  if (variable?.is("identifier") && !node.parent?.get("type") && !writesTo(variable).length)
    return { kind: "alias", name: variable, receivers };
  return name.is("identifier") ? { kind: "value", node, callee, receivers } : undefined;
}

/** For the name after `fn` in a macro: the same name in a tree of that function. */
async function declaredInMacro(
  project: SignatureProject,
  { source, start }: Syntax,
): Promise<Syntax | undefined> {
  const bare = bareText(source);
  const keyword = /\bfn\s+$/.exec(bare.slice(Math.max(0, start - 20), start))?.[0];
  if (!keyword) return undefined;
  const from = start - keyword.length;
  return nameAt(
    await project.fragment(source, from, source.text.slice(from, endOfElement(bare, from))),
    start,
  );
}

/** The declaration in the trait, for a method that implements one. Undefined if that is a library's. */
export async function originOf(project: SignatureProject, name: Syntax): Promise<Syntax | undefined> {
  if (!holderOf(name)?.get("trait")) return name;
  const { workspace } = project.context;
  const analyzer = await analyzerForAll(project.context);
  const found = await analyzer.locate(workspace, placeOf(name), "declaration");
  const [place] = analyzer.server.placesOf(workspace, found);
  return place ? project.nodeAt(place) : found.length ? undefined : name;
}

/** The items around a function, by name. A function for another build has the same. */
const pathOf = (name: Syntax): string =>
  name
    .path()
    .flatMap(
      (node) =>
        (node.type.endsWith("_item") &&
          node
            .getAll("name")
            .concat(node.getAll("trait"), node.getAll("type"))
            .map(({ text }) => text)) ||
        [],
    )
    .join(" ");

/** Whether it stands for `origin` under another `cfg`: beside it, or in another file of the same module. */
async function isTwin(project: SignatureProject, name: Syntax, origin: Syntax): Promise<boolean> {
  if (pathOf(name) !== pathOf(origin)) return false;
  if (name.source === origin.source) return name.path().some((node) => /\bcfg\(/.test(attributesOn(node)));
  const [path, other] = [origin.source.path, name.source.path];
  const crates = await remembered(cratesAround, origin.source, () =>
    Crates.around(project.context.workspace, [path]),
  );
  return crates
    .modulesAt(path)
    .some((one) =>
      crates
        .modulesAt(other)
        .some((each) => one.parent && each.parent === one.parent && each.name === one.name),
    );
}

/** rust-analyzer resolves nothing in a macro's rules, so the `impl` around the function has to tell. */
async function implementationInMacro(
  project: SignatureProject,
  name: Syntax,
  trait: string,
): Promise<Syntax | undefined> {
  const declared = await declaredInMacro(project, name);
  const header =
    declared &&
    bareText(name.source)
      .slice(0, name.start)
      .match(/\bimpl\b[^{;]*/g)
      ?.at(-1);
  return header && new RegExp(`\\b${trait}\\s*(<.*>\\s*)?for\\b`, "s").test(header) ? declared : undefined;
}

export async function mentions(
  project: SignatureProject,
  { name: selected }: Declaration,
): Promise<Mention[]> {
  const origin = (await originOf(project, selected)) ?? selected;
  const trait = holderOf(origin)?.is("trait_item") ? ownerOf({ name: origin }) : undefined;
  const declared = [selected, origin];
  const uses = await project.usesOf(origin);
  for (const name of await project.everywhere(origin.text)) {
    if (trait && name.standsIn(TOKENS))
      declared.push(
        ...[await implementationInMacro(project, name, trait)].filter((each) => each !== undefined),
      );
    if (name === origin || !declarationsAt(name).length) continue;
    const other = trait && holderOf(name)?.get("trait") && (await originOf(project, name));
    // In code for another build, rust-analyzer finds no trait.
    if (other === origin || (other === name && ownerOf({ name }) === trait)) declared.push(name);
    else if (await isTwin(project, name, origin)) uses.push(...(await project.usesOf(name)));
  }
  return [...declared.map((name) => ({ name })), ...uses];
}

/** The fenced code in doc comments that `cargo test` compiles. */
function examplesIn(text: string): Range[] {
  const fences = /^[ \t]*\/\/[/!] *```(.*)\r?\n((?:[ \t]*\/\/[/!].*\r?\n)*?)[ \t]*\/\/[/!] *```/dgm;
  return [...text.matchAll(fences)].flatMap((match) => {
    const [start, end] = (match.indices as RegExpIndicesArray)[2] as [number, number];
    return /^(rust|no_run|should_panic|compile_fail|edition\d+|E\d+|[\s,])*$/.test(match[1] as string)
      ? { start, end }
      : [];
  });
}

export async function otherUses(project: SignatureProject, declarations: Declaration[]): Promise<FoundUse[]> {
  const root = declarations[0] as Declaration;
  const owner = ownerOf(root);
  const calls = await callsInExamples(project, declarations, root.name.text, {
    examplesIn,
    margin: DOC_MARGIN,
    async callAt(file, offset, code) {
      const { bare } = lex(code);
      const [, qualifier, dot] =
        /(\w+)(?:::<.*>)?::$|(\.)\s*$/.exec(bare.slice(Math.max(0, offset - 100), offset)) ?? [];
      const isOfTrait = declarations.length > 1 || !root.body;
      const canBe = dot
        ? root.receiver
        : owner
          ? qualifier && (isOfTrait || qualifier === owner)
          : !/^\p{Lu}/u.test(qualifier ?? "");
      const call = canBe ? await callIn(project, file, offset, code, bare, root) : undefined;
      return typeof call === "object" ? call : undefined;
    },
  });
  return resolvedExamples(project, declarations, calls);
}
