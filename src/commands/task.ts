// `task` is a group: what can be done with a command that `run --background` started.
import { setTimeout as sleep } from "node:timers/promises";
import { Exit, Failure } from "../base/errors";
import { bullets } from "../base/markdown";
import { type Parameter, regexOption } from "../base/parameters";
import { quote } from "../base/shell-words";
import { shortenText } from "../shell/shorten-text";
import { type Look, Task } from "../shell/tasks";
import { requireTmux } from "../shell/tmux";
import { type Command, type Context, type Group, jsonResult, type Result } from "./command";

const DEFAULT_WAIT_SECONDS = 60;
const MAX_POLL_MS = 300;
const ID: Parameter = { name: "id", positional: true, help: "from run --background, or task list" };
const KEY = /^([CMS]-)*(.|Enter|Escape|Tab|BSpace|Space|Up|Down|Left|Right|Home|End|PageUp|PageDown|F\d\d?)$/;

const stateOf = ({ isRunning, exitCode }: Look): string =>
  isRunning ? "running" : exitCode === null ? "lost" : `exited ${exitCode}`;

/** Shows what is new, which then is new no more. */
async function report(
  task: Task,
  look: Look,
  { format }: Context,
  isScreen: boolean = false,
): Promise<Result> {
  const output = isScreen ? look.text : task.since("seen", look.text);
  if (!isScreen) task.setBookmarks(look.text, "seen", "sent");
  if (format === "json")
    return jsonResult({ id: task.id, running: look.isRunning, exitCode: look.exitCode, output });
  const { command, cwd } = task.details;
  const shortened = isScreen ? undefined : await shortenText(command.join(" "), cwd, output);
  return {
    output: `${shortened ?? (output && `${output}\n`)}[task ${task.id}: ${stateOf(look)}${output ? "" : "; no new output"}]\n`,
  };
}

const list: Command = {
  name: "task list",
  summary: "List the tasks",
  example: "",
  parameters: [],
  async run(_, { format }) {
    requireTmux();
    const tasks = await Promise.all(Task.all().map(async (task) => ({ task, look: await task.look(true) })));
    if (format === "json")
      return jsonResult({
        tasks: tasks.map(({ task: { id, details }, look }) => {
          const { command, cwd, started } = details;
          return { id, command, cwd, started, running: look.isRunning, exitCode: look.exitCode };
        }),
      });
    const lines = tasks.map(
      ({ task: { id, details }, look }) =>
        `${id} ${stateOf(look)}: ${details.command.map(quote).join(" ").slice(0, 200)} (in ${details.cwd})`,
    );
    return {
      output: `${bullets(lines) || "No tasks. Start one with ast-lens run --background -- COMMAND."}\n`,
    };
  },
};

const status: Command<{ id: string; screen?: boolean }> = {
  name: "task status",
  summary: "Show a task's new output, and whether it is running",
  example: "3f9c2a",
  parameters: [ID, { name: "screen", type: "flag", help: "show its terminal's screen instead" }],
  async run({ id, screen = false }, context) {
    const task = Task.named(id);
    return report(task, await task.look(screen), context, screen);
  },
};

const send: Command<{ id: string; text?: string; key?: string[] }> = {
  name: "task send",
  summary: "Type a line into a task, or press keys",
  example: "3f9c2a 'print(6 * 7)'",
  parameters: [
    ID,
    { name: "text", positional: true, optional: true, help: "typed as it is, and followed by Enter" },
    { name: "key", type: "list", help: "pressed in place of Enter, such as C-c or Up; may be repeated" },
  ],
  async run({ id, text, key: keys = ["Enter"] }, { format }) {
    const unknown = keys.find((key) => !KEY.test(key));
    if (unknown !== undefined)
      throw new Failure(`"${unknown}" is not a key; use a name such as Enter, Escape, Up or C-c`);
    await Task.named(id).send(text, keys);
    return format === "json" ? jsonResult({ id, sent: true }) : { output: "" };
  },
};

const wait: Command<{ id: string; pattern?: string; timeout?: number }> = {
  name: "task wait",
  summary: "Wait for a pattern in a task's new output, or for its end, and show that output",
  example: "3f9c2a --pattern 'listening on' --timeout 30",
  parameters: [
    ID,
    {
      name: "pattern",
      placeholder: "REGEX",
      help: "sought in what came after the last status, wait or send",
    },
    { name: "timeout", type: "count", placeholder: "SECONDS", help: `default: ${DEFAULT_WAIT_SECONDS}` },
  ],
  async run({ id, pattern, timeout = DEFAULT_WAIT_SECONDS }, context) {
    const regex = pattern === undefined ? undefined : regexOption("--pattern", pattern, "m");
    const task = Task.named(id);
    const deadline = Date.now() + timeout * 1000;
    for (let pause = 10; ; pause = Math.min(pause * 2, MAX_POLL_MS)) {
      const look = await task.look();
      const isMet = regex ? regex.test(task.since("sent", look.text)) : look.exitCode === 0;
      if (isMet) return report(task, look, context);
      if (!look.isRunning || Date.now() >= deadline) {
        const messages = look.isRunning
          ? [`still waiting after ${timeout} s`]
          : regex
            ? ["it ended without the pattern"]
            : [];
        return { ...(await report(task, look, context)), messages, exitCode: Exit.rejected };
      }
      await sleep(pause);
    }
  },
};

const kill: Command<{ id: string }> = {
  name: "task kill",
  summary: "End a task and every process that it started, and forget it",
  example: "3f9c2a",
  parameters: [ID],
  async run({ id }, { format }) {
    await Task.named(id).kill();
    return format === "json" ? jsonResult({ id, killed: true }) : { output: `[task ${id}: killed]\n` };
  },
};

const members = [list, status, send, wait, kill] as Command<never>[];

export const task: Group = {
  name: "task",
  summary: "List, watch, type into, wait for or kill the commands that run --background started",
  members,
  async find(word = "list") {
    const member = members.find(({ name }) => name === `task ${word}`);
    if (!member)
      throw new Failure(`unknown command "task ${word}"; there are list, status, send, wait and kill`);
    return member;
  },
};
