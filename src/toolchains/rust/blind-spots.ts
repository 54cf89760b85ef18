// Code in a compiled file that `cargo check` passes over: doc-tests, and what is meant for another platform.

import { editsBetween, filledRanges } from "../../base/edits";
import { Lines } from "../../base/lines";
import { remembered } from "../../base/maps";
import { run } from "../../base/processes";
import type { Workspace } from "../../base/workspace";
import type { Node } from "../../languages/language";
import { canHoldOn } from "./features";
import { OFFLINE } from "./tools";
import { attributesOf, nodesAt, withTree } from "./tree";

const DOC_FENCE = /^[ \t]*\/\/[/!] *```(.*)/gm;
const TESTED = /^(rust|no_run|should_panic|edition\d+|[,\s])*$/;
export const PLATFORM_CFG: RegExp = /\bcfg\s*\([^\]]*\b(windows|unix|target_\w+)\b/;

const platforms = new WeakMap<Workspace, Map<string | undefined, Promise<Set<string>>>>();

/** The lines of `rustc --print=cfg`, such as `unix` and `target_os="linux"`. By default the host's. */
export function platformOf(workspace: Workspace, triple: string | undefined): Promise<Set<string>> {
  const known = remembered(platforms, workspace, () => new Map());
  return remembered(known, triple, async () => {
    const args = ["--print=cfg", ...(triple ? [`--target=${triple}`] : [])];
    return new Set((await run("rustc", args, { cwd: workspace.root, env: OFFLINE })).stdout.split("\n"));
  });
}

/** Whether a `cfg` on one of these nodes leaves it out on this platform. */
export function isForOtherPlatform(nodes: Node[], platform: Set<string>): boolean {
  return nodes.some((node) => {
    const inner = node.type === "source_file" ? node.children.filter(isInnerAttribute) : [];
    // In a macro call, such as `cfg_if!`, what a `cfg` applies to cannot be told.
    const conditions = node.type === "macro_invocation" ? [node] : inner;
    return !canHoldOn(platform, attributesOf(node) + conditions.map(({ text }) => text).join(""));
  });
}

const isInnerAttribute = ({ type }: Node): boolean => type === "inner_attribute_item";

interface BlindSpot {
  message: string;
  level?: "syntax";
}

export async function blindSpots(
  workspace: Workspace,
  path: string,
  triple: string | undefined,
): Promise<BlindSpot[]> {
  const text = workspace.read(path) ?? "";
  const spots: BlindSpot[] = [];
  const openings = [...text.matchAll(DOC_FENCE)].filter((_, index) => index % 2 === 0);
  if (openings.some(([, tags]) => TESTED.test(tags as string)))
    spots.push({
      message:
        "changed files have doc-tests, which cargo check does not compile; add --check 'cargo test --doc'",
    });
  if (!PLATFORM_CFG.test(text)) return spots;

  const platform = await platformOf(workspace, triple);
  const changes = filledRanges(editsBetween(workspace.original.read(path) ?? "", text));
  const lines = new Lines(text);
  const line = await withTree(text, (root) => {
    for (const { start, end } of changes)
      for (let at = lines.lineAt(start); at <= lines.lineAt(Math.max(start, end - 1)); at++) {
        const code = lines.startOf(at) + Math.max(0, lines.slice(at).search(/\S/));
        if (isForOtherPlatform(nodesAt(root, code), platform)) return at;
      }
    return undefined;
  });
  if (line)
    spots.push({
      message: `${path}:${line} is for another platform, so only its syntax was checked`,
      level: "syntax",
    });
  return spots;
}
