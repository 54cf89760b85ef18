// What a language gives to `change-signature`.

export type SignatureRules = Record<string, never>;
