// Which files' exports may be used by something that never names them in this project.

import { posix } from "node:path";
import type { ProjectView } from "../../semantics/inspection";
import type { IndexedFile } from "../tree-index";
import { type Project, textAt } from "./project";

const { dirname, join } = posix;

/** `named` are paths that stand in strings and configs. */
export function openFiles(project: Project, named: Set<string>): Set<IndexedFile> {
  const { tree, facts, resolver } = project;
  const paths = new Set([...tree.others, ...tree.files.map(({ path }) => path)]);
  const globs = new Set<string>();
  for (const [{ path }, { globs: starts }] of facts)
    for (const start of starts)
      if (start) globs.add(start[0] === "." ? join(dirname(path), start) : start.replace(/^[@~]?\//, ""));
  const view: ProjectView = {
    has: (path) => paths.has(path),
    textOf: (path) => textAt(tree, path),
    named,
    globs,
  };
  const tests = new Map([...project.rules].map(([type, rules]) => [type, rules.openTest?.(view)]));
  const isOpen = ({ path, language }: IndexedFile): boolean => tests.get(language)?.(path) ?? true;

  const open = new Set<IndexedFile>();
  for (const [file, { wholes, stars, candidates }] of facts) {
    if ((stars.length || candidates.some(({ reach }) => reach === "public")) && isOpen(file)) open.add(file);
    for (const specifier of wholes) for (const target of resolver.resolve(file, specifier)) open.add(target);
  }
  // A set's iterator also visits what is added on the way.
  for (const file of open)
    for (const specifier of facts.get(file)?.stars ?? [])
      for (const target of resolver.resolve(file, specifier)) open.add(target);
  return open;
}
