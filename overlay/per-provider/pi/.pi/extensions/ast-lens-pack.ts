// Written by ast-lens, for Gas City. It does nothing outside a city that has the pack.
import { join } from "node:path";
import { pathToFileURL } from "node:url";

export default async function astLens(client) {
  try {
    const path = join(process.env.GC_CITY, "packs/ast-lens/hooks/pi.mjs");
    return (await import(pathToFileURL(path).href)).default(client);
  } catch {
    return {};
  }
}
