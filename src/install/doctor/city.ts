// Whether a city's set-up still fits its imports, its providers, its rigs and this version of the package.
import { messageOf } from "../../base/errors";
import { refreshCity } from "../gas-city";
import { cityAround } from "../gas-city/city";
import { applySetup } from "../setup";
import type { Finding } from "./finding";

export async function cityFindings(cwd: string): Promise<Finding[]> {
  const root = cityAround(cwd);
  const name = `city in ${root}`;
  try {
    const setup = root && (await refreshCity(root));
    if (!setup) return [];
    const { changed } = await applySetup(setup, true);
    if (!changed.length) return [{ name, status: "ok", detail: "its set-up is up to date" }];
    const detail = `these are out of date: ${changed.join(", ")}`;
    return [
      { name, status: "problem", detail, fix: "run gc doctor --fix", apply: () => applySetup(setup, false) },
    ];
  } catch (error) {
    return [{ name, status: "problem", detail: messageOf(error) }];
  }
}
