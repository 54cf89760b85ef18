// A rule's `unless`: the matches that it leaves alone, and why.

import type { SgNode } from "@ast-grep/napi";
import { ANALYSES } from "../../languages/ast-grep";
import type { Matcher, Rule } from "./rule";

type ReasonFor = (match: SgNode) => string | undefined;

export type Exception =
  | { rule: Matcher; reason: string }
  | { inFile: Matcher; reason: string }
  | { analysis: keyof typeof ANALYSES };

async function reasonsBy(
  exception: Exception,
  root: SgNode,
  source: string,
  { config, language }: Rule,
): Promise<ReasonFor> {
  if ("analysis" in exception) {
    const reasonAt = await (await ANALYSES[exception.analysis]())(source, language);
    return (match) => reasonAt(match.range().start.index);
  }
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
export async function reasonsToLeave(root: SgNode, source: string, rule: Rule): Promise<ReasonFor> {
  const all = await Promise.all(
    (rule.unless ?? []).map((exception) => reasonsBy(exception, root, source, rule)),
  );
  return (match) => all.map((reasonFor) => reasonFor(match)).find(Boolean);
}
