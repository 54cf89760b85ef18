// Edits `__all__`.

import { withoutItems } from "../../../refactor/import-edits";

export function withoutListed(text: string, isGone: (name: string) => boolean): string {
  return text.replace(/^__all__\b[^[(]*[[(][^\])]*/gm, (list) => {
    const items = Array.from(list.matchAll(/(["'])(.*?)\1/g), ({ 0: whole, 2: name = "", index }) => ({
      start: index,
      end: index + whole.length,
      goes: isGone(name),
    }));
    return items.length && items.every(({ goes }) => goes)
      ? list.slice(0, items[0]?.start).trimEnd()
      : withoutItems(list, items, ({ goes }) => goes);
  });
}
