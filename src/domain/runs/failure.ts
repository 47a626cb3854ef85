import { z } from 'zod';

export const FailureType = z.enum([
  'EXPECTED_FAILURE',
  'AI_COULD_NOT_COMPLETE',
  'STEP_LIMIT_REACHED',
  'STOPPED_MANUALLY',
  'PLATFORM_ERROR',
  'BUDGET_EXCEEDED',
  'OTHER',
]);
export type FailureType = z.infer<typeof FailureType>;

export const Failure = z.object({ type: FailureType, subType: z.string().nullable(), reason: z.string() });
export type Failure = z.infer<typeof Failure>;

export const Status = z.enum(['BROKEN', 'FAILED', 'WARN', 'PASSED', 'SKIPPED']);
export type Status = z.infer<typeof Status>;

export const Verdict = z.enum(['PASS', 'FAIL']);
export type Verdict = z.infer<typeof Verdict>;

export function failure(type: FailureType, subType: string | null, reason: string): Failure {
  return { type, subType, reason };
}

export function statusOf(cause: Failure | null, hasCaveat: boolean): Status {
  if (!cause) return hasCaveat ? 'WARN' : 'PASSED';
  if (cause.type === 'EXPECTED_FAILURE') return 'FAILED';
  return cause.subType === 'preconditionNotMet' ? 'SKIPPED' : 'BROKEN';
}

export function verdictOf(status: Status): Verdict {
  return status === 'PASSED' || status === 'WARN' ? 'PASS' : 'FAIL';
}

/** A type that a later release stored, and this one does not know, counts as OTHER. */
export function withKnownType(stored: Failure): Failure {
  return { ...stored, type: FailureType.catch('OTHER').parse(stored.type) };
}

export const LOOK_AT_FIRST: Record<FailureType, string> = {
  EXPECTED_FAILURE: 'The frame of the step that failed.',
  AI_COULD_NOT_COMPLETE: 'The wording of the step, then its last frame. The application may be fine.',
  STEP_LIMIT_REACHED: 'The last actions, for a loop or an outage. If the work was sound, raise the limit.',
  STOPPED_MANUALLY: 'Who stopped the run, in its log. Start it again if that was not meant.',
  PLATFORM_ERROR: 'The reason, then the system error log. This says nothing about how the application behaves.',
  BUDGET_EXCEEDED: 'The cost of each step, then the limits and the budget of the workspace.',
  OTHER: 'The reason, then the last entries of the log.',
};
