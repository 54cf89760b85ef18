// What is compared of one version of a file. It is plain data, so that the cache can keep it.
import type { CodeSymbol } from "../../syntax/symbols";
import { withoutSpace } from "./tokens";

export interface Declared {
  path: string;
  /** Qualified. */
  name: string;
  /** The qualified name of what holds it. */
  prefix?: string;
  symbol: Pick<CodeSymbol, "name" | "kind" | "signature" | "public" | "startLine" | "endLine">;
  /** Of the type that holds it. Namespaces and `impl` blocks only lend their names. */
  isParentPublic?: boolean;
  members: Declared[];
  isApi: boolean;
  /** Up to the end of its name: decorators, overloads and words that a signature leaves out. */
  head: string;
  /** Its tokens and a hash of their structure, without its members. */
  code: string;
  /** Those above it and in it. */
  comments: string;
}

export interface Contents {
  /** Missing if it was not parsed. */
  declared?: Declared[];
  /** The first line that could not be parsed, and the words of all such lines. */
  unparsed?: { line: number; words: string[] };
  /** What belongs to no declaration. */
  outside: { text: string; line: number }[];
}

/** The declarations of a file or a type, before and after. */
export type Sides = [before: Declared[], after: Declared[]];

export const HAS_MEMBERS: RegExp = /^(class|interface|struct|enum|type|namespace)$/;

export const signatureOf = ({ symbol }: Declared): string => withoutSpace(symbol.signature);

export const isOpen = ({ kind }: Declared["symbol"]): boolean => kind === "namespace" || kind === "impl";
