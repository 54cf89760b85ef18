// What go/types knows about some files, in whichever builds compile them.
import { relative } from "node:path";
import type { Context } from "../../../base/context";
import { Refusal } from "../../../base/errors";
import type { Range } from "../../../base/lines";
import { relativeWithin } from "../../../base/project";
import { compareText } from "../../../base/text";
import { askTypeChecker } from "../check/type-checker";
import { type Build, buildsOf } from "../project/builds";
import { Go } from "../project/command";
import type { GoFile, Layout } from "../project/layout";

/** It starts at its doc comment, and `code` is where that ends. */
export interface Span extends Range {
  code: number;
}

export interface Declaration extends Span {
  file: Source;
  keyword: "func" | "type" | "var" | "const";
  names: string[];
  receiver?: string;
  lacksBody?: boolean;
  /** The `const (…)` or the like that holds it. */
  group?: Span;
  /** A constant that repeats the expression above it. */
  repeats?: boolean;
  /** The package's variables that its initialiser depends on. */
  needs?: string[];
  hasEffects?: boolean;
}

export interface Named {
  name: string;
  start: number;
}

/** Of a package-level name. The range is that of the qualifier and its dot, and may be empty. */
export interface Reference extends Named, Range {
  from: string;
  qualifier?: string;
}

interface Facts {
  path: string;
  /** Its import path, which ends in `_test` for an external test. */
  package: string;
  clause: Span;
  declarations: Declaration[];
  imports: (Named & { path: string; isAliased: boolean })[];
  uses: Reference[];
  builtins: Named[];
  /** With the range in which each is in scope. */
  locals: (Named & Range)[];
  /** Uses of unexported fields and methods, with the place of their declaration. */
  members: (Named & { home: string; offset: number })[];
  /** The unexported methods that it declares. */
  methods: (Named & { isAbstract: boolean; arity: number })[];
}

export type Source = Omit<GoFile, "imports"> & Facts & { text: string };

const ADDITIONS = ["move/facts.go", "move/effects.go"];
const FIELDS = "ImportPath,Dir,DepOnly,GoFiles,CgoFiles,SFiles,ImportMap,Module,Error";

async function factsIn(go: Go, layout: Layout, build: Build): Promise<Facts[]> {
  const { workspace } = layout;
  const { module, configuration, files, isProgram } = build;
  const cwd = go.folderFor(workspace, module);
  const named = new Set(files.map((file) => (isProgram ? file.path : file.folder)));
  const patterns = [...named].map((path) => `./${relative(cwd, workspace.absolute(path))}`);
  const listing = await go.list(layout, module, configuration, [
    "-deps",
    "-test",
    `-json=${FIELDS}`,
    ...patterns,
  ]);
  if (listing.code) throw new Refusal(`${listing.stderr.trim().replace(/\s+/g, " ")}; fix that first`);
  const listed: { ImportPath: string; DepOnly?: boolean }[] = JSON.parse(
    `[${listing.stdout.replace(/^}\n{/gm, "},{")}]`,
  );
  const Packages = listed
    .filter((each) => !each.ImportPath.endsWith(".test"))
    .map((each) => ({ ...each, Wanted: !each.DepOnly }));
  const request = { Arch: configuration.arch, Overlay: go.overlay(workspace), Packages };
  const answer = await askTypeChecker<{ files: Facts[]; problems: string[] }>(go, ADDITIONS, request);
  const broken = answer.problems.find((problem) => problem.includes(": syntax error: "));
  if (broken) throw new Refusal(`${broken.replace(`${workspace.root}/`, "")}; fix that first`);
  return answer.files;
}

/** In the order of their paths. A file that no build compiles is left out. */
export async function sourcesOf({ session }: Context, layout: Layout, files: GoFile[]): Promise<Source[]> {
  const { workspace } = layout;
  const go = await Go.of(session);
  const inProject = (path: string): string => relativeWithin(workspace.root, path) ?? path;
  const wanted = new Map(files.map((file) => [file.path, file]));
  const sources = new Map<string, Source>();
  for (const build of buildsOf(layout, go.targets, [...wanted.values()])) {
    if (build.files.every((file) => sources.has(file.path))) continue;
    for (const facts of await factsIn(await Go.for(session, build.module), layout, build)) {
      const path = inProject(facts.path);
      const [file, known] = [wanted.get(path), sources.get(path)];
      if (!file) continue;
      for (const member of facts.members) member.home = inProject(member.home);
      if (known) {
        // Another build can resolve a name that this one could not, or to another declaration.
        const resolved = new Set(known.uses.map((use) => use.start));
        known.uses = known.uses.concat(facts.uses.filter((use) => !resolved.has(use.start)));
        known.members = known.members.concat(facts.members);
        continue;
      }
      const source = { ...file, ...facts, path, text: workspace.read(path) as string };
      for (const declaration of source.declarations) declaration.file = source;
      sources.set(path, source);
    }
  }
  return [...sources.values()].sort((a, b) => compareText(a.path, b.path));
}
