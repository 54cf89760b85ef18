// Prose and data are read by a scanner, without a grammar: a library or a line scan is faster, and more exact.
import type { Lines, Range } from "../base/lines";
import type { Kind, OutlineRules } from "./outline-rules";

/** A symbol that has no syntax node. */
export interface Part extends Range {
  kind: Kind;
  name: string;
  /** By default, the name. */
  signature?: string;
  /** Other names that select it. They may be values, so they are never shown. */
  aliases?: string[];
  children: Part[];
  /** It can be selected, but is not worth listing. */
  isMinor?: boolean;
  /** Commas stand between it and its neighbours. */
  isInList?: boolean;
  /** What takes its place when it is deleted and has no neighbour. */
  filler?: string;
  /** Where members go: between its brackets or tags, or else its whole value. */
  inner?: Range & { isList?: boolean };
}

export interface Scanned {
  parts: Part[];
  broken?: Range[];
  doc?: string[];
  imports?: string[];
}

/** Parts nested deeper are covered by the span of the one around them. */
export const MAX_PART_DEPTH = 200;

export function scannedBy(scan: (lines: Lines) => Scanned, stringsAndComments?: RegExp): OutlineRules {
  return { grammar: "", scan, stringsAndComments, comments: [], opaque: [], declarations: {}, landmarks: {} };
}

/** Keys whose value selects the item of an array that holds them. */
export const isNamingKey = (key: string): boolean => key === "name" || key === "id";

/** The parts of a file's only document stand for it. Several documents are numbered, as items are. */
export function ofDocuments(documents: Part[]): Part[] {
  if (documents.length === 1) return documents[0]?.children ?? [];
  return documents.map((part, i) => ({ ...part, kind: "document", name: String(i), isMinor: false }));
}
