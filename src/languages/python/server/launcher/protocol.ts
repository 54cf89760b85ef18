// What the launcher and its client say to each other.

/**
 * `[path, text]` adds a file, and `[path, null]` hides one. A relative path hides the installed copies and the
 * bundled stubs of that module.
 */
export type OverlayEntry = [path: string, text: string | null];

/** The launcher's second argument names a file with this. */
export interface Setup {
  entries: OverlayEntry[];
  searchPaths: string[];
}

/** A notification with `all` that the server has read from the disk since its last message. */
export const DISK_READS = "ast-lens/diskReads";
/** A notification that the server knows the project's files. Until then its answers leave out most of them. */
export const SOURCES_LISTED = "ast-lens/sourcesListed";
