import { relative, resolve } from "node:path";
import { callClient, chooseAgent } from "../agents/ask/call";
import { AGENTS, type Agent } from "../agents/ask/clients";
import { promptFor } from "../agents/ask/prompt";
import { replacementOf } from "../agents/ask/replacement";
import { fingerprintNow, type Selection, select } from "../agents/ask/selection";
import { lastThread, saveThread, type Thread } from "../agents/ask/store";
import { Exit, Failure, messageOf } from "../base/errors";
import { parseSpan } from "../base/lines";
import { projectPath, projectRoot } from "../base/project";
import { printable } from "../base/text";
import { type Command, type Context, jsonResult, type Result } from "./command";

/** The last word that is given is the question, whichever place it takes. */
interface AskArguments {
  file: string;
  selector?: string;
  question?: string;
  agent?: Agent;
  continue?: boolean;
  replace?: boolean;
  full?: boolean;
}

const changed = (path: string, when: string): Failure =>
  new Failure(`${path} has changed ${when}; select the text and ask again`, Exit.stale);

/** A symbol can be found again in a file that has changed. Line numbers cannot. */
function selectAgain({ path, selector, fingerprint }: Thread["subject"]): Promise<Selection> {
  if (parseSpan(selector ?? "") && fingerprintNow(path) !== fingerprint)
    throw changed(path, "since its lines were selected");
  return select(path, path, selector);
}

async function planOf(
  answer: string,
  selection: Selection,
  full: boolean | undefined,
  context: Context,
): Promise<Result> {
  const { op, args } = await replacementOf(answer, selection);
  const [{ findOp }, { opCommand }] = await Promise.all([import("../ops/invoke"), import("./op/change")]);
  const command = opCommand(await findOp(op, projectRoot(context.cwd)), false);
  const file = relative(context.cwd, selection.path);
  const plan = await command.run({ ...args, file, full } as never, context);
  // The token would vouch for the new file, though the answer was written for the old one.
  if (fingerprintNow(selection.path) !== selection.fingerprint) throw changed(selection.path, "meanwhile");
  return plan;
}

export const ask: Command<AskArguments> = {
  name: "ask",
  summary: "Ask a coding agent about a file, a symbol or some lines; it can read, but not write",
  example: 'src/ledger.ts Ledger.post "Can this lose a cent?" --agent claude',
  parameters: [
    { name: "file", positional: true, help: "the file" },
    {
      name: "selector",
      positional: true,
      optional: true,
      placeholder: "SYMBOL|START-END",
      help: "default: the whole file",
    },
    {
      name: "question",
      positional: true,
      optional: true,
      help: "always the last word; put -- before one that starts with a dash",
    },
    { name: "agent", choices: AGENTS, help: "the client (default: AST_LENS_AGENT, or the only one found)" },
    { name: "continue", type: "flag", help: "follow up this project's last ask; FILE may be left out" },
    { name: "replace", type: "flag", help: "plan to replace the selection with the answer; writes nothing" },
    { name: "full", type: "flag", help: "show the plan's whole diff and every error" },
  ],
  async run({ replace = false, full, ...given }, context) {
    const words = [given.file, given.selector, given.question].filter((word) => word !== undefined);
    const [file, selector] = words.slice(0, -1);
    const question = words.at(-1)?.trim();
    if (!question || (file === undefined && !given.continue))
      throw new Failure('give FILE [SYMBOL|START-END] "QUESTION", with the question in quotes');
    const root = projectRoot(context.cwd);
    const earlier = given.continue ? lastThread(root) : undefined;
    const last = earlier?.subject as Thread["subject"];

    let selection: Selection | undefined;
    if (file !== undefined) selection = await select(resolve(context.cwd, file), file, selector);
    else if (replace) selection = await selectAgain(last);
    const { path, selector: selected, fingerprint } = selection ?? last;
    const subject = { path, selector: selected, fingerprint };
    // No answer is paid for that could not become a plan.
    if (replace) projectPath(root, path);

    const agent = given.agent ?? earlier?.agent ?? chooseAgent();
    const before = earlier?.turns ?? [];
    const isShown = selection?.context === before.findLast((turn) => turn.context)?.context;
    const turn = { context: isShown ? undefined : selection?.context, question };
    const answer = await callClient(agent, promptFor(root, [...before, turn], replace), root);
    const messages: string[] = [];
    try {
      saveThread(root, { agent, subject, turns: [...before, { ...turn, answer }] });
    } catch (error) {
      messages.push(`--continue will not know this answer: ${messageOf(error)}`);
    }

    if (replace) {
      const plan = await planOf(answer, selection as Selection, full, context);
      return { ...plan, messages: [...messages, ...(plan.messages ?? [])] };
    }
    if (context.format === "json") return { ...jsonResult({ agent, answer }), messages };
    return { output: `${answer.replace(/[^\t\n]+/g, printable)}\n`, messages };
  },
};
