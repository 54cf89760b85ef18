// The shape of a report. Each section is a list, with what matters most first.

export interface Place {
  path: string;
  line: number;
  /** The innermost declaration around it. */
  symbol?: string;
}

type Measured = Place & { lines: number; complexity: number };
type Declared = Place & { kind: string; lines: number };

export interface Items {
  sizes: { language: string; files: number; lines: number };
  files: { path: string; lines: number };
  largest: Measured;
  complex: Measured;
  todos: Place & { text: string };
  dead: Declared & { exported: boolean };
  exports: Declared;
  cycles: { modules: number; steps: Place[] };
  duplicates: { lines: number; tokens: number; copies: (Place & { endLine: number })[] };
}

export type Section = keyof Items;
export type Report = { [S in Section]?: { total: number; items: Items[S][] } };

export const SECTIONS: Section[] = [
  "sizes",
  "files",
  "largest",
  "complex",
  "todos",
  "dead",
  "exports",
  "cycles",
  "duplicates",
];
