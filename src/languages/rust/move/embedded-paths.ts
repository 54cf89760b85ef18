// The relative paths by which Rust code and manifests name other files.

import { posix } from "node:path";
import type { TextEdit } from "../../../base/edits";
import { repointed } from "../../../refactor/moving";
import type { RustFile } from "./source-file";

const IN_CODE = /(?<=(?:\binclude(?:_str|_bytes)?!\s*\(\s*|#\[[^\]]{0,200}\bpath\s*=\s*)")[^"\\]+(?=")/g;
const IN_MANIFEST =
  /\b(?:path|build|workspace|readme|license-file|(?:default-)?members|exclude|include)\s*=\s*("[^"]*"|\[[^\]]*\])/g;

type Place = (path: string) => string;

function edited(written: string, start: number, from: string, to: string, place: Place): TextEdit[] {
  const text = repointed(written, posix.dirname(from), posix.dirname(to), place);
  return text === written ? [] : [{ start, end: start + written.length, text }];
}

/** For code that goes to the file `to`, while `place` moves the other files. */
export function embeddedEdits({ path, code, bare }: RustFile, to: string, place: Place): TextEdit[] {
  if (!/include|path/.test(bare)) return [];
  return [...code.matchAll(IN_CODE)].flatMap(({ 0: written, index }) =>
    /(!\s*\(|path\s*=)\s*$/.test(bare.slice(Math.max(0, index - 80), index)) &&
    (written.endsWith(".rs") || !/=\s*"$/.test(code.slice(index - 4, index)))
      ? edited(written, index, path, to, place)
      : [],
  );
}

export function manifestEdits(path: string, text: string, place: Place): TextEdit[] {
  return [...text.matchAll(IN_MANIFEST)].flatMap(({ 0: whole, index }) =>
    [...whole.matchAll(/"([^"]*)"/g)].flatMap(({ 1: written = "", index: at }) =>
      edited(written, index + at + 1, path, place(path), place),
    ),
  );
}
