import { Failure } from "../base/errors";
import { FILE, type Op, SYMBOL } from "./op";
import { refactoringFor } from "./refactoring";
import { annotate } from "./symbols/annotate";

export const addDecorator: Op<{ file: string; symbol: string; decorator: string }> = {
  name: "add-decorator",
  summary: "Put a decorator on a Python function or class, or on a TypeScript class or member",
  example: "rates.py rate functools.cache",
  parameters: [
    FILE,
    SYMBOL,
    { name: "decorator", positional: true, help: "the decorator; the @ is optional" },
  ],
  async plan(args, { workspace }) {
    workspace.text(args.file);
    const decorator = `@${args.decorator.trim().replace(/^@/, "")}`;
    if (!/^@[\p{ID_Start}_$(].*$/u.test(decorator))
      throw new Failure("the decorator must be one line, such as functools.cache or 'Input()'");
    return annotate(workspace, args, await refactoringFor(args.file, "decorate", "add-decorator"), decorator);
  },
};
