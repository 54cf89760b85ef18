const vscode = (name: string): string => `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`;

/** The wasm files of dist/grammars, and where in node_modules each comes from. */
export const grammarFiles: Record<string, string> = {
  runtime: "web-tree-sitter/web-tree-sitter.wasm",
  c: "@cursorless/tree-sitter-wasms/out/tree-sitter-c.wasm",
  cpp: vscode("cpp"),
  csharp: "tree-sitter-c-sharp/tree-sitter-c_sharp.wasm",
  dart: "tree-sitter-dart-orchard/tree-sitter-dart_orchard.wasm",
  elixir: "@cursorless/tree-sitter-wasms/out/tree-sitter-elixir.wasm",
  go: vscode("go"),
  hcl: "@cursorless/tree-sitter-wasms/out/tree-sitter-hcl.wasm",
  java: "tree-sitter-java-orchard/tree-sitter-java_orchard.wasm",
  kotlin: "@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm",
  scala: "@cursorless/tree-sitter-wasms/out/tree-sitter-scala.wasm",
  solidity: "tree-sitter-solidity/tree-sitter-solidity.wasm",
  swift: "@cursorless/tree-sitter-wasms/out/tree-sitter-swift.wasm",
  javascript: vscode("javascript"),
  python: vscode("python"),
  ruby: vscode("ruby"),
  php: vscode("php"),
  bash: vscode("bash"),
  lua: "@cursorless/tree-sitter-wasms/out/tree-sitter-lua.wasm",
  rust: vscode("rust"),
  tsx: vscode("tsx"),
  typescript: vscode("typescript"),
  zig: "@cursorless/tree-sitter-wasms/out/tree-sitter-zig.wasm",
};
