import type { TestCase } from '../../domain/cases/test-case.js';

const STEP = '{ action expected data place }';
export const CONTENT = `externalId title description tags background ${STEP} preconditions steps ${STEP}
  postconditions passCriteria failCriteria`;

export type Content = Required<TestCase>;

/** Leaves out whatever else was asked for beside the content. */
export function testCaseOf(content: Content): TestCase {
  const { externalId, title, description, tags, background, preconditions, steps } = content;
  const { postconditions, passCriteria, failCriteria } = content;
  return {
    ...{ externalId, title, description, tags },
    ...(background.length > 0 && { background }),
    ...{ preconditions, steps, postconditions, passCriteria, failCriteria },
  };
}

export const CASE = 'id version externalId title tags path archived edited savedAt savedBy { name }';

export interface ListedCase {
  id: string;
  version: number;
  externalId: string | null;
  title: string;
  tags: string[];
  archived: boolean;
  edited: boolean;
  savedAt: string;
  savedBy: { name: string };
}
