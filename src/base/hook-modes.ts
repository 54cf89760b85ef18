/** What the hook does with a large file's text. */
export const HOOK_MODES = ["replace", "prepend", "off"] as const;

/** Which checkers judge a turn: `safe` leaves out those that run the project's own code. */
export const TURN_CHECKS = ["safe", "all", "off"] as const;
export type TurnCheck = (typeof TURN_CHECKS)[number];
/** After this long, the check at the end of a turn gives up. */
export const TURN_CHECK_SECONDS = 60;
