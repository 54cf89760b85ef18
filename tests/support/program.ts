/** A tag for programs in tests. It drops the first line break and the indentation that all lines share. */
export function program(strings, ...values) {
  const text = String.raw({ raw: strings }, ...values)
    .replace(/^\n/, "")
    .replace(/[ ]*$/, "");
  const margin = Math.min(...text.match(/^ *(?=\S)/gm).map(({ length }) => length));
  return text.replace(new RegExp(`^ {0,${margin}}`, "gm"), "");
}
