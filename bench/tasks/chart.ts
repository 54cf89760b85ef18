// Pairs of bars, in colours that read on a white page and on a dark one.
export interface Pair {
  label: string;
  plain: number;
  lens: number;
}

const COLOURS = { text: "#768390", plain: "#9aa4af", lens: "#2f81f7" };
const [WIDTH, LEFT, LONGEST, TOP, ROW, BAR] = [600, 150, 340, 50, 38, 13];

export function chart(title: string, pairs: Pair[]): string {
  const scale = LONGEST / Math.max(...pairs.flatMap(({ plain, lens }) => [plain, lens]));
  const bar = (x: number, y: number, width: number, fill: string, label: string): string =>
    `<rect x="${x}" y="${y}" width="${width}" height="${BAR}" rx="2" fill="${fill}"/>` +
    `<text x="${x + width + 6}" y="${y + BAR - 2}">${label}</text>`;
  const rows = pairs.flatMap(({ label, plain, lens }, index) => {
    const y = TOP + index * ROW;
    const figure = (value: number): string => Math.round(value).toLocaleString("en-US");
    const share = `${figure(lens)} (${Math.round((100 * lens) / plain)}%)`;
    return [
      `<text x="${LEFT - 10}" y="${y + BAR + 5}" text-anchor="end">${label}</text>`,
      bar(LEFT, y, Math.round(plain * scale), COLOURS.plain, figure(plain)),
      bar(LEFT, y + BAR + 2, Math.round(lens * scale), COLOURS.lens, share),
    ];
  });
  const height = TOP + pairs.length * ROW;
  return `${[
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img" font-family="system-ui, sans-serif" font-size="13" fill="${COLOURS.text}">`,
    `<title>${title}</title>`,
    `<text x="0" y="14" font-weight="600">${title}</text>`,
    bar(LEFT, 25, BAR, COLOURS.plain, "Read, Grep and Edit"),
    bar(LEFT + 170, 25, BAR, COLOURS.lens, "ast-lens"),
    ...rows,
    "</svg>",
  ].join("\n")}\n`;
}
