// The compiler and the flags for one translation unit: the build's own where it has recorded them, else a guess.

import { dirname, extname } from "node:path";
import { remembered } from "../../../base/maps";
import { findTools } from "../../../base/processes";
import { foldersAbove, isUnder } from "../../../base/project";
import { programOf } from "../../../checking/run-compiler";
import { C_COMPILER, CPP_COMPILER, CPP_EXTENSIONS, HEADER, LOOKS_LIKE_CPP } from "../tools";
import type { Project } from "./index";

const MAX_HEADER_FOLDERS = 500;
const C_FLAGS = ["-xc", "-Werror=implicit-function-declaration", "-Werror=implicit-int"];
const NAMED_STANDARD = {
  c: /(?:-std=(?:c|gnu)|(?<![A-Z])C_STANDARD +|\bc_std(?:_|=c|=gnu))(\d\w)/g,
  cpp: /(?:-std=(?:c|gnu)\+\+|CXX_STANDARD +|\bcxx_std_|\bcpp_std=(?:c|gnu)\+\+)(\d\w)/g,
};

/** One run of the compiler. */
export interface Job {
  unit: string;
  language: "c" | "cpp";
  program: string;
  flags: string[];
  /**
   * `recorded` flags are the build's own. `guessed` ones stand in for those of a build that has not said.
   * `default` ones are for a project without a build, and so are as good as any.
   */
  settings: "recorded" | "guessed" | "default";
}

/** The oldest standard that the nearest build file names, since what passes there is not too new for the build. */
function standardOf({ workspace, buildFiles }: Project, unit: string, language: Job["language"]): string[] {
  if (!buildFiles.length) return language === "cpp" ? ["-std=gnu++20"] : [];
  const age = (year: string): string => `${year > "8" ? 19 : 20}${year}`;
  for (const folder of foldersAbove(unit)) {
    const texts = buildFiles.filter((path) => dirname(path) === folder).map((path) => workspace.read(path));
    const years = Array.from(texts.join("\n").matchAll(NAMED_STANDARD[language]), ([, year = ""]) =>
      age(year),
    );
    const oldest = years.sort()[0]?.slice(2);
    if (oldest) return [language === "cpp" ? `-std=gnu++${oldest}` : `-std=gnu${oldest.replace("23", "2x")}`];
  }
  return [];
}

function guessedIncludes({ sources, linked }: Project): string[] {
  const headers = [...sources, ...linked].filter((path) => HEADER.test(path));
  const folders = [...new Set(headers.map((path) => `./${dirname(path)}`))].slice(0, MAX_HEADER_FOLDERS);
  const includeRoots = new Set(folders.flatMap((folder) => /^.*\/include(?=\/|$)/.exec(folder) ?? []));
  const parents = folders.filter((folder) => folder.includes("/", 2)).map(dirname);
  return [
    ...[".", ...includeRoots].map((folder) => `-I${folder}`),
    // After the system's folders, so that a project's own time.h does not stand in for <time.h>.
    ...[...new Set(["./src", ...folders, ...parents])].map((folder) => `-idirafter${folder}`),
  ];
}

export function jobsIn(project: Project): (unit: string) => Promise<Job> {
  const { workspace, database, buildFiles } = project;
  const programs = new Map<string, Promise<string>>();
  const includes = guessedIncludes(project);
  const languageAt = (path: string): Job["language"] => {
    const extension = extname(path).slice(1);
    const isCpp =
      extension === "h"
        ? LOOKS_LIKE_CPP.test(workspace.read(path) ?? "")
        : extension === "C" || CPP_EXTENSIONS.includes(extension.toLowerCase());
    return isCpp ? "cpp" : "c";
  };

  /** A file that the database lacks, such as a new one, is likely to be built as its neighbours are. */
  function neighbourOf(unit: string, language: Job["language"]): string | undefined {
    const recorded = [...(database?.keys() ?? [])].filter((path) => languageAt(path) === language);
    const folder = foldersAbove(unit).find((above) => recorded.some((path) => isUnder(above, path)));
    return (
      recorded.find((path) => dirname(path) === folder) ??
      recorded.find((path) => isUnder(folder ?? "", path))
    );
  }

  return async (unit) => {
    const own = database?.get(unit)?.();
    const language = own?.compiler?.includes("++") ? "cpp" : languageAt(unit);
    const command = own ?? database?.get(neighbourOf(unit, language) ?? "")?.();
    // Only a compiler on PATH is run, never a path that a project's file names.
    const [recorded] = own?.compiler ? findTools(own.compiler) : [];
    const tool = language === "c" ? C_COMPILER : CPP_COMPILER;
    const program = recorded ?? (await remembered(programs, language, () => programOf(tool, workspace.root)));
    const isRecorded = recorded && !project.isDatabaseStale;
    const flags = [
      ...(language === "c" ? C_FLAGS : ["-xc++"]),
      ...(command?.flags ?? standardOf(project, unit, language)),
      ...(recorded && own ? own.dialect : []),
      ...(isRecorded ? [] : includes),
    ];
    const settings = isRecorded ? "recorded" : database || buildFiles.length ? "guessed" : "default";
    return { unit, language, program, flags, settings };
  };
}

/** The one command that makes the build record its flags. */
export function howToRecord({ buildFiles }: Project): string {
  if (buildFiles.includes("CMakeLists.txt")) return "run cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON";
  if (buildFiles.includes("meson.build")) return "run meson setup build";
  return "record the build's flags in compile_commands.json, as with bear -- make -B";
}
