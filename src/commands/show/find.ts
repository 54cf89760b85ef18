// What the words of a `show` mean: files, lines, and symbols from any files.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { attempt, Failure, MissingPath } from "../../base/errors";
import { decode, readUserFile } from "../../base/files";
import { type LineSpan, Lines } from "../../base/lines";
import { remembered } from "../../base/maps";
import { isInRoots, refuseIfOutside } from "../../base/project";
import { looksBinary, plural, printable } from "../../base/text";
import { Excerpts } from "../../outline/excerpt";
import { type Entry, parseSelector, preferring } from "../../syntax/selector";
import type { CodeSymbol } from "../../syntax/symbols";
import type { Context } from "../command";
import { entryAround, isFileName, parseLines, splitAtColon } from "../subject";

export interface Found {
  /** As it would be typed. */
  path: string;
  lines: Lines;
  /** Unset for a file whose symbols cannot be read. */
  file?: Excerpts;
  /** Unset for a whole file, and for lines that no one symbol holds. */
  entry?: Entry<CodeSymbol>;
  /** The lines that were asked for. */
  span?: LineSpan;
}

export interface Request {
  selector: string;
  /** Several where a name is ambiguous or overloaded. */
  found: Found[];
}

const INSTEAD = "read it as it is, or give FILE:START-END";
const SUGGESTIONS = 4;

const load = (): Promise<typeof import("../find-symbol")> => import("../find-symbol");

export class Finder {
  private readonly texts = new Map<string, Lines>();
  private readonly files = new Map<string, Promise<Excerpts>>();

  constructor(private readonly context: Context) {}

  /** A symbol is looked for in the last file named before it, and then in the project. */
  async findAll(words: string[]): Promise<(Request | Failure)[]> {
    const pending: Promise<Request | Failure>[] = [];
    let current: string | undefined;
    let isUnused = false;
    const add = (work: Promise<Request>): void => void pending.push(work.catch(asFailure));
    const showUnused = (): void => void (isUnused && current && add(this.linesOf(current)));
    for (const word of words) {
      const [named, selector] = await this.split(word, current);
      if (named !== undefined) {
        showUnused();
        const file = await this.pathOf(named).catch(asFailure);
        current = file instanceof Failure ? undefined : file;
        if (file instanceof Failure) pending.push(Promise.resolve(file));
      }
      isUnused = selector === undefined;
      if (selector === undefined) continue;
      const span = current && parseLines(selector);
      if (
        span &&
        (named !== undefined || !(await this.symbolsIn(current as string, selector).catch(() => [])).length)
      )
        add(this.linesOf(current as string, span));
      else if (current || !parseLines(selector)) add(this.symbolsOf(selector, current));
    }
    showUnused();
    return Promise.all(pending);
  }

  /** A heading or a key of the current file may look like a path, so it is tried first. */
  private async split(word: string, current?: string): Promise<[file?: string, selector?: string]> {
    const { cwd } = this.context;
    if (current && (await this.symbolsIn(current, word).catch(() => [])).length) return [undefined, word];
    if (attempt(() => statSync(resolve(cwd, word)).isFile())) return [word];
    const subject = splitAtColon(word, cwd);
    if (subject) return subject;
    if (!isFileName(word)) return [undefined, word];
    // `Response.json` is a method, unless a file has that name.
    const isSymbol =
      !word.includes("/") && (await (await load()).filesDeclaring(word, cwd, false)).length > 0;
    return isSymbol ? [undefined, word] : [word];
  }

  /** The end of a path is enough, where only one of the project's files has it. */
  private async pathOf(path: string): Promise<string> {
    const { cwd } = this.context;
    if (attempt(() => statSync(resolve(cwd, path)))) return path;
    const [only, ...others] = await (await load()).filesEndingIn(path, cwd);
    if (!only || others.length) throw new MissingPath(path);
    return only;
  }

  private textOf(path: string): Lines {
    const { cwd, session } = this.context;
    refuseIfOutside(session?.roots, path, cwd);
    return remembered(this.texts, path, () => new Lines(decode(readUserFile(resolve(cwd, path), path))));
  }

  private async open(path: string): Promise<Excerpts> {
    return remembered(this.files, path, () => Excerpts.of(path, this.textOf(path), INSTEAD));
  }

  private async symbolsIn(path: string, selector: string): Promise<Found[]> {
    const file = await this.open(path);
    return file.index.fits(selector).map((entry) => ({ path, lines: this.textOf(path), file, entry }));
  }

  private async symbolsOf(selector: string, current: string | undefined): Promise<Request> {
    const own = current ? await this.symbolsIn(current, selector) : [];
    const home = current === undefined ? undefined : await this.open(current);
    if (own.length) return { selector, found: own };
    const { cwd, session } = this.context;
    const { name, line } = parseSelector(selector);
    // What stands before a dot may be a module, a variable or a subclass.
    const spellings = new Set([selector, name.split(".").at(-1) as string]);
    for (const spelling of home?.isData || (home && line) ? [] : spellings) {
      const declaring = await (await load()).filesDeclaring(spelling, cwd, false);
      const paths = preferring(declaring, (path) => isInRoots(session?.roots, path, cwd));
      const found = (await Promise.all(paths.map((path) => this.symbolsIn(path, spelling)))).flat();
      if (found.length) return { selector: spelling, found };
    }
    throw home?.index.unknown(selector) ?? (await this.unknown(selector));
  }

  private async unknown(selector: string): Promise<Failure> {
    const nearest = await (await load()).namesLike(selector, this.context.cwd, SUGGESTIONS);
    const next = nearest.length ? `the nearest: ${nearest.join(", ")}` : "find it with ast-lens grep";
    return new Failure(printable(`${selector}: no such file or symbol; ${next}`));
  }

  private async linesOf(path: string, asked?: LineSpan): Promise<Request> {
    const lines = this.textOf(path);
    if (looksBinary(lines.text)) throw new Failure(`${path} is not UTF-8 text; name a text file`);
    if (asked && (asked.startLine < 1 || asked.startLine > Math.min(asked.endLine, lines.count)))
      throw new Failure(`${path} has ${plural(lines.count, "line")}; give a line or a range of them`);
    const span = asked && { ...asked, endLine: Math.min(asked.endLine, lines.count) };
    const file = await this.open(path).catch((error) => void asFailure(error));
    const entry = span && file && entryAround(file.index.entries, span);
    return { selector: path, found: [{ path, lines, file, entry, span }] };
  }
}

function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  throw error;
}
