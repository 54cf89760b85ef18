// Ripgrep's flags for a search, and what else a regex may have meant.
import { Failure, messageOf } from "../base/errors";
import { escapeRegExp } from "../base/text";
import type { Matching } from "./grep-options";

/** An escape, a whole class, or one character. */
const TOKEN = /\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|./gs;
/** With an empty side or between spaces, `\|` is more likely the code's own `||` or union. */
const BASIC_ALTERNATIVE = /[^|\s]\\\|(?!\\\||$)|[^|]\\\|(?!\\\||\s|$)/;

const hasLineBreak = (regex: string): boolean =>
  regex.match(TOKEN)?.some((token) => token === "\\n" || token === "\n") === true;

export const isMultiline = (regexes: string[], { multiline, fixedStrings }: Matching): boolean =>
  multiline === true || regexes.some((regex) => (fixedStrings ? regex.includes("\n") : hasLineBreak(regex)));

export function flagsOf(regexes: string[], matching: Matching): string[] {
  const sources = regexes.map((regex) =>
    (matching.fixedStrings ? escapeRegExp(regex) : regex).replace(TOKEN, (token) =>
      token === "\\n" || token === "\n" ? "(?:\\r?\\n)" : token,
    ),
  );
  const flags = {
    "--smart-case": matching.smartCase && !matching.caseSensitive,
    "--ignore-case": matching.ignoreCase,
    "--word-regexp": matching.wordRegexp,
    "--line-regexp": matching.lineRegexp,
    "--invert-match": matching.invertMatch,
    "--multiline": isMultiline(regexes, matching),
    "--multiline-dotall": matching.multilineDotall,
    "--only-matching": matching.onlyMatching || matching.countMatches,
  };
  return [
    ...["--crlf", "--null", "--with-filename", "--engine=auto"],
    ...sources.map((source) => `--regexp=${source}`),
    ...Object.entries(flags).flatMap(([flag, isOn]) => (isOn ? flag : [])),
  ];
}

export class BadRegex extends Failure {}

export function asBadRegex(error: unknown): never {
  const message = messageOf(error);
  if (/is not allowed in a regex|pattern contains/.test(message))
    throw new Failure("bad regex: a match cannot hold a NUL, or a line break without -U");
  const reason = (/^error: (.*)/m.exec(message) ?? /(compiled regex exceeds.*)/i.exec(message))?.[1];
  throw reason ? new BadRegex(`bad regex: ${reason}; as plain text it matches nothing`) : error;
}

/** In grep's basic syntax, these characters are operators only after a backslash. */
const fromBasic = (regex: string): string =>
  regex.replace(TOKEN, (token) => (/^\\?[|(){}+?]$/.test(token) ? (token[1] ?? `\\${token}`) : token));

const withPlainBrackets = (regex: string): string =>
  regex.replace(TOKEN, (token) => (/^[(){}[]$/.test(token) ? `\\${token}` : token));

/** What to try, in order, when the regexes found nothing or are invalid. */
export function otherReadings(regexes: string[], matching: Matching, isInvalid: boolean): string[][] {
  if (matching.fixedStrings) return [];
  const isBasic = !matching.extendedRegexp && regexes.some((regex) => BASIC_ALTERNATIVE.test(regex));
  const readings = [...(isBasic ? [fromBasic] : []), ...(isInvalid ? [withPlainBrackets, escapeRegExp] : [])];
  return readings.map((reading) => regexes.map(reading));
}
