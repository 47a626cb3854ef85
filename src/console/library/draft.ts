import type { CaseEditInput, CaseStepInput, WholeCaseFragment, WrittenFragment } from '../api/generated.js';

export const CONDITIONS = {
  preconditions: 'Preconditions',
  postconditions: 'Postconditions',
  passCriteria: 'Pass criteria',
  failCriteria: 'Fail criteria',
} as const;
export type Conditions = keyof typeof CONDITIONS;

/** What a person can edit of a case, whether it is saved or only extracted. */
export type Draft = Pick<
  WholeCaseFragment,
  'title' | 'description' | 'externalId' | 'tags' | 'steps' | 'background' | Conditions
>;

export const NEW_STEP: WrittenFragment = { action: '', expected: null, data: null, place: null };

export const BLANK: Draft = {
  title: '',
  description: null,
  externalId: null,
  tags: [],
  steps: [NEW_STEP],
  background: [],
  preconditions: [],
  postconditions: [],
  passCriteria: [],
  failCriteria: [],
};

const given = (texts: string[]): string[] => texts.filter((text) => text.trim());
const orNull = (text: string | null): string | null => (text?.trim() ? text : null);

/** Rows that were left empty are dropped. The form refuses one that lacks only its action. */
function stepsOf(steps: WrittenFragment[]): CaseStepInput[] {
  return steps
    .map((step) => ({ ...step, expected: orNull(step.expected), data: orNull(step.data) }))
    .filter(({ action, expected, data }) => action.trim() || expected || data);
}

export function contentOf(draft: Draft): Omit<CaseEditInput, 'id' | 'basedOnVersion' | 'files'> {
  if (stepsOf(draft.steps).length === 0) throw new Error('Write at least one step.');
  return {
    title: draft.title,
    description: orNull(draft.description),
    externalId: draft.externalId,
    tags: draft.tags,
    steps: stepsOf(draft.steps),
    background: stepsOf(draft.background),
    preconditions: given(draft.preconditions),
    postconditions: given(draft.postconditions),
    passCriteria: given(draft.passCriteria),
    failCriteria: given(draft.failCriteria),
  };
}

/** A workflow's test runs from its files, which `testimony sync` writes, so its steps here are only a summary. */
export function isSynced({ externalId }: Draft): boolean {
  return /^(workflow|app):[^/]+\//.test(externalId ?? '');
}
