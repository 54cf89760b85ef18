import { compilerFlags, HEADER, INCLUDABLE, unitsAffected } from "./c-family";
import type { Row } from "./row";

/** `path:line:column: error: message`, as most compilers write it. */
const USUAL = /^(?<path>.+?):(?<line>\d+):(?:(?<column>\d+):)? (?:fatal )?error: (?<message>.+)/gm;
const JVM_BUILD = /(^|\/)(pom\.xml|build\.gradle(\.kts)?|BUILD(\.bazel)?)$/;

const everyFile: Row["targets"] = (_workspace, _changed, readable) => readable;

function cFamily(language: "c" | "cpp", programs: Row["programs"], flags: string[]): Row {
  return {
    language,
    programs,
    howToInstall: "install GCC or Clang",
    level: "types",
    args: (run) => ["-fsyntax-only", ...flags, ...compilerFlags(run), ...run.files],
    errors: USUAL,
    stopsAfter: /No such file or directory|file not found|too many errors/,
    reads: INCLUDABLE,
    inputs: HEADER,
    targets: (workspace, changed, readable) => unitsAffected(language, workspace, changed, readable),
  };
}

export const rows: Row[] = [
  cFamily(
    "c",
    ["cc", "gcc", "clang"],
    ["-xc", "-Werror=implicit-function-declaration", "-Werror=implicit-int"],
  ),
  cFamily("cpp", ["c++", "g++", "clang++"], ["-xc++", "-std=gnu++20"]),
  {
    language: "java",
    programs: ["javac"],
    versionArguments: ["-version"],
    howToInstall: "install a JDK",
    level: "types",
    args: ({ files, output }) => [
      ...["-J-Duser.language=en", "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-proc:none", "-nowarn"],
      ...["-Xmaxerrs", "100000", "-XDshould-stop.ifError=FLOW", "-d", output, ...files],
    ],
    errors: /^(?<path>.+?):(?<line>\d+): error: (?<message>.+)(?:\n.*\n.*\^\n\s+symbol: +(?<detail>.+))?/gm,
    stopsAfter: /expected$|^illegal (start|character)|^reached end of file|^unclosed|^not a statement/,
    reads: /(?<!module-info)\.java$/,
    targets: everyFile,
    isWholeProgram: true,
    libraries: {
      manifest: JVM_BUILD,
      missing: /^package \S+ does not exist/,
      doubtful: /does not exist|^cannot find symbol|does not override/,
    },
  },
  {
    language: "kotlin",
    programs: ["kotlinc"],
    versionArguments: ["-version"],
    howToInstall: "install the Kotlin compiler",
    level: "types",
    args: ({ files, output }) => ["-nowarn", "-d", output, ...files],
    errors: USUAL,
    stopsAfter: /^(syntax error|expecting)/i,
    reads: /(?<!module-info)\.(kt|java)$/,
    targets: everyFile,
    isWholeProgram: true,
    libraries: {
      manifest: JVM_BUILD,
      missing: /^unresolved reference/i,
      doubtful: /^(?!syntax error|expecting)/i,
    },
  },
  {
    language: "scala",
    programs: ["scalac"],
    versionArguments: ["-version"],
    howToInstall: "install the Scala compiler",
    level: "syntax",
    args: ({ files, output }) => ["-Ystop-after:parser", "-d", output, ...files],
    errors:
      /^(?:-- .*Error: )?(?<path>\S.*?):(?<line>\d+):(?:\d+ -*\n(?:.*\n){2}\s*\|| error:)\s*(?<message>.+)/gm,
  },
  {
    language: "csharp",
    programs: ["mcs"],
    howToInstall: "install Mono",
    level: "syntax",
    args: ({ files }) => ["--parse", "-unsafe", "-langversion:latest", ...files],
    errors: /^(?<path>.+?)\((?<line>\d+),(?<column>\d+)\): error (?<message>.+)/gm,
  },
  {
    language: "swift",
    programs: ["swiftc"],
    howToInstall: "install Swift",
    level: "syntax",
    args: ({ files }) => ["-frontend", "-parse", ...files],
    errors: USUAL,
  },
  {
    language: "zig",
    programs: ["zig"],
    versionArguments: ["version"],
    howToInstall: "install Zig",
    level: "syntax",
    args: ({ files }) => ["ast-check", ...files],
    errors: USUAL,
    stopsAfter: /^expected|^invalid/,
  },
  {
    language: "solidity",
    programs: ["solc"],
    howToInstall: "install solc",
    level: "syntax",
    args: ({ files }) => ["--stop-after", "parsing", "--no-color", ...files],
    errors: /Error: (?<message>.+)\n\s*--> (?<path>.+?):(?<line>\d+):(?<column>\d+)/g,
  },
  {
    language: "ruby",
    programs: ["ruby"],
    howToInstall: "install Ruby",
    level: "syntax",
    args: ({ files }) => ["--disable-gems", "-W0", "-c", ...files],
    errors: /^.+?:(?<line>\d+): (?<message>.+)/gm,
  },
  {
    language: "php",
    programs: ["php"],
    howToInstall: "install PHP",
    level: "syntax",
    args: ({ files }) => ["-n", "-l", ...files],
    errors: /error: +(?<message>.+) in .+ on line (?<line>\d+)/g,
  },
  {
    language: "lua",
    programs: ["luac", "luac5.4", "luac5.3", "luac5.1"],
    versionArguments: ["-v"],
    howToInstall: "install Lua",
    level: "syntax",
    args: ({ files }) => ["-p", ...files],
    errors: /:(?<line>\d+): (?<message>.+)/g,
  },
  {
    language: "perl",
    programs: ["perl"],
    howToInstall: "install Perl",
    level: "syntax",
    args: ({ files, copied }) => [
      ...new Set([
        "-I.",
        ...copied.flatMap((path) => /^(.*\/)?lib\//.exec(path)?.[0].replace(/^/, "-I") ?? []),
      ]),
      ...["-c", ...files],
    ],
    errors: /^(?<message>.+?) at (?<path>.+?) line (?<line>\d+)/gm,
    stopsAfter: /^(syntax error|BEGIN failed|Missing right curly|Can't find string)/,
    reads: /\.p[lm]$/,
    runsCode: true,
  },
  {
    language: "bash",
    programs: ["bash"],
    howToInstall: "install Bash",
    level: "syntax",
    args: ({ files }) => ["--norc", "-O", "extglob", "-n", ...files],
    errors: /: line (?<line>\d+): (?<message>[^`\n].*)/g,
  },
  // The next two are for scripts without an extension, which the type checkers do not take.
  {
    language: "python",
    programs: ["python3"],
    howToInstall: "install Python",
    level: "syntax",
    args: ({ files }) => [
      "-I",
      "-c",
      "import sys; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')",
      ...files,
    ],
    errors: /File "\.\/.*", line (?<line>\d+)\n(?: .*\n)*(?<message>\w+Error.*)/g,
  },
  {
    language: "javascript",
    programs: ["node"],
    howToInstall: "install Node",
    level: "syntax",
    args: ({ files }) => ["--check", ...files],
    errors: /^.+:(?<line>\d+)\n(?:.*\n)*?(?<message>SyntaxError.*)/gm,
  },
];
