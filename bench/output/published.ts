// Published packages with their own tests, and one fault planted in each. No filter was written from these logs.
import { literal } from "../../src/base/shell-words";
import { REGISTRIES } from "../projects/fetch";
import type { Case } from "./cases";

const EVIDENCE = {
  pytest: /^E +\S.*|^(FAILED|ERROR) \S+|^\S+\.py:\d+: \w+$/gm,
  go: /--- FAIL: \S+|^panic: .*|\w+_test\.go:\d+: .*(?=\n( {8}.*\n|.*_test\.go.*\n)*--- FAIL)/gm,
  cargo: /^---- .* ----$|panicked at .*\n.+|^ +(left|right): .*/gm,
};

const broken = (
  tool: keyof typeof EVIDENCE,
  folder: string,
  file: string,
  edit: string,
  ...commands: string[]
): Case => ({
  tool,
  fails: true,
  files: {},
  setup: `cp -R ${literal(folder)}/. .; chmod -R u+w .; sed -i.orig '${edit}' ${file}`,
  commands,
  evidence: EVIDENCE[tool],
});

export const publishedCases = (): Case[] => [
  broken(
    "pytest",
    REGISTRIES.pypi({ name: "toolz", version: "1.0.0" }),
    "toolz/itertoolz.py",
    "s/return next(iter(seq))/return list(seq[:2])/",
    "python -m pytest toolz",
    "python -m pytest -v toolz",
  ),
  broken(
    "go",
    REGISTRIES.go({ name: "github.com/google/uuid", version: "v1.6.0" }),
    "version4.go",
    "s/| 0x40/| 0x50/",
    "go test -v ./...",
  ),
  broken(
    "cargo",
    REGISTRIES.crates({ name: "xmlparser", version: "0.13.6" }),
    "src/lib.rs",
    's/text.as_str().contains("--")/text.as_str().contains("++")/',
    "cargo test",
  ),
];
