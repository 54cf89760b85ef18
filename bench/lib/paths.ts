import { join } from "node:path";

export const BENCH = join(__dirname, "..");
export const ROOT = join(BENCH, "..");
export const MODULES = join(BENCH, "node_modules");
export const PACKAGES = join(BENCH, ".packages");
export const AST_LENS = join(ROOT, "bin", "ast-lens");
export const OUTLINE = join(ROOT, "bin", "outline");
export const HOOK = join(ROOT, "hooks", "outline-on-read.sh");
