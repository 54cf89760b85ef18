// Members that the runtime calls by their names, although no type says so.

/** Each pattern of names, with who calls them. */
const CALLERS: [RegExp, string][] = [
  [/^(toString|toLocaleString|valueOf)$/, "JavaScript calls it to convert the object"],
  [/^toJSON$/, "JSON.stringify calls it"],
  [/^then$/, "await calls it"],
  [
    /^(observedAttributes|formAssociated|(connected|disconnected|adopted|attributeChanged|form(Associated|Disabled|Reset|StateRestore))Callback)$/,
    "the browser looks for it on a custom element",
  ],
];

export const implicitCallerOf = (member: string): string | undefined =>
  CALLERS.find(([names]) => names.test(member))?.[1];
