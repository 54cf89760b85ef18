// What a change does to the names that other code can use.
import { applyEdits, type TextEdit } from "../../../base/edits";
import { groupBy } from "../../../base/maps";
import { escapeRegExp } from "../../../base/text";
import { ancestorsOf } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { childOfType, field } from "../../../syntax/rules";
import { leavesOf } from "../imports/use-tree";
import { lex } from "../lexical";
import { dependenciesIn, parseManifest, tableOf } from "../project/manifest";
import { attributesOf, withTree } from "../tree";
import { all, any, type Condition, conditionsAt, implies, type Region } from "./conditions";

/** Narrowest first. */
const REACHES = ["module", "package", "all"] as const;

export interface Altered {
  name: string;
  /** How a use of it is spelt. */
  pattern: RegExp;
  reach: (typeof REACHES)[number];
  /** Where it was declared, in the old text. */
  offset: number;
  /** The function that it is declared in. */
  within?: string;
  /** It is a private import, which other files seldom go through. */
  isImport?: boolean;
  /** It is still declared, but in another way. */
  remains?: boolean;
  /** Where this holds, it is declared as it was. */
  sameIf?: Condition;
}

export interface Declaration extends Altered {
  /** The type or trait that it is a member of. */
  owner: string;
  signature: string;
  /** The code that says what it is, as it is spelt. */
  head: string;
  isType: boolean;
  /** How the code is spelt that breaks when this member is added: a literal, a match or an implementation. */
  obliges?: RegExp;
}

const KINDS = [
  "function",
  "function_signature",
  "struct",
  "enum",
  "union",
  "trait",
  "type",
  "const",
  "static",
  "mod",
  "impl",
]
  .map((kind) => `${kind}_item`)
  .concat("macro_definition", "field_declaration", "enum_variant", "associated_type", "use_declaration");
/** All code spells these, so the trait's name tells better what relies on an implementation for one. */
const COMMON_TYPE = /^([a-z].*|[A-Z]?|Vec|Option|Result|Box|String|Arc|Rc)$/;
const squeezed = (text: string): string => text.replace(/\s+/g, "").replace(/,(?=[)>}]|$)/g, "");
const typeNameOf = (node: Node | null | undefined): string =>
  /(\w+)\W*$/.exec(node?.text.replace(/<.*/s, "") ?? "")?.[1] ?? "";
const spelt = (source: string): RegExp => new RegExp(source, "g");

function reachOf(node: Node): Altered["reach"] {
  const modifier = childOfType(node, "visibility_modifier")?.text;
  return modifier === "pub" ? "all" : modifier ? "package" : "module";
}

function declarationsOf(node: Node): Declaration[] {
  const outer = ancestorsOf(node);
  const holder = outer.find(({ type }) => /^(function|impl|trait|struct|enum|union)_item$/.test(type));
  const enclosing = outer.findLast(({ type }) => type === "function_item");
  const isMember = holder !== undefined && holder.type !== "function_item";
  const owner = isMember ? typeNameOf(field(holder, "name") ?? field(holder, "type")) : "";
  const isShared = isMember && /^(trait|enum)/.test(holder.type);
  const reach = /^(impl|macro)/.test(node.type) ? "all" : reachOf(isShared ? holder : node);
  const body = field(node, "body") ?? field(node, "value");
  const isOpaque = body && body.type !== "ordered_field_declaration_list" && node.type !== "enum_variant";
  const from = childOfType(node, "visibility_modifier")?.endIndex ?? node.startIndex;
  const head = node.text.slice(
    from - node.startIndex,
    isOpaque ? body.startIndex - node.startIndex : undefined,
  );
  const isType = /^(struct|enum|union|trait)_item$/.test(node.type);
  const base = {
    owner,
    reach,
    head,
    isType,
    offset: node.startIndex,
    within: field(enclosing, "name")?.text,
  };
  const plain = (name: string, signature: string): Declaration[] =>
    name && name !== "_"
      ? [{ ...base, name, signature, pattern: spelt(`(?<![\\w$]|[^.]\\.)${escapeRegExp(name)}\\b`) }]
      : [];

  if (node.type === "use_declaration") {
    const imports = leavesOf(node).flatMap(({ local, path }) =>
      local === "*" ? [] : plain(local, `use ${path}`).map((each) => ({ ...each, head: each.signature })),
    );
    if (reach !== "module") return imports;
    const unqualified = "(?<!(?<!\\b(super|self|crate))::)";
    return imports.map((each) => ({
      ...each,
      isImport: true,
      pattern: spelt(unqualified + each.pattern.source),
    }));
  }
  // The trait decides what its implementations look like.
  if (holder && field(holder, "trait") && node.type !== "type_item") return [];
  if (node.type === "impl_item") {
    const trait = field(node, "trait");
    const type = typeNameOf(field(node, "type"));
    if (!trait) return [];
    return plain(
      COMMON_TYPE.test(type) ? typeNameOf(trait) : type,
      `impl ${squeezed(trait.text)} for ${type}`,
    );
  }
  const name = field(node, "name");
  // No caller sees what a parameter is called.
  const signature = squeezed(
    node.type.startsWith("function") ? head.replace(/\b(mut\s+)?\w+\s*:(?!:)/g, ":") : head,
  );
  if (!isMember) {
    const derived = [...attributesOf(node).matchAll(/derive\(([^)]*)/g)].flatMap(
      ([, list = ""]) => list.match(/\w+/g) ?? [],
    );
    return [signature, ...derived.map((trait) => `impl ${trait}`)].flatMap((part) =>
      plain(name?.text ?? "", part),
    );
  }
  const word = `${escapeRegExp(name?.text ?? "")}\\b`;
  const isField = node.type === "field_declaration";
  const ways = isField
    ? [`\\.${word}(?!\\s*\\()`, `\\b(${owner}|Self)(::\\w+)?\\s*\\{[^{}]*\\b${word}`]
    : [
        `(\\b${owner}|\\bSelf|>${isShared ? "|\\b[A-Z]\\w*" : ""})::${word}`,
        `\\bfn\\s+${word}(?<=\\b${owner}\\b[^]*)`,
      ];
  if (/\bself\b/.test(field(node, "parameters")?.text ?? "")) ways.push(`\\.${word}\\s*(\\(|::)`);
  const obliges = isField
    ? `(?<!(->|impl|for|struct)\\s*)\\b${owner}(::\\w+)?\\s*\\{`
    : node.type === "enum_variant"
      ? `\\b${owner}::\\w+[^;\\n]*=>`
      : holder.type === "trait_item" && !body && `\\b${owner}\\b(<[^{]*>)?\\s+for\\b`;
  return [
    {
      ...base,
      name: name?.text ?? "",
      signature,
      pattern: spelt(ways.join("|")),
      obliges: obliges ? spelt(obliges) : undefined,
    },
  ];
}

