// Each rule file of the package and of the project is an op.
import { readdirSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { attempt, Failure } from "../../base/errors";
import { packageRoot } from "../../base/folders";
import { printable } from "../../base/text";
import type { Op } from "../op";
import { ops } from "../registry";
import { planRules } from "./change";
import { type RuleDocument, readRuleFile } from "./rule-file";

const PROJECT_FOLDER = ".ast-lens/patterns";
/** The words after `op` that are not in the registry. */
const COMMANDS = ["batch", "list", "apply", "undo", "restore", "history", "checkpoint", "test-patterns"];

export interface IntentFile {
  name: string;
  path: string;
  shownAs: string;
}

function filesIn(folder: string, shownAs: string): IntentFile[] {
  return (attempt(() => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? [])
    .filter((file) => /\.ya?ml$/.test(file))
    .sort()
    .map((file) => ({
      name: basename(file, extname(file)),
      path: join(folder, file),
      shownAs: `${shownAs}/${file}`,
    }));
}

/** The package's come first. Nothing is read yet. */
export function intentFiles(root: string): IntentFile[] {
  return [
    ...filesIn(join(packageRoot, "patterns"), "patterns"),
    ...filesIn(join(root, PROJECT_FOLDER), PROJECT_FOLDER),
  ];
}

export function readIntent({ name, path, shownAs }: IntentFile): RuleDocument[] {
  if (isTaken(name)) throw new Failure(`${shownAs}:1: ${name} is a built-in op; rename the file`);
  return readRuleFile(path, shownAs);
}

const isTaken = (name: string): boolean => COMMANDS.includes(name) || ops.some((op) => op.name === name);

function readOrFault(file: IntentFile): RuleDocument[] | Failure {
  try {
    return readIntent(file);
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}

function opOf(
  name: string,
  documents: RuleDocument[] | Failure,
  warnings: string[] = [],
): Op<{ paths: string[] }> {
  const summary =
    documents instanceof Failure
      ? `cannot be used: ${documents.message}`
      : (documents.find(({ description }) => description)?.description ?? "A pattern intent");
  return {
    name,
    summary: printable(summary).trim(),
    example: "src/",
    parameters: [
      {
        name: "paths",
        type: "list",
        positional: true,
        isPath: true,
        placeholder: "PATH",
        help: "files, folders or quoted globs",
      },
    ],
    async plan({ paths }, { workspace }) {
      if (documents instanceof Failure) throw documents;
      const change = await planRules(
        workspace,
        documents.flatMap(({ rules }) => rules),
        paths,
      );
      return { ...change, warnings: [...warnings, ...(change.warnings ?? [])] };
    },
  };
}

/** Of files that share a name, the last that can be read counts: a project's own, unless that is bad. */
function opOfFiles(name: string, files: IntentFile[]): Op<never> {
  const read = files.map(readOrFault);
  const good = read.findLast((result) => !(result instanceof Failure));
  const faults = read.filter((result) => result instanceof Failure);
  return opOf(
    name,
    good ?? (faults[0] as Failure),
    faults.map(({ message }) => `not used: ${message}`),
  );
}

export function allIntents(root: string): Op<never>[] {
  const files = intentFiles(root).filter(({ name }) => !isTaken(name));
  return [...new Set(files.map(({ name }) => name))].map((name) =>
    opOfFiles(
      name,
      files.filter((file) => file.name === name),
    ),
  );
}

/** By a file's name, or else by a rule's `id`. */
export function findIntent(name: string, root: string): Op<never> | undefined {
  if (isTaken(name)) return undefined;
  const files = intentFiles(root);
  const named = files.filter((file) => file.name === name);
  if (named.length) return opOfFiles(name, named);
  const documents = files
    .flatMap((file) => attempt(() => readIntent(file)) ?? [])
    .filter(({ id }) => id === name);
  return documents.length ? opOf(name, documents) : undefined;
}
