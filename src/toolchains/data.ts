// Data formats, each checked by its own parser.
import { Lines } from "../base/lines";
import type { Diagnostic, Toolchain } from "./toolchain";

type Problem = Pick<Diagnostic, "code" | "message"> & { offset: number };

/** JSON files whose readers accept comments and trailing commas. */
const RELAXED_JSON =
  /\.jsonc$|(^|\/)([jt]sconfig[^/]*|\.eslintrc|devcontainer|deno|turbo|(\.vscode|\.zed)\/[^/]*)\.json$/;

function syntaxOnly(
  name: string,
  sources: RegExp,
  parse: (text: string, path: string) => Promise<Problem[]>,
): Toolchain {
  return {
    name,
    sources,
    isData: true,
    checker: async () => ({
      level: "syntax",
      async check({ workspace }, { changed }) {
        const errors: Diagnostic[] = [];
        for (const path of changed.filter((candidate) => workspace.exists(candidate))) {
          const lines = new Lines(workspace.read(path) as string);
          for (const { offset, ...problem } of await parse(lines.text, path))
            errors.push({ path, ...lines.positionOf(offset), ...problem });
        }
        return errors;
      },
    }),
  };
}

export const json: Toolchain = syntaxOnly("json", /\.jsonc?$/, async (text, path) => {
  const { printParseErrorCode, visit } = await import("jsonc-parser");
  const problems: Problem[] = [];
  const isRelaxed = RELAXED_JSON.test(path);
  visit(
    text,
    {
      onError: (error, offset) =>
        problems.push({ offset, code: printParseErrorCode(error), message: "invalid JSON" }),
    },
    { disallowComments: !isRelaxed, allowTrailingComma: isRelaxed },
  );
  return problems;
});

export const yaml: Toolchain = syntaxOnly("yaml", /\.ya?ml$/, async (text) => {
  const { parseAllDocuments, visit } = await import("yaml");
  return parseAllDocuments(text, { prettyErrors: false }).flatMap((document) => {
    const problems: Problem[] = document.errors.map(({ pos, code, message }) => ({
      offset: pos[0],
      code,
      message,
    }));
    // The library's own `resolve` walks the whole document for each alias.
    const anchors = new Set<string | undefined>();
    visit(document, {
      Value: (_key, { anchor }) => void anchors.add(anchor),
      Alias(_key, { source, range }) {
        if (!anchors.has(source))
          problems.push({ offset: range?.[0] ?? 0, code: "BAD_ALIAS", message: `no anchor ${source}` });
      },
    });
    return problems;
  });
});

export const toml: Toolchain = syntaxOnly("toml", /\.toml$/, async (text) => {
  const { parse, TomlError } = await import("smol-toml");
  try {
    parse(text, { integersAsBigInt: "asNeeded" });
    return [];
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const offset = new Lines(text).offsetOf(error.line, error.column);
    return [{ offset, code: "syntax", message: error.message.replace(/\n.*/s, "") }];
  }
});
