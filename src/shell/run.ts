// Runs a command as the shell would have, but for its output.
import { spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import type { Sink, Stream, Write } from "./long-output";
import { SHORT_BYTES } from "./short";

/**
 * Node's "pipes" are sockets, on which `> /dev/stderr` fails, so a `cat` relays each real pipe. The command takes
 * the shell's place, which keeps its exit code and signals exact. It is killed if descriptor 3 closes unanswered.
 * A variable with a common name, such as `out`, would overwrite the one that the user has exported.
 */
const WITH_REAL_PIPES = `ast_lens_out=$1 ast_lens_err=$2; shift 2
[ -e "$1" ] || command -v -- "$1" >/dev/null || { printf '%s\\n' "ast-lens: $1: command not found; give each word apart, and shell syntax to sh -c" >&2; exit 127; }
mkfifo -m 600 "$ast_lens_out" \${ast_lens_err:+"$ast_lens_err"} 2>/dev/null || exec "$@" 3<&-
( (trap '' INT QUIT TERM HUP
  cat <"$ast_lens_out" 2>&- 3<&- &
  if [ "$ast_lens_err" ]; then cat <"$ast_lens_err" >&2 3<&- & fi
  exec >&- 2>&-; read _ <&3 || kill -KILL $$; rm -f "$ast_lens_out" "$ast_lens_err") & )
exec "$@" >"$ast_lens_out" 2>"\${ast_lens_err:-$ast_lens_out}" 3<&-`;
const FORWARDED = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR2"] as const;
/** After the exit, a pause this long means that only some daemon still holds the output open. */
const DRAIN_MS = 250;
/** On a terminal, an unfinished line that stands this long is taken for a prompt. */
const PROMPT_MS = 300;

interface Ending {
  code: number | null;
  signal: NodeJS.Signals | null;
}

export interface Outlet {
  write: Write;
  /** Whether a person is typing. */
  isTerminal: boolean;
  /** Whether both streams go to one place. Only then can their order be kept. */
  isJoined: boolean;
}

export async function runShortened(
  argv: string[],
  cwd: string,
  { write, isTerminal, isJoined }: Outlet,
): Promise<Ending> {
  const pipes = `${process.env.TMPDIR || "/tmp"}/ast-lens-${process.pid}-${Math.random().toString(36).slice(2)}`;
  const child = spawn(
    "/bin/sh",
    ["-c", WITH_REAL_PIPES, "ast-lens", pipes, isJoined ? "" : `${pipes}.2`, ...argv],
    { cwd, stdio: ["inherit", "pipe", "pipe", "pipe"] },
  );
  // A terminal sends its own signals to the command too.
  const forward = (signal: NodeJS.Signals): void =>
    void ((isTerminal && /INT|QUIT/.test(signal)) || child.kill(signal));
  for (const signal of FORWARDED) process.on(signal, forward);

  const early: [Stream, Buffer][] = [];
  let size = 0;
  let sink: Promise<Sink> | undefined;
  const untouched: Sink = { add: write, end() {} };
  const choose = async (): Promise<Sink> => {
    const start = Buffer.concat(early.map(([, bytes]) => bytes));
    const long = size > SHORT_BYTES ? await import("./long-output") : undefined;
    const chosen = (await long?.shortening(argv.join(" "), cwd, start, write)) ?? untouched;
    for (const [stream, bytes] of early.splice(0)) chosen.add(stream, bytes);
    return chosen;
  };

  const streams = [child.stdout, child.stderr] as Readable[];
  let ending: Ending | undefined;
  await new Promise<void>((done, fail) => {
    let timer: NodeJS.Timeout | undefined;
    // A timer can fire before output that is already there has been read.
    const doneIfStill = (before: number): void => void setImmediate(() => size === before && done());
    const showPrompt = (): void => {
      sink = choose();
    };
    const settle = (): void => {
      clearTimeout(timer);
      if (ending && streams.every(({ readableEnded }) => readableEnded)) done();
      else if (ending) timer = setTimeout(doneIfStill, DRAIN_MS, size);
      else if (isTerminal && !sink && early.length && early.at(-1)?.[1].at(-1) !== 10)
        timer = setTimeout(showPrompt, PROMPT_MS);
    };
    for (const [index, readable] of streams.entries())
      readable.on("end", settle).on("data", (bytes: Buffer) => {
        const stream = (index + 1) as Stream;
        size += bytes.length;
        if (sink) sink.then(({ add }) => add(stream, bytes)).catch(fail);
        else if (early.push([stream, bytes]) && size > SHORT_BYTES) sink = choose();
        settle();
      });
    child.on("error", fail).on("exit", (code, signal) => {
      ending = { code, signal };
      (child.stdio[3] as Writable).on("error", () => {}).end("\n");
      settle();
    });
  }).finally(() => {
    for (const signal of FORWARDED) process.off(signal, forward);
    for (const readable of streams) readable.destroy();
  });
  (await (sink ?? choose())).end();
  return ending as Ending;
}
