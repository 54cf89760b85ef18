// A project's files with their facts, as the sections of the report see them.

import { attempt } from "../../base/errors";
import { decode, readUserFile } from "../../base/files";
import { languageWith } from "../../languages/registry";
import type { InspectionRules } from "../../semantics/inspection";
import { ImportResolver } from "../imports";
import { isTestPath } from "../left-out";
import type { IndexedFile, Tree } from "../tree-index";
import type { Facts } from "./facts";

export interface Project {
  tree: Tree;
  /** Of every source file that could be parsed. */
  facts: Map<IndexedFile, Facts>;
  resolver: ImportResolver;
  /** By the name of a file type. */
  rules: Map<string | undefined, InspectionRules>;
  isInside(file: IndexedFile): boolean;
}

export async function projectOf(
  tree: Tree,
  facts: Project["facts"],
  isInside: Project["isInside"],
): Promise<Project> {
  const rules: Project["rules"] = new Map();
  for (const type of new Set(tree.files.map(({ language }) => language)))
    rules.set(type, (await languageWith(type)?.inspection?.()) ?? {});
  return { tree, facts, isInside, rules, resolver: await ImportResolver.of(tree) };
}

export const rulesFor = ({ rules }: Project, file: IndexedFile): InspectionRules =>
  rules.get(file.language) ?? {};

/** Empty where it cannot be read. */
export function textAt({ root }: Tree, path: string): string {
  return attempt(() => decode(readUserFile(`${root}/${path}`))) ?? "";
}

/** `com/example` is a package's name. */
export function isTest(path: string): boolean {
  return isTestPath(path.replace(/\b(com|org)\/example\//, ""));
}
