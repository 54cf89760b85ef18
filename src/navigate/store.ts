// A tree's index in the cache: one SQLite file. Each write is a transaction, so any number of processes can
// share it, and one that is killed harms none.
import { rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type Database from "libsql";
import { attempt, errorCode } from "../base/errors";
import { fingerprint } from "../base/fingerprint";
import { cacheFolder, evictOldest, makePrivateFolder } from "../base/folders";
import { remembered } from "../base/maps";
import { packageFolder } from "../base/platform-file";
import type { Detail } from "./detail";
import type { FileRecord } from "./file-record";

/** Set by the bundler. */
declare const BUILD_ID: string;

const MAX_CACHE_BYTES = 1024 * 1024 * 1024;
const WAIT_FOR_WRITER_MS = 30_000;
/** The id of a passage is that of its file times this, plus its place in the file. */
export const PASSAGES_A_FILE = 2 ** 20;

/** As two columns of one table, finding a name's few declarations would read all of its uses. */
const NAMES = `fts5(names, detail = none, columnsize = 0, tokenize = "ascii tokenchars '_$#'")`;
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp TEXT, hash TEXT, detail INTEGER, summary TEXT);
  CREATE TABLE IF NOT EXISTS symbols (id INTEGER PRIMARY KEY, json TEXT);
  CREATE TABLE IF NOT EXISTS facts (id INTEGER PRIMARY KEY, json TEXT, tokens TEXT);
  CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5(
    name, place, signature, doc, body, symbol UNINDEXED, tokenize = 'porter unicode61');
  CREATE VIRTUAL TABLE IF NOT EXISTS declares USING ${NAMES};
  CREATE VIRTUAL TABLE IF NOT EXISTS uses USING ${NAMES};
  CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB);`;

/** The JSON of `FileSymbols` and of `Facts`, and the packed tokens. */
const PARTS = { symbols: "json FROM symbols", facts: "json FROM facts", tokens: "tokens FROM facts" };
/** Which part of a `Passage` goes into each column of each table. */
const PASSAGE_COLUMNS = {
  passages: { name: 0, place: 1, signature: 2, doc: 3, body: 4, symbol: 5 },
  declares: { names: 6 },
  uses: { names: 7 },
};
const IS_AMONG = "path IN (SELECT value FROM json_each(?))";

export interface Stored {
  id: number;
  /** Of the file's `stat`. Empty where that cannot be trusted. */
  stamp: string;
  hash: string;
  detail: Detail;
  /** JSON. */
  summary: string;
}

export class Store {
  hasGrown = false;
  private readonly statements = new Map<string, Database.Statement>();

  constructor(private readonly database: Database.Database) {
    // Nothing here is worth a wait for the disk: a damaged file is built again.
    database.exec("PRAGMA synchronous = OFF");
    if (!this.rows("SELECT 1 FROM sqlite_schema WHERE name = 'vectors'").length)
      this.write(() => database.exec(SCHEMA));
  }

  rows<Row extends unknown[]>(sql: string, ...values: unknown[]): Row[] {
    return this.prepared(sql).raw().all(values) as Row[];
  }

  run(sql: string, ...values: unknown[]): number {
    return Number(this.prepared(sql).run(values).lastInsertRowid);
  }

  write(work: () => void): void {
    this.database.transaction(work).immediate();
  }

  /** By path. Without `paths`, all of them. */
  files(paths?: string[]): Map<string, Stored> {
    type Row = [path: string, id: number, stamp: string, hash: string, detail: Detail, summary: string];
    // One value crosses from SQLite faster than a row for each file.
    const sql = "SELECT json_group_array(json_array(path, id, stamp, hash, detail, summary)) FROM files";
    const [row] = paths
      ? this.rows<[string]>(`${sql} WHERE ${IS_AMONG}`, JSON.stringify(paths))
      : this.rows<[string]>(sql);
    const rows: Row[] = JSON.parse(row?.[0] as string);
    return new Map(
      rows.map(([path, id, stamp, hash, detail, summary]) => [path, { id, stamp, hash, detail, summary }]),
    );
  }

  /** By path, for those of `paths` that have it. */
  read(part: keyof typeof PARTS, paths: string[]): Map<string, string> {
    const sql = `SELECT path, ${PARTS[part]} JOIN files USING (id) WHERE ${IS_AMONG}`;
    return new Map(this.rows<[string, string]>(sql, JSON.stringify(paths)));
  }

  restamp(path: string, hash: string, stamp: string): void {
    this.run("UPDATE files SET stamp = ? WHERE path = ? AND hash = ?", stamp, path, hash);
  }

  remove(path: string): void {
    for (const [id] of this.rows<[number]>("DELETE FROM files WHERE path = ? RETURNING id", path)) {
      this.run("DELETE FROM symbols WHERE id = ?", id);
      this.run("DELETE FROM facts WHERE id = ?", id);
      const range = [id * PASSAGES_A_FILE, (id + 1) * PASSAGES_A_FILE - 1].map(BigInt);
      for (const table of Object.keys(PASSAGE_COLUMNS))
        this.run(`DELETE FROM ${table} WHERE rowid BETWEEN ? AND ?`, ...range);
    }
  }

  put(path: string, stamp: string, detail: Detail, record: FileRecord): void {
    const { hash, summary, symbols, passages, facts } = record;
    this.hasGrown = true;
    this.remove(path);
    const id = this.run("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?)", path, stamp, hash, detail, summary);
    if (symbols) this.run("INSERT INTO symbols VALUES (?, ?)", id, symbols);
    if (facts) this.run("INSERT INTO facts VALUES (?, ?, ?)", id, facts.json, facts.tokens);
    for (const [table, columns] of passages ? Object.entries(PASSAGE_COLUMNS) : [])
      this.run(
        `INSERT INTO ${table} (rowid, ${Object.keys(columns)})
         SELECT ? + key, ${Object.values(columns).map((at) => `value ->> ${at}`)}
         FROM json_each(?) WHERE key < ${PASSAGES_A_FILE}`,
        BigInt(id * PASSAGES_A_FILE),
        passages,
      );
  }

  private prepared(sql: string): Database.Statement {
    return remembered(this.statements, sql, () => this.database.prepare(sql));
  }
}

/** Not on import, so that a caller can start a child process first. */
const loadSqlite = (): typeof Database => require(packageFolder("libsql"));

const connect = (path: string): Database.Database =>
  new (loadSqlite())(path, { timeout: WAIT_FOR_WRITER_MS });

/** libsql frees a connection only when it is collected, so a server that opened one for each call would grow. */
let kept: { path: string; inode: number | undefined; store: Store } | undefined;

const inodeOf = (path: string): number | undefined => attempt(() => statSync(path).ino);

function open(path: string): Store | undefined {
  if (kept?.path === path && kept.inode === inodeOf(path)) return kept.store;
  const database = attempt(() => makePrivateFolder(dirname(path)) && connect(path));
  kept = database ? { path, store: new Store(database), inode: inodeOf(path) } : undefined;
  return kept?.store;
}

/** `root` is a real path. Where the file cannot be used, the work is done again in memory. */
export async function withStore<T>(root: string, work: (store: Store) => Promise<T>): Promise<T> {
  const path = join(cacheFolder(), "trees", fingerprint(BUILD_ID + root));
  try {
    const store = open(path);
    if (store) {
      const result = await work(store);
      if (store.hasGrown) attempt(() => evictOldest(dirname(path), MAX_CACHE_BYTES));
      store.hasGrown = false;
      return result;
    }
  } catch (error) {
    const code = errorCode(error) ?? "";
    if (!code.startsWith("SQLITE_")) throw error;
    kept = undefined;
    if (/CORRUPT|NOTADB/.test(code)) attempt(() => rmSync(path));
  }
  return work(new Store(connect(":memory:")));
}
