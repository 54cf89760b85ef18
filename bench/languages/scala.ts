// The oracle is Scalameta, the parser of Scala's own tools.
import type { LanguageRow, Tag } from "../lib/language-row";

interface Tree {
  type: string;
  error?: string;
  name?: { value: string; pos: { start: number } };
  body?: Tree;
  templ?: Tree;
  stats?: Tree[];
}

const DECLARES = /^(Defn|Decl|Pkg)\.(Def|Macro|Class|Trait|Object|Enum|Type|Given|GivenAlias)$/;

/** Methods are not entered, because what they declare is local. */
function tagsOf(tree: Tree | undefined, text: string): Tag[] {
  if (!tree) return [];
  const { type, name, templ, body, stats = [] } = tree;
  const isOpen = /^(Pkg|Template|Defn\.ExtensionGroup)$/.test(type);
  const within = [...stats, templ, isOpen ? body : undefined].flatMap((child) => tagsOf(child, text));
  if (!DECLARES.test(type) || !name?.value) return within;
  return [
    { name: name.value, kind: type, line: text.slice(0, name.pos.start).split("\n").length },
    ...within,
  ];
}

export const row: LanguageRow = {
  sources: [
    { registry: "maven", name: "org.typelevel:cats-core_2.13", version: "2.12.0" },
    { registry: "maven", name: "com.typesafe.akka:akka-actor_2.13", version: "2.6.20" },
    { registry: "maven", name: "org.scala-lang:scala3-compiler_3", version: "3.3.4" },
  ],
  files: /\.scala$/,
  oracle(path, text) {
    const dialect = path.includes("scala3-compiler") ? "Scala3" : "Scala213";
    const tree: Tree = require("scalameta-parsers").parseSource(text, { dialect });
    if (tree.error) throw new Error(`Scalameta cannot read ${path}: ${tree.error}`);
    return tagsOf(tree, text);
  },
};
