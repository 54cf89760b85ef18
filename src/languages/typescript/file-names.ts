// What a root-relative path says about a file.

/** Files that hold scripts, and that the compiler does not read. */
export const COMPONENT = /\.(vue|svelte|astro|mdx)$/;
export const SOURCE = /\.[cm]?[jt]sx?$/;
export const JAVASCRIPT = /\.[cm]?jsx?$/;
export const DECLARATIONS = /\.d\.[cm]?ts$/;
export const TEST_FILE = /(^|\/)(tests?|__tests__|__mocks__)\/|\.(test|spec)\./;
export const CONFIG = /(^|\/)[jt]sconfig[^/]*\.json$/;
export const MANIFEST = /(^|\/)package\.json$/;

export function mayHoldJsx(path: string, text: string): boolean {
  return /\.(tsx|[cm]?jsx?)$/.test(path) && /<\s*\/|\/\s*>/.test(text);
}

export function stemOf(path: string): string {
  return path.replace(DECLARATIONS, "").replace(SOURCE, "");
}
