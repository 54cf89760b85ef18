// Files that are in a tree but are not the project's own work. Paths are relative to the tree.

export const GENERATED = "generated";
const VENDORED = "vendored";

const VENDORED_FOLDER =
  /(^|\/)(_?vendor(ed)?|third[_-]?party|3rdparty|node_modules|bower_components|(site|dist)-packages|Pods|\.yarn|\.venv)\//i;
/** `build` and `target` are often source, so only .gitignore leaves them out. */
const GENERATED_PATH =
  /(^|\/)(dist|_*generated_*|\.next|\.nuxt)\/|[.-]min\.[cm]?js$|\.pb(\.gw)?\.(go|cc|h)$|_pb2(_grpc)?\.pyi?$|[._]generated\.\w+$|\.(g|designer)\.cs$|(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml)$/i;
const GENERATED_COMMENT =
  /^[ \t]*(?:\/\/+|\/?\*+|#+|--|<!--|""")[ \t!]*(?:@generated\b|<auto-?generated|(?:code|(?:this )?(?:file|code) (?:is|was|has been)) (?:auto(?:matically)?[- ]?)?generated (?:by|from|with|using|automatically)\b|(?:this (?:file|code) (?:is|was) )?auto(?:matically)?[- ]?generated(?: file| code| by\b| from\b|[.,:]|\s*$)|.{0,200}\bgenerated\b.{0,200}\bdo not (?:edit|modify)|do not (?:edit|modify)\b.{0,200}generated\b)/im;
const CODE_LINE = /^(?:package|import|export|from|func|def|class|const|use|pub|fn) /m;
const HEAD_LENGTH = 2000;
const TEST_PATH =
  /(^|\/)(__)?(tests?|specs?|testdata|fixtures?|mocks?|e2e|examples?|playgrounds?|bench(es|marks?)?)(__)?\/|[._-](test|spec|stories)\.\w+$|(^|\/)(test_[^/]*|conftest\.py|tests?\.\w+)$|[a-z]Tests?\.\w+$/;

export const isVendored = (path: string): boolean => VENDORED_FOLDER.test(path);

export function reasonByPath(path: string): string | undefined {
  return isVendored(path) ? VENDORED : GENERATED_PATH.test(path) ? GENERATED : undefined;
}

/** The mark stands above the code: a generator holds the same words further down. */
export function isGeneratedText(text: string): boolean {
  const head = text.slice(0, HEAD_LENGTH);
  return GENERATED_COMMENT.test(head.slice(0, CODE_LINE.exec(head)?.index));
}

/** Tests, and the examples, fixtures and benchmarks that likewise only use the project. */
export function isTestPath(path: string): boolean {
  return TEST_PATH.test(path);
}
