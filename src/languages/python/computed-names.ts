// Members that a class finds by a name that it puts together, as in `getattr(self, f"on_{event}")`.

const COMPUTED_NAME = /\bgetattr\(\s*(?:self|cls),\s*f?["'](\w*[a-z]\w*?)(?:\{|%s|["']\s*\+)/g;

/** The lookups in `text` that may find the member. */
export function computedLookups(text: string, member: string): { prefix: string; offset: number }[] {
  return Array.from(text.matchAll(COMPUTED_NAME), ({ 1: prefix = "", index }) => ({
    prefix,
    offset: index,
  })).filter(({ prefix }) => member.startsWith(prefix));
}
