import type { SignatureRules } from "../../../refactor/signature/rules";

export const signature: SignatureRules = {};
