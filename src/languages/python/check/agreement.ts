// Which of basedpyright's type errors hold for a project that does not run it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Range } from "../../../base/lines";
import { remembered } from "../../../base/maps";
import { linesOf, wordOffsets } from "../../../base/places";
import { escapeRegExp } from "../../../base/text";
import type { Workspace } from "../../../base/workspace";
import { codeIn, rangeOf } from "../../../syntax/nodes";
import { withParser } from "../../../syntax/parser";
import { typeshedFolder } from "../project/layout";
import type { Finding } from "./certainty";

const MISSING_MEMBER =
  /^Cannot access attribute "(.+?)" for class "(?:type\[)?(\w+).*Attribute "\1" is unknown/;
/** Where these appear, basedpyright has inferred a type for which mypy has `Any` or another one. */
const INFERRED = /\b(Any|Unknown|object)\b|@|<subclass|\btype\[/;
/** mypy lets an override rename its parameters, and has its own rules for decorated ones. */
const LAX_OVERRIDE = /name mismatch|base parameter is not position-only|property|overload/i;
/** mypy judges these in its own way, as it does the attributes of a module. */
const OWN_RULES = /^report(CallIssue|UnboundVariable|UnsupportedDunderAll)$/;
const PLAIN_BASES =
  /^(object|ABC|Generic|Protocol|NamedTuple|(Int|Str)?(Enum|Flag)|\w*(Error|Exception)|dict|list|set|tuple|str|int)$/;
const STANDARD_STUBS = ["builtins.pyi", "typing.pyi", "pathlib/__init__.pyi"];

/** The functions that mypy skips unless it is told otherwise. */
export function unannotatedIn(text: string): Promise<Range[]> {
  return withParser("python", (parse) =>
    parse(text)
      .descendantsOfType("function_definition")
      .filter((node) => !node.childForFieldName("return_type"))
      .filter(
        (node) => !codeIn(node.childForFieldName("parameters")).some(({ type }) => type.startsWith("typed")),
      )
      .map(rangeOf),
  );
}

/** For `self.mode = mode`, basedpyright infers `str` where mypy keeps the parameter's literal type. */
export function isWidenedAttribute({ message }: Finding, code: string): boolean {
  return (
    /\.\w+$/.test(code) &&
    /"(str|int|bytes|bool)" is not assignable to (return )?type "Literal\[/.test(message)
  );
}

export class Agreement {
  private readonly memo = new Map<string, boolean>();
  private standard: string[] | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly sources: string[],
  ) {}

  /** For a finding in code that mypy checks: whether mypy makes it too. */
  isSharedByMypy({ path, rule, message }: Finding): boolean {
    const [, member, owner = ""] = MISSING_MEMBER.exec(message) ?? [];
    if (member) return owner !== "object" && this.isKnownType(owner) && !this.isProbed(path, member);
    if (rule === "reportIncompatibleMethodOverride") return !LAX_OVERRIDE.test(message);
    if (OWN_RULES.test(rule ?? "") || message.includes("known attribute of module")) return false;
    const [summary = ""] = message.split("; ");
    const types = Array.from(summary.matchAll(/(?:[Tt]ypes?|class|and) "(.*?)"(?= |$)/g), ([, type = ""]) =>
      type.replace(/Literal\[.*?\]/g, ""),
    );
    const names = types.flatMap((type) => type.match(/\b_*[A-Z]\w*/g) ?? []);
    // Of a library without types, basedpyright reads the code, and mypy does not.
    return (
      !INFERRED.test(types[0] ?? "") &&
      !/@|Unknown/.test(types.join()) &&
      names.every((name) => name === "None" || this.isKnownType(name))
    );
  }

  /** Whether the finding is of a member that a class of the project lacks, and that no code could give it. */
  isMissingEverywhere({ path, message }: Finding): boolean {
    const [, member, owner = ""] = MISSING_MEMBER.exec(message) ?? [];
    if (
      !member ||
      member.startsWith("__") ||
      this.isProbed(path, member) ||
      !remembered(this.memo, `class ${owner}`, () => this.isPlainClass(owner))
    )
      return false;
    const name = escapeRegExp(member);
    const binding = `\\b(def|class) ${name}\\b|(?<!\\w)${name}\\s*(,[\\w\\s.,]*)?(:(?!\\s*$)|=(?!=))|["']${name}["']`;
    return !this.isInProject(binding, member);
  }

  /** Whether the finding is of a name such as `_Till__x`, which `Till` has and basedpyright does not know. */
  isMangled({ message }: Finding): boolean {
    const [, owner, member] = /^Cannot \w+ (?:to )?attribute "_(\p{IDC}+?)(__\p{IDC}+)"/u.exec(message) ?? [];
    if (!owner || !member) return false;
    const header = new RegExp(`\\bclass _*${owner}(?!\\p{IDC})`, "u");
    return this.texts(member).some((text) => header.test(text) && wordOffsets(text, member).length > 0);
  }

  private isProbed(path: string, member: string): boolean {
    return new RegExp(`\\bhasattr\\(.*["']${escapeRegExp(member)}["']`).test(
      linesOf(this.workspace, path).text,
    );
  }

  /** Those that hold `word`. A pattern is far slower to search for. */
  private texts(word: string): string[] {
    return this.sources
      .map((path) => linesOf(this.workspace, path).text)
      .filter((text) => text.includes(word));
  }

  private isInProject(source: string, word: string): boolean {
    const pattern = new RegExp(source, "m");
    return remembered(this.memo, source, () => this.texts(word).some((text) => pattern.test(text)));
  }

  private isKnownType(name: string): boolean {
    const declaration = `\\bclass ${name}\\b|^(type )?${name}\\b.*[:=]`;
    this.standard ??= STANDARD_STUBS.map((stub) =>
      readFileSync(join(typeshedFolder, "stdlib", stub), "utf8"),
    );
    return (
      this.standard.some((text) => new RegExp(declaration, "m").test(text)) ||
      this.isInProject(declaration, name)
    );
  }

  /** Neither it nor a base comes from a library or sets members by computed names, as a database's models do. */
  private isPlainClass(name: string, seen: string[] = []): boolean {
    const header = new RegExp(`^[ \\t]*class ${name}\\b(?:\\[.*?\\])?(?:\\(([^)]*)\\))?`, "gm");
    const declarations = this.texts(`class ${name}`).flatMap((text) =>
      Array.from(text.matchAll(header), ([, bases = ""]) => ({ text, bases })),
    );
    const isPlainBase = (base: string): boolean =>
      PLAIN_BASES.test(base) || (!seen.includes(base) && this.isPlainClass(base, [...seen, name]));
    return (
      declarations.length > 0 &&
      declarations.every(
        ({ text, bases }) =>
          !/\bsetattr\((self|cls)\b|\b(self|cls)\.__dict__/.test(text) &&
          (bases.replace(/\[.*\]|\w+\./gs, "").match(/\w+/g) ?? []).every(isPlainBase),
      )
    );
  }
}
