// The functions that a change touches, if it touches nothing that other code can see of them.
import { join } from "node:path";
import { applyEdits } from "../../../base/edits";
import { attempt } from "../../../base/errors";
import type { Range } from "../../../base/lines";
import { foldersAbove } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { ancestorsOf, rangeOf } from "../../../syntax/nodes";
import { field } from "../../../syntax/rules";
import { lex } from "../lexical";
import { withTree } from "../tree";
import { sealedItems } from "./altered";

export interface Body extends Range {
  path: string;
  /** Otherwise it is a module of tests. */
  isFunction: boolean;
  /** Without comments. It follows the heads of the blocks around it, which say what `Self` is. */
  code: string;
}

const UNUSED = String.raw`\b(warnings|unused\w*|dead.code)\b`;
const DENIAL = new RegExp(
  String.raw`(\b(deny|forbid)\([^)]*|-D\W*)${UNUSED}|${UNUSED}\s*=.*"(deny|forbid)"|-Dwarnings`,
);

function partsOf(path: string, text: string): Promise<{ rest: string; bodies: Body[] }> {
  const { code } = lex(text);
  return withTree(code, (root) => {
    const items = sealedItems(root);
    const bodies = items.map(({ item }) => {
      const heads = ancestorsOf(item).flatMap((outer) => {
        const body = field(outer, "body");
        return body ? code.slice(outer.startIndex, body.startIndex) : [];
      });
      return {
        path,
        ...rangeOf(item),
        isFunction: item.type === "function_item",
        code: [...heads, item.text].join("\n"),
      };
    });
    const emptied = items.map(({ body }) => ({ ...rangeOf(body), text: "" }));
    return { rest: applyEdits(text, emptied), bodies };
  });
}

/** In such a project, dropping one use of a name can break the builds that lack its other uses. */
function deniesUnused(workspace: Workspace, path: string): boolean {
  const names = ["Cargo.toml", ".cargo/config.toml", "lib.rs", "main.rs", "mod.rs"];
  const files = [path, ...foldersAbove(path).flatMap((folder) => names.map((name) => join(folder, name)))];
  const texts = [process.env.RUSTFLAGS, ...files.map((file) => attempt(() => workspace.read(file)))];
  return texts.some((text) => DENIAL.test(text ?? ""));
}

/** Undefined if the change is of another kind, or none. */
export async function changedBodies(workspace: Workspace, changed: string[]): Promise<Body[] | undefined> {
  const found: Body[] = [];
  for (const path of changed) {
    const [before, after] = [workspace.original.read(path), workspace.read(path)];
    if (before === undefined || after === undefined || before === after) return undefined;
    const [old, current] = [await partsOf(path, before), await partsOf(path, after)];
    if (old.rest !== current.rest || old.bodies.length !== current.bodies.length) return undefined;
    for (const [index, body] of current.bodies.entries()) {
      const { code } = old.bodies[index] as Body;
      if (code === body.code) continue;
      const kept = new Set(body.code.match(/\w+/g));
      const isDropping = code.match(/\b[a-z_]\w*/gi)?.some((word) => !kept.has(word));
      if (isDropping && deniesUnused(workspace, path)) return undefined;
      found.push(body);
    }
  }
  return found;
}
