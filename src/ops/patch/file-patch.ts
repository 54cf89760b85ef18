// What both patch formats are read into.

interface HunkLine {
  sign: " " | "-" | "+";
  text: string;
  lacksNewline?: boolean;
}

export interface Hunk {
  lines: HunkLine[];
  /** The index of the line where the patch says that the hunk starts. It may be wrong. */
  stated?: number;
  /** Lines that stand above the hunk, outermost first. */
  anchors: string[];
  /** A unified diff's heading is only a hint. */
  anchorsAreBinding?: boolean;
  isAtEnd?: boolean;
}

export interface FilePatch {
  /** Unset for a new file. */
  from?: string;
  /** Unset for a file that is deleted. */
  to?: string;
  isCopy?: boolean;
  /** Unset where the patch says nothing of the mode. */
  isExecutable?: boolean;
  /** In place of hunks: git's `index` line and its encoded data. */
  binary?: string[];
  hunks: Hunk[];
}

/** A line without a sign is context that lost its space. */
export function hunkLines(lines: string[]): HunkLine[] {
  const read: HunkLine[] = [];
  for (const line of lines) {
    const sign = line.charAt(0);
    const last = read.at(-1);
    if (last && line.startsWith("\\ ")) last.lacksNewline = true;
    else if (sign === " " || sign === "-" || sign === "+") read.push({ sign, text: line.slice(1) });
    else read.push({ sign: " ", text: line });
  }
  return read;
}

export const isEmptyLine = (line: string): boolean => line === "" || line === "\r";
