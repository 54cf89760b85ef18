// What makes the index of a whole tree quick to build. It goes by the text, and parses as little as it can.

export interface IndexRules {
  /**
   * The text without its function bodies and comments, in which every declaration keeps its lines. It has the
   * same symbols, and parses in a fraction of the time. With `isForNames` it may also lose parts of signatures,
   * and what is in tests. Undefined if the scan lost track of the text.
   */
  skeleton(text: string, isForNames: boolean): string | undefined;
  /** Matches a statement that imports `names` `from` a module. With a `separator`, a name may itself be a module. */
  namedImports?: { pattern: RegExp; separator?: string };
  /** What the last word of an import's path binds. By default an item, which may also qualify other names. */
  pathBinds?: "module" | "nothing";
}
