// Gemini CLI, and a scripted model in the wire format of the Gemini API.
import { join } from "node:path";
import { serveOnLoopback } from "../../clients/driver/loopback";
import type { Driver } from "../../clients/driver/sandbox";
import type { Prompt } from "../../clients/driver/scripted-model";
import { writeFile } from "../../support/project";
import { installed, openForThisTest } from "./pinned";

interface Part {
  text?: string;
  functionResponse?: { id: string; response: { output?: string; error?: string } };
}

function toPrompt(contents: { role: string; parts: Part[] }[]): Prompt {
  const parts = contents.filter(({ role }) => role === "user").flatMap((content) => content.parts);
  const results: Prompt["results"] = new Map();
  for (const { id, response } of parts.flatMap((part) => part.functionResponse ?? []))
    results.set(id.slice(id.indexOf("toolu_")), {
      text: response.error ?? response.output ?? "",
      isError: "error" in response,
    });
  const textOf = (some: Part[] = []) => some.flatMap((part) => part.text ?? []).join("\n");
  return { userText: textOf(parts), results, notices: textOf(contents.at(-1)?.parts) };
}

const gemini: Driver = {
  name: "gemini",
  command: [installed(".bin/gemini")],
  headless: (prompt, flags) => ["--prompt", prompt, ...flags],

  configure({ project, home, apiUrl }) {
    const settings = {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      model: { name: "gemini-2.5-pro" },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: "gemini-api-key" } },
      telemetry: { enabled: false },
      tools: { useRipgrep: false },
    };
    writeFile(join(home, ".gemini", "settings.json"), JSON.stringify(settings, null, 2));
    writeFile(join(home, ".gemini", "trustedFolders.json"), JSON.stringify({ [project]: "TRUST_FOLDER" }));
    return { GEMINI_API_KEY: "not-a-real-key", GEMINI_CLI_NO_RELAUNCH: "1", GOOGLE_GEMINI_BASE_URL: apiUrl };
  },

  serve: (model) =>
    serveOnLoopback((path, body) => {
      if (path.includes(":countTokens")) return { totalTokens: Math.round(body.length / 4) };
      if (!/generateContent/i.test(path)) return undefined;
      const isStream = path.includes(":stream");
      // Housekeeping requests quote the prompt, but are not streamed.
      const reply = isStream ? model.answer(toPrompt(JSON.parse(body).contents)) : { text: "{}" };
      const parts =
        "text" in reply
          ? [reply]
          : reply.calls.map(({ id, name, input }) => ({ functionCall: { id, name, args: input } }));
      const answer = {
        candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
        usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
      };
      return isStream ? [answer] : answer;
    }),
};

export const openGemini = () => openForThisTest(gemini);
