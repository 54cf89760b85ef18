// Which files a rule has to look at.

import { statSync } from "node:fs";
import { findInFiles, type SgNode } from "@ast-grep/napi";
import { attempt, Failure, MissingPath } from "../../base/errors";
import { pathText, say, type Wording } from "../../base/message";
import { listFiles } from "../../base/project-files";
import { filterByGlob } from "../../base/time-limit";
import type { Workspace } from "../../base/workspace";
import {
  isInstalled,
  languageNamed,
  languageOfFile,
  NOT_CODE,
  requireGrammar,
  SCRIPT_LANGUAGES,
  VUE,
} from "../../languages/ast-grep";
import type { Rule } from "./rule";

/** Below this, starting ripgrep costs more than it saves. */
const MIN_FILES_TO_FILTER = 20;
const MAX_WORDS = 2;

export interface File {
  path: string;
  language: string;
}

/** The files that a file, a folder or a glob stands for. */
export async function pathsAt(workspace: Workspace, path: string): Promise<string[]> {
  if (workspace.exists(path)) return [path];
  const all = await workspace.files();
  if (path === ".") return all;
  const inside = all.filter((file) => file.startsWith(`${path}/`));
  if (inside.length) return inside;
  // A folder that the project ignores counts when it is named.
  if (attempt(() => statSync(workspace.absolute(path)).isDirectory()))
    return (await listFiles(workspace.absolute(path)))
      .map((file) => `${path}/${file}`)
      .filter((file) => workspace.exists(file));
  const isMatch = (await import("picomatch")).default(path, { dot: true });
  const matching = filterByGlob(all, (file) => isMatch(file) && workspace.mayQuote(file));
  if (!matching.length) throw new MissingPath(pathText(path), "file or folder");
  return matching;
}

export function filesIn(paths: string[], isWanted: (language: string) => boolean): File[] {
  return paths.flatMap((path) => {
    const language = languageOfFile(path);
    return language && isWanted(language) ? { path, language } : [];
  });
}

export const canHold = (fileLanguage: string, language: string): boolean =>
  fileLanguage === language || (fileLanguage === VUE && SCRIPT_LANGUAGES.includes(language));

export interface Scope {
  files: File[];
  /** Those that the pattern is to be read in. */
  languages: string[];
  warnings: Wording[];
}

/** For a pattern from the command line. A file that is named is read as `lang`, whatever its extension. */
export async function scopeOf(workspace: Workspace, path: string, lang: string | undefined): Promise<Scope> {
  const isFile = workspace.exists(path);
  const own = isFile ? languageOfFile(path) : undefined;
  const named = lang === undefined ? own : languageNamed(lang);
  if (named) requireGrammar(named);
  else if (isFile)
    throw new Failure(say`${pathText(path)}: patterns know no language for this kind of file; pass --lang`);

  const found =
    named && isFile
      ? [{ path, language: own === VUE ? VUE : named }]
      : filesIn(await pathsAt(workspace, path), (language) =>
          named ? canHold(language, named) : !NOT_CODE.includes(language),
        );
  const present = [...new Set(found.map(({ language }) => language))];
  const missing = present.filter((language) => !isInstalled(language));
  if (missing.length === present.length) missing.forEach(requireGrammar);
  if (!found.length)
    throw new Failure(say`${pathText(path)} holds no ${named ?? "source"} file; check the path and --lang`);
  const languages = (named ? [named] : present.filter(isInstalled)).flatMap((language) =>
    language === VUE ? SCRIPT_LANGUAGES : language,
  );
  return {
    files: found.filter(({ language }) => !missing.includes(language)),
    languages: [...new Set(languages)],
    warnings: missing.map(
      (name) => `${name} files were not searched: @ast-grep/lang-${name} is not installed`,
    ),
  };
}

/** Gives a filter that drops the files which a rule does not cover, or which lack one of its longest words. */
export function prefilter(workspace: Workspace): (rule: Rule, files: File[]) => Promise<File[]> {
  const lacking = new Map<string, Set<string>>();
  const filesLacking = async (word: string): Promise<Set<string>> => {
    const holding = new Set(await workspace.filesContaining(word));
    return new Set((await workspace.files()).filter((path) => !holding.has(path)));
  };
  return async (rule, files) => {
    let left = filterByGlob(
      files,
      ({ path, language }) => canHold(language, rule.language) && rule.appliesTo?.(path) !== false,
    );
    for (const word of [...new Set(rule.words)].sort((a, b) => b.length - a.length).slice(0, MAX_WORDS)) {
      if (left.length < MIN_FILES_TO_FILTER) break;
      const without = lacking.get(word) ?? (await filesLacking(word));
      lacking.set(word, without);
      left = left.filter(({ path }) => !without.has(path));
    }
    return left;
  };
}

/** Searches files as they are on disk, on every core. It passes over those that are not UTF-8. */
export async function searchDisk(
  workspace: Workspace,
  { language, config }: Rule,
  files: File[],
  onFile: (path: string, matches: SgNode[]) => void,
): Promise<void> {
  if (!files.length) return;
  const paths = new Map(files.map(({ path }) => [workspace.absolute(path), path]));
  // The engine's promise gives the number of calls to expect, and may settle before they are made.
  await new Promise<void>((resolve, reject) => {
    let awaited = 0;
    const count = (change: number): void => {
      awaited += change;
      if (!awaited) resolve();
    };
    findInFiles(language, { paths: [...paths.keys()], matcher: config }, (error, matches) => {
      try {
        if (error) throw error;
        onFile(paths.get((matches[0] as SgNode).getRoot().filename()) as string, matches);
        count(-1);
      } catch (failure) {
        reject(failure);
      }
    }).then(count, reject);
  });
}
