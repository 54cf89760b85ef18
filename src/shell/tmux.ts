// Each task has a tmux server of its own, so it gets its starter's environment, and no user's config or session.
import { Exit, Failure } from "../base/errors";
import { requireTool, run } from "../base/processes";
import { deniesSockets } from "../base/sandbox";

const COLUMNS = "200";
const ROWS = "50";
const HISTORY_LINES = "20000";
/** If the wrapper is killed, the output is still saved and the server goes. */
const AT_THE_END = "capture-pane -J -S - ; save-buffer '#{session_path}/output' ; kill-server";
/**
 * tmux may miss the end of a pane's process, or drop what it has not read by then. So the wrapper saves the output
 * itself, once a new title shows that tmux has read everything, and only then ends the server, because a reader
 * takes the file for complete when the server has gone. Its first variables must not be any that the user exports.
 */
const WRAPPER = `ast_lens_folder=$PWD ast_lens_tmux=$1; unset TMUX TMUX_PANE; trap : INT QUIT
cd "$2" && shift 2 && ("$@"); echo $? >"$ast_lens_folder/exit"
cd "$ast_lens_folder"; printf '\\033]2;ended-%s\\007' $$; tries=0
while [ $((tries += 1)) -le 100 ] && [ "$("$ast_lens_tmux" -S socket display -p '#{pane_title}')" != "ended-$$" ]; do sleep 0.05; done
"$ast_lens_tmux" -u -S socket capture-pane -p -J -S - >output; "$ast_lens_tmux" -S socket kill-server`;

const tmuxPath = (): string =>
  requireTool("tmux", "install it with your package manager, such as apt or brew");

export function requireTmux(): void {
  if (deniesSockets())
    throw new Failure(
      "Codex's sandbox denies tmux its socket; ask to run this command outside it",
      Exit.missingTool,
    );
  tmuxPath();
}

/** Undefined if the server has gone. The socket's path is relative, as an absolute one may be too long. */
export async function tmux(folder: string, args: string[], input?: string): Promise<string | undefined> {
  const { code, stdout } = await run(tmuxPath(), ["-u", "-S", "socket", ...args], { cwd: folder, input });
  return code === 0 ? stdout : undefined;
}

/** tmux takes a final `;` for the end of its own command. */
export const asWord = (word: string): string => word.replace(/;$/, "\\;");

export async function startServer(
  folder: string,
  cwd: string,
  argv: string[],
  env: Record<string, string>,
): Promise<void> {
  const args = [
    ...["-u", "-S", "socket", "-f", "/dev/null"],
    ...["set", "-g", "history-limit", HISTORY_LINES, ";", "set", "-g", "remain-on-exit", "on", ";"],
    ...["set", "-g", "status", "off", ";", "set-hook", "-g", "pane-died", AT_THE_END, ";"],
    ...["new-session", "-d", "-x", COLUMNS, "-y", ROWS, "--", "/bin/sh", "-c", WRAPPER, "ast-lens"],
    ...[tmuxPath(), cwd, ...argv].map(asWord),
  ];
  const { code, stderr } = await run(tmuxPath(), args, { cwd: folder, env: { ...env, TMUX: undefined } });
  if (code !== 0) throw new Failure(`tmux could not start the task: ${stderr.trim()}`);
}
