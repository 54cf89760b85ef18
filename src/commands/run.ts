import { Failure } from "../base/errors";
import { runShortened } from "../shell/run";
import { type Command, jsonResult } from "./command";

export const run: Command<{ command: string[]; background?: boolean }> = {
  name: "run",
  summary: "Run a command, and shorten its output if it is long; every failure is kept",
  example: "-- npm test",
  parameters: [
    {
      name: "command",
      type: "list",
      positional: true,
      takesRest: true,
      help: "the program and its arguments",
    },
    { name: "background", type: "flag", help: "start it as a task, and return at once" },
  ],
  async run({ command, background }, { cwd, outlet, format }) {
    if (background) {
      const { id } = await (await import("../shell/tasks")).Task.start(command, cwd);
      return format === "json"
        ? jsonResult({ id })
        : { output: `Started task ${id}. Next: ast-lens task status|send|wait|kill ${id}\n` };
    }
    if (!outlet) throw new Failure("run works only on the command line");
    const { code, signal } = await runShortened(command, cwd, await outlet());
    return { output: "", exitCode: code ?? undefined, signal: signal ?? undefined };
  },
};
