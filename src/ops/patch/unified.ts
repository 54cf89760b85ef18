// Reads unified diffs. The library reads the headers; it cannot read hunks whose counts are wrong.
import { parsePatch, type StructuredPatch } from "diff";
import { attempt, Failure } from "../../base/errors";
import { printable } from "../../base/text";
import { type FilePatch, type Hunk, hunkLines, isEmptyLine } from "./file-patch";

const HUNK_HEADER = /^@@+ *-(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? *@@/;
const NO_FILE = "/dev/null";
/** `diff -N` dates a file that does not exist at the epoch. */
const EPOCH = /^(1970-01-01|1969-12-31) /;
const SIGNED = /^[ +\-\\]/;

interface Section {
  header: string[];
  hunks: string[][];
  /** From the line that announces binary data. */
  binary?: string[];
}

const lacksBinaryData = (): Failure =>
  new Failure("the patch changes a binary file, but lacks its bytes; make it with git diff --binary");

function sectionsOf(lines: string[]): Section[] {
  const sections: Section[] = [];
  for (const [i, line] of lines.entries()) {
    const current = sections.at(-1);
    const startsNames = line.startsWith("--- ") && lines[i + 1]?.startsWith("+++ ");
    const isInHunk = Boolean(current?.hunks.length);
    const hasNames = current?.header.some((known) => known.startsWith("+++ "));
    const startsFile = startsNames && (isInHunk ? lines[i + 2]?.startsWith("@@") : !current || hasNames);
    if (line.startsWith("diff --git ") || startsFile) sections.push({ header: [line], hunks: [] });
    else if (current?.binary) current.binary.push(line.trimEnd());
    else if (current && /^(GIT binary patch|Binary files .* differ)\r?$/.test(line))
      current.binary = [line.trimEnd()];
    else if (/^Binary files .* differ\r?$/.test(line)) throw lacksBinaryData();
    else if (line.startsWith("@@")) {
      if (!current)
        throw new Failure("the patch has a hunk before any file name; start it with --- and +++ lines");
      current.hunks.push([line]);
    } else (current?.hunks.at(-1) ?? current?.header)?.push(line);
  }
  return sections;
}

/** The counts are believed only where what follows them is plainly no part of the hunk. */
function lengthOf(body: string[], oldCount: number, newCount: number): number {
  let [counted, old, fresh] = [0, 0, 0];
  for (
    ;
    counted < body.length && (old < oldCount || fresh < newCount || body[counted]?.[0] === "\\");
    counted++
  ) {
    const sign = body[counted]?.charAt(0);
    if (sign !== "+" && sign !== "\\") old++;
    if (sign !== "-" && sign !== "\\") fresh++;
  }
  const rest = body.slice(counted);
  const isSignature = rest[0] === "-- " && /^\d/.test(rest[1] ?? "");
  const hasContext = rest[0]?.startsWith(" ") && rest.some((line) => line.trim());
  const isOver = isSignature || !(rest.some((line) => /^[+-]/.test(line)) || hasContext);
  if (old === oldCount && fresh === newCount && isOver && !isEmptyLine(body[counted - 1] ?? ""))
    return counted;
  return body.findLastIndex((line) => SIGNED.test(line)) + 1;
}

function readHunk([header = "", ...body]: string[], isFenced: boolean): Hunk {
  if (header.startsWith("@@@"))
    throw new Failure("the patch is a merge's combined diff; give an ordinary one");
  const [, start, oldCount = "1", newCount = "1"] = HUNK_HEADER.exec(header) ?? [];
  const fence = isFenced ? body.findIndex((line) => line.trimEnd() === "```") : -1;
  const inFence = body.slice(0, fence < 0 ? undefined : fence);
  const lines = hunkLines(
    inFence.slice(0, lengthOf(inFence, start ? Number(oldCount) : Infinity, Number(newCount))),
  );
  const heading = header.replace(/^@@(.*?@@)?/, "").trim();
  return {
    lines,
    // A hunk without old lines names the line that it follows.
    stated: start ? Math.max(0, Number(start) - (oldCount === "0" ? 0 : 1)) : undefined,
    anchors: heading ? [heading] : [],
  };
}

function readHeader({ header }: Section): StructuredPatch {
  const [read] = attempt(() => parsePatch(header.map((line) => line.replace(/\r$/, "")).join("\n"))) ?? [];
  if (!read?.oldFileName || !read.newFileName)
    throw new Failure(
      printable(`the patch names no file in "${header[0]?.slice(0, 80)}"; check its --- and +++ lines`),
    );
  const modes = [read.oldMode, read.newMode, /^index \S+ (\d+)/m.exec(header.join("\n"))?.[1]];
  const name = printable(read.newFileName);
  if (modes.some((mode) => mode && !mode.startsWith("100")))
    throw new Failure(`the patch changes ${name}, a symlink or a submodule, which no op does; use git apply`);
  return read;
}

function pathsOf(header: StructuredPatch, exists: (path: string) => boolean): Pick<FilePatch, "from" | "to"> {
  const { oldFileName: old = "", newFileName: fresh = "" } = header;
  const from = header.isCreate || old === NO_FILE ? undefined : old;
  const to = header.isDelete || fresh === NO_FILE ? undefined : fresh;
  const stripped = (path: string): string => path.replace(/^[^/]*\//, "");
  // Git's prefixes are a/ and b/, or with diff.mnemonicPrefix other letters.
  const prefixes = header.isGit ? [/^[aciwo]\//, /^[bciwo]\//] : [/^a\//, /^b\//];
  const hasPrefixes = [from, to].every((path, i) => path === undefined || prefixes[i]?.test(path));
  const isRealFolder = from && !from.includes("../") && exists(from) && !exists(stripped(from));
  if (hasPrefixes && from !== to && !isRealFolder)
    return { from: from && stripped(from), to: to && stripped(to) };
  if (!from || !to) return { from, to };
  // Plain diff compares two copies of one file, such as x.orig and x, or old/x and new/x.
  const isCopyOfTree = from === to ? /^[ab]\//.test(to) : stripped(from) === stripped(to);
  const path = [to, from].find(exists) ?? (isCopyOfTree ? stripped(to) : to);
  return { from: path, to: path };
}

export function readUnified(lines: string[], exists: (path: string) => boolean): FilePatch[] {
  const isFenced = lines.find((line) => /^(```|@@)/.test(line))?.startsWith("```") === true;
  return sectionsOf(lines).map((section) => {
    const header = readHeader(section);
    const hunks = section.hunks.map((hunk) => readHunk(hunk, isFenced));
    const { from, to } = pathsOf(header, exists);
    const only = (wanted: string): boolean =>
      hunks.length === 1 && hunks.every(({ lines }) => lines.every(({ sign }) => sign === wanted));
    const isNew = from === to && only("+") && hunks[0]?.stated === 0 && !exists(from ?? "");
    const isGone = only("-") && EPOCH.test(header.newHeader ?? "");
    if (!hunks.length && section.header.some((line) => /^[+-](?![+-]{2} |- $|--$)/.test(line)))
      throw new Failure(
        printable(`the patch for ${to ?? from} has changed lines but no @@ line; add one above them`),
      );
    const index = section.header.find((line) => line.startsWith("index "));
    const isDeleted = header.isDelete && !hunks.length;
    if (section.binary && !isDeleted && (!index || section.binary[0] !== "GIT binary patch"))
      throw lacksBinaryData();
    return {
      from: isNew ? undefined : from,
      to: isGone ? undefined : to,
      isCopy: header.isCopy,
      isExecutable: header.newMode ? header.newMode === "100755" : undefined,
      binary: section.binary && [index?.trimEnd() ?? "", ...section.binary],
      hunks,
    };
  });
}
