import { Failure } from "../base/errors";
import { FILE, type Op, SYMBOL } from "./op";
import { refactoringFor } from "./refactoring";
import { annotate } from "./symbols/annotate";

interface Args {
  file: string;
  symbol: string;
  tags?: string;
  case?: "snake" | "camel";
  omitempty?: boolean;
}

export const addStructTags: Op<Args> = {
  name: "add-struct-tags",
  summary: "Tag the exported fields of a Go struct",
  example: "user.go User --tags json,yaml --omitempty",
  parameters: [
    FILE,
    SYMBOL,
    { name: "tags", help: "the tags, with commas between them (default: json)" },
    { name: "case", choices: ["snake", "camel"], help: "how keys are spelled (default: snake)" },
    { name: "omitempty", type: "flag", help: "add omitempty to each new tag" },
  ],
  async plan(args, { workspace }) {
    workspace.text(args.file);
    const tags = [...new Set((args.tags ?? "json").split(",").map((tag) => tag.trim()))];
    const bad = tags.find((tag) => !/^[\w.-]+$/.test(tag));
    if (bad !== undefined) throw new Failure(`"${bad}" is not a tag's name; give --tags such as json,yaml`);
    const annotation = await refactoringFor(args.file, "tagFields", "add-struct-tags");
    return annotate(workspace, args, annotation, { ...args, tags });
  },
};
