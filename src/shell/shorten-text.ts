import { SHORT_BYTES } from "./short";

/** What `run` would print for a finished command's output, or undefined if it is to stay as it is. */
export async function shortenText(command: string, cwd: string, text: string): Promise<string | undefined> {
  const bytes = Buffer.from(text);
  if (bytes.length <= SHORT_BYTES) return undefined;
  let shortened = "";
  const { shortening } = await import("./long-output");
  const sink = await shortening(command, cwd, bytes, (_, part) => {
    shortened += part;
  });
  sink?.add(1, bytes);
  sink?.end();
  return sink && shortened.length < text.length ? shortened : undefined;
}
