// What a Python file binds, imports and uses, as plain data.

import type { Range } from "../../../base/lines";
import { remembered } from "../../../base/maps";
import type { ImportedName } from "../../../semantics/imports";
import type { ImportItem, ImportStatement } from "../imports/statements";

/** When a name is looked up: as the module loads, in a function, by a type checker only, or by a doctest. */
type Moment = "load" | "call" | "type" | "doctest";

export interface Item extends ImportItem {
  statement: Import;
}

export interface Import extends ImportStatement {
  items: Item[];
  when: Moment;
  /** Whether it binds in the module's own scope. */
  isGlobal: boolean;
  isAloneInBlock: boolean;
  topLevel: Statement;
}

/** An occurrence of a global name, or of one that a function imports. */
export interface GlobalUse extends Range {
  name: string;
  when: Moment;
  /** The `b` and `c` of `a.b.c`. */
  attributes: { name: string; end: number }[];
  /** What is done to the last of those, or to the name itself. */
  action: "read" | "call" | "assign" | "assign-item" | "delete";
  /** Whether it is called, or handed to something that may call it. */
  mayRun: boolean;
  isGlobal: boolean;
  /** The imports that bind it. */
  items: Item[];
  /** The first statement after the docstring, in the function around it. */
  bodyStart?: number;
  topLevel: Statement;
}

/** A statement of the module itself. */
export interface Statement extends Range {
  type: string;
  /** The global names that it binds as the module loads. */
  binds: Set<string>;
  /** The names that it binds in functions, classes and comprehensions. */
  locals: Set<string>;
  uses: GlobalUse[];
  imports: Import[];
  hasAnnotations: boolean;
}

export interface Module {
  path: string;
  text: string;
  statements: Statement[];
  uses: GlobalUse[];
  imports: Import[];
  bindings: Map<string, Statement[]>;
  /** The strings in `__all__`. */
  all?: string[];
  /** Every identifier, in any scope. */
  words: Set<string>;
  isBroken: boolean;
}

export const isStar = ({ name }: ImportedName): boolean => name === "*";
export const isDefinition = ({ type }: Statement): boolean => type.endsWith("_definition");
export const isImport = ({ type }: Statement): boolean => /import_\w*statement$/.test(type);
const items = new WeakMap<Import[], Item[]>();
export const itemsOf = ({ imports }: Pick<Module, "imports">): readonly Item[] =>
  remembered(items, imports, () => imports.flatMap((each) => each.items));
export const textOf = ({ text }: Module, { start, end }: Range): string => text.slice(start, end);
export const isWrite = ({ action }: GlobalUse): boolean => action === "assign" || action === "delete";
/** Whether a function gives a global name a new value. */
export const rebinds = (use: GlobalUse): boolean =>
  use.isGlobal && use.when === "call" && isWrite(use) && !use.attributes.length;
export const isStarExported = ({ all }: Module, name: string): boolean =>
  all ? all.includes(name) : !name.startsWith("_");
