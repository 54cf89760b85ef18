// The classic language service over one file and its imports. Only extract-function loads TypeScript 6.
import { dirname, relative } from "node:path";
import ts from "typescript6";
import type { Workspace } from "../../../base/workspace";

export interface Service {
  file: ts.SourceFile;
  checker: ts.TypeChecker;
  isTyped: boolean;
  /** How many errors the file has with this text. The nodes and the checker above stay as they were. */
  errorsWith(text: string): number;
}

export function serviceFor(workspace: Workspace, path: string): Service {
  const target = workspace.absolute(path);
  const isTyped = /\.[cm]?tsx?$/.test(path);
  const changed = new Set(workspace.changed);
  const pending = (name: string): string | undefined =>
    [relative(workspace.root, name)].find((one) => changed.has(one));
  const readFile = (name: string): string | undefined =>
    pending(name) ? workspace.read(pending(name) as string) : ts.sys.readFile(name);
  const fileExists = (name: string): boolean =>
    pending(name) ? workspace.exists(pending(name) as string) : ts.sys.fileExists(name);

  const config = isTyped ? ts.findConfigFile(dirname(target), fileExists) : undefined;
  const configured =
    config &&
    ts.getParsedCommandLineOfConfigFile(config, undefined, {
      ...ts.sys,
      ...{ readFile, fileExists, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic: () => {} },
    })?.options;
  // JavaScript needs no types, only the scopes of the one file.
  const options: ts.CompilerOptions = isTyped
    ? { jsx: ts.JsxEmit.Preserve, ...(configured || {}), noEmit: true }
    : { allowJs: true, noLib: true, noResolve: true, types: [] };

  let [text, version] = [workspace.text(path), 0];
  const service = ts.createLanguageService({
    ...{ readFile, fileExists, realpath: ts.sys.realpath, getDirectories: ts.sys.getDirectories },
    jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeErrors,
    useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
    getCompilationSettings: () => options,
    getCurrentDirectory: () => workspace.root,
    getDefaultLibFileName: ts.getDefaultLibFilePath,
    getScriptFileNames: () => [target],
    getScriptVersion: (name) => String(name === target ? version : 0),
    getScriptSnapshot(name) {
      const content = name === target ? text : readFile(name);
      return content === undefined ? undefined : ts.ScriptSnapshot.fromString(content);
    },
  });
  const program = service.getProgram() as ts.Program;
  return {
    checker: program.getTypeChecker(),
    file: program.getSourceFile(target) as ts.SourceFile,
    isTyped,
    errorsWith(given) {
      [text, version] = [given, version + 1];
      return service.getSyntacticDiagnostics(target).length + service.getSemanticDiagnostics(target).length;
    },
  };
}
