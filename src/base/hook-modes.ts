/** What the hook does with a large file's text. */
export const HOOK_MODES = ["replace", "prepend", "off"] as const;
