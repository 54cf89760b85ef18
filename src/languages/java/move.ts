// Moves Java files. A class takes the package of its new folder, and the name of its new file.
import { posix } from "node:path";
import type { Context } from "../../base/context";
import { applyEdits, editsBetween } from "../../base/edits";
import { refuse } from "../../base/errors";
import { append, groupBy } from "../../base/maps";
import { pathText, say, type Wording } from "../../base/message";
import { isUnder } from "../../base/project";
import { escapeRegExp } from "../../base/text";
import type { Workspace } from "../../base/workspace";
import { withoutComments } from "../../checking/changed-code";
import type { Changes } from "../../refactor/changes";
import { type FolderMove, type Mover, type Moves, moveEdited, relocated } from "../../refactor/moving";
import { type Edits, editsAt, mergedEdits } from "../../refactor/renaming";
import { settle, type UnsureChoices } from "../../refactor/unsure";
import { importsIn, lastName, PACKAGE, qualifierOf, withImport, withoutImports } from "./imports/lines";
import { namesOf, type Occurrence, placeOf } from "./names";
import { qualifiedMentions, serviceMoves } from "./outside-uses";
import { type JavaFile, type Project, projectOf } from "./project";
import { renamer } from "./rename";

const PACKAGE_NAME = /^([\p{ID_Start}_$][\p{ID_Continue}$]*(\.|$))+$/u;
const RELATIVE_RESOURCE = /\.getResource(AsStream)?\(\s*"[^/]/;

const packageOf = ({ className }: JavaFile): string => qualifierOf(className);

/** Maven's and Gradle's layout counts too, for a root that has no file yet. */
function packageAt({ files }: Project, file: JavaFile, to: string, folder?: FolderMove): string {
  const roots = [
    relocated(file.root, folder),
    ...files.map(({ root }) => root),
    /^(.*\/)?src\/\w+\/java(?=\/)/.exec(to)?.[0] ?? [],
  ];
  const [root] = roots
    .flat()
    .filter((each) => isUnder(each, to))
    .sort((a, b) => b.length - a.length);
  const name = root && posix.relative(root, posix.dirname(to)).replaceAll("/", ".");
  if (name === undefined || (name && !PACKAGE_NAME.test(name)))
    refuse(say`${pathText(to)} lies in no package's folder under a source root; choose another path`);
  if (!name !== !packageOf(file))
    refuse(say`${pathText(to)} would enter or leave the unnamed package, which nothing can import; use edit`);
  return name;
}

const isTopLevel = ({ qualified, name }: Occurrence, home: JavaFile | undefined): boolean =>
  home !== undefined && qualified === `${packageOf(home)}.${name}`;

class PackageMove {
  private readonly byPath: Map<string, JavaFile>;
  /** The old packages that keep no file, each with where its files go. */
  private readonly emptied = new Map<string, string>();

  /** `packages` has the new package of each file that gets one. */
  constructor(
    private readonly context: Context,
    { files }: Project,
    private readonly packages: Map<string, string>,
  ) {
    this.byPath = new Map(files.map((file) => [file.path, file]));
    for (const [name, members] of groupBy(
      files.filter(({ path }) => context.workspace.exists(path)),
      packageOf,
    ))
      if (members.every(({ path }) => packages.has(path)))
        this.emptied.set(name, packages.get(members[0]?.path ?? "") as string);
  }

  private packageAfter(file: JavaFile): string {
    return this.packages.get(file.path) ?? packageOf(file);
  }

  /** The new texts by their old paths, and the lists of services that move. */
  async plan(): Promise<{ texts: Map<string, string>; services: [string, string][] }> {
    const { workspace } = this.context;
    const names = namesOf(this.context, true);
    const moved = [...this.packages.keys()];
    const types = (await names.in(moved)).filter(
      (each) => each.role === "declaration" && isTopLevel(each, this.byPath.get(each.path)),
    );
    const edits: Edits = new Map();
    const services: [string, string][] = [];
    const users = new Set(moved);
    for (const { qualified, name, path } of types) {
      const text = this.packages.get(path) as string;
      for (const { path: user, offset: start } of await qualifiedMentions(workspace, qualified))
        append(edits, user, { start, end: start + qualifierOf(qualified).length, text });
      services.push(...(await serviceMoves(workspace, qualified, `${text}.${name}`)));
      for (const user of await workspace.filesContaining(name)) if (this.byPath.has(user)) users.add(user);
    }
    const texts = new Map([...edits].map(([path, list]) => [path, applyEdits(workspace.text(path), list)]));
    const change = (path: string, by: (text: string) => string): unknown =>
      texts.set(path, by(texts.get(path) ?? workspace.text(path)));
    for (const [from, to] of this.emptied) {
      const whole = new RegExp(
        `(?<=\\b(?:import|exports|opens)\\s+)${escapeRegExp(from)}(?=\\.\\*|\\s*;|\\s+to\\b)`,
        "g",
      );
      for (const path of await workspace.filesContaining(from))
        if (path.endsWith(".java")) change(path, (text) => text.replace(whole, to));
    }
    for (const [path, occurrences] of groupBy(await names.in([...users]), (each) => each.path))
      change(path, (text) => this.withImports(text, path, occurrences));
    for (const [path, name] of this.packages)
      change(path, (text) => {
        const { index: start, 0: old } = PACKAGE.exec(withoutComments(text)) as RegExpExecArray;
        return applyEdits(text, [{ start, end: start + old.length, text: name }]);
      });
    return { texts, services };
  }

  /** A class that was seen without an import may need one now, and the reverse. */
  private withImports(text: string, path: string, occurrences: Occurrence[]): string {
    const original = this.context.workspace.text(path);
    const own = this.packageAfter(this.byPath.get(path) as JavaFile);
    const needed = new Set<string>();
    for (const each of occurrences) {
      const home = this.byPath.get(placeOf(each.symbol)?.path ?? "");
      const isConcerned = home && (this.packages.has(home.path) || this.packages.has(path));
      if (isConcerned && isTopLevel(each, home) && original[each.offset - 1] !== ".")
        needed.add(`${this.packageAfter(home)}.${each.name}`);
    }
    const kept = withoutImports(text, (each) => needed.has(each.path) && qualifierOf(each.path) === own);
    const seen = [
      own,
      ...importsIn(kept).flatMap((each) => (lastName(each.path) === "*" ? qualifierOf(each.path) : [])),
    ];
    return [...needed]
      .filter((name) => !seen.includes(qualifierOf(name)))
      .reduce((result, name) => withImport(result, { path: name, isStatic: false }), kept);
  }
}

/** The project with the class, and all else that `rename-symbol` would change, under the new file's name. */
async function renamedAs(
  context: Context,
  from: string,
  name: string,
  choices: UnsureChoices,
): Promise<Workspace> {
  const { workspace } = context;
  const old = posix.basename(from, ".java");
  const type = (await namesOf(context, true).in([from])).find(
    (each) => each.role === "declaration" && each.qualified && each.name === old,
  );
  const renamed = type && (await renamer.rename(context, type, old, name));
  const included = settle(workspace, old, renamed?.unsure ?? [], choices);
  const edits = mergedEdits(renamed?.edits ?? new Map(), editsAt(included, old, name));
  const files: Changes["files"] = new Map([...edits].map(([path, list]) => [path, { edits: list }]));
  moveEdited(
    workspace,
    files,
    renamed?.moves ?? new Map([[from, posix.join(posix.dirname(from), `${name}.java`)]]),
  );
  return workspace.with({ files });
}

async function repackaged(
  context: Context,
  moves: Moves,
  folder?: FolderMove,
): Promise<[Workspace, Wording[]]> {
  const { workspace } = context;
  const project = await projectOf(workspace);
  const packages = new Map<string, string>();
  for (const file of project.files) {
    const to = moves.get(file.path);
    const name = to && packageAt(project, file, to, folder);
    if (name && name !== packageOf(file)) packages.set(file.path, name);
  }
  const { texts, services } = await new PackageMove(context, project, packages).plan();
  const files: Changes["files"] = new Map(
    [...texts].map(([path, text]) => [path, { edits: editsBetween(workspace.text(path), text) }]),
  );
  const own = [...moves].filter(([from, to]) => from !== to && (from.endsWith(".java") || texts.has(from)));
  moveEdited(workspace, files, new Map([...own, ...services]));
  const warnings = [...packages.keys()]
    .filter((path) => RELATIVE_RESOURCE.test(workspace.text(path)))
    .map((path) => say`${pathText(path)} loads a resource from its package's folder; move that too`);
  return [workspace.with({ files }), warnings];
}

export const mover: Mover = {
  moveSymbols: async () => refuse("a Java class moves with its file; use move-file"),
  async moveFiles(context, moves, folder, choices = {}) {
    const { workspace } = context;
    const [[from, to] = ["", ""]] = moves;
    const name = posix.basename(to, ".java");
    const isRenamed = !folder && name !== posix.basename(from, ".java");
    const interim = posix.join(posix.dirname(from), `${name}.java`);
    const [after, warnings] = isRenamed
      ? await repackaged(
          { ...context, workspace: await renamedAs(context, from, name, choices) },
          new Map([[interim, to]]),
        )
      : await repackaged(context, moves, folder);
    const origins = new Map([...moves].map(([old, path]) => [path, old]));
    const files: Changes["files"] = new Map();
    for (const path of new Set([...after.changed, ...workspace.changed])) {
      const [old, text] = [workspace.read(path), after.read(path)];
      if (text === old) continue;
      if (text === undefined) files.set(path, { remove: true });
      else
        files.set(
          path,
          old === undefined
            ? { create: text, movedFrom: origins.get(path) }
            : { edits: editsBetween(old, text) },
        );
    }
    return { files, warnings };
  },
};
