/** Node fires a timer that is any longer at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;
