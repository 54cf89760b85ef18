import { resolve } from "node:path";
import { Failure } from "../base/errors";
import { decode, MAX_FILE_BYTES, readUserFile } from "../base/files";
import type { Context } from "../commands/command";

export async function readStdin(): Promise<Buffer> {
  if (process.stdin.isTTY)
    throw new Failure("this command reads its text from stdin; pipe it in, or use --body-file");
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw new Failure("stdin is over the 16 MiB limit");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The text of an `input` parameter. */
export async function readInput(bodyFile: string | undefined, context: Context): Promise<string> {
  const isStdin = bodyFile === undefined || bodyFile === "-";
  const bytes = isStdin ? await context.stdin() : readUserFile(resolve(context.cwd, bodyFile), bodyFile);
  if (!process.getBuiltinModule("node:buffer").isUtf8(bytes) || bytes.includes(0))
    throw new Failure(`${isStdin ? "stdin" : bodyFile} is not UTF-8 text; convert it first`);
  return decode(bytes);
}
