// The pieces of a file that patterns are matched in.
import { scriptsOf } from "../../languages/vue";
import { languageNamed, VUE } from "./grammars";

/** A whole file, or one script block of it. */
interface Source {
  language: string;
  text: string;
  /** Where it starts in the file. */
  offset: number;
}

export function sourcesOf(language: string, text: string): Source[] {
  if (language !== VUE) return [{ language, text, offset: 0 }];
  return scriptsOf(text).map(({ attributes, inner }) => ({
    language: languageNamed(/\blang=["']?(tsx?)\b/.exec(attributes)?.[1] ?? "js"),
    text: text.slice(inner.start, inner.end),
    offset: inner.start,
  }));
}
