// Whether a program can tell when a value is dropped. Freeing memory cannot be told.

import type * as Lsp from "vscode-languageserver-protocol";
import type { Place } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { hoverText } from "../../../lsp/code-actions";
import { codeIn } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import type { Analyzer } from "../analyzer";
import { withTree } from "../tree";

const PLAIN =
  /^(String|Vec|VecDeque|Box|Option|Result|Cow|(Hash|BTree)(Map|Set)|BinaryHeap|Path(Buf)?|OsStr(ing)?|C(Str|String)|Cell|RefCell|Mutex|RwLock|Rc|Arc|Global|RandomState|IntoIter|Range|Duration|Output|Error|VarError|FromUtf8Error|Parse\w+Error|Command|Self)$/;

/** What a `let` borrows and so keeps alive. `offset` is that of the variable, if its type tells what that is. */
export interface Temporary {
  text: string;
  offset?: number;
}

const EXTENDING =
  /^((tuple|array|struct|parenthesized|type_cast|if|match)_expression|field_initializer(_list)?|else_clause|match_(block|arm)|unsafe_block)$/;

/** The borrowed expressions that live as long as the variable whose value is `node`. */
function extendedBy(node: Node | null | undefined): Node[] {
  if (!node) return [];
  if (node.type === "reference_expression") {
    const value = node.childForFieldName("value") as Node;
    return [value, ...extendedBy(value)];
  }
  if (node.type === "block") return extendedBy(codeIn(node).at(-1));
  return EXTENDING.test(node.type) ? codeIn(node).flatMap(extendedBy) : [];
}

export function temporariesOf(declaration: Node): Temporary[] {
  const [pattern, value] = ["pattern", "value"].map((name) => declaration.childForFieldName(name));
  const isByReference = value && pattern?.descendantsOfType("ref_pattern").length;
  return [...(isByReference ? [value] : []), ...extendedBy(value)].flatMap((borrowed) => {
    let whole = borrowed;
    while (/^(field|index|parenthesized|unary)_expression$/.test(whole.type))
      whole = codeIn(whole)[0] as Node;
    if (/_literal$|^self$/.test(whole.type) || /^([a-z_]\w*|[A-Z_\d]{2,})$/.test(whole.text)) return [];
    const isTold =
      whole.id === borrowed.id && pattern?.type === "identifier" && !declaration.childForFieldName("type");
    // A slice of a standard macro's result, or of plain literals, has no Drop to speak of.
    if (!isTold && /^(format!|String::)|^(vec!)?\[[^(A-Z]*$/.test(whole.text)) return [];
    return { text: whole.text, offset: isTold ? pattern.startIndex : undefined };
  });
}

async function isPlain(workspace: Workspace, type: string, seen: Set<string>): Promise<boolean> {
  if (/\b(dyn|impl)\b/.test(type)) return false;
  for (const name of type.replace(/&('\w+ )?(mut )?\w+/g, "").match(/\b\p{Lu}\w*/gu) ?? []) {
    if (seen.has(name)) continue;
    seen.add(name);
    const fields: string[] = [];
    for (const path of (await workspace.filesContaining(name)).filter((file) => file.endsWith(".rs"))) {
      const text = workspace.read(path) as string;
      if (new RegExp(`\\bDrop\\s+for\\s+(\\w+::)*${name}\\b`).test(text)) return false;
      if (!new RegExp(`\\b(struct|enum|type)\\s+${name}\\b`).test(text)) continue;
      await withTree(text, (root) => {
        for (const item of root.descendantsOfType(["struct_item", "enum_item", "type_item"]))
          if (item.childForFieldName("name")?.text === name)
            fields.push(
              item
                .descendantsOfType(["type_identifier", "dyn"])
                .map((each) => each.text)
                .join(" "),
            );
      });
    }
    if (!(fields.length ? await isPlain(workspace, fields.join(" "), seen) : PLAIN.test(name))) return false;
  }
  return true;
}

export async function describe(
  analyzer: Analyzer,
  workspace: Workspace,
  place: Place,
): Promise<{ type: string; hasNoDrop: boolean }> {
  const hover = hoverText(await analyzer.ask<Lsp.Hover | null>("hover", workspace, place));
  return { type: /: (.*)/.exec(hover)?.[1] ?? "{unknown}", hasNoDrop: /no Drop/.test(hover) };
}

export async function mayHaveDrop(
  analyzer: Analyzer,
  workspace: Workspace,
  path: string,
  { offset }: Temporary,
): Promise<boolean> {
  if (offset === undefined) return true;
  const { type } = await describe(analyzer, workspace, { path, offset });
  return type.includes("{unknown}") || !(await isPlain(workspace, type.replaceAll("&", " "), new Set()));
}

/** The type of the variable at `place`, if dropping it may have an effect. */
export async function typeWithDrop(
  analyzer: Analyzer,
  workspace: Workspace,
  place: Place,
): Promise<string | undefined> {
  const { type, hasNoDrop } = await describe(analyzer, workspace, place);
  return type.includes("{unknown}") || !(hasNoDrop || (await isPlain(workspace, type, new Set())))
    ? type
    : undefined;
}
