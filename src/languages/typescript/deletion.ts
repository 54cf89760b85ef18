// Deleting TypeScript and JavaScript. The compiler is loaded only when a question needs it.

import type { DeletionRules } from "../../refactor/deleting";

export const deletion: DeletionRules = {
  withoutOrphanedImports: async (...given) => (await import("./orphans")).withoutOrphanedImports(...given),
  mustStay: async (...given) => (await import("./orphans")).mustStay(...given),
  isVisibleIn({ name, isMethod, file }) {
    // `private` binds only the compiler, and a script's top level is global.
    if (isMethod) return !name.text.startsWith("#");
    return (
      !/\.[cm][jt]s$/.test(file.path) && !/^\s*(import|export)\b|\brequire\(|\bexports\b/m.test(file.text)
    );
  },
};
