import type { InspectionRules } from "../../semantics/inspection";
import { valuesAreInert } from "../../semantics/inspection";
import { literalsMatching } from "../../syntax/literals";
import { C_LITERALS } from "./outline/tokens";

/** `&&` that touches a type declares a reference. */
const C_BRANCH = /(?<!#\s{0,8})\b(if|for|while|case|catch)\b|(?<=[\s)])&&(?=[\s(!])|\|\||\?/g;

export const inspection: InspectionRules = {
  ...valuesAreInert,
  // Macros can hide a body from the parser.
  inText: { literals: (text) => literalsMatching(C_LITERALS, text), branches: C_BRANCH },
  internalPath: /(?<=^|[/_-])(internal|private)(?=\/|\.[^/]+$)|(?<=^|\/)detail(?=\/)/,
  declarationFiles: /\.(h|hh|hpp|hxx)$/,
};
