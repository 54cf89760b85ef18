import { editsBetween } from "../base/edits";
import { Failure } from "../base/errors";
import { pathText, say } from "../base/message";
import { BODY, FILE, type Op } from "./op";

export const write: Op<{ file: string; body: string; overwrite?: boolean }> = {
  name: "write",
  summary: "Create a file, or replace all of its text",
  example: "src/limits.ts < limits.ts",
  parameters: [FILE, BODY, { name: "overwrite", type: "flag", help: "replace the file if it exists" }],
  async plan({ file, body, overwrite }, { workspace }) {
    if (!workspace.state(file))
      return { target: say`new file ${pathText(file)}`, files: new Map([[file, { create: body }]]) };
    if (!overwrite) throw new Failure(say`${pathText(file)} already exists; pass --overwrite to replace it`);
    // The file keeps its own BOM.
    const edits = editsBetween(workspace.text(file), body.replace(/^\ufeff/, ""));
    return { target: say`file ${pathText(file)}`, files: new Map([[file, { edits }]]) };
  },
};
