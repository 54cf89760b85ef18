// Which errors prove that code is broken, where the project does not run the checker or lacks its packages.
import { isBuiltin } from "node:module";
import { posix } from "node:path";
import * as ts from "typescript/ast";
import { type Diagnostic as CompilerError, SymbolFlags } from "typescript/async";
import type { Gap } from "../../../base/errors";
import { holds } from "../../../base/lines";
import { groupBy, remembered } from "../../../base/maps";
import { relativeWithin } from "../../../base/project";
import { escapeRegExp } from "../../../base/text";
import { packageNameOf } from "../entry-points";
import { JAVASCRIPT, SOURCE } from "../file-names";
import { ancestorOf, isRequireCall, isTestedFor } from "../nodes";
import type { Programs, Unit } from "../project/programs";
import { isLibraryName } from "../rename/library-names";
import { isCalled } from "../rename/untyped-members";
import {
  EARLY_ERRORS,
  HOST_GLOBAL,
  isImplicitAny,
  MISSING_LIBRARY,
  MISSING_TYPES,
  NEEDS_EXTENSION,
  quotedIn,
  SLOPPY_GRAMMAR,
  UNRESOLVED_EXPORT,
  UNRESOLVED_MEMBER,
  UNRESOLVED_MODULE,
  UNRESOLVED_NAME,
  UNTYPED_JSX,
  UNTYPED_MODULE,
  WRONG_ARGUMENTS,
} from "./error-codes";
import { gapInConfig, gapInGlobals, gapInImport, gapInPackages, PACKAGE_NAME } from "./gaps";

export type Certainty = "certain" | "uncertain" | "noError";

const WRONG_PRIMITIVE = /^Argument of type '(string|number|boolean)' .* type '(string|number|boolean)'/;
/** The language's own objects, whose members no host adds to. */
const BUILT_IN_TYPE = /on type '(Math|JSON|(Object|Array|String|Number|Promise|Date|Symbol)Constructor)'/;

/** Their inferred type may be wrong, so only a near miss counts. */
const MISSPELT_ON_VALUE = /on type '(.*\[\]|string|number|RegExp|(Map|Set|Promise)<.*>)'\. Did you mean/;
const isOnBuiltIn = ({ text }: CompilerError): boolean =>
  BUILT_IN_TYPE.test(text) || MISSPELT_ON_VALUE.test(text);

/** The `a` of `* as a` and of `a = require(…)`. */
const MODULE_NAME = /\*\s*as\s+([\p{ID_Continue}$]+)|require(?<=([\p{ID_Continue}$]+)\s*=\s*require)/gu;
const RECEIVER = /(?<=([\p{ID_Continue}$]+)\??)\.$/u;
/** The start of a line of JSDoc, up to some point after its tag. */
const IN_DOC_TAG = /^\s*(\/\*)?\*\s*@\w((?!\*\/|\$\{).)*$/;

const BARE_IMPORT = /^(import|export|\}).* from ["'](\.\.?\/)+[^"'.]*["']/m;

/** Past this, a line is minified code. */
const MAX_COLUMN = 500;

export class Judge {
  private readonly byFile: Map<string | undefined, CompilerError[]>;
  private readonly files = new Map<string, Promise<ts.SourceFile | undefined>>();
  private readonly rejectedPackages = new Map<string, boolean>();
  private readonly texts = new Map<string, string>();
  private readonly moduleNames = new Map<string, Set<string | undefined>>();

  constructor(
    private readonly programs: Programs,
    private readonly unit: Unit,
    errors: CompilerError[],
  ) {
    const unresolved = errors.filter(({ code }) => UNRESOLVED_NAME.has(code) || UNRESOLVED_MODULE.has(code));
    this.byFile = groupBy(unresolved, ({ fileName }) => fileName);
  }

