// Which of basedpyright's errors matter in code that it does not normally check, and which are certain.

import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { Range } from "../../../base/lines";
import { foldersAbove } from "../../../base/project";
import { withParser } from "../../../syntax/parser";
import { modulePath } from "../file-names";
import { ESSENTIAL_RULES } from "../project/environment";
import { type Layout, topLevelNames, typeshedFolder } from "../project/layout";

/** The rules about code that can fail when it runs. The rest are about style or the precision of types. */
const BREAKAGE =
  /^report(ArgumentType|AssignmentType|ReturnType|(Index|Operator)Issue|GeneralTypeIssues|AbstractUsage|Optional\w+)$/;
export const WRONG_ARGUMENTS =
  /^(Arguments? missing for|Expected (\d+ (more )?positional|no arguments)|No parameter named|Parameter ".*" is already assigned)/;
const STALE_EXPORT = /is specified in __all__/;
const PRECISION = /^report(ArgumentType|AssignmentType|ReturnType|Optional\w+)$/;
export const IGNORE_COMMENT = /#\s*(type|pyright):\s*ignore/;

export interface Finding {
  path: string;
  /** Undefined for an error that no setting controls. */
  rule: string | undefined;
  message: string;
}

export function isBreakage({ rule, message }: Finding): boolean {
  if (rule === "reportUnsupportedDunderAll") return STALE_EXPORT.test(message);
  return rule === undefined || ESSENTIAL_RULES.includes(rule) || BREAKAGE.test(rule);
}

/** Tells the project's modules, before or after the change, from third-party ones. */
export class OwnModules {
  private readonly topLevel: Set<string>;
  private readonly paths: Set<string>;
  private readonly packages: Set<string>;
  private readonly submodules: Set<string>;

  constructor(now: Layout, before: Layout) {
    const sources = [...now.sources, ...before.sources];
    this.topLevel = topLevelNames(
      sources,
      [now, before].flatMap(({ roots, added }) => [...roots, ...added]),
    );
    this.paths = new Set(sources.map(modulePath));
    this.packages = new Set(sources.filter((path) => path.endsWith("__init__.py")).map(modulePath));
    this.submodules = new Set(now.sources.map((path) => modulePath(path).split("/").slice(-2).join(".")));
  }

  has(module: string, importer: string): boolean {
    const [first = ""] = module.split(".");
    // A script imports its neighbours by their bare names.
    const isNeighbour = (folder: string): boolean =>
      !this.packages.has(folder) && this.paths.has(posix.join(folder, first));
    return first === "" || this.topLevel.has(first) || foldersAbove(importer).some(isNeighbour);
  }

  /** A submodule is an attribute of its package once any file has imported it. */
  isSubmodule(module: string, name: string): boolean {
    return this.submodules.has(`${module.split(".").at(-1)}.${name}`);
  }
}

/** The module that an import could not find, if that is the finding. */
export function moduleIn({ rule, message }: Omit<Finding, "path">): string | undefined {
  return rule === "reportMissingImports" ? message.split('"')[1] : undefined;
}

/** Whether it only says that a value may not fit an annotation, which Python does not mind. */
export function isAboutPrecision({ rule = "", message }: Finding): boolean {
  return (
    PRECISION.test(rule) ||
    /^(No overloads for|Cannot assign to attribute .* is not assignable)|for "None"/.test(message)
  );
}

/** The stubs leave out some real attributes, so this asks for a public name that is called and never set. */
function callsUnknownStandardName(module: string, name: string, text: string): boolean {
  const stem = join(typeshedFolder, "stdlib", ...module.split("."));
  const stub = [`${stem}.pyi`, join(stem, "__init__.pyi")].find((path) => existsSync(path));
  if (!stub || !/^[A-Za-z]\w*$/.test(name) || readFileSync(stub, "utf8").includes(name)) return false;
  return text.includes(`.${name}(`) && !new RegExp(`["']${name}["']|\\.${name}\\s*=`).test(text);
}

/** The exception that the code is certain to raise, if there is one. */
export function certainException(finding: Finding, text: string, own: OwnModules): RegExp | undefined {
  const { path, rule, message } = finding;
  const [, name = "", module] = /^"(.*)" is not a known attribute of module "(.*)"/.exec(message) ?? [];
  if (module !== undefined) {
    const isMissing = own.has(module, path)
      ? !own.isSubmodule(module, name)
      : callsUnknownStandardName(module, name, text);
    return isMissing ? /AttributeError/ : undefined;
  }
  if (rule === "reportUndefinedVariable" || rule === "reportUnboundVariable")
    return /NameError|UnboundLocalError/;
  if (rule === "reportMissingImports" || /is unknown import symbol/.test(message))
    return /ImportError|ModuleNotFoundError/;
  if (STALE_EXPORT.test(message)) return /^def __getattr__\b/m.test(text) ? undefined : /AttributeError/;
  return rule === "reportCallIssue" && WRONG_ARGUMENTS.test(message) ? /TypeError/ : undefined;
}

export interface Guard extends Range {
  /** The text that names the exceptions which are expected there. */
  expects: string;
}

/** The bodies of `try` and `with`, where code may fail on purpose, as under `pytest.raises(TypeError)`. */
export function guardsIn(text: string): Promise<Guard[]> {
  return withParser("python", (parse) =>
    parse(text)
      .descendantsOfType(["try_statement", "with_statement"])
      .flatMap((statement) => {
        const body = statement.childForFieldName("body");
        const heads = statement.namedChildren.map((child) =>
          child.type === "except_clause"
            ? child.firstNamedChild
            : child.type === "with_clause"
              ? child
              : null,
        );
        const expects = heads.map((head) => (head?.type === "block" ? "" : head?.text)).join();
        return body ? { start: body.startIndex, end: body.endIndex, expects } : [];
      }),
  );
}
