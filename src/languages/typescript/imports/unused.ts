// Which imported names the compiler finds no use of. It knows of JSX and of types in JSDoc.

import type * as ts from "typescript/ast";
import type { Project } from "typescript/async";
import type { Range } from "../../../base/lines";

const UNUSED = new Set([6133, 6192, 6196, 6198, 6199]);

interface Report {
  code: number;
  pos: number;
  end: number;
}

export async function diagnosticsOf({ program }: Project, { fileName }: ts.SourceFile): Promise<Report[]> {
  return [
    ...(await program.getSemanticDiagnostics(fileName)),
    ...(await program.getSuggestionDiagnostics(fileName)),
  ];
}

/** A name is told by its end. */
export function unusedAmong(reports: Report[]): (name: Pick<Range, "end">) => boolean {
  const unused = reports.filter(({ code }) => UNUSED.has(code));
  return (name) => unused.some(({ pos, end }) => pos < name.end && name.end <= end);
}