  async certaintyOf(error: CompilerError): Promise<Certainty> {
    const path = error.fileName && relativeWithin(this.programs.workspace.root, error.fileName);
    if (!path || !SOURCE.test(path)) return "certain";
    if (NEEDS_EXTENSION.has(error.code) && this.rejectsStyleOf(path)) return "noError";
    if (this.unit.config) return "certain";
    const name = quotedIn(error);
    const isHostName = UNRESOLVED_NAME.has(error.code) && HOST_GLOBAL.test(name);
    if (isHostName || MISSING_TYPES.has(error.code))
      return this.lostDeclaration(name, path) ? "certain" : "noError";
    if (UNRESOLVED_MODULE.has(error.code)) {
      const certainty = this.ofImport(name, path);
      return certainty === "uncertain" && (await this.isUnknownPackage(error, path)) ? "certain" : certainty;
    }
    return JAVASCRIPT.test(path) ? this.inJavaScript(error, path) : "certain";
  }

  /** Whether this config only borrows the file's package, and already rejects the way that it writes imports. */
  private rejectsStyleOf(path: string): boolean {
    const { workspace, packages } = this.programs;
    const { config, checks, owns } = this.unit;
    const folder = packages.folderOf(path);
    if (!config || owns.has(path) || packages.folderOf(config.path) === folder) return false;
    return remembered(this.rejectedPackages, folder, () =>
      [...checks].some(
        (each) => packages.folderOf(each) === folder && BARE_IMPORT.test(workspace.original.read(each) ?? ""),
      ),
    );
  }

  /** All errors are judged at once, and each would fetch its own copy of a tree that is still on its way. */
  private async sourceFile(name: string): Promise<ts.SourceFile> {
    return (await remembered(this.files, name, () =>
      this.unit.project.program.getSourceFile(name),
    )) as ts.SourceFile;
  }

  /** What is missing, if the error itself says so. */
  gapOf(error: CompilerError): Gap | undefined {
    const { programs, unit } = this;
    const { code } = error;
    const path =
      (error.fileName && relativeWithin(programs.workspace.root, error.fileName)) || unit.config?.path;
    if (!path) return undefined;
    const inConfig = gapInConfig(programs, unit);
    if (inConfig) return inConfig;
    const name = quotedIn(error);
    if (UNRESOLVED_MODULE.has(code) || code === UNTYPED_MODULE)
      return gapInImport(programs, unit, name, path);
    if (UNTYPED_JSX.has(code)) return gapInPackages(programs, path);
    const isHostName = UNRESOLVED_NAME.has(code) && (HOST_GLOBAL.test(name) || name in globalThis);
    const isGlobal = isHostName || MISSING_TYPES.has(code) || MISSING_LIBRARY.has(code) || code === 2688;
    return isGlobal && !this.lostDeclaration(name, path) ? gapInGlobals(programs, unit, path) : undefined;
  }

  /** Whether the change took away the file's own `expect` or `test`, for which no host need stand in. */
  private lostDeclaration(name: string, path: string): boolean {
    if (!/^\w+$/.test(name) || name in globalThis) return false;
    const { workspace } = this.programs;
    const declaration = new RegExp(`^(const|let|var|function|import)\\s+(\\{[^}]*)?\\b${name}\\b`, "m");
    return (
      declaration.test(workspace.original.read(path) ?? "") && !declaration.test(workspace.read(path) ?? "")
    );
  }

  private ofImport(specifier: string, path: string): Certainty {
    if (isBuiltin(specifier)) return "noError";
    if (specifier.startsWith(".")) {
      // A style sheet, an image or an addon: a bundler or Node loads it.
      const target = posix.join(posix.dirname(path), specifier.replace(/\?.*/, ""));
      const exists = ["", ".json", ".node", ".vue"].some((ending) =>
        this.programs.workspace.exists(target + ending),
      );
      return exists ? "noError" : "certain";
    }
    const aliases = Object.keys(this.unit.project.program.getCompilerOptions().paths ?? {});
    const isAlias = aliases.some((alias) =>
      alias.endsWith("/*") ? specifier.startsWith(alias.slice(0, -1)) : alias === specifier,
    );
    const isAsset = /\.\w+$/.test(specifier) && !SOURCE.test(specifier);
    return (isAlias || specifier.startsWith("#")) && !isAsset ? "certain" : "uncertain";
  }

