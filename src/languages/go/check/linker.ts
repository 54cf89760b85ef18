// Errors that only the linker would find. Linking every command and test would take far longer than the check.

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { Lines } from "../../../base/lines";
import { pathText, say } from "../../../base/message";
import type { Diagnostic } from "../../../checking/checker";
import type { Build } from "../project/builds";
import type { Layout } from "../project/layout";
import { type Package, pathsIn } from "./listing";

const codeOf = (text: string): string =>
  text.replace(/\/\/.*|\/\*[\s\S]*?\*\/|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|`[^`]*`/g, " ");

function missingMain({ workspace }: Layout, paths: string[]): Diagnostic[] {
  const texts = paths.map((path) => workspace.read(path) ?? "");
  if (!paths[0] || texts.some((text) => /\bfunc\s+main\s*\(/.test(codeOf(text)))) return [];
  const lines = new Lines(texts[0] as string);
  const position = lines.positionOf(Math.max(0, lines.text.search(/^package\b/m)));
  const message = "function main is undeclared in the main package";
  return [{ path: paths[0], ...position, code: "no-main", message }];
}

/** The functions that are declared without a body and used, and that no assembly file names. */
function missingAssembly({ workspace }: Layout, paths: string[]): Diagnostic[] {
  const textOf = (path: string): string => workspace.read(path) ?? "";
  const sources = paths.filter((path) => path.endsWith(".go"));
  const code = sources.map((path) => codeOf(textOf(path))).join("\n");
  const assembly = paths
    .filter((path) => !path.endsWith(".go"))
    .map(textOf)
    .join("\n");
  return sources.flatMap((path) => {
    const lines = new Lines(textOf(path));
    return [...lines.text.matchAll(/^func (\w+)\([^{\n]*[^{(,\s]\r?$/gm)].flatMap(({ 1: name, index }) => {
      const word = new RegExp(`\\b${name}\\b`, "g");
      const isUsed = /^[A-Z]/.test(name as string) || (code.match(word)?.length ?? 0) > 1;
      if (!isUsed || assembly.match(word) || lines.text.includes(`//go:linkname ${name}`)) return [];
      return {
        path,
        ...lines.positionOf(index),
        code: "missing",
        message: `missing function body: no assembly file defines ${name}`,
      };
    });
  });
}

/** Go links a package's C code on trial, and only leaves a mark in the archive if that fails. */
function failedTrialLink({ Export }: Package, path: string): Diagnostic[] {
  if (!Export || !readFileSync(Export).includes("dynimportfail   ")) return [];
  const message = "the package's C code does not link: a function or a library is missing";
  const gap = { cause: say`${pathText(path)}: ${message}`, remedy: "define or install it" };
  return [{ path, line: 1, column: 1, origin: "link", code: "link", message, gap }];
}

export function linkErrors(layout: Layout, { files }: Build, packages: Package[]): Diagnostic[] {
  const assembled = new Set(files.filter(({ path }) => path.endsWith(".s")).map(({ path }) => path));
  return packages
    .filter(({ ImportPath }) => !/\.test\]?$/.test(ImportPath))
    .flatMap((listed) => {
      const paths = pathsIn(layout, listed);
      const cgo = paths.find((path) => listed.CgoFiles?.includes(basename(path)));
      return [
        ...(listed.Name === "main"
          ? missingMain(
              layout,
              paths.filter((path) => path.endsWith(".go")),
            )
          : []),
        ...(paths.some((path) => assembled.has(path)) ? missingAssembly(layout, paths) : []),
        ...(cgo ? failedTrialLink(listed, cgo) : []),
      ];
    });
}
