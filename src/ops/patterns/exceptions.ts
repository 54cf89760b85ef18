// A rule's `unless`: the matches that it leaves alone, and why.
import type { SgNode } from "@ast-grep/napi";
import type { Matcher, Rule } from "./rule";
import { reasonsToKeepVar } from "./var-scope";

type ReasonFor = (match: SgNode) => string | undefined;

export const ANALYSES = { "var-scope": reasonsToKeepVar };

export type Exception =
  | { rule: Matcher; reason: string }
  | { inFile: Matcher; reason: string }
  | { analysis: keyof typeof ANALYSES };

function reasonsBy(exception: Exception, root: SgNode, config: Rule["config"]): ReasonFor {
  if ("analysis" in exception) return ANALYSES[exception.analysis](root);
  if ("inFile" in exception) {
    const reason = root.find({ utils: config.utils, rule: exception.inFile }) ? exception.reason : undefined;
    return () => reason;
  }
  // As a part of `all`, it sees the rule's captures.
  const fitting = root.findAll({ ...config, rule: { all: [config.rule, exception.rule] } });
  const ids = new Set(fitting.map((node) => node.id()));
  return (match) => (ids.has(match.id()) ? exception.reason : undefined);
}

/** The first exception that fits gives the reason. */
export function reasonsToLeave(root: SgNode, { config, unless = [] }: Rule): ReasonFor {
  const all = unless.map((exception) => reasonsBy(exception, root, config));
  return (match) => all.map((reasonFor) => reasonFor(match)).find(Boolean);
}
