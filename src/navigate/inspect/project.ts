// A project's files with their facts, as the sections of the report see them.
import { type ImportResolver, textOf } from "../imports";
import { isTestPath } from "../left-out";
import type { IndexedFile, Tree } from "../tree-index";
import type { Facts } from "./facts";

export interface Project {
  tree: Tree;
  /** Of every source file that could be parsed. */
  facts: Map<IndexedFile, Facts>;
  resolver: ImportResolver;
  isInside(file: IndexedFile): boolean;
}

export function textAt({ root }: Tree, path: string): string {
  return textOf(`${root}/${path}`);
}

/** `com/example` is a package's name. */
export function isTest(path: string): boolean {
  return isTestPath(path.replace(/\b(com|org)\/example\//, ""));
}
