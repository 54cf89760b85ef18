// Inside the class `Till`, Python reads `__x` as `_Till__x`.

export const isPrivate = (name: string): boolean => name.startsWith("__") && !name.endsWith("__");

/** What `name` stands for inside the class `owner`. */
export function mangled(owner: string, name: string): string {
  const stem = owner.replace(/^_+/, "");
  return isPrivate(name) && stem ? `_${stem}${name}` : name;
}
