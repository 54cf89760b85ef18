// What differs between the languages: tree-sitter's node types, and the text that changes put in.
import type { OpLanguage } from "../projects/catalogue";

export interface Dialect {
  grammar: string;
  functions: string[];
  /** Nodes that declare their `name`, `pattern` or `left`. */
  declarations: string[];
  /** Nodes whose declarations are members. */
  containers: string[];
  /** Nodes that belong to the declaration inside them. */
  wrappers: string[];
  imports: string[];
  /** `a.b` */
  memberAccess: string;
  comment: string;
  requiredParameter?: string;
  optionalParameter?: string;
  /** Declares a local in the place of a parameter, so that only callers can break. */
  localFor?: (name: string, parameter: string) => string;
  /** A return type that no package uses, and a body that fits it. */
  otherReturn?: { type: string; body: string };
  returnThroughLocal: (value: string) => string;
  newFunctions: string[];
  /** Statements that work at the start of any function, but that a type checker may object to. */
  untyped?: Record<"unchecked" | "dynamic" | "mixed", string[]>;
}

const SCRIPT = {
  functions: ["function_declaration", "function_expression", "method_definition", "arrow_function"],
  declarations: [
    "function_declaration",
    "class_declaration",
    "interface_declaration",
    "type_alias_declaration",
    "enum_declaration",
    "variable_declarator",
    "method_definition",
    "public_field_definition",
    "property_signature",
  ],
  containers: ["class_body", "interface_body", "object_type", "object"],
  wrappers: ["export_statement", "lexical_declaration", "variable_declaration"],
  imports: ["import_statement"],
  memberAccess: "member_expression",
  comment: "//",
  returnThroughLocal: (value: string) => `{ const outcome = ${value}; return outcome; }`,
};

export const DIALECTS: Record<OpLanguage, Dialect> = {
  TypeScript: {
    ...SCRIPT,
    grammar: "typescript",
    requiredParameter: "extra: number",
    optionalParameter: "extra?: number",
    localFor: (_, parameter) => `let ${parameter} = undefined as never;`,
    otherReturn: { type: ": symbol", body: "{ return Symbol(); }" },
    newFunctions: [
      "export function clampBetween(n: number, low: number, high: number): number {\n  return Math.min(Math.max(n, low), high);\n}",
      "export function lastItem<T>(items: readonly T[]): T | undefined {\n  return items[items.length - 1];\n}",
    ],
  },
  JavaScript: {
    ...SCRIPT,
    grammar: "javascript",
    optionalParameter: "extra",
    // Each is called at once, so that the judge runs it.
    newFunctions: [
      "function firstWord (text) {\n  return text.match(/\\w+/)[0]\n}\nfirstWord('two words')",
      "function sizeOnDisk (path) {\n  return require('fs').statSync(path).size\n}\nsizeOnDisk(__filename)",
      "function sumAll () {\n  return [].reduce.call(arguments, (a, b) => a + b, 0)\n}\nsumAll(1, 2)",
      "function Tally (start) {\n  this.total = start\n}\nTally.prototype.add = function (n) { this.total += n }\nnew Tally().add(1)",
    ],
    untyped: {
      unchecked: [
        "require('fs').constants.R_OK.toString();",
        "/(\\d+)/.exec('a1')[1].trim();",
        "if (process.env.NEVER_SET) Buffer.from(__dirname);",
      ],
      dynamic: [
        "const extras = { a: 1 }; extras.b = extras.c || 2;",
        "const problem = new Error('unused'); problem.code = 'E_UNUSED';",
        "if (typeof window !== 'undefined') window.loadedOnce = true;",
      ],
      mixed: [
        "let either = 1; either = 'one'; either.toUpperCase();",
        "const elapsed = new Date() - new Date(0); parseInt(elapsed, 10);",
      ],
    },
  },
  Python: {
    grammar: "python",
    functions: ["function_definition"],
    declarations: ["function_definition", "class_definition", "assignment"],
    containers: ["class_definition"],
    wrappers: ["decorated_definition", "expression_statement"],
    imports: ["import_statement", "import_from_statement"],
    memberAccess: "attribute",
    comment: "#",
    requiredParameter: "extra",
    optionalParameter: "extra=None",
    localFor: (name) => `${name} = None`,
    returnThroughLocal: (value) => `outcome = ${value}; return outcome`,
    newFunctions: [
      'def _first_word(text):\n    import re\n    return re.match(r"(\\w+)", text).group(1)\n\n\n_first_word("two words")',
      'def _shout(text: str = None):\n    return (text or "").upper()\n\n\n_shout()',
      "class _Bag:\n    def fill(self, **items):\n        self.__dict__.update(items)\n        return self.size\n\n\n_Bag().fill(size=1)",
    ],
    untyped: {
      unchecked: [
        'import re as re_; re_.match("(a)", "a").group(1)',
        'found_ = {"a": "b"}.get("a"); found_.upper()',
        'import os as os_; os_.environ.get("PATH").split(":")',
      ],
      dynamic: [
        "mark_ = lambda: None; mark_.calls = 0; mark_.calls += 1",
        'bag_ = type("Bag", (), {})(); setattr(bag_, "size", 1); bag_.size + 1',
      ],
      mixed: [
        'mixed_ = {"n": 1, "s": "a"}; mixed_["s"].upper()',
        'row_ = [None] * 2; row_[0] = "a"; row_[0] + "b"',
      ],
    },
  },
  Go: {
    grammar: "go",
    functions: ["function_declaration", "method_declaration"],
    declarations: [
      "function_declaration",
      "method_declaration",
      "type_spec",
      "var_spec",
      "const_spec",
      "field_declaration",
      "short_var_declaration",
    ],
    containers: ["field_declaration_list"],
    wrappers: ["type_declaration", "var_declaration", "const_declaration"],
    imports: ["import_spec"],
    memberAccess: "selector_expression",
    comment: "//",
    requiredParameter: "extra int",
    optionalParameter: "extra ...int",
    localFor: (_, parameter) => `var ${parameter}`,
    otherReturn: { type: "chan int", body: "{ return nil }" },
    returnThroughLocal: (value) => `outcome := ${value}; return outcome`,
    newFunctions: [
      "func larger(a, b int) int {\n\tif a > b {\n\t\treturn a\n\t}\n\treturn b\n}",
      // It compiles, though `go vet` objects to it.
      "func unchanged(n int) int {\n\tn = n\n\treturn n\n}",
    ],
  },
  Rust: {
    grammar: "rust",
    functions: ["function_item"],
    declarations: [
      "function_item",
      "struct_item",
      "enum_item",
      "trait_item",
      "type_item",
      "const_item",
      "field_declaration",
      "enum_variant",
      "let_declaration",
    ],
    containers: ["impl_item", "trait_item", "field_declaration_list", "enum_variant_list"],
    wrappers: [],
    imports: ["use_declaration"],
    memberAccess: "field_expression",
    comment: "//",
    requiredParameter: "extra: u8",
    localFor: (_, parameter) => `let ${parameter} = unimplemented!();`,
    otherReturn: { type: "[u8; 3]", body: "{ [0; 3] }" },
    returnThroughLocal: (value) => `{ let outcome = ${value}; return outcome; }`,
    newFunctions: [
      "fn larger(a: u32, b: u32) -> u32 {\n    if a > b { a } else { b }\n}",
      "fn last_item<T>(items: &[T]) -> Option<&T> {\n    let spare = 0;\n    items.last()\n}",
    ],
  },
};
