// The package's filters and the project's, and which of them a command gets.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { remember } from "../base/cache";
import { attempt, messageOf } from "../base/errors";
import { decode, readUserFile } from "../base/files";
import { packageRoot } from "../base/folders";
import { folderHolding } from "../base/project";
import { AnyOf } from "./any-of";
import type { Filter } from "./filter-file";

const PROJECT_FOLDER = ".ast-lens/filters";
/** It applies to every command. */
export const GENERAL = "general";
/** These only start the program that follows them. */
const LAUNCHER =
  /^(\w+=\S*|env|time|nice|sudo|timeout \S+|(npx|bunx|uvx)( -\S+)*|(npm|pnpm|yarn|bundle) exec( --)?|(uv|poetry|pipenv) run|python[\d.]* -m|(ba|z)?sh -l?c) /;

/** As in `docker compose config`. */
const SUBCOMMAND_WORDS = 2;
const MAX_READINGS = 256;

interface Filters {
  all: Filter[];
  /** One line for each file that could not be read. */
  faults: string[];
}

/** One cache entry holds a folder's filters: parsing them takes longer than most commands do. */
function filtersIn(base: string, folder: string): Promise<Filters> {
  const names = (attempt(() => readdirSync(join(base, folder))) ?? []).filter((name) =>
    /\.ya?ml$/.test(name),
  );
  const files = names.sort().map((name) => `${folder}/${name}`);
  const contents = files.map((file) => {
    try {
      return readUserFile(join(base, file), file);
    } catch (error) {
      return messageOf(error);
    }
  });
  const question = ["filters", files, contents.map((one) => (Buffer.isBuffer(one) ? one.length : one))];
  return remember(Buffer.concat(contents.filter(Buffer.isBuffer)), question, async () => {
    const { parseFilter } = await import("./filter-file");
    const results = contents.map((one, at) =>
      Buffer.isBuffer(one) ? parseFilter(decode(one), files[at] as string) : one,
    );
    return {
      all: results.filter((result) => typeof result !== "string"),
      faults: results.filter((result) => typeof result === "string"),
    };
  });
}

/** A project's filter replaces the package's of the same name. */
export async function loadFilters(cwd: string): Promise<Filters> {
  const project = folderHolding(cwd, [PROJECT_FOLDER]);
  const folders = [await filtersIn(packageRoot, "filters")];
  if (project) folders.push(await filtersIn(project, PROJECT_FOLDER));
  const byName = new Map(folders.flatMap(({ all }) => all).map((filter) => [filter.name, filter]));
  return { all: [...byName.values()], faults: folders.flatMap(({ faults }) => faults) };
}

/** Each command of a line such as `cd web && npx vitest`, from its program's bare name on. */
function commandsIn(line: string): string[] {
  return line.split(/&&|\|\|?|[;\n]/).flatMap((part) => {
    let command = part
      .replace(/["'()]/g, "")
      .trim()
      .replace(/\s+/g, " ");
    for (let before = ""; before !== command; ) {
      before = command;
      command = command.replace(/^[^\s=]*\/(?=[^\s/])/, "").replace(LAUNCHER, "");
    }
    return [command, ...withoutGlobalFlags(command)];
  });
}

/**
 * The command without the flags that stand before and between its first words, as `gh -R o/r pr diff` gives
 * `gh pr diff`. Only the tool knows which flags take a value, so there is one result for each way to read them.
 */
function withoutGlobalFlags(command: string): string[] {
  const [program = "", ...words] = command.split(" ");
  const found: string[] = [];
  const read = (taken: string[], at: number): void => {
    const word = words[at];
    if (found.length >= MAX_READINGS) return;
    if (taken.length && at > taken.length) found.push([program, ...taken, ...words.slice(at)].join(" "));
    if (word === undefined || word === "--" || taken.length === SUBCOMMAND_WORDS) return;
    if (!word.startsWith("-")) read([...taken, word], at + 1);
    else {
      if (!word.includes("=") && !words[at + 1]?.startsWith("-")) read(taken, at + 2);
      read(taken, at + 1);
    }
  };
  read([], 0);
  return found;
}

/** Whether some part of the line asks for its output as data, which must stay whole. */
export function asksForData(filters: Filter[], line: string): boolean {
  const data = new AnyOf(filters.flatMap(({ data }) => data));
  return commandsIn(line).some((command) => data.test(command));
}

export function filtersFor(filters: Filter[], line: string): Filter[] {
  const commands = commandsIn(line);
  return filters.filter((filter) => {
    const own = new AnyOf(filter.commands);
    return filter.name === GENERAL || commands.some((command) => own.test(command));
  });
}
