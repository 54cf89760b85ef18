// The real packages that `op` is tried on. They are small, so that a full build takes a second or less.

export const OP_LANGUAGES = ["TypeScript", "JavaScript", "Python", "Go", "Rust"] as const;
export type OpLanguage = (typeof OP_LANGUAGES)[number];

export interface Package {
  language: OpLanguage;
  name: string;
  /** bench/package.json pins those from npm. */
  version?: string;
  /** The files that are changed and judged. */
  sources: RegExp;
  /** Those of `sources` that are tests. */
  tests?: RegExp;
  /** Published files that are left out, such as build output. */
  omit?: RegExp;
  /** Files that its build needs and its archive lacks. */
  extra?: Record<string, string>;
  /** npm packages that it and its tests load. */
  dependencies?: string[];
  /** Whether its tests run with vitest, which is then linked in. */
  usesVitest?: boolean;
}

const tsconfig = (lib: string[], options: object = {}): string =>
  JSON.stringify({
    compilerOptions: {
      strict: true,
      target: "es2020",
      lib,
      module: "preserve",
      moduleResolution: "bundler",
      allowImportingTsExtensions: true,
      types: [],
      skipLibCheck: true,
      noEmit: true,
      ...options,
    },
    include: ["src"],
  });

const TYPESCRIPT = {
  language: "TypeScript",
  sources: /^src\/.*(?<!\.d)\.ts$/,
  omit: /^dist|^mod\.ts$/,
} as const;
const JAVASCRIPT = {
  language: "JavaScript",
  sources: /^(index|(lib|test)\/.*)\.js$/,
  tests: /^test\//,
} as const;
const GO = { language: "Go", sources: /\.go$/, tests: /_test\.go$/ } as const;
const RUST = { language: "Rust", sources: /\.rs$/, tests: /^(tests|examples)\// } as const;

const toolz: Package = {
  language: "Python",
  name: "toolz",
  version: "1.0.0",
  sources: /^(toolz|tlz)\/.*\.py$/,
  tests: /\/tests\//,
};
const xmlparser: Package = { ...RUST, name: "xmlparser", version: "0.13.6" };

export const JUDGED: Package[] = [
  { ...TYPESCRIPT, name: "@msgpack/msgpack", extra: { "tsconfig.json": tsconfig(["esnext", "dom"]) } },
  {
    ...TYPESCRIPT,
    name: "immer",
    extra: {
      "tsconfig.json": tsconfig(["es2020"]),
      "src/process.d.ts": "declare const process: { env: Record<string, string | undefined> };\n",
    },
  },
  {
    ...JAVASCRIPT,
    name: "find-my-way",
    // These open ports, fail on Node 20, or need a process of their own.
    omit: /^test\/(server|shorthands|for-in-loop|issue-330)\.test\.js$/,
    dependencies: ["fast-deep-equal", "fast-querystring", "safe-regex2", "rfdc"],
  },
  { ...JAVASCRIPT, name: "@fastify/merge-json-schemas", dependencies: ["dequal"] },
  {
    language: "Python",
    name: "cachetools",
    version: "5.5.2",
    sources: /^(src|tests)\/.*\.py$/,
    tests: /^tests\//,
  },
  toolz,
  { ...GO, name: "github.com/google/uuid", version: "v1.6.0" },
  { ...GO, name: "gopkg.in/natefinch/lumberjack.v2", version: "v2.2.1" },
  xmlparser,
  { ...RUST, name: "version_check", version: "0.9.5" },
];

/** The one TypeScript package here whose archive has its tests. */
export const ZOD: Package = {
  language: "TypeScript",
  name: "zod",
  sources: /^src\/v3\/.*\.ts$/,
  tests: /\/tests\//,
  // The tests that are left out need other packages.
  omit: /^(?!src\/v3\/)|benchmarks|tests\/(language-server|standard-schema|string|object-in-es5)/,
  usesVitest: true,
  extra: {
    "package.json": '{ "type": "module" }',
    "tsconfig.json": tsconfig(["esnext", "dom"], { paths: { "zod/v3": ["./src/v3/index.ts"] } }),
    "vitest.config.mjs": `export default {
      cacheDir: process.env.BENCH_BUILD_DIR,
      resolve: { alias: { "zod/v3": import.meta.dirname + "/src/v3/index.ts" } },
      test: { isolate: false, maxWorkers: 1 },
    };`,
  },
};

export const TIMED = {
  rxjs: { ...TYPESCRIPT, name: "rxjs", omit: /^dist|^src\/tsconfig\./ },
  toolz,
  chi: { ...GO, name: "github.com/go-chi/chi/v5", version: "v5.2.1" },
  // Its benchmarks need a nightly compiler.
  regexSyntax: { ...RUST, name: "regex-syntax", version: "0.6.29", omit: /^benches\// },
  xmlparser,
} satisfies Record<string, Package>;
