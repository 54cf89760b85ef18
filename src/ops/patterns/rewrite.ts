import type { Parameter } from "../../base/parameters";
import type { Op } from "../op";
import type { RewriteArguments } from "./change";

export const PATTERN_HELP =
  "code in which $A stands for one node and $$$A for several; put it in single quotes";
export const LANG: Parameter = {
  name: "lang",
  placeholder: "L",
  help: "only this language (default: each file's own)",
};

export const rewrite: Op<RewriteArguments> = {
  name: "rewrite",
  summary: "Replace every match of a structural pattern",
  example: "src --pattern 'assert.equal($A, $B)' --to 'expect($A).toBe($B)'",
  parameters: [
    { name: "path", positional: true, isPath: true, help: "a file, a folder or a quoted glob" },
    { name: "pattern", required: true, placeholder: "P", help: PATTERN_HELP },
    { name: "to", required: true, placeholder: "T", help: "the replacement, which can use the captures" },
    LANG,
  ],
  // The engine is native code, which the other ops need not load.
  plan: async (args, { workspace }) => (await import("./change")).planRewrite(workspace, args),
};
