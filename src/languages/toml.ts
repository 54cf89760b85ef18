import { parse, TomlError } from "smol-toml";
import { Lines } from "../base/lines";
import type { Checker } from "../checking/checker";
import { dataChecker } from "../checking/data-checker";

export const checker: Checker = dataChecker(async (text) => {
  try {
    parse(text, { integersAsBigInt: "asNeeded" });
    return [];
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const offset = new Lines(text).offsetOf(error.line, error.column);
    return [{ offset, code: "syntax", message: error.message.replace(/\n.*/s, "") }];
  }
});
