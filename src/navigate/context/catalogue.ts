// The indexed symbols of a tree and their text, as one question looks them up.
import { attempt } from "../../base/errors";
import { decode, readUserFile } from "../../base/files";
import { type LineSpan, Lines } from "../../base/lines";
import { remembered } from "../../base/maps";
import type { Kind } from "../../syntax/outline-rules";
import { bodyOf, codeOf, type Statement, statementsIn } from "../../syntax/statements";
import { isTestPath } from "../left-out";
import type { Shown } from "../search/passages";
import { bestPassages } from "../search/rank";
import { PASSAGES_A_FILE, type Store } from "../store";

/** There is one object for each symbol. */
export interface Unit extends LineSpan {
  id: number;
  path: string;
  /** Such as `Ledger.post`. */
  name: string;
  /** Such as `post`. */
  ownName: string;
  /** Such as `Ledger`, or "". */
  owner: string;
  kind: Kind;
  signature: string;
  parameters: string[];
  isPublic: boolean;
  isTest: boolean;
}

/** The words of each part of a symbol, and the whole names that its code uses, with spaces between them. */
export type Words = [name: string, doc: string, body: string, uses: string];

type Row = [id: number, path: string, shown: string];

/** Some languages keep tests in the file that they test. */
const TEST_NAME = /^tests?[._]/;
const DECORATOR = /^(@(?!Override|Suppress|(static|class)method)[\w.]+(\(.{0,60}\))?|#\[cfg\(.{0,60}\])/;
const IDENTIFIER = /^[#$\p{L}\p{N}_]+$/u;

export const isFunction = ({ kind }: Unit): boolean => /^(function|method|constructor|[gs]etter)$/.test(kind);
export const isValue = ({ kind }: Unit): boolean => kind === "constant" || kind === "variable";
export const lineCount = ({ startLine, endLine }: LineSpan): number => endLine - startLine + 1;

export class Catalogue {
  private readonly units = new Map<number, Unit>();
  private readonly files = new Map<number, Unit[]>();
  private readonly quotable = new Map<string, boolean>();
  private readonly texts = new Map<string, Lines>();
  private readonly statements = new Map<Unit, Statement[]>();

  constructor(
    private readonly store: Store,
    private readonly root: string,
    private readonly mayQuote: (path: string) => boolean,
    /** The tree's files that are no code. */
    private readonly data: string[],
  ) {}

  /** How many symbols match an FTS5 expression. Without one, how many there are. */
  count(expression?: string): number {
    const [row] = expression
      ? this.store.rows<[number]>("SELECT count(*) FROM passages WHERE passages MATCH ?", expression)
      : this.store.rows<[number]>("SELECT count(*) FROM passages_docsize");
    return row?.[0] ?? 0;
  }

  /** The best matches under a file or folder, with their BM25 scores. */
  matching(expression: string, inside: string, limit: number): Map<Unit, number> {
    const scores = new Map(bestPassages(this.store, expression, inside, limit));
    const ids = JSON.stringify([...scores.keys()]);
    const units = this.select("passages.rowid IN (SELECT value FROM json_each(?))", ids);
    return new Map(units.map((unit) => [unit, scores.get(unit.id) as number]));
  }

  /** The symbols that declare, or that use, one of these names. Case is ignored. Past `limit`, which ones are given is chance. */
  that(table: "declares" | "uses", names: Iterable<string>, limit: number = -1): Unit[] {
    const quoted = [...new Set(names)].flatMap((name) => (IDENTIFIER.test(name) ? `"${name}"` : []));
    if (!quoted.length) return [];
    return this.select(
      `passages.rowid IN (SELECT rowid FROM ${table} WHERE ${table} MATCH ? LIMIT ?)`,
      quoted.join(" OR "),
      BigInt(limit),
    );
  }

  /** All symbols of the files that hold these. */
  besides(units: Unit[]): Unit[] {
    const firsts = new Set(units.map(({ id }) => id - (id % PASSAGES_A_FILE)));
    return [...firsts].flatMap((first) =>
      remembered(this.files, first, () =>
        this.select("passages.rowid BETWEEN ? AND ?", BigInt(first), BigInt(first + PASSAGES_A_FILE - 1)),
      ),
    );
  }

  wordsOf(units: Unit[]): Map<Unit, Words> {
    const rows = this.rowsOf<[number, ...Words]>(
      "passages.rowid, name, doc, body, names",
      "passages CROSS JOIN uses ON uses.rowid = passages.rowid WHERE passages.rowid IN (SELECT value FROM json_each(?))",
      JSON.stringify(units.map(({ id }) => id)),
    );
    return new Map(rows.map(([id, ...words]) => [this.units.get(id) as Unit, words]));
  }

  linesOf(path: string): Lines {
    const read = (): string => decode(readUserFile(`${this.root}/${path}`));
    return remembered(this.texts, path, () => new Lines(attempt(read) ?? ""));
  }

  /** A constant or a variable on one line, which sets it to a number. */
  isNumber(unit: Unit): boolean {
    return (
      isValue(unit) &&
      lineCount(unit) === 1 &&
      /=.*(\b\d|[A-Z]{3} [-+*/] )/.test(codeOf(this.linesOf(unit.path).slice(unit.startLine)))
    );
  }

  dataFiles(isWanted: (path: string) => boolean): string[] {
    return this.data.filter((path) => isWanted(path) && this.mayQuote(path));
  }

  /** The methods of a type that stand in its file. */
  methodsOf(type: Unit): Unit[] {
    return this.besides([type]).filter((unit) => unit.owner === type.ownName && isFunction(unit));
  }

  /** Those above a function that may change what it does, such as `@cache`. */
  decoratorsOf(unit: Unit): string[] {
    const lines = this.linesOf(unit.path).slice(unit.startLine, unit.endLine).split("\n");
    const first = lines.findIndex((line) => !/^\s*(@|#\[)/.test(line));
    return lines.slice(0, Math.max(first, 0)).flatMap((line) => DECORATOR.exec(line.trim())?.[0] ?? []);
  }

  /** Of a function, its body. Of a type, all but its methods, which are symbols of their own. */
  statementsOf(unit: Unit): Statement[] {
    return remembered(this.statements, unit, () => {
      const all = statementsIn(this.linesOf(unit.path), unit);
      if (isFunction(unit)) return bodyOf(all);
      if (isValue(unit)) return all;
      const methods = this.methodsOf(unit).filter((method) => lineCount(method) > 1);
      return all.filter(
        ({ parent, startLine }) =>
          !parent?.parent?.parent &&
          !methods.some((method) => method.startLine <= startLine && startLine <= method.endLine),
      );
    });
  }

  /** One value crosses from SQLite faster than many rows. */
  private rowsOf<T>(columns: string, from: string, ...values: unknown[]): T[] {
    const sql = `SELECT json_group_array(json_array(${columns})) FROM ${from}`;
    return JSON.parse(this.store.rows<[string]>(sql, ...values)[0]?.[0] as string);
  }

  /** In the order of paths and lines, so that no answer depends on the order of indexing. */
  private select(condition: string, ...values: unknown[]): Unit[] {
    const from = `(SELECT passages.rowid AS id, path, symbol FROM passages
      CROSS JOIN files ON files.id = passages.rowid / ${PASSAGES_A_FILE} WHERE ${condition} ORDER BY 2, 1)`;
    return this.rowsOf<Row>("id, path, symbol", from, ...values)
      .filter(([, path]) => remembered(this.quotable, path, () => this.mayQuote(path)))
      .map((row) => remembered(this.units, row[0], () => unitOf(row)));
  }
}

function unitOf([id, path, shown]: Row): Unit {
  const [name, kind, startLine, endLine, signature, isPublic, parameters] = JSON.parse(shown) as Shown;
  const [ownName = name, owner = ""] = name.split(/\.|::/).reverse();
  const isTest = isTestPath(path) || TEST_NAME.test(name);
  return {
    id,
    path,
    name,
    ownName,
    owner,
    kind,
    startLine,
    endLine,
    signature,
    parameters,
    isPublic,
    isTest,
  };
}
