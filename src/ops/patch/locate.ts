// Finds where the hunks of a patch belong.

import { Failure } from "../../base/errors";
import { append } from "../../base/maps";
import { oneLine, pathText, say, someOf, type Wording } from "../../base/message";
import { indentOf, isBlank } from "../../syntax/indentation";
import { type LooseMatch, nearestLines, nestsAlike } from "../text/search";
import type { Hunk } from "./file-patch";

const MAX_LISTED = 12;
const exactly = (line: string): string => line.replace(/^\ufeff|\r$/g, "");
/** From the strictest to the most lenient. */
const KEYS = [exactly, (line: string) => exactly(line).trimEnd(), (line: string) => line.trim()];

export interface Located {
  /** The index of the hunk's first old line. */
  at: number;
  /** Set where the file is indented otherwise than the hunk. */
  indents?: LooseMatch["indents"];
}

export const oldLinesOf = (hunk: Hunk): string[] =>
  hunk.lines.filter(({ sign }) => sign !== "+").map(({ text }) => text);

/** Takes the hunks of one file in order: each helps to place the next. */
export class Locator {
  private readonly indexes: Map<string, number[]>[] = [];
  /** The line after the last change. */
  private cursor = 0;
  /** By how much the last hunk's line number was wrong. */
  private drift = 0;

  constructor(
    private readonly lines: string[],
    private readonly path: string,
  ) {}

  locate(hunk: Hunk, number: number): Located {
    const name = say`${pathText(this.path)}: hunk ${number}`;
    const old = oldLinesOf(hunk);
    const fits = old.length ? this.fits(hunk, old) : this.placesToAdd(hunk, name);
    if (!fits.length) {
      const nearest = nearestLines(old.join("\n"), this.lines.join("\n"));
      const hint = nearest ? `the nearest is ${nearest.shown}` : "read the file again";
      throw new Failure(say`${name} fits nowhere; ${hint}`);
    }
    const found = this.choose(fits, hunk, name);
    const trailing = hunk.lines.length - 1 - hunk.lines.findLastIndex(({ sign }) => sign !== " ");
    this.cursor = found.at + old.length - trailing;
    if (hunk.stated !== undefined) this.drift = found.at - hunk.stated;
    return found;
  }

  private fits(hunk: Hunk, old: string[]): Located[] {
    for (const [level, key] of KEYS.entries()) {
      const wanted = old.map(key);
      const places = wanted.map((line) => this.indexAt(level).get(line) ?? []);
      const rarest = places.reduce(
        (best, list, i) => (list.length < (places[best] as number[]).length ? i : best),
        0,
      );
      const starts = (places[rarest] as number[])
        .map((at) => at - rarest)
        .filter((at) => at >= 0 && at + old.length <= this.lines.length)
        .filter((at) => wanted.every((line, i) => line === key(this.lines[at + i] as string)));
      const fits =
        level < KEYS.length - 1
          ? starts.map((at) => ({ at }))
          : starts.flatMap((at) => this.reindented(hunk, at));
      if (fits.length) return fits;
    }
    return [];
  }

  private reindented(hunk: Hunk, at: number): Located[] {
    let next = at;
    const indents = hunk.lines.flatMap(({ sign, text }, i) => {
      if (sign === "+") return [];
      const found = indentOf(this.lines[next++] as string);
      return isBlank(text) ? [] : [{ line: text, index: i + 1, found }];
    });
    return nestsAlike({ indents }) ? [{ at, indents }] : [];
  }

  private indexAt(level: number): Map<string, number[]> {
    if (!this.indexes[level]) {
      const index = new Map<string, number[]>();
      for (const [at, key] of this.lines.map(KEYS[level] as typeof exactly).entries()) append(index, key, at);
      this.indexes[level] = index;
    }
    return this.indexes[level];
  }

  private placesToAdd(hunk: Hunk, name: Wording): Located[] {
    if (hunk.stated !== undefined) {
      const at = hunk.stated + this.drift;
      if (at < 0 || at > this.lines.length)
        throw new Failure(say`${name} adds lines outside the file; give it context lines`);
      return [{ at }];
    }
    if (hunk.isAtEnd || !this.lines.length) return [{ at: this.lines.length }];
    if (hunk.anchors.length) return this.anchorLines(hunk).map((at) => ({ at: at + 1 }));
    throw new Failure(say`${name} does not say where its lines go; give it context lines`);
  }

  /** The lines that the innermost anchor may mean. */
  private anchorLines({ anchors }: Hunk): number[] {
    let found: number[] | undefined;
    for (const anchor of anchors) {
      const all =
        this.indexAt(KEYS.length - 1).get(anchor) ??
        this.lines.flatMap((line, at) => (line.includes(anchor) ? at : []));
      found = found ? [...new Set(found.flatMap((outer) => all.find((at) => at > outer) ?? []))] : all;
    }
    return found ?? [];
  }

  /** Every fit in the block that the anchor opens, or else the next one below it. */
  private meantBy(anchor: number, fits: Located[], leading: number): number[] {
    const depth = indentOf(this.lines[anchor] as string).length;
    // A closing bracket may end the header's own parameters, and a lone brace opens the body.
    const endsBlock = (line: string): boolean =>
      !isBlank(line) && indentOf(line).length <= depth && !/^\s*[)\]{]/.test(line);
    let end = anchor + 1;
    while (end < this.lines.length && !endsBlock(this.lines[end] as string)) end++;
    // The anchor may itself be one of the hunk's context lines.
    const below = fits.map(({ at }) => at).filter((at) => at + leading >= anchor);
    const inside = below.filter((at) => at + leading < end);
    return inside.length ? inside : below.slice(0, 1);
  }

  private choose(all: Located[], hunk: Hunk, name: Wording): Located {
    const { stated, anchors, anchorsAreBinding } = hunk;
    const length = oldLinesOf(hunk).length;
    let fits = all;
    const narrow = (test: (at: number) => boolean): void => {
      const passing = fits.filter(({ at }) => test(at));
      if (passing.length) fits = passing;
    };
    if (hunk.isAtEnd || hunk.lines.some(({ lacksNewline }) => lacksNewline))
      narrow((at) => at + length === this.lines.length);
    const leading = hunk.lines.findIndex(({ sign }) => sign !== " ");
    if (stated !== undefined) narrow((at) => at === stated + this.drift);
    if (stated !== undefined) narrow((at) => at === stated);
    narrow((at) => at + leading >= this.cursor);
    if (anchors.length && length && (anchorsAreBinding || fits.length > 1)) {
      const below = new Set(this.anchorLines(hunk).flatMap((line) => this.meantBy(line, fits, leading)));
      if (anchorsAreBinding && !below.size)
        throw new Failure(oneLine(say`${name} fits nowhere below "@@ ${anchors.at(-1)}"; check that line`));
      narrow((at) => below.has(at));
    }
    if (fits.length === 1) return fits[0] as Located;
    const listed = fits.map(({ at }) => `L${at + 1}`);
    throw new Failure(
      say`${name} fits in ${fits.length} places (${someOf(listed, MAX_LISTED)}); give it more context lines`,
    );
  }
}
