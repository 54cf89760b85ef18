import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

// Source code may spell out a special token; here it is only text.
export const tokens = (text: string): number => countTokens(text, { disallowedSpecial: new Set() });
