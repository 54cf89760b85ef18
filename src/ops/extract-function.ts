import { Failure, Refusal } from "../base/errors";
import { formatSpan, Lines, parseSpan } from "../base/lines";
import { pathText, say } from "../base/message";
import { FILE, type Op } from "./op";
import { refactoringFor } from "./refactoring";
import { withFile } from "./select";

const NAMES = [
  "identifier",
  "type_identifier",
  "package_identifier",
  "field_identifier",
  "property_identifier",
  "shorthand_field_identifier",
  "shorthand_property_identifier",
  "shorthand_property_identifier_pattern",
];

export const extractFunction: Op<{ file: string; lines: string; name: string }> = {
  name: "extract-function",
  summary: "Turn some statements into a new function, and call it in their place",
  example: "src/ledger.ts 70-82 checkBalance",
  parameters: [
    FILE,
    { name: "lines", positional: true, placeholder: "START-END", help: "the lines of whole statements" },
    { name: "name", positional: true, help: "the new function's name" },
  ],
  async plan({ file: path, lines, name }, context) {
    const { count } = new Lines(context.workspace.text(path));
    const span = parseSpan(lines);
    if (!span || span.startLine < 1 || span.startLine > span.endLine || span.endLine > count)
      throw new Failure(say`${pathText(path)} has lines 1-${count}; give START-END within them`);
    if (!/^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name))
      throw new Failure(`${JSON.stringify(name)} is not an identifier; choose another name`);
    const extract = await refactoringFor(path, "extract", "extract-function");

    await withFile(context.workspace, path, ({ nodes, unparsed: [broken] }) => {
      if (broken)
        throw new Refusal(say`${pathText(path)} ${formatSpan(broken)} could not be parsed; use edit`);
      const taken = nodes.flatMap((node) => node.descendantsOfType(NAMES)).find(({ text }) => text === name);
      if (taken)
        throw new Refusal(
          say`${pathText(path)}:${taken.startPosition.row + 1} already uses ${name}; choose another name`,
        );
    });
    const target = say`${pathText(path)} ${formatSpan(span)} to ${name}`;
    return { target, isMechanical: true, ...(await extract(context, path, span, name)) };
  },
};