  /** Where packages are installed, one that is not, and that no file has ever named, is no bundler's alias. */
  private async isUnknownPackage(error: CompilerError, path: string): Promise<boolean> {
    const { packages, workspace } = this.programs;
    const name = packageNameOf(quotedIn(error));
    const declared = Object.keys(packages.dependenciesOf(path));
    if (!workspace.changed.includes(path) || !PACKAGE_NAME.test(name)) return false;
    if (declared.includes(name) || packages.installed(name, path)) return false;
    if (!declared.some((each) => packages.installed(each, path))) return false;
    const file = await this.sourceFile(error.fileName as string);
    const node = ts.getTokenAtPosition(file, error.pos);
    const isOptional = (each: ts.Node): each is ts.Node => ts.isBlock(each) || ts.isJSDoc(each);
    if (ancestorOf(node, isOptional)) return false;
    const { original } = workspace;
    const quoted = new RegExp(`["']${name}["'/]|\\b${name}:`);
    return !(await original.filesContaining(name)).some((each) => quoted.test(original.read(each) ?? ""));
  }

  /** A call such as `Object.kyes(…)`, unless the project may supply that member or allows for its absence. */
  private async isUnknownBuiltIn(name: ts.Node, error: CompilerError): Promise<boolean> {
    if (!isOnBuiltIn(error) || !isCalled(name) || isTestedFor(name)) return false;
    const { workspace } = this.programs;
    const text = name.getText();
    const word = escapeRegExp(text);
    const supplies = new RegExp(`(?<![.\\w$])${word}\\b|\\.${word}\\s*=`);
    const files = await workspace.filesContaining(text);
    if (files.some((path) => supplies.test(workspace.read(path) ?? ""))) return false;
    return !(await isLibraryName(this.programs, text));
  }

  private async inJavaScript(error: CompilerError, path: string): Promise<Certainty> {
    const { code } = error;
    if (isImplicitAny(code)) return "noError";
    const isGrammar = code < 2000 && !SLOPPY_GRAMMAR.has(code);
    const kinds = [UNRESOLVED_NAME, UNRESOLVED_EXPORT, UNRESOLVED_MEMBER, WRONG_ARGUMENTS, EARLY_ERRORS];
    if (!isGrammar && !kinds.some((codes) => codes.has(code))) return "uncertain";
    if (this.isPlainlyUncertain(error, path)) return "uncertain";
    const file = await this.sourceFile(error.fileName as string);
    const node = ts.getTokenAtPosition(file, error.pos);
    if (ancestorOf(node, ts.isJSDoc)) return "uncertain";
    if (WRONG_ARGUMENTS.has(code)) return this.ofCall(error, node);
    if (UNRESOLVED_NAME.has(code)) return this.ofName(error, path, file.text);
    if (UNRESOLVED_MEMBER.has(code))
      return (await this.isReadFromModule(node)) || (await this.isUnknownBuiltIn(node, error))
        ? "certain"
        : "uncertain";
    // Scripts that never run together still share one global scope here.
    const isScript = !file.externalModuleIndicator && !file.commonJsModuleIndicator;
    const isElsewhere = error.relatedInformation?.some(({ fileName }) => fileName !== error.fileName);
    return isScript && isElsewhere ? "noError" : "certain";
  }

