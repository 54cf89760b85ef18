// The options of ripgrep and grep that people type from habit. Where the two give a letter different meanings,
// it has the one that is typed more often.
import type { Parameter } from "../base/parameters";

/** What matches. */
export interface Matching {
  ignoreCase?: boolean;
  smartCase?: boolean;
  caseSensitive?: boolean;
  fixedStrings?: boolean;
  extendedRegexp?: boolean;
  wordRegexp?: boolean;
  lineRegexp?: boolean;
  invertMatch?: boolean;
  multiline?: boolean;
  multilineDotall?: boolean;
  onlyMatching?: boolean;
  countMatches?: boolean;
  maxCount?: number;
}

/** Which files are searched. */
export interface Narrowing {
  glob?: string[];
  iglob?: string[];
  exclude?: string[];
  excludeDir?: string[];
  type?: string[];
  typeNot?: string[];
  maxDepth?: number;
}

export interface Habits extends Matching, Narrowing {
  regexp?: string[];
  afterContext?: number;
  beforeContext?: number;
  count?: boolean;
  filesWithoutMatch?: boolean;
  files?: boolean;
  noFilename?: boolean;
  noIgnore?: boolean;
  quiet?: boolean;
}

const IGNORED_FLAGS = `n N r R H a p no-line-number recursive dereference-recursive with-filename heading
  no-heading hidden text binary follow column vimgrep pretty trim no-messages no-config line-buffered sort-files stats
  max-columns-preview no-context-separator no-group-separator crlf G basic-regexp`;
const IGNORED_WITH_VALUE = "M j max-columns threads sortr binary-files max-filesize engine context-separator";

// biome-ignore format: one line for each option
const OPTIONS: Omit<Parameter, "help">[] = [
  { name: "regexp", short: "e", type: "list", replacesFirst: true },
  { name: "afterContext", short: "A", type: "count", aliases: ["after"] },
  { name: "beforeContext", short: "B", type: "count", aliases: ["before"] },
  { name: "maxCount", short: "m", type: "count" },
  { name: "smartCase", short: "S", type: "flag" },
  { name: "caseSensitive", short: "s", type: "flag" },
  { name: "extendedRegexp", short: "E", type: "flag", aliases: ["P", "pcre2", "perl-regexp"] },
  { name: "lineRegexp", short: "x", type: "flag" },
  { name: "invertMatch", short: "v", type: "flag" },
  { name: "multiline", short: "U", type: "flag" },
  { name: "multilineDotall", type: "flag" },
  { name: "onlyMatching", short: "o", type: "flag" },
  { name: "type", short: "t", type: "list" },
  { name: "typeNot", short: "T", type: "list" },
  { name: "iglob", type: "list" },
  { name: "exclude", type: "list" },
  { name: "excludeDir", type: "list" },
  { name: "maxDepth", short: "d", type: "count" },
  { name: "count", short: "c", type: "flag" },
  { name: "countMatches", type: "flag" },
  { name: "filesWithoutMatch", short: "L", type: "flag" },
  { name: "files", type: "flag", replacesFirst: true },
  { name: "noFilename", short: "h", type: "flag", aliases: ["I"] },
  { name: "noIgnore", short: "u", type: "flag", aliases: ["unrestricted", "no-ignore-vcs"] },
  { name: "quiet", short: "q", type: "flag", aliases: ["silent"] },
  { name: "color", aliases: ["colour"], mayTake: ["never", "always", "auto", "ansi"] },
  { name: "lineNumber", type: "flag", aliases: IGNORED_FLAGS.split(/\s+/) },
  { name: "sort", aliases: IGNORED_WITH_VALUE.split(" ") },
];

export const HABITS: Parameter[] = OPTIONS.map((option) => ({ ...option, help: "" }));
