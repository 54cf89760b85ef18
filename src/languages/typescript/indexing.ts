// The skeleton of JavaScript and TypeScript, where a brace may also open a type, an object or a class.
import type { IndexRules } from "../../semantics/indexing";
import { Holes } from "../../syntax/holes";

/** Brackets, the start of a comment or a literal, a line at the margin, and a line that is a statement. */
const TOKENS =
  /[{}()`/]|"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*'|\n(?:(?=[\w$(;!@[])|[ \t]+(?=(?:const(?! \w+(?: extends|,?\r?\n))|let|var|throw|return) [\w$[{<"'`!]|return \(\r?\n|if \(|switch \(|case [\w"']|default:\r?\n))/g;
const COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/y;
const REGEX = /(?<=(?:[(,=:[!&|?{;]|=>| \+|\breturn)\s{0,40})\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//y;
const TEMPLATE_TEXT = /[^`\\$]*(?:(?:\\[\s\S]|\$(?!\{))[^`\\$]*)*(?:`|\$\{)/y;
const CASE = /case|default/y;
const STARTS_LINE = /(?<=(?:^|\n)[ \t]{0,80})/y;
/** Other statements, such as `describe(…)` and namespaces, have symbols in their blocks. */
const DECLARATION =
  /(?:export )?(?:default )?(?:async |abstract )?(?:function|class|const|let|var)\b(?!.*;.*[{(]\r?\n)/y;
/** The arguments of a call that is a value, or JSX that is. The calls that are excepted tell what a value is. */
const VALUE_PARENTHESIS =
  /(?<=(?: = (?:new )?|=>\s{1,80})(?!(?:async|function|import|require|(?:\w+\.)?(?:memo|forwardRef))\b)[\w$.]{1,80}|\)\.\w{1,80})\(|(?<==> )\(\s+</y;
/** A declaration whose value is a call with type arguments on lines of their own. */
const GENERIC_CALL =
  /(?:export )?const [\w$]+ = (?!async|function|class|.*(?:memo|forwardRef))[\w$.]+<(?=\r?\n)/y;
const TYPE_ARGUMENTS = /(?:\r?\n .*)+\r?\n(?=>\()/y;
const ANNOTATION = /(?<=\n(?:export )?(?:declare )?const [\w$]{1,80}: )\{/y;
/** Nothing in a test or a suite is public. */
const TEST_PARENTHESIS = /(?<=\n(?:describe|it|test)(?:\.\w{1,20})?)\(["'`]/y;
const END_OF_PARAMETERS = /\)(?:: | => | =>\r?\n| \{)/y;
/** Each parses only where it is meant to stand, so a wrong guess shows as an error. */
const STATEMENT = "return 0";
const EXPRESSION = "a()";

/** Where a sticky pattern that matches at `offset` ends, or -1. */
function endOf(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

function skeleton(text: string, isForNames: boolean): string | undefined {
  const holes = new Holes(text);
  const open: { at: number; holds?: "statements" | "cases" | "substitution" }[] = [];
  /** Outside all braces. */
  const parentheses: { at: number; holdsValue: boolean; isTest: boolean }[] = [];
  let isInDeclaration = false;
  let genericCall = -1;
  let at = 0;
  const startStatement = (): void => {
    isInDeclaration = endOf(DECLARATION, text, at) >= 0;
    const start = endOf(GENERIC_CALL, text, at);
    const end = start < 0 ? -1 : endOf(TYPE_ARGUMENTS, text, start);
    if (end < 0) return;
    holes.add(start, end, "T");
    at = end;
    genericCall = end + 1;
  };
  startStatement();
  for (;;) {
    TOKENS.lastIndex = at;
    const index = TOKENS.exec(text)?.index;
    if (index === undefined) return open.length || parentheses.length ? undefined : holes.cut();
    at = TOKENS.lastIndex;
    const mark = text[index];
    let isInTemplate = mark === "`";
    if (mark === "{") open.push({ at: index });
    else if (mark === "}") {
      const block = open.pop();
      if (!block) return undefined;
      isInTemplate = block.holds === "substitution";
      if (block.holds === "statements" && isInDeclaration) holes.addBlock(block.at, index, STATEMENT);
      else if (isForNames && !open.length && !isInTemplate)
        if (parentheses[0]?.isTest || endOf(ANNOTATION, text, block.at) >= 0)
          holes.addBlock(block.at, index, "");
    } else if (mark === "(" && !open.length) {
      const isValue =
        !parentheses.length && (index === genericCall || endOf(VALUE_PARENTHESIS, text, index) >= 0);
      const isTest = !isInDeclaration && endOf(TEST_PARENTHESIS, text, index) >= 0;
      parentheses.push({ at: index, holdsValue: isInDeclaration && isValue, isTest });
    } else if (mark === ")" && !open.length) {
      const group = parentheses.pop();
      if (!group) return undefined;
      if (group.holdsValue && isInDeclaration) holes.addBlock(group.at, index, EXPRESSION);
      else if (isForNames && isInDeclaration && endOf(END_OF_PARAMETERS, text, index) >= 0)
        holes.addBlock(group.at, index, "");
    } else if (mark === "\n") {
      const block = open.at(-1);
      if (block)
        block.holds ??= at === index + 1 ? undefined : endOf(CASE, text, at) < 0 ? "statements" : "cases";
      else if (at === index + 1 && !parentheses.length) startStatement();
      else isInDeclaration = false;
    } else if (mark === "/") {
      const end = endOf(COMMENT, text, index);
      // Later in a line, it may be the text of a JSX element.
      if (end >= 0 && endOf(STARTS_LINE, text, index) >= 0) holes.addComment(index, end);
      at = end >= 0 ? end : Math.max(at, endOf(REGEX, text, index));
    }
    if (isInTemplate) {
      at = endOf(TEMPLATE_TEXT, text, at);
      if (at < 0) return undefined;
      if (text[at - 1] === "{") open.push({ at, holds: "substitution" });
    }
  }
}

export const indexing: IndexRules = {
  skeleton,
  pathBinds: "nothing",
  namedImports: {
    pattern:
      /^(?:import|const)\b(?<names>[\w$\s,{}*:]{1,2000}?)(?:from|= require\()\s*["'](?<from>[^"'\n]+)/gm,
  },
};
