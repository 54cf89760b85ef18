const vscode = (name: string): string => `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`;

/** The wasm files of dist/grammars, and where in node_modules each comes from. */
export const grammarFiles: Record<string, string> = {
  runtime: "web-tree-sitter/web-tree-sitter.wasm",
  c: "@cursorless/tree-sitter-wasms/out/tree-sitter-c.wasm",
  cpp: vscode("cpp"),
  csharp: vscode("c-sharp"),
  elixir: "@cursorless/tree-sitter-wasms/out/tree-sitter-elixir.wasm",
  go: vscode("go"),
  java: vscode("java"),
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
