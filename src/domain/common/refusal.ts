export const REFUSAL_CODES = [
  'UNAUTHENTICATED',
  'FORBIDDEN',
  'NOT_FOUND',
  'INVALID_INPUT',
  'TOO_LARGE',
  'CONFLICT',
  'LIKELY_PASSWORD',
  'NO_TEST_FOUND',
  'NEEDS_MODEL',
  'RUN_NOT_ENDED',
  'RUN_ALREADY_ENDED',
  'RECORD_CHANGED',
  'RECORD_DAMAGED',
  'NOT_SET_UP',
  'UNAVAILABLE',
  'RATE_LIMITED',
] as const;
export type RefusalCode = (typeof REFUSAL_CODES)[number];

/** Something that Testimony will not or cannot do. Its message is one line for the user: why, and what to do. */
export class Refusal extends Error {
  constructor(
    readonly code: RefusalCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.name = 'Refusal';
  }
}

export function isRefusal(error: unknown, code: RefusalCode): error is Refusal {
  return error instanceof Refusal && error.code === code;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
