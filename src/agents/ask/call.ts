// Chooses a client, and gets one answer from it.
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { Exit, Failure, messageOf } from "../../base/errors";
import { makePrivateFolder } from "../../base/folders";
import { type Finished, findTools, requireTool, run } from "../../base/processes";
import { withLf } from "../../base/text";
import { AGENTS, type Agent, type Client, clients } from "./clients";
import { askFolder, writePrivately } from "./store";

const MAX_ERROR_CHARACTERS = 600;
const LOOKALIKES = { "@": "＠﹫", $: "＄﹩" };

export function chooseAgent(): Agent {
  const named = process.env.AST_LENS_AGENT;
  if (named) {
    if (AGENTS.includes(named as Agent)) return named as Agent;
    throw new Failure(`AST_LENS_AGENT must be one of ${AGENTS.join(", ")}, not "${named}"`);
  }
  const [only, ...others] = AGENTS.filter((agent) => findTools(clients[agent].program).length);
  if (!only)
    throw new Failure(`no coding client is on PATH; install one of ${AGENTS.join(", ")}`, Exit.missingTool);
  if (others.length)
    throw new Failure(`found ${[only, ...others].join(", ")}; choose with --agent or AST_LENS_AGENT`);
  return only;
}

/** A character that the prompt lacks, so that putting the sigil back in the answer changes nothing else. */
function standInFor(sigil: keyof typeof LOOKALIKES, prompt: string): string {
  const used = new Set(prompt);
  let code = 0xf0000;
  while (used.has(String.fromCodePoint(code))) code++;
  return [...LOOKALIKES[sigil]].find((character) => !used.has(character)) ?? String.fromCodePoint(code);
}

function folderFor(agent: Agent, { files = {} }: Client): string {
  const folder = makePrivateFolder(join(askFolder(), "clients", agent));
  for (const [name, text] of Object.entries(files)) {
    makePrivateFolder(dirname(join(folder, name)));
    writePrivately(join(folder, name), text);
  }
  return folder;
}

/** The end of what the client said, less stack frames and any echo of the prompt. */
function errorText({ stdout, stderr }: Finished, prompt: string): string {
  const text = stripVTControlCharacters(`${stderr.split(prompt.trim()).at(-1)}\n${stdout}`)
    .replace(/^[ \t]+at .*/gm, "")
    .replace(/\s+/g, " ")
    .trim();
  return text.length > MAX_ERROR_CHARACTERS ? `…${text.slice(-MAX_ERROR_CHARACTERS)}` : text;
}

export async function callClient(agent: Agent, prompt: string, root: string): Promise<string> {
  const client: Client = clients[agent];
  const program = requireTool(client.program, client.howToInstall);
  const swaps = (client.sigils ?? [])
    .filter((sigil) => prompt.includes(sigil))
    .map((sigil) => ({ sigil, standIn: standInFor(sigil, prompt) }));
  const input = swaps.reduce((text, { sigil, standIn }) => {
    const note = `Here ${standIn} stands for the ASCII character ${sigil.charCodeAt(0)}. Write either.`;
    return `${text.split(sigil).join(standIn)}\n${note}\n`;
  }, prompt);
  const cwd = client.startsInProject ? root : folderFor(agent, client);
  const finished = await run(program, client.args(root), { cwd, env: client.env?.(root), input }).catch(
    (error) => {
      throw new Failure(messageOf(error));
    },
  );
  // Escape sequences are the client's colours, unless the file itself has some.
  const plain = prompt.includes("\x1b") ? finished.stdout : stripVTControlCharacters(finished.stdout);
  const answer = withLf(plain)
    .replace(client.decoration ?? "", "")
    .trimEnd();
  if (finished.code === 0 && answer)
    return swaps.reduce((text, { sigil, standIn }) => text.split(standIn).join(sigil), answer);
  const what =
    finished.code === 0
      ? "gave no answer"
      : `failed (${finished.code === null ? "killed" : `exit ${finished.code}`})`;
  const said = errorText(finished, input);
  throw new Failure(
    `${client.program} ${what}${said ? `: ${said}` : "; run it by itself to see that it is signed in"}`,
  );
}
