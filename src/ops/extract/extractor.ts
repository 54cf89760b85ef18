// What a language gives to extract-function.
import type { ChangeSet } from "../../base/change-set";
import type { LineSpan } from "../../base/lines";
import type { Context } from "../op";

/** `span` is inside the file. It throws a `Refusal` if the new function cannot keep the behaviour. */
export type Extractor = (
  context: Context,
  path: string,
  span: LineSpan,
  name: string,
) => Promise<Pick<ChangeSet, "files" | "warnings">>;
