import { z } from 'zod';

export const CaseStep = z.object({
  /** What to do, or a check that stands alone. */
  action: z.string().min(1),
  /** Several expectations are a line each. */
  expected: z.string().nullable(),
  /** Test data that the source keeps beside the step. */
  data: z.string().nullable(),
  /** Where in the source the step stands, such as `line 12` or `Sheet1 row 4`. */
  place: z.string().nullable(),
});
export type CaseStep = z.infer<typeof CaseStep>;

export const TestCase = z.object({
  /** The id that its author gave it. */
  externalId: z.string().nullable(),
  title: z.string().min(1),
  description: z.string().nullable(),
  tags: z.array(z.string()),
  /** Steps that set the scene, as a Gherkin Background does. Absent when there are none. */
  background: z.array(CaseStep).optional(),
  preconditions: z.array(z.string()),
  steps: z.array(CaseStep),
  postconditions: z.array(z.string()),
  /** Expected results of the case as a whole. Each must hold after the last step. */
  passCriteria: z.array(z.string()),
  /** None of these may hold after the last step. */
  failCriteria: z.array(z.string()),
});
export type TestCase = z.infer<typeof TestCase>;

/** All its wording. */
export function textsOf(testCase: TestCase): string[] {
  const { title, description, background = [], preconditions, steps, postconditions } = testCase;
  const ofSteps = [...background, ...steps].flatMap(({ action, expected, data }) => [action, expected, data]);
  const conditions = [...preconditions, ...postconditions, ...testCase.passCriteria, ...testCase.failCriteria];
  return [title, description, ...ofSteps, ...conditions].filter((text) => text !== null);
}

export function rewordCase(testCase: TestCase, reword: (text: string) => string): TestCase {
  return JSON.parse(JSON.stringify(testCase), (key, value: unknown) =>
    typeof value === 'string' && key !== 'place' ? reword(value) : value,
  ) as TestCase;
}
