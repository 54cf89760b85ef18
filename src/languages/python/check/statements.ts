// A module's top-level statements, and the names through which each can pass a change on.
import type { Node } from "../../../syntax/outline-rules";
import { withParser } from "../../../syntax/parser";

export interface Statement {
  /** Without the function bodies that other files learn nothing from. */
  visible: string;
  /** What of it decides whether the module goes on loading. Empty for a definition that cannot stop it. */
  course: string;
  isDefinition: boolean;
  /** The names that it gives a type. Unset if it may do more than that. */
  binds?: string[];
  /** Every word that may be a name in it, also in strings. */
  words: Set<string>;
  /** The words in what it calls as the module loads. A call that never returns hides the rest of the module. */
  called: Set<string>;
  /** The names that it uses otherwise than to take a member or to import. */
  values: Set<string>;
  aliases: [name: string, alias: string][];
}

const DIRECTIVE = /#\s*(type|pyright):/;
const ACTIONS = ["call", "raise_statement", "assert_statement", "while_statement"];

export const wordsOf = (text: string): string[] => text.normalize("NFKC").match(/\p{ID_Continue}+/gu) ?? [];
const bodyOf = (definition: Node): Node => definition.childForFieldName("body") as Node;
const isProse = ({ type, text, parent }: Node): boolean =>
  type === "comment"
    ? !DIRECTIVE.test(text)
    : type === "string" && parent?.type === "expression_statement" && /^[ru]?["']/i.test(text);

/** Whether other files learn nothing from a function's body: no type, attribute, global or abstractness. */
function isOpaque(definition: Node): boolean {
  if (!definition.childForFieldName("return_type")) return false;
  const body = bodyOf(definition);
  const assigns = body.descendantsOfType(["assignment", "for_statement", "as_pattern_target"]);
  const targets = assigns.map((node) => node.childForFieldName("left") ?? node);
  return (
    body.descendantsOfType(["yield", "global_statement", "nonlocal_statement"]).length === 0 &&
    !targets.some((target) => target.text.includes(".")) &&
    !/^(\.\.\.|pass\b|raise\b|[rR]?["'])/.test(
      body.namedChildren.findLast((child) => child.type !== "comment")?.text ?? "pass",
    )
  );
}

/** `parts` are in the order of the text. */
function without({ text, startIndex }: Node, parts: Node[]): string {
  let [kept, at] = ["", 0];
  for (const part of parts) {
    if (part.startIndex - startIndex < at) continue;
    kept += `${text.slice(at, part.startIndex - startIndex)}\0`;
    at = part.endIndex - startIndex;
  }
  return kept + text.slice(at);
}

function boundBy(node: Node): string[] | undefined {
  if (/^import/.test(node.type)) return [];
  const definition = node.childForFieldName("definition") ?? node;
  const names = /_definition$/.test(definition.type)
    ? [definition.childForFieldName("name"), ...node.descendantsOfType("global_statement")]
    : node.firstNamedChild?.type === "assignment" && !node.descendantsOfType("named_expression").length
      ? node.descendantsOfType("assignment").map((each) => each.childForFieldName("left"))
      : undefined;
  return names?.flatMap((name) => wordsOf(name?.text ?? ""));
}

function statementOf(node: Node): Statement {
  const functions = node.descendantsOfType("function_definition");
  const bodies = functions.map(bodyOf);
  const deferred = new Set(bodies.flatMap((body) => body.descendantsOfType(ACTIONS).map(({ id }) => id)));
  const actions = node.descendantsOfType(ACTIONS).filter(({ id }) => !deferred.has(id));
  const isDefinition = /_definition$/.test(node.type);
  const bindsInPassing = node.text.includes(":=") && without(node, bodies).includes(":=");
  const visible = without(node, functions.filter(isOpaque).map(bodyOf));
  const skipped = ["comment", "string", "import_statement", "import_from_statement", "delete_statement"];
  const unrelated = node
    .descendantsOfType(["comment", "string", "keyword_argument"])
    .flatMap((each) =>
      each.type === "keyword_argument" ? (each.firstChild as Node) : isProse(each) ? each : [],
    );
  const code = without(
    node,
    node.descendantsOfType(skipped).filter((each) => !/^\w*f\w*["']/i.test(each.text)),
  );
  return {
    visible,
    course: !isDefinition ? visible : actions.length || bindsInPassing ? without(node, bodies) : "",
    isDefinition,
    binds: bindsInPassing ? undefined : boundBy(node),
    words: new Set(wordsOf(without(node, unrelated))),
    called: new Set(actions.flatMap((each) => wordsOf((each.childForFieldName("function") ?? each).text))),
    values: new Set(code.normalize("NFKC").match(/\p{ID_Continue}+(?![.\p{ID_Continue}])/gu)),
    aliases: node.descendantsOfType("aliased_import").map(({ text }) => {
      const words = wordsOf(text);
      return [words.at(-3) as string, words.at(-1) as string];
    }),
  };
}

/** Undefined for a text that does not parse. */
export function statementsOf(text: string): Promise<Statement[] | undefined> {
  return withParser("python", (parse) => {
    const root = parse(text);
    if (root.hasError) return undefined;
    const isDocstring = (node: Node): boolean =>
      node.namedChildCount === 1 &&
      isProse(node.firstNamedChild as Node) &&
      node.type === "expression_statement";
    return root.namedChildren.filter((node) => !isProse(node) && !isDocstring(node)).map(statementOf);
  });
}