/** One side of a change to a file: its text without comments, and its conditional parts. */
export interface Side {
  code: string;
  regions: Region[];
}

export const declarationsIn = ({ code }: Pick<Side, "code">): Promise<Declaration[]> =>
  withTree(code, (root) => root.descendantsOfType(KINDS).flatMap(declarationsOf));

/** The declarations that a change to one file removes or alters. */
export async function alteredNames(before: Side, after: Side): Promise<Altered[]> {
  const [old, current] = [await declarationsIn(before), await declarationsIn(after)];
  const keyOf = ({ within, owner, name }: Declaration): string => `${within} ${owner} ${name}`;
  const [oldKeys, currentKeys] = [new Set(old.map(keyOf)), groupBy(current, keyOf)];
  const alike = groupBy(current, (each) => `${keyOf(each)} ${each.signature}`);
  const altered = old.flatMap((each) => {
    const same = (alike.get(`${keyOf(each)} ${each.signature}`) ?? []).filter(
      ({ reach }) => REACHES.indexOf(reach) >= REACHES.indexOf(each.reach),
    );
    const sameIf = any(...same.map(({ offset }) => all(...conditionsAt(after.regions, offset))));
    if (implies(all(...conditionsAt(before.regions, each.offset)), sameIf)) return [];
    const remains = currentKeys.get(keyOf(each))?.some(({ signature }) => signature !== each.signature);
    return { ...each, sameIf, remains };
  });
  const grown = current.flatMap((each) => {
    const owner = each.obliges && !oldKeys.has(keyOf(each)) && old.find(({ name }) => name === each.owner);
    return owner ? { ...owner, pattern: each.obliges as RegExp } : [];
  });
  return [...altered, ...grown];
}

/** The crates that a change to a manifest removes, takes features from, or moves to an incompatible version. */
export function alteredCrates(before: string, after: string): Altered[] {
  const traitsIn = (text: string): [string, string][] => {
    const manifest = parseManifest(text);
    return [...dependenciesIn(manifest), ...dependenciesIn(tableOf(manifest.workspace))].flatMap(
      ({ section, name, value }) => {
        const { version = value, features = [], path } = tableOf(value);
        const series = typeof version === "string" && !path ? /[0.]*\d+/.exec(version)?.[0] : "";
        return [series, features]
          .flat()
          .map((trait): [string, string] => [name, `${section} ${name} ${trait}`]);
      },
    );
  };
  const kept = new Set(traitsIn(after).map(([, trait]) => trait));
  const names = traitsIn(before).flatMap(([name, trait]) =>
    kept.has(trait) ? [] : name.replaceAll("-", "_"),
  );
  return [...new Set(names)].map((name) => {
    const word = escapeRegExp(name);
    return {
      name,
      pattern: spelt(`(?<!\\w::)\\b${word}::|\\b(use|crate)\\s+${word}\\b`),
      reach: "all",
      offset: 0,
    };
  });
}

/** The outermost test modules, and functions whose bodies give away no type, value or implementation. */
export function sealedItems(root: Node): { item: Node; body: Node }[] {
  const found: { item: Node; body: Node }[] = [];
  for (const item of root.descendantsOfType(["function_item", "mod_item"])) {
    const body = field(item, "body");
    if (!body || item.startIndex < (found.at(-1)?.item.endIndex ?? 0)) continue;
    const head = item.text.slice(0, body.startIndex - item.startIndex);
    const isOpen =
      item.type === "mod_item"
        ? !attributesOf(item).includes("cfg(test)")
        : /\b(const|async)\b[^(]*\bfn\b|->.*\bimpl\b/s.test(head) ||
          /\b(impl|macro_export)\b/.test(body.text);
    if (!isOpen) found.push({ item, body });
  }
  return found;
}

/** The text less what no other crate can tell: tests, private functions, and sealed bodies. */
export function interfaceOf(text: string): Promise<string> {
  const { code } = lex(text);
  const hasGlob = /\bpub\s+use\b[^;]*\*/.test(code);
  return withTree(code, (root) => {
    const edits = sealedItems(root).map(({ item, body }): TextEdit => {
      // A private function may hide a name that a glob exports, and a macro may make a public item of it.
      const isPrivate =
        item.parent?.type === "source_file" && reachOf(item) !== "all" && !hasGlob && !attributesOf(item);
      return { start: (isPrivate ? item : body).startIndex, end: body.endIndex, text: "" };
    });
    return squeezed(applyEdits(code, edits));
  });
}
