// Reads import statements. Every command that needs a Python file's imports gets them from here.

import type { Range } from "../../../base/lines";
import { Lines } from "../../../base/lines";
import type { ImportedName } from "../../../semantics/imports";
import type { Node } from "../../../syntax/outline-rules";
import { withParser } from "../../../syntax/parser";
import type { Syntax } from "../../../syntax/tree";
import { copyTree } from "../../../syntax/tree";
import { IMPORTS } from "../model";
import { outline } from "../outline";
import { mask } from "../outline-mask";

export const IMPORT_STATEMENTS: string[] = IMPORTS.split(" ");

export interface ImportItem extends ImportedName, Range {
  /** The name that it binds: `a` for `import a.b`. */
  local: string;
}

export interface ImportStatement extends Range {
  /** With the dots of a relative import. Unset for a plain `import`, whose items are modules. */
  from?: Range & { text: string };
  items: ImportItem[];
}

export function importStatementOf(node: Syntax): ImportStatement {
  const from = node.is("future_import_statement") ? node.parts[1] : node.get("module_name");
  const items = node.children.filter((child) => child.field === "name" || child.is("wildcard_import"));
  return {
    start: node.start,
    end: node.end,
    from: from && { start: from.start, end: from.end, text: from.text.replace(/\s/g, "") },
    items: items.map((item) => {
      const [name, alias] = [(item.get("name") ?? item).text, item.get("alias")?.text];
      return {
        start: item.start,
        end: item.end,
        name,
        alias,
        local: alias ?? (name.split(".")[0] as string),
      };
    }),
  };
}

/** The import statements among the parser's top-level nodes, at any depth. Only the code around them is copied. */
export function importsAmong(nodes: Node[], lines: Lines): Syntax[] {
  const importing = nodes.filter((node) => node.descendantsOfType(IMPORT_STATEMENTS).length);
  return copyTree("", lines, outline, importing).root.find(IMPORTS);
}

export const importNodesIn = (text: string): Promise<Syntax[]> =>
  withParser(outline.grammar, (parse) => importsAmong(parse(mask(text)).children, new Lines(text)));
