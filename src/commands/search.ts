import { bareSpan } from "../base/lines";
import { settingsFor } from "../base/settings";
import { codeSpan, flag, inline } from "../outline/sanitise";
import { type Command, jsonResult } from "./command";
import { limitOption, locateExisting, PATH } from "./scope";

const DEFAULT_LIMIT = 8;

export const search: Command<{ query: string; path?: string; limit?: number; semantic?: boolean }> = {
  name: "search",
  summary: "Find symbols by what they do: ranked by name, signature, doc and body",
  example: "'retry with backoff'",
  parameters: [
    { name: "query", positional: true, help: "words, or a name" },
    PATH,
    limitOption("symbols", DEFAULT_LIMIT),
    { name: "semantic", type: "flag", help: "also rank by meaning; needs ast-lens fetch-model" },
  ],
  async run({ query, path = ".", limit = DEFAULT_LIMIT, semantic }, { cwd, format }) {
    const { root, inside, shown } = locateExisting(path, cwd);
    const embed = semantic ? await (await import("../navigate/search/model")).loadModel() : undefined;
    const asked = { text: query, inside, embed, limit: limit || Number.MAX_SAFE_INTEGER };
    const { hits, problems: messages } = await (await import("../navigate/search")).search(root, asked);
    const results = hits.map(({ score: _score, ...hit }) => ({ ...hit, path: shown(hit.path) }));
    if (format === "json") return { ...jsonResult({ results }), messages };
    const { sanitise } = await settingsFor(root);
    const lines = results.map(({ path: file, name, signature, ...span }) => {
      const owner = name.includes(".") ? `${inline(name.slice(0, name.lastIndexOf(".")))}: ` : "";
      return `- ${flag(`${inline(file)}:${bareSpan(span)} ${owner}${codeSpan(signature)}`, sanitise)}\n`;
    });
    const where = inside === "." ? "" : ` in ${inline(inside)}`;
    return { output: lines.join("") || `No symbol${where} has any of these words.\n`, messages };
  },
};

export const fetchModel: Command = {
  name: "fetch-model",
  summary: "Download the embedding model for search --semantic (23 MB, from Hugging Face)",
  example: "",
  parameters: [],
  async run(_, { format }) {
    const { MODEL, fetchModel: fetch, modelFolder } = await import("../navigate/search/model");
    await fetch();
    const folder = modelFolder();
    return format === "json"
      ? jsonResult({ model: MODEL, folder })
      : { output: `${MODEL} is in ${folder}.\n` };
  },
};
