// The places in a file that may mean a private declaration. In doubt, a place counts.

import { append, remembered } from "../base/maps";
import type { ModelledFile } from "../semantics/model";
import { declarationOf, isBinder, isImported, isName, localOf, mentionsOf } from "../semantics/scopes";
import { lineStart } from "../syntax/indentation";
import { type Literal, literalAt } from "../syntax/literals";
import type { Syntax } from "../syntax/tree";
import type { Helper } from "./deleting";

const WORD = /#?[\p{ID_Continue}$]+/gu;
/** What stands before a name in a comment that a tool reads. */
const IN_DIRECTIVE = /@\w+\s*\{[^}]*$|\/\/go:|#\s*type:/;
/** What stands before a name in a doctest, or in a format string's braces. */
const IN_CODE_TEXT = /^\W*(>>>|\.\.\.) |\{[^\s{}]*$/;

export class Mentions {
  private readonly words = new Map<string, number[]>();
  private readonly found = new Map<Helper, number[]>();

  constructor(
    private readonly file: ModelledFile,
    private readonly literals: Literal[],
    private readonly paths: string = "",
  ) {
    for (const { 0: word, index } of file.text.matchAll(WORD)) {
      append(this.words, word, index);
      // Only in JavaScript is the sign a part of the name.
      if (word.startsWith("#")) append(this.words, word.slice(1), index + 1);
      if (word.endsWith("$")) append(this.words, word.slice(0, -1), index);
    }
  }

  /** Offsets. The uses of an import stand in for it, as it goes when they do. */
  of(helper: Helper): number[] {
    const { text } = helper.name;
    return remembered(this.found, helper, () => {
      const names = new Map((this.file.names.get(text) ?? []).map((name) => [name.start, name]));
      return (this.words.get(text) ?? []).flatMap((offset) => {
        const name = names.get(offset);
        if (!name) return this.isLookedUp(offset) ? offset : [];
        return this.mayMean(name, helper) ? this.usesThrough(name) : [];
      });
    });
  }

  private mayMean(name: Syntax, helper: Helper): boolean {
    const { model } = this.file;
    if (localOf(name)) return false;
    if (helper.isMethod) return true;
    const isAfar = this.file !== helper.file;
    if (!isName(name) && !name.is(model.otherNames ?? ""))
      return name.standsIn(this.paths) || (isAfar && model.modulesAreValues === true);
    const declaration = declarationOf(name);
    return !isAfar || !declaration || isImported(declaration) || name.standsIn(this.paths);
  }

  private usesThrough(name: Syntax): number[] {
    if (!isImported(name) || this.file.model.isReexported?.(name)) return [name.start];
    const local = isBinder(name)
      ? name
      : name
          .path()
          .slice(1, 3)
          .flatMap((each) => each.get("alias") ?? [])[0];
    const uses = local ? mentionsOf(local) : [];
    return (uses.length ? uses : [name]).map(({ start }) => start);
  }

  /** For a word that the parser gives no name: it counts unless it is prose. */
  private isLookedUp(offset: number): boolean {
    const literal = literalAt(this.literals, offset);
    if (!literal) return true;
    const before = this.file.text.slice(lineStart(this.file.text, offset), offset);
    if (literal.kind === "comment") return IN_DIRECTIVE.test(before);
    const content = this.file.text.slice(literal.start, literal.end);
    return IN_CODE_TEXT.test(before) || !/[\s/]/.test(content.replace(/\s*[,|]\s*/g, ""));
  }
}
