// The package's filters and the project's, and which of them a command gets.
import { readdirSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { attempt, messageOf } from "../base/errors";
import { packageRoot } from "../base/folders";
import { folderHolding } from "../base/project";
import { type Filter, readFilter } from "./filter-file";

const PROJECT_FOLDER = ".ast-lens/filters";
/** It applies to every command. */
export const GENERAL = "general";
/** These only start the program that follows them. */
const LAUNCHER =
  /^(\w+=\S*|env|time|nice|sudo|timeout \S+|(npx|bunx|uvx)( -\S+)*|(npm|pnpm|yarn|bundle) exec( --)?|(uv|poetry|pipenv) run|python[\d.]* -m|(ba|z)?sh -l?c) /;

interface Filters {
  all: Filter[];
  /** One line for each file that could not be read. */
  faults: string[];
}

/** A project's filter replaces the package's of the same name. */
export function loadFilters(cwd: string): Filters {
  const byName = new Map<string, Filter>();
  const faults: string[] = [];
  const project = folderHolding(cwd, [PROJECT_FOLDER]);
  const folders = [[packageRoot, "filters"], ...(project ? [[project, PROJECT_FOLDER]] : [])] as [
    string,
    string,
  ][];
  for (const [base, folder] of folders)
    for (const file of (attempt(() => readdirSync(join(base, folder))) ?? [])
      .filter((name) => /\.ya?ml$/.test(name))
      .sort()) {
      const name = basename(file, extname(file));
      try {
        byName.set(name, readFilter(join(base, folder, file), name, `${folder}/${file}`));
      } catch (error) {
        faults.push(messageOf(error));
      }
    }
  return { all: [...byName.values()], faults };
}

/** Each command of a line such as `cd web && npx vitest`, from its program's bare name on. */
export function commandsIn(line: string): string[] {
  return line.split(/&&|\|\|?|[;\n]/).map((part) => {
    let command = part
      .replace(/["'()]/g, "")
      .trim()
      .replace(/\s+/g, " ");
    for (let before = ""; before !== command; ) {
      before = command;
      command = command.replace(/^[^\s=]*\/(?=[^\s/])/, "").replace(LAUNCHER, "");
    }
    return command;
  });
}

export const fits = (regexes: RegExp[], text: string): boolean => regexes.some((regex) => regex.test(text));

/** Whether some part of the line asks for its output as data, which must stay whole. */
export function asksForData(filters: Filter[], line: string): boolean {
  return commandsIn(line).some((command) => filters.some(({ data }) => fits(data, command)));
}

export function filtersFor(filters: Filter[], line: string): Filter[] {
  const commands = commandsIn(line);
  return filters.filter(
    (filter) => filter.name === GENERAL || commands.some((command) => fits(filter.commands, command)),
  );
}
