// The compiler's error codes by kind, and the names that it cannot know.
import type { Diagnostic as CompilerError } from "typescript/async";

export const UNRESOLVED_NAME = new Set([2304, 2503, 2552, 2662, 2663, 18004]);
export const UNRESOLVED_MODULE = new Set([2307, 2732, 2792, 2882]);
export const NEEDS_EXTENSION = new Set([2834, 2835]);
export const UNRESOLVED_EXPORT = new Set([1192, 2305, 2306, 2459, 2460, 2613, 2614, 2724]);
export const UNRESOLVED_MEMBER = new Set([2339, 2551]);
export const WRONG_ARGUMENTS = new Set([2345, 2554, 2555]);
/** "Do you need to install type definitions for …?" */
export const MISSING_TYPES = new Set([2580, 2581, 2582, 2591, 2592, 2593, 2867, 2868, 2875]);
/** A module has no types, or JSX has none. */
export const UNTYPED_MODULE = 7016;
export const UNTYPED_JSX = new Set([2874, 2875, 7026]);
/** "Do you need to change your target library?" Node's types bring libraries and globals along. */
export const MISSING_LIBRARY = new Set([2550, 2583, 2584, 2585]);
/** No type can cause these: unused declarations, uses before a declaration, and redeclarations. */
export const NEEDS_NO_TYPES = new Set([2300, 2448, 2451, 2588, 6133, 6192, 6196, 6198]);
/** A member that the types of a host or a bundler may add. */
export const HOST_MEMBER = /type '(ImportMeta\w*|\w+Constructor|Window\b.*|typeof globalThis)'/;
/** Early errors that the checker finds, and not the parser: redeclarations and assignments to constants. */
export const EARLY_ERRORS = new Set([2300, 2451, 2364, 2440, 2528, 2588, 2632, 17009, 18016]);
/** Rules of grammar that hold for TypeScript, but not for every script or CommonJS module. */
export const SLOPPY_GRAMMAR = new Set([
  1003, 1015, 1016, 1047, 1064, 1100, 1101, 1108, 1117, 1121, 1206, 1212, 1223, 1345, 1487,
]);
/** What Node, test runners and other hosts define. */
export const HOST_GLOBAL =
  /^(require|module|exports|process|global|Buffer|__dirname|__filename|(set|clear)Immediate|define|Deno|Bun|chrome|importScripts|[xf]?(describe|it|test)|suite|context|specify|expect|jest|jasmine|vi|cy|Cypress|(before|after)(Each|All)?)$/;

export const isImplicitAny = (code: number): boolean => (code >= 7005 && code < 7060) || code === 2683;

/** Whether what the error names counts as `any` from there on. */
export const hidesTypes = (code: number): boolean =>
  code === UNTYPED_MODULE ||
  [UNRESOLVED_NAME, UNRESOLVED_MODULE, UNRESOLVED_EXPORT, MISSING_TYPES, MISSING_LIBRARY, UNTYPED_JSX].some(
    (codes) => codes.has(code),
  );

export const quotedIn = ({ text }: CompilerError): string => /'(.*?)'/.exec(text)?.[1] ?? "";
