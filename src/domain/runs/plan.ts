import { z } from 'zod';
import type { TestCase } from '../cases/test-case.js';
import type { Reading, ReadWording } from '../wording/reading.js';

export const Phase = z.enum(['SETUP', 'TEST', 'TEARDOWN']);
export type Phase = z.infer<typeof Phase>;

export const StepKind = z.enum(['PRECONDITION', 'STEP', 'POSTCONDITION', 'PASS_CRITERION', 'FAIL_CRITERION']);
export type StepKind = z.infer<typeof StepKind>;

export const PlannedStep = z.object({
  id: z.string(),
  phase: Phase,
  kind: StepKind,
  /** Its place among the steps of its phase and kind, from 1. */
  number: z.number().int(),
  /** The instruction, or the wording of a condition. */
  action: z.string(),
  expected: z.string().nullable(),
  data: z.string().nullable(),
  /** The case states no outcome, so a judge is to confirm that this step took effect. */
  confirm: z.boolean(),
  /** The node of a workflow that it stands for. A run visits only those on its path, and some more than once. */
  node: z.string().optional(),
});
export type PlannedStep = z.infer<typeof PlannedStep>;

const KIND_NAMES: Record<StepKind, string> = {
  PRECONDITION: 'precondition',
  STEP: 'step',
  POSTCONDITION: 'postcondition',
  PASS_CRITERION: 'pass criterion',
  FAIL_CRITERION: 'fail criterion',
};

function nameOf({ phase, kind, number }: Pick<PlannedStep, 'phase' | 'kind' | 'number'>): string {
  const prefix = kind === 'STEP' && phase !== 'TEST' ? `${phase.toLowerCase()} ` : '';
  return `${prefix}${KIND_NAMES[kind]} ${number}`;
}

/** Such as `Step 3`, `Precondition 1` or `Node approve`. */
export function labelOf(step: Pick<PlannedStep, 'phase' | 'kind' | 'number' | 'node'>): string {
  if (step.node !== undefined) return `Node ${step.node}`;
  return nameOf(step).replace(/^./, (initial) => initial.toUpperCase());
}

export function planned(
  phase: Phase,
  kind: StepKind,
  texts: readonly (string | Pick<PlannedStep, 'action' | 'expected' | 'data'>)[],
): PlannedStep[] {
  return texts.map((text, index) => {
    const place = { phase, kind, number: index + 1 };
    const { action, expected, data } = typeof text === 'string' ? { action: text, expected: null, data: null } : text;
    return { id: nameOf(place).replaceAll(' ', '-'), ...place, action, expected, data, confirm: false };
  });
}

/** One that already says when the test fails must not be negated twice. */
function asFailCriterion(text: string): string {
  return /^\s*((the|this) )?test( case)? (fails|is failed|has failed)\b|^\s*(it )?(fails?|is failed|has failed) (if|when|unless)\b/i.test(
    text,
  )
    ? text
    : `Test fails if ${text}`;
}

/** The text that says what must hold after a step, if there is one. */
export function expectationOf({ kind, action, expected }: PlannedStep): string | null {
  if (kind === 'STEP' || kind === 'PRECONDITION') return expected;
  return kind === 'FAIL_CRITERION' ? asFailCriterion(action) : action;
}

export interface Interpretation {
  readonly action: Reading | null;
  readonly expected: Reading | null;
}

/** Data that the wording does not repeat, such as a table, is part of the step, and reading the wording alone drops it. */
function unusedData({ action, expected, data }: PlannedStep): Reading | null {
  const lines = (data ?? '').split('\n').map((line) => line.replace(/^[^:=]*[:=]\s|["“”]/g, '').trim());
  if (lines.every((line) => `${action}\n${expected ?? ''}`.includes(line))) return null;
  return {
    understood: false,
    problem: 'The step has test data that its wording does not use.',
    suggestion: 'Type "the value" into "The field"',
  };
}

export function interpret(step: PlannedStep, read: ReadWording): Interpretation {
  const expectation = expectationOf(step);
  const role = step.kind === 'PRECONDITION' ? 'precondition' : 'instruction';
  const isOnlyExpectation = step.action === expectation || (step.kind !== 'STEP' && step.kind !== 'PRECONDITION');
  if (isOnlyExpectation) return { action: null, expected: unusedData(step) ?? read(expectation!, 'expectation') };
  return {
    action: unusedData(step) ?? read(step.action, role),
    expected: expectation === null ? null : read(expectation, 'expectation'),
  };
}

export function planCase(testCase: TestCase, read: ReadWording): PlannedStep[] {
  const test = [
    ...planned('TEST', 'STEP', testCase.steps),
    ...planned('TEST', 'POSTCONDITION', testCase.postconditions),
    ...planned('TEST', 'PASS_CRITERION', testCase.passCriteria),
    ...planned('TEST', 'FAIL_CRITERION', testCase.failCriteria),
  ];
  const statesOutcome = test.some((step) => {
    const { action, expected } = interpret(step, read);
    return expected !== null || (action?.understood && action.operations.some((operation) => 'check' in operation));
  });
  return [
    ...planned('SETUP', 'PRECONDITION', testCase.preconditions),
    ...test.map((step) => ({ ...step, confirm: !statesOutcome })),
  ];
}

/**
 * A setup or teardown file is written as a case. All of it becomes steps, so that nothing in it is left out.
 * The background of the `test` itself comes last.
 */
export function planPhase(phase: 'SETUP' | 'TEARDOWN', files: readonly TestCase[], test?: TestCase): PlannedStep[] {
  const check = (text: string): Pick<PlannedStep, 'action' | 'expected' | 'data'> => ({
    action: text,
    expected: text,
    data: null,
  });
  const steps = files.flatMap(
    ({ background = [], preconditions, steps, postconditions, passCriteria, failCriteria }) => [
      ...background,
      ...preconditions,
      ...steps,
      ...[...postconditions, ...passCriteria, ...failCriteria.map(asFailCriterion)].map(check),
    ],
  );
  return planned(phase, 'STEP', [...steps, ...(test?.background ?? [])]);
}
