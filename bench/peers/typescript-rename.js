// Renames with TypeScript 6's language service, and writes the edits. Plain JS, so that no loader is timed.
// Usage, beside a tsconfig.json: node typescript-rename.js FILE FUNCTION NEW
const { readFileSync, writeFileSync } = require("node:fs");
const { resolve } = require("node:path");
const ts = require("typescript");

const [file, from, to] = process.argv.slice(2);
const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
  getCompilationSettings: () => options,
  getScriptFileNames: () => fileNames,
  getScriptVersion: () => "0",
  getScriptSnapshot: (path) =>
    ts.sys.fileExists(path) ? ts.ScriptSnapshot.fromString(readFileSync(path, "utf8")) : undefined,
  getDefaultLibFileName: ts.getDefaultLibFilePath,
});

const offset = readFileSync(file, "utf8").indexOf(`function ${from}`) + "function ".length;
const places = service.findRenameLocations(resolve(file), offset, false, false, {});
for (const { fileName, textSpan } of places.toSorted((a, b) => b.textSpan.start - a.textSpan.start)) {
  const text = readFileSync(fileName, "utf8");
  writeFileSync(fileName, text.slice(0, textSpan.start) + to + text.slice(textSpan.start + textSpan.length));
}
console.log(`${places.length} edits`);
