import { clearCache } from "../install/storage";
import { type Command, jsonResult } from "./command";

export const cache: Command<{ action: "clear" }> = {
  name: "cache",
  summary: "Delete the cache, which changes no output",
  example: "clear",
  parameters: [
    { name: "action", positional: true, choices: ["clear"], placeholder: "ACTION", help: "only clear" },
  ],
  async run(_args, { format }) {
    const cleared = clearCache();
    return format === "json" ? jsonResult({ cleared }) : { output: `Cleared ${cleared}\n` };
  },
};
