// Generated source files whose every function and span is known.

export interface Source {
  text: string;
  lines: string[];
  functions: { name: string; startLine: number; endLine: number }[];
}

/** Stands in every function body, and so in no outline. */
export const BODY_WORD = "runningTotal";

/** Every name starts with `stem`. By default the file is worth an outline and under the client's caps. */
export function typescriptSource(stem: string, { functions = 12, statements = 28 } = {}): Source {
  const lines: string[] = [];
  const spans = Array.from({ length: functions }, (_, index) => {
    const name = `${stem}Step${index}`;
    const startLine = lines.length + 1;
    lines.push(`export function ${name}(amount: number): number {`, `  let ${BODY_WORD} = ${index};`);
    for (let step = 0; step < statements; step++) {
      lines.push(`  ${BODY_WORD} += Math.max(amount * ${step}, ${BODY_WORD} - ${index}) / 2;`);
    }
    lines.push(`  return ${BODY_WORD};`, "}", "");
    return { name, startLine, endLine: lines.length - 1 };
  });
  return { text: lines.join("\n"), lines, functions: spans };
}
