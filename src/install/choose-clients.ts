// `install` without a place: finds the coding clients on PATH, and asks which to set up.
import { Failure } from "../base/errors";
import { findTools } from "../base/processes";
import { agentInstallers } from "./agents";

/** Undefined where there is no terminal to ask on. */
type Ask = (question: string) => Promise<string | undefined>;

export async function chooseClients(isForUser: boolean, ask: Ask | undefined): Promise<string[]> {
  const known = Object.keys(agentInstallers).sort();
  const found = known.filter((name) => findTools(agentInstallers[name]?.program ?? name).length);
  if (!found.length)
    throw new Failure(
      `found none of ${known.join(", ")} on PATH; say where, with one of --agent NAME, --rig NAME and --town`,
    );
  const list = found.map((name, index) => `  ${index + 1}. ${name}\n`).join("");
  const scope = isForUser ? "all your projects" : "this project";
  const answer = await ask?.(
    `Found:\n${list}Set up which, for ${scope}? (numbers or names, "all", or Enter for none) `,
  );
  if (answer === undefined) {
    const commands = found.map((name) => `ast-lens install --agent ${name}${isForUser ? " --user" : ""}`);
    throw new Failure(`found ${found.join(", ")}, but no terminal to ask on; run ${commands.join(", or ")}`);
  }
  const chosen = (answer.toLowerCase().match(/[^\s,]+/g) ?? []).flatMap((word) => {
    if (word === "all") return found;
    const name = known.includes(word) ? word : found[Number(word) - 1];
    if (!name)
      throw new Failure(`${word} is not in the list, so nothing was changed; run ast-lens install again`);
    return name;
  });
  return [...new Set(chosen)];
}
