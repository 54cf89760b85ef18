import { languageOf } from "../languages/registry";
import { changeSignatureAt } from "../refactor/signature";
import { SignatureProject } from "../refactor/signature/project";
import type { Request } from "../refactor/signature/request";
import type { UnsureChoices } from "../refactor/unsure";
import { UNSURE_PARAMETERS } from "../refactor/unsure";
import type { Resolver } from "../semantics/resolver";
import { exampleWarnings } from "./leftovers";
import type { Op } from "./op";
import { FILE, SYMBOL } from "./op";
import { refactoringFor } from "./refactoring";
import { languageFor, selectName } from "./select";

const NAME = "change-signature";

export const changeSignature: Op<{ file: string; symbol: string } & Request & UnsureChoices> = {
  name: NAME,
  summary: "Add, remove, reorder or rename parameters, with every call and override",
  example: "src/ledger.ts Ledger.post 'amount, memo: string' --value memo='\"\"'",
  parameters: [
    FILE,
    SYMBOL,
    {
      name: "parameters",
      positional: true,
      help: "the whole new list; a bare name keeps its type and default",
    },
    {
      name: "value",
      type: "list",
      placeholder: "NAME=EXPRESSION",
      help: "what the calls pass for a new parameter",
    },
    { name: "from", type: "list", placeholder: "NEW=OLD", help: "a parameter that is renamed" },
    ...UNSURE_PARAMETERS,
  ],
  async plan({ file, symbol, ...request }, context) {
    const { workspace } = context;
    workspace.text(file);
    const language = languageOf(file);
    const signature = await refactoringFor(file, "signature", NAME);
    const project = new SignatureProject(context, {
      signature,
      rules: signature.code,
      resolver: (await language?.resolver?.()) as Resolver,
      isSource: (path) => language?.sources?.test(path) === true,
      outlineFor: (path) => languageFor(workspace, path),
      renamer: () => refactoringFor(file, "rename", NAME),
      importEditors: () => refactoringFor(file, "editImports", NAME),
      importFixer: () => refactoringFor(file, "fixImports", NAME),
    });
    const { offset, description: target } = await selectName(workspace, file, symbol);
    const changes = await changeSignatureAt(project, { path: file, offset }, target, request);
    const [name = ""] = /^[\p{ID_Continue}$#]+/u.exec(workspace.text(file).slice(offset)) ?? [];
    const examples = name ? await exampleWarnings(workspace, name) : [];
    return { target, isMechanical: true, ...changes, warnings: [...(changes.warnings ?? []), ...examples] };
  },
};
