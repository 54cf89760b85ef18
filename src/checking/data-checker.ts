// Data formats, each checked by its own parser.
import { Lines } from "../base/lines";
import type { Workspace } from "../base/workspace";
import { hasTemplateTags, isInHelmChart, TEMPLATE_FILE, templateProblems } from "./templates";
import type { Diagnostic, Toolchain } from "./checker";

export type Problem = Pick<Diagnostic, "code" | "message"> & { offset: number };

/** JSON files whose readers accept comments and trailing commas. */
const RELAXED_JSON =
  /\.jsonc$|(^|\/)([jt]sconfig[^/]*|\.eslintrc|devcontainer|deno|turbo|(\.vscode|\.zed)\/[^/]*)\.json$/;

/** A test may need data that is broken on purpose. */
export const FIXTURE: RegExp = /(^|\/)(test[_-]?data|_*fixtures?_*|_*snapshots?_*)\//;

type Parse = (text: string, path: string, workspace: Workspace) => Promise<Problem[]>;

/** A file that parsed before the change is no template, whatever its strings hold. */
async function isTemplate(path: string, workspace: Workspace, parse: Parse): Promise<boolean> {
  const text = workspace.original.read(path) ?? (workspace.read(path) as string);
  if (!hasTemplateTags(text) && !hasTemplateTags(workspace.read(path) ?? "")) return false;
  return (
    isInHelmChart(path, workspace) ||
    (hasTemplateTags(text) && (await parse(text, path, workspace)).length > 0)
  );
}

function syntaxOnly(name: string, sources: RegExp, parse: Parse): Toolchain {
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
          const problems = (await isTemplate(path, workspace, parse))
            ? templateProblems(lines.text)
            : await parse(lines.text, path, workspace);
          const isUncertain = FIXTURE.test(path) && !workspace.original.exists(path);
          for (const { offset, ...problem } of problems)
            errors.push({ path, ...lines.positionOf(offset), ...problem, isUncertain });
        }
        return errors;
      },
    }),
  };
}

export const template: Toolchain = syntaxOnly("template", TEMPLATE_FILE, async (text, path) =>
  templateProblems(text, path),
);

export const json: Toolchain = syntaxOnly("json", /\.jsonc?$/, async (text, path, { original }) => {
  const { printParseErrorCode, visit } = await import("jsonc-parser");
  const problems: Problem[] = [];
  let isRelaxed = RELAXED_JSON.test(path);
  // So does the reader of a file that already has a comment.
  visit(original.read(path) ?? "", {
    onComment() {
      isRelaxed = true;
    },
  });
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
