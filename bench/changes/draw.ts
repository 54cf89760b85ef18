// Seeded sequences of changes and renames. A shorter run makes the first cases of a longer one.
import type { Node } from "web-tree-sitter";
import { drawn, interleave } from "../lib/cases";
import { shuffled } from "../lib/sample";
import type { Project } from "../projects/judge";
import { BREAKING } from "./breaking";
import { applyEdits, type Change, type Kind } from "./change";
import { SAFE } from "./safe";
import { type Declared, type File, isSpecial, lineOf, newName, readSites } from "./sites";

interface Case {
  id: string;
  project: Project;
  path: string;
}

export interface ChangeCase extends Case {
  kind: string;
  text: () => string;
  /** The lines that the change bears on and the judge never runs. */
  unrun: () => string[];
}

export interface RenameCase extends Case {
  scope: Declared["scope"];
  line: number;
  from: string;
  to: string;
}

export const withSites = (projects: Project[]) =>
  Promise.all(projects.map(async (project) => ({ project, files: await readSites(project.checkout) })));

function unrunLines({ unrun }: Project, files: File[], file: File, { at, name }: Change): string[] {
  const within = (path: string, { startPosition, endPosition }: Node) =>
    (unrun[path] ?? [])
      .filter((line) => line > startPosition.row && line <= endPosition.row + 1)
      .map((line) => `${path}:${line}`);
  const uses = files.flatMap(({ path, names }) =>
    names.filter((node) => name && node.text === name.text).flatMap((node) => within(path, node)),
  );
  return [...new Set([...(at ? within(file.path, at) : []), ...uses])];
}

/** The two pools take turns, and so do the kinds within each. */
export async function drawChanges(projects: Project[]): Promise<ChangeCase[]> {
  const opened = (await withSites(projects)).map(({ project, files }) => {
    const counts = new Map<string, number>();
    for (const { text } of files.flatMap(({ names }) => names)) counts.set(text, (counts.get(text) ?? 0) + 1);
    return { project, files, count: (name: string) => counts.get(name) ?? 0 };
  });
  const ofKind = ([kind, find]: [string, Kind]) =>
    drawn(
      opened.map(({ project, files, count }) =>
        files.flatMap((file) =>
          find(file, count).map((change, i) => ({
            id: `${project.checkout.source.name}/${file.path}: ${kind} #${i}`,
            project,
            path: file.path,
            kind,
            text: () => applyEdits(file.text, change.edits),
            unrun: () => unrunLines(project, files, file, change),
          })),
        ),
      ),
    );
  const pool = (kinds: Record<string, Kind>) =>
    interleave(shuffled(Object.entries(kinds), ([kind]) => kind).map(ofKind));
  return interleave([pool(BREAKING), pool(SAFE)]);
}

/** Of every six, two are top-level names, two are members, one is a local and one a parameter. */
export async function drawRenames(projects: Project[]): Promise<RenameCase[]> {
  const opened = await withSites(projects);
  const cases = opened.map(({ project, files }) => {
    const taken = new Set(files.flatMap(({ names }) => names.map(({ text }) => text)));
    return files
      .filter(({ isTest }) => !isTest)
      .flatMap(({ path, declared, dialect }) => {
        const all = declared.map(({ name, scope }) => {
          const [from, line] = [name.text, lineOf(name)];
          const id = `${project.checkout.source.name}/${path}: ${scope} ${from}@${line}`;
          return { id, project, path, scope, line, from, to: newName(from, dialect) };
        });
        // `name@LINE` cannot tell two declarations on one line apart.
        const isAlone = ({ from, line }: RenameCase) =>
          all.filter((other) => other.from === from && other.line === line).length === 1;
        return all.filter((found) => !isSpecial(found.from) && !taken.has(found.to) && isAlone(found));
      });
  });
  const ofScopes = (...scopes: Declared["scope"][]) =>
    interleave(
      scopes.map((wanted) => drawn(cases.map((list) => list.filter(({ scope }) => scope === wanted)))),
    );
  return interleave([ofScopes("top-level"), ofScopes("member"), ofScopes("local", "parameter")]);
}
