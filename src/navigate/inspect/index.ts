// `inspect`: what stands out in a folder, judged with the whole project in view.
import { statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { folderHolding, isUnder } from "../../base/project";
import { clean } from "../../outline/sanitise";
import { reasonByPath } from "../left-out";
import { Listing } from "../listing";
import type { Findings } from "./report";
import type { Report, Section } from "./sections";

export interface Request {
  root: string;
  /** Relative to `root`, as is what `shown` takes. */
  inside: string;
  shown(path: string): string;
  sections: Section[];
  limit: number;
}

/** A folder that the project ignores or vendors belongs to a project of its own. */
async function homeOf(root: string, inside: string): Promise<Listing> {
  const whole = new Listing(root);
  if (isUnder(inside, "")) return whole;
  const own = (await whole.paths).filter((path) => !reasonByPath(path));
  if (own.some((path) => isUnder(inside, path))) return whole;
  const target = join(root, inside);
  const folder = statSync(target).isDirectory() ? target : dirname(target);
  const home = folderHolding(folder, ["package.json", "pyproject.toml", "setup.py", "go.mod", "Cargo.toml"]);
  const isForeign = home?.startsWith(`${root}/`) && !own.some((path) => isUnder(relative(root, home), path));
  return new Listing(isForeign ? (home as string) : folder);
}

/** No report where the folder has no source. */
export async function inspect(request: Request): Promise<{ report?: Report; problems: string[] }> {
  const { root, sections, limit } = request;
  const home = await homeOf(root, request.inside);
  const inside = relative(home.root, join(root, request.inside));
  const found = await home.remember(["inspect", inside, sections, limit], async () =>
    (await import("./report")).findingsIn(home, inside, sections, limit),
  );
  const { report, skipped }: Findings = JSON.parse(JSON.stringify(found), (key, value) =>
    key === "path" ? request.shown(relative(root, join(home.root, value))) : value,
  );
  return { report, problems: skipped.map(({ path, reason }) => `${clean(path)}: not inspected: ${reason}`) };
}
