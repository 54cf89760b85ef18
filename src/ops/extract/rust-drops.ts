// Whether a program can tell when a value is dropped. Freeing memory cannot be told.
import type * as Lsp from "vscode-languageserver-protocol";
import type { Workspace } from "../../base/workspace";
import { hoverText } from "../../toolchains/code-actions";
import type { Analyzer } from "../../toolchains/rust/analyzer";
import { withTree } from "../../toolchains/rust/tree";
import type { Place } from "../../toolchains/toolchain";

const PLAIN =
  /^(String|Vec|VecDeque|Box|Option|Result|Cow|(Hash|BTree)(Map|Set)|BinaryHeap|Path(Buf)?|OsStr(ing)?|C(Str|String)|Cell|RefCell|Mutex|RwLock|Rc|Arc|Global|RandomState|IntoIter|Range|Duration|Output|Error|VarError|FromUtf8Error|Parse\w+Error|Command|Self)$/;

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
