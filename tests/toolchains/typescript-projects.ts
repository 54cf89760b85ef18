// Project layouts that the TypeScript tests share.
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { Inconclusive } from "../../src/base/errors";
import { Session } from "../../src/base/session";
import { gate } from "../../src/gate/gate";
import { workspaceAfter } from "../ops/planning";
import "./typescript-compiler";
import { repository } from "../support/ops";

/** The small library keeps each program quick to load. */
export const tsconfig = (options = {}, rest = {}) =>
  JSON.stringify({ compilerOptions: { strict: true, lib: ["es5"], ...options }, ...rest });

/** A value `{ link }` stands for a symlink to that path. */
export function layout(files) {
  const entries = Object.entries(files);
  const dir = repository(Object.fromEntries(entries.filter(([, value]) => typeof value === "string")));
  for (const [path, { link }] of entries.filter(([, value]) => typeof value !== "string")) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    symlinkSync(link.startsWith("/") ? link : join(dir, link), join(dir, path));
  }
  return dir;
}

/** "accepted", the errors, or why neither can be told. `project` is a folder or its files. */
export async function outcomeOf(project, changes) {
  const workspace = workspaceAfter(typeof project === "string" ? project : layout(project), changes);
  const session = new Session();
  try {
    const { errors, warnings } = await gate({ workspace, session }, { isExecuting: false });
    const found = errors.map(({ path, line, code }) => `${path}:${line} ${code}`);
    return found.join(", ") || ["accepted", ...warnings].join("; ");
  } catch (error) {
    if (error instanceof Inconclusive)
      return `cannot tell: ${error.message.replace(/, or pass --check .CMD.*/, "")}`;
    throw error;
  } finally {
    await session.close();
  }
}

export const scale = "export function scale(n: number, by: number) { return n * by; }\n";
const user = (from) => `import { scale } from "${from}";\nexport const x: number = scale(1, 2);\n`;

const siblings = (manifest, options = {}, appConfig = {}) => ({
  ".gitignore": "dist\nnode_modules\n",
  "lib/package.json": JSON.stringify({ name: "@my/lib", ...manifest }),
  "lib/tsconfig.json": tsconfig(options, { include: ["src"] }),
  "lib/src/index.ts": 'export { scale } from "./a";\n',
  "lib/src/a.ts": scale,
  "lib/dist/index.d.ts": "export declare function scale(n: number, by: number): number;\n",
  "app/package.json": '{ "dependencies": { "@my/lib": "*" } }',
  "app/tsconfig.json": tsconfig({ rootDir: "." }, appConfig),
  "app/use.ts": user("@my/lib"),
});
const linked = { "node_modules/@my/lib": { link: "lib" } };
const built = { types: "dist/index.d.ts" };

/** In each, `lib/src/a.ts` declares `scale` and `app/use.ts` calls it. */
export const layouts = {
  "no config": { "lib/src/a.ts": scale, "app/use.ts": user("../lib/src/a") },
  "a file outside the config": {
    "tsconfig.json": tsconfig({ paths: { "@/*": ["./lib/src/*"] } }, { include: ["lib"] }),
    "lib/src/a.ts": scale,
    "app/use.ts": user("@/a"),
  },
  "tests with their own config": {
    "tsconfig.base.json": tsconfig(),
    "tsconfig.json": '{ "extends": "./tsconfig.base.json", "include": ["lib"] }',
    "tsconfig.test.json": '{ "extends": "./tsconfig.base.json", "include": ["app"] }',
    "lib/src/a.ts": scale,
    "app/use.ts": user("../lib/src/a"),
  },
  "a solution": {
    "tsconfig.json": '{ "files": [], "references": [{ "path": "lib" }, { "path": "app/build.json" }] }',
    "lib/tsconfig.json": tsconfig({ composite: true, outDir: "out" }),
    "app/build.json": tsconfig({ composite: true }, { references: [{ path: "../lib" }] }),
    "lib/src/a.ts": scale,
    "app/use.ts": user("../lib/src/a"),
  },
  "a legacy config": {
    "tsconfig.json": JSON.stringify({
      compilerOptions: {
        baseUrl: "lib",
        target: "es5",
        module: "amd",
        moduleResolution: "node",
        importsNotUsedAsValues: "remove",
      },
    }),
    "lib/src/a.ts": scale,
    "app/use.ts": `${user("src/a")}export function untyped(a) { return a; }\n`,
  },
  "a sibling built by tsc": { ...siblings(built, { outDir: "dist", rootDir: "src" }), ...linked },
  "a referenced sibling": {
    ...siblings(
      built,
      { outDir: "dist", rootDir: "src", composite: true },
      { references: [{ path: "../lib" }] },
    ),
    ...linked,
  },
  "a bundled sibling that is not installed": siblings({
    exports: { ".": { import: "./dist/esm/index.mjs" } },
  }),
  "a sibling with its own aliases": {
    ...siblings(built, { paths: { "~/*": ["./src/*"] } }),
    ...linked,
    "lib/src/index.ts": 'export { scale } from "~/a";\n',
  },
  "a deep import of built files": {
    ...siblings(built, { outDir: "dist" }),
    ...linked,
    "app/use.ts": user("@my/lib/dist/a.js"),
  },
};
