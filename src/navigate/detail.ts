/** How much the index holds of a file. Each level has all of the one before, and takes longer to read. */
export const Detail = { summary: 0, symbols: 1, passages: 2, facts: 3 } as const;
export type Detail = (typeof Detail)[keyof typeof Detail];
