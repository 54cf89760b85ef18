/** Output up to this size is never touched: what could be cut is not worth a second call. */
export const SHORT_BYTES = 3000;