  /** Unchecked code has thousands of errors. Most need no syntax tree, which is slow to fetch. */
  private isPlainlyUncertain(error: CompilerError, path: string): boolean {
    const text = remembered(this.texts, path, () => this.programs.workspace.read(path) ?? "");
    const column = error.startPosition?.character ?? 0;
    const before = column < MAX_COLUMN ? text.slice(error.pos - column, error.pos) : "";
    if (IN_DOC_TAG.test(before)) return true;
    if (!UNRESOLVED_MEMBER.has(error.code) || isOnBuiltIn(error)) return false;
    const modules = remembered(
      this.moduleNames,
      path,
      () => new Set([...text.matchAll(MODULE_NAME)].flatMap((match) => match.slice(1))),
    );
    const receiver = RECEIVER.exec(before)?.[1];
    return receiver ? !modules.has(receiver) : !modules.size && !text.includes("require");
  }

  /** A file may expect a global: it says so, tests for it, or already used it. */
  private ofName(error: CompilerError, path: string, text: string): Certainty {
    const name = quotedIn(error);
    const word = `(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`;
    if (
      new RegExp(
        `typeof ${word}|/\\*\\s*globals?\\s[^*]*${word}|(global|globalThis|window)\\.${word}\\s*=[^=]`,
      ).test(text)
    )
      return "noError";
    const written = this.programs.workspace.writtenRanges(path);
    const isOldUse = (other: CompilerError): boolean =>
      quotedIn(other) === name && !written.some((range) => holds(range, other.pos));
    return written.length && this.byFile.get(error.fileName)?.some(isOldUse) ? "uncertain" : "certain";
  }

  private async isReadFromModule(name: ts.Node): Promise<boolean> {
    const { parent } = name;
    if (!ts.isPropertyAccessExpression(parent)) return false;
    if (ts.isBinaryExpression(parent.parent) && parent.parent.left === parent) return false;
    const { expression } = parent;
    if (isRequireCall(expression)) return expression.getText().includes("./");
    const { checker } = this.unit.project;
    const symbol = ts.isIdentifier(expression) ? await checker.getSymbolAtLocation(expression) : undefined;
    if (!symbol || !(symbol.flags & SymbolFlags.Alias)) return false;
    const declaration = await symbol.declarations[0]?.resolve(this.unit.project);
    if (!declaration || !(ts.isNamespaceImport(declaration) || ts.isVariableDeclaration(declaration)))
      return false;
    const target = await checker.getAliasedSymbol(symbol);
    const isPlain = !(target.flags & (SymbolFlags.Function | SymbolFlags.Class | SymbolFlags.Variable));
    return isPlain && target.declarations.some(({ path }) => !path.includes("/node_modules/"));
  }

  private async ofCall(error: CompilerError, node: ts.Node): Promise<Certainty> {
    const { project } = this.unit;
    // The error lies on an argument or on the callee, and either can itself be a call.
    const call = ancestorOf(node, (each): each is ts.CallExpression => {
      if (!ts.isCallExpression(each) && !ts.isNewExpression(each)) return false;
      const isWholeArgument = ts.isCallOrNewExpression(each.parent) && each.parent.expression !== each;
      return (
        each.end >= error.end && !(isWholeArgument && each.getStart() === error.pos && each.end === error.end)
      );
    });
    const handle = call && (await project.checker.getResolvedSignature(call)).declaration;
    if (handle?.path.includes("/node_modules/")) return "uncertain";
    if (handle) await this.sourceFile(handle.path);
    const callee = await handle?.resolve(project);
    if (!callee) return "uncertain";
    if (!JAVASCRIPT.test(callee.getSourceFile().fileName)) return "certain";
    if (/\barguments\b/.test(callee.getText())) return "noError";
    const [, least, given] = /(\d+)(?:-\d+)? arguments, but got (\d+)/.exec(error.text) ?? [];
    if (Number(given) > Number(least)) return "certain";
    const statement = ancestorOf(callee, (each): each is ts.Node => Boolean(each.jsDoc?.length));
    const isTyped = statement?.jsDoc?.some((doc) => /@param\s*\{/.test(doc.getText()));
    // Nothing has ever checked these comments, and those about objects are often out of date.
    if (isTyped) return given || WRONG_PRIMITIVE.test(error.text) ? "certain" : "uncertain";
    // All that is known of an untyped parameter is its default value.
    return "noError";
  }
}
