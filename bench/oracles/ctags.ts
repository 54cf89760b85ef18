// Universal Ctags as an oracle. `ctags --list-kinds-full=LANGUAGE` gives the names of the kinds.
import type { Oracle, Tag } from "../lib/language-row";
import { runJsonLines } from "../lib/process";

export interface CtagsTag extends Tag {
  end?: number;
  scope?: string;
  scopeKind?: string;
  extras?: string;
}

interface Options {
  language: string;
  functions: string[];
  types: string[];
  /** More arguments, such as `--kinds-C=+p`. */
  flags?: string[];
  /** Tags that Ctags gets wrong. `line` is the text of the tag's line. */
  isWrong?(tag: CtagsTag, line: string): boolean;
}

const isAnonymous = ({ name, extras = "" }: CtagsTag): boolean =>
  extras.includes("anonymous") || /^(__anon|anonymous(Function|Class|Object))/i.test(name);

function isLocal(tag: CtagsTag, functions: CtagsTag[]): boolean {
  return functions.some(({ name, kind, line, end, scope }) => {
    if (line >= tag.line) return false;
    if (end !== undefined) return tag.line <= end;
    // Some parsers give no ends, and then the scope's path tells.
    const path = (text: string) => `${text.replace(/::|[/\\]/g, ".")}.`;
    const own = path(scope ? `${scope}.${name}` : name);
    const around = path(tag.scope ?? "");
    return around === own ? tag.scopeKind === kind : around.startsWith(own);
  });
}

export function ctags({ language, functions, types, flags = [], isWrong }: Options): Oracle {
  return (path, text) => {
    const options = ["--options=NONE", "--output-format=json", "--fields=NnKZeE", "--sort=no", "-f", "-"];
    const tags = runJsonLines<CtagsTag>({
      argv: ["ctags", ...options, `--language-force=${language}`, ...flags, path],
    });
    const lines = text.split("\n");
    const callables = tags.filter(({ kind }) => functions.includes(kind));
    return [...callables, ...tags.filter(({ kind }) => types.includes(kind))].filter(
      (tag) => !isAnonymous(tag) && !isLocal(tag, callables) && !isWrong?.(tag, lines[tag.line - 1] ?? ""),
    );
  };
}
