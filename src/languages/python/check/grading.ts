// Turns basedpyright's findings into the gate's errors: which count, and which are certain.
import type * as Lsp from "vscode-languageserver-protocol";
import { holds, type Range } from "../../../base/lines";
import { keyOf, linesOf } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import type { Diagnostic } from "../../../checking/checker";
import { codeFrom } from "../../../checking/error-code";
import { offsetAt } from "../../../lsp/client";
import { type Environment, OVERRIDE_RULE } from "../project/environment";
import { ERROR_SEVERITY } from "../server/reports";
import { Agreement, isWidenedAttribute, unannotatedIn } from "./agreement";
import {
  certainException,
  type Finding,
  type Guard,
  guardsIn,
  IGNORE_COMMENT,
  isAboutPrecision,
  isBreakage,
  moduleIn,
  type OwnModules,
} from "./certainty";
import { overlaps } from "./changes";
import type { Libraries } from "./libraries";

export interface Project {
  workspace: Workspace;
  sources: string[];
  own: OwnModules;
  /** The calls of methods that look misspelt, by `keyOf`. */
  misspeltAt: Set<string>;
}

type Placed = Finding & Range;

export class Grader {
  private readonly agreement: Agreement;

  constructor(
    private readonly project: Project,
    private readonly libraries: Libraries,
  ) {
    this.agreement = new Agreement(project.workspace, project.sources);
  }

  async errorsIn(path: string, report: Lsp.Diagnostic[], environment: Environment): Promise<Diagnostic[]> {
    const { workspace, own, misspeltAt } = this.project;
    const { agreement, libraries } = this;
    const lines = linesOf(workspace, path);
    const findings = report
      .filter(({ severity }) => severity === ERROR_SEVERITY)
      .map(
        ({ code, range, message }): Placed => ({
          path,
          rule: code?.toString(),
          message: String(message).replace(/\s*\n\s*/g, "; "),
          start: offsetAt(lines, range.start),
          end: offsetAt(lines, range.end),
        }),
      );
    if (!findings.length) return [];
    const mypy = environment.mypy?.checks(path);
    const skipped = mypy === "annotated" ? await unannotatedIn(lines.text) : [];
    const isWritten = ({ start }: Placed): boolean => {
      const line = lines.lineAt(start);
      return overlaps(workspace.writtenRanges(path), {
        start: lines.startOf(line),
        end: lines.startOf(line + 1),
      });
    };
    // A project that has both checkers, and errors of this one in the file, holds the file to mypy alone.
    const followsMypy =
      mypy !== undefined &&
      workspace.writtenRanges(path).length > 0 &&
      findings.some((each) => !isWritten(each) && !moduleIn(each) && environment.enforces(path, each.rule));
    // Any name may come from a module that was not found.
    const hasUnknownNames = findings.some(
      (finding) => moduleIn(finding) && /\bimport\s*\*/.test(lines.slice(lines.lineAt(finding.start))),
    );
    let guards: Guard[] | undefined;
    const isExpected = async ({ start }: Placed, exception: RegExp): Promise<boolean> => {
      guards ??= await guardsIn(lines.text);
      return guards.some((guard) => holds(guard, start) && exception.test(guard.expects));
    };
    const errors: Diagnostic[] = [];
    for (const finding of findings) {
      const { rule, message, start, end } = finding;
      const isEnforced = environment.enforces(path, rule) && !(followsMypy && isWritten(finding));
      const isSilenced = IGNORE_COMMENT.test(lines.slice(lines.lineAt(start), lines.lineAt(end)));
      const isUnderMypy = mypy !== undefined && !isSilenced && !skipped.some((range) => holds(range, start));
      const module = moduleIn(finding);
      const isOfLibrary = module !== undefined && libraries.isLibrary(module, path);
      const counts =
        isBreakage(finding) || (rule === OVERRIDE_RULE && isUnderMypy && agreement.isSharedByMypy(finding));
      if (!isEnforced && !counts) continue;
      if (!(isEnforced && isWritten(finding)) && agreement.isMangled(finding)) continue;
      // An installed library may load through a hook that only Python follows.
      if (isOfLibrary && !module.includes(".") && !libraries.isAbsent(module, path)) continue;
      const isCertain = async (): Promise<boolean> => {
        if (isSilenced || (hasUnknownNames && rule === "reportUndefinedVariable")) return false;
        if (isOfLibrary)
          return isUnderMypy && !environment.mypy?.ignores(module) && !(await isExpected(finding, /Error/));
        const isMissing =
          rule === "reportAttributeAccessIssue" &&
          (misspeltAt.has(keyOf({ path, offset: start })) || agreement.isMissingEverywhere(finding));
        const exception = isMissing ? /AttributeError/ : certainException(finding, lines.text, own);
        if (exception && !(await isExpected(finding, exception))) return true;
        if (isWidenedAttribute(finding, lines.text.slice(start, end))) return false;
        return isUnderMypy && rule !== undefined && !module && agreement.isSharedByMypy(finding);
      };
      const isUncertain =
        (isOfLibrary && libraries.isAbsent(module, path)) || !(isEnforced || (await isCertain()));
      // Where a project keeps its checkers off some code, more precise types elsewhere do not break that code.
      const isLeftOut = (environment.scope !== undefined || environment.mypy !== undefined) && !isUnderMypy;
      if (isUncertain && isLeftOut && isAboutPrecision(finding) && !isWritten(finding)) continue;
      errors.push({
        path,
        ...lines.positionOf(start),
        code: rule ?? codeFrom("error", message),
        message,
        ...(isUncertain && { isUncertain }),
      });
    }
    return errors;
  }
}
