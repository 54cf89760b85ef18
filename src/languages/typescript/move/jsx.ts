// What JSX compiles to, which a file's pragmas say, or else its tsconfig.

import * as ts from "typescript/ast";
import type { CompilerOptions } from "typescript/async";

const PRAGMA = /@(jsx|jsxFrag|jsxImportSource|jsxRuntime)[ \t]+([^\s*]+)/g;

export const isJsx = (node: ts.Node): boolean =>
  ts.isJsxOpeningElement(node) || ts.isJsxSelfClosingElement(node) || ts.isJsxOpeningFragment(node);

export function pragmasOf({ text }: ts.SourceFile): Map<string, string> {
  const comments = text.match(/^[ \t]*(\/\*[\s\S]*?\*\/|\/\/.*)/gm) ?? [];
  return new Map(
    comments.flatMap((each) =>
      Array.from(each.matchAll(PRAGMA), ([, name = "", value = ""]) => [name, value]),
    ),
  );
}

/** The names that an element and a fragment use without spelling them. */
export function factoriesOf(
  file: ts.SourceFile,
  options: CompilerOptions,
): { element: string; fragment: string } {
  const pragmas = pragmasOf(file);
  const head = (name: string | undefined): string => name?.split(".")[0] ?? options.reactNamespace ?? "React";
  return {
    element: head(pragmas.get("jsx") ?? options.jsxFactory),
    fragment: head(pragmas.get("jsxFrag") ?? options.jsxFragmentFactory),
  };
}
