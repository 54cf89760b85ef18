// What `value.name` would mean where the code says it another way, as in `getattr(value, "name")`. The access
// is written into a copy of the file, and basedpyright is asked about that.

import type { TextEdit } from "../../../base/edits";
import { applyEdits, filledRanges, sortedEdits } from "../../../base/edits";
import { append } from "../../../base/maps";
import type { Place } from "../../../base/places";
import { keyOf } from "../../../base/places";
import { offsetBefore } from "../../../refactor/capture";
import type { Edits } from "../../../refactor/renaming";
import type { Syntax } from "../../../syntax/tree";
import type { Subject } from "./uses";

export interface Question {
  /** An expression beside which the receiver can be evaluated, or a module for its top level. */
  at: Syntax;
  /** Empty for a global of that module. */
  receiver: string;
}

/** `absent`: the receiver's type is known, and has no such member. */
export type Answer = "this" | "other" | "absent" | "unknown";

export async function probe({ navigator, places, word }: Subject, questions: Question[]): Promise<Answer[]> {
  const edits: Edits = new Map();
  const openings = questions.map(({ at, receiver }): TextEdit | undefined => {
    const { path } = at.source;
    if (!navigator.workspace.mayQuote(path)) return undefined;
    const head = receiver && `(${receiver}).`;
    const text = `(${head}__class__, ${head}${word}, `;
    const opening = at.parent
      ? { start: at.start, end: at.start, text }
      : { start: at.end, end: at.end, text: `\n${text}` };
    append(edits, path, opening);
    append(edits, path, { start: at.end, end: at.end, text: at.parent ? ")[2]" : ")" });
    return opening;
  });
  if (!edits.size) return questions.map(() => "unknown");
  const sorted = new Map([...edits].map(([path, list]) => [path, sortedEdits(list)]));
  const filled = new Map(
    [...sorted.values()].flatMap((list) => filledRanges(list).map((range, i) => [list[i], range])),
  );
  const isOurs = ({ path, offset }: Place): boolean =>
    places.has(keyOf({ path, offset: offsetBefore(offset, sorted.get(path) ?? []) ?? -1 }));
  const texts = new Map([...sorted].map(([path, list]) => [path, applyEdits(navigator.textOf(path), list)]));

  return navigator.supposing(texts, (probed) =>
    Promise.all(
      questions.map(async ({ at, receiver }, i): Promise<Answer> => {
        const range = filled.get(openings[i]);
        if (!range) return "unknown";
        const definitionsOf = async (offset: number, name: string): Promise<Place[]> =>
          (await probed.ask("definition", { path: at.source.path, offset })).filter((each) =>
            probed.spells(each, name),
          );
        const definitions = await definitionsOf(range.end - word.length - 2, word);
        if (definitions.length) return definitions.some(isOurs) ? "this" : "other";
        const offset = range.start + (openings[i] as TextEdit).text.lastIndexOf("__class__");
        return !receiver || (await definitionsOf(offset, "__class__")).length ? "absent" : "unknown";
      }),
    ),
  );
}
