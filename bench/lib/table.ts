type Cell = string | number;

/** Prints an aligned Markdown table, ready to paste into the docs. */
export function printTable(header: string[], rows: Cell[][]): void {
  const body = rows.map((row) => row.map((cell) => cell.toLocaleString("en-US")));
  const widths = header.map((title, i) => Math.max(title.length, ...body.map((row) => row[i]?.length ?? 0)));
  const rule = widths.map((width) => "-".repeat(width));
  console.log();
  for (const row of [header, rule, ...body]) {
    console.log(`| ${row.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join(" | ")} |`);
  }
}

const LIST_LIMIT = 20;

export function printList(title: string, items: string[]): void {
  if (items.length === 0) return;
  console.log(`\n${title} (${items.length}):`);
  for (const item of items.slice(0, LIST_LIMIT)) console.log(`- ${item}`);
  if (items.length > LIST_LIMIT) console.log(`... and ${items.length - LIST_LIMIT} more`);
}

/** Rounds down, so that one miss in many never prints as 100%. */
export function percent(share: number, digits = 1): string {
  if (Number.isNaN(share)) return "-";
  return `${(Math.floor(share * 10 ** (digits + 2) + 1e-9) / 10 ** digits).toFixed(digits)}%`;
}
