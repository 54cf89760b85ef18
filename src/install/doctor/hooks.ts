// Sends a real Read, and a long shell result if that is switched on, through each installed hook.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { competingHook } from "../../agents/claude-hooks";
import { messageOf } from "../../base/errors";
import { decode } from "../../base/files";
import { packageRoot } from "../../base/folders";
import { run } from "../../base/processes";
import { projectRoot } from "../../base/project";
import { withScratchFolder } from "../../base/scratch";
import { settingsFor } from "../../base/settings";
import { agentInstallers, type HookProbe } from "../agents";
import { clientTooOld } from "../claude";
import { SHELL_FLAG } from "../client-parts";
import { ourCommands } from "../hook-entries";
import type { Finding } from "./finding";
import { hookSites, type Site } from "./hook-sites";

interface Trial {
  /** `cwd` is a scratch folder. */
  events(probe: HookProbe, cwd: string): object[];
  /** In the answers of a hook that works. */
  sign: string;
  passed: string;
  failed: string;
}

const READ: Trial = {
  events(probe, cwd) {
    const path = join(cwd, "sample.py");
    const content = Array.from(
      { length: 20 },
      (_, i) => `def step${i}(a):\n${"    a += lookup(a, 1) * 2\n".repeat(30)}`,
    ).join("");
    writeFileSync(path, content);
    return probe.eventsOfRead({ cwd, path, content });
  },
  sign: "L590–620",
  passed: "a Read gives an outline",
  failed: "a Read gives no outline",
};

const SHELL: Trial = {
  events: (probe, cwd) => [
    probe.eventOfShell({ cwd, command: "./build.sh", output: "building\n".repeat(900) }),
  ],
  sign: "ast-lens log ",
  passed: "a long shell result is shortened",
  failed: "a long shell result is not shortened",
};

/** A plugin does both jobs. Hook entries have a command for each. */
function trialsOf(command: string, probe: HookProbe): Trial[] {
  if (!command.includes(SHELL_FLAG)) return [READ];
  return probe.commandsIn ? [READ, SHELL] : [SHELL];
}

function passes(trial: Trial, command: string, probe: HookProbe, site: Site): Promise<boolean> {
  return withScratchFolder("doctor", async (cwd) => {
    const env = {
      AST_LENS_CACHE_DIR: cwd,
      AST_LENS_STATE_DIR: cwd,
      AST_LENS_HOOK: "replace",
      AST_LENS_THRESHOLD: "",
      AST_LENS_MIN_SAVING: "",
      BLACKRIM_DISABLE_OUTLINE_HOOK: "",
      ...(probe.projectVariable && { [probe.projectVariable]: site.project }),
      ...site.env,
    };
    let answers = "";
    for (const event of trial.events(probe, cwd)) {
      const input = JSON.stringify(event);
      answers += (await run("/bin/sh", ["-c", command], { cwd: site.project, env, input })).stdout;
    }
    return answers.includes(trial.sign);
  });
}

async function findingsAt(site: Site): Promise<Finding[]> {
  const { path } = site;
  const name = `hook in ${path}`;
  const probe = agentInstallers[site.client]?.probe;
  if (!probe || !existsSync(path)) return [];
  const findings: Finding[] = [];
  try {
    const obstacle = probe.obstacle?.(path);
    const text = decode(readFileSync(path));
    for (const command of probe.commandsIn?.(text, path) ?? ourCommands(text, path, site.owns))
      for (const trial of trialsOf(command, probe))
        findings.push(
          (await passes(trial, command, probe, site))
            ? {
                name,
                status: obstacle ? "note" : "ok",
                detail: obstacle ? `${trial.passed}, ${obstacle.detail}` : trial.passed,
                fix: obstacle?.fix,
              }
            : { name, status: "problem", detail: trial.failed, ...site.fixFor(command, text) },
        );
  } catch (error) {
    findings.push({ name, status: "problem", detail: messageOf(error) });
  }
  return findings;
}

async function settingsFinding(cwd: string): Promise<Finding> {
  const name = "settings";
  try {
    const { hook } = await settingsFor(cwd);
    const tooOld = hook === "replace" ? await clientTooOld() : undefined;
    if (tooOld) return { name, status: "note", detail: tooOld, fix: "upgrade it, or use the prepend mode" };
    const other = hook === "replace" ? competingHook("Read", projectRoot(cwd)) : undefined;
    if (other)
      return {
        name,
        status: "note",
        detail: `Claude Code gets no outlines, because a hook in ${other} also runs after a Read and may redact it`,
        fix: "if that hook changes no result, set AST_LENS_HOOK=replace",
      };
    return { name, status: hook === "off" ? "note" : "ok", detail: `the hook's mode is ${hook}` };
  } catch (error) {
    return { name, status: "problem", detail: messageOf(error) };
  }
}

export async function hookFindings(cwd: string): Promise<Finding[]> {
  const findings = [await settingsFinding(cwd)];
  for (const site of await hookSites(cwd)) findings.push(...(await findingsAt(site)));
  // The package's own hook passes whether or not any client loads it.
  const others = findings.filter(
    ({ name }) => name !== "settings" && !name.includes(join(packageRoot, "hooks")),
  );
  if (!others.length)
    findings.push({
      name: "clients",
      status: "note",
      detail: "none is set up for this project or user",
      fix: "run ast-lens install",
    });
  return findings;
}
