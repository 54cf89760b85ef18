import type { LanguageRow, Oracle } from "../lib/language-row";

const FUNCTION = /^\s*(?:(?:pub|export|extern(?: "\w+")?|inline|noinline) )*fn (\w+)\(/;
const TYPE = /^\s*(?:pub )?const (\w+) = (?:extern |packed )?(?:struct|enum|union|opaque|error)\b[^{]*\{/;

/** Ctags has no Zig parser, and Zig's own comes only with its compiler. `zig fmt` starts a line with each. */
const byLines: Oracle = (_path, text) =>
  text.split("\n").flatMap((source, i) => {
    const [callable, type] = [FUNCTION.exec(source)?.[1], TYPE.exec(source)?.[1]];
    const name = callable ?? type;
    return name ? { name, kind: callable ? "function" : "type", line: i + 1 } : [];
  });

export const row: LanguageRow = {
  sources: [
    { registry: "npm", name: "zigar-compiler", version: "0.14.1" },
    { registry: "npm", name: "ghostty-opentui", version: "1.5.0" },
  ],
  files: /\.zig$/,
  oracle: byLines,
};
