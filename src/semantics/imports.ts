// Imports, in the terms that all languages share.

export interface ImportedName {
  name: string;
  alias?: string;
}

export interface ImportRequest {
  module: string;
  /** A name for the whole module. */
  alias?: string;
  names: ImportedName[];
  defaultName?: string;
  isType?: boolean;
}
