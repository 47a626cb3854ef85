import { sameName } from '../access/workspaces.js';
import { Refusal } from '../common/refusal.js';
import { interpret, type PlannedStep } from '../runs/plan.js';
import { fillIn } from '../wording/placeholders.js';
import type { ReadWording } from '../wording/reading.js';
import type { Folder, SuiteData, SuiteTest } from './suite-events.js';
import type { ChosenTest } from './suite.js';

export interface TagFilter {
  readonly tags: readonly string[];
  readonly skipTags: readonly string[];
}

/** Tags match in any letter case, with or without Gherkin's `@`. */
export function isChosenBy({ tags, skipTags }: TagFilter, own: readonly string[]): boolean {
  const bare = (tag: string): string => tag.trim().replace(/^@/, '');
  const has = (wanted: string): boolean => own.some((tag) => sameName(bare(tag), bare(wanted)));
  return (tags.length === 0 || tags.some(has)) && !skipTags.some(has);
}

export function noTestChosen({ tags, skipTags }: TagFilter): Refusal {
  const has = tags.length > 0 && `has the tag ${tags.join(' or ')}`;
  const lacks = skipTags.length > 0 && `is without the tag ${skipTags.join(' and ')}`;
  return new Refusal('INVALID_INPUT', `No test ${[has, lacks].filter(Boolean).join(' and ') || 'was given'}.`);
}

/** What a test's steps use that neither a parameter nor an earlier step of its own gives, and what they leave. */
export function exchangeOf(
  steps: readonly PlannedStep[],
  parameters: Readonly<Record<string, string>>,
  read: ReadWording,
): Pick<SuiteTest, 'gives' | 'needs'> {
  const [gives, needs, own] = [0, 0, 0].map(() => ({ values: new Set<string>(), signIns: new Set<string>() }));
  const use = (kind: 'values' | 'signIns', name: string): unknown =>
    own![kind].has(name.toLowerCase()) || needs![kind].add(name.toLowerCase());
  const useValuesIn = (wording: unknown): void =>
    fillIn(wording, parameters).unknown.forEach((name) => use('values', name));
  for (const step of steps) {
    const leave = (kind: 'values' | 'signIns', name: string): void => {
      own![kind].add(name.toLowerCase());
      // Setups and teardowns run with every test, so what they remember is no one test's to give.
      if (step.phase === 'TEST' || kind === 'signIns') gives![kind].add(name.toLowerCase());
    };
    const { action: reading } = interpret(step, read);
    if (reading?.understood) {
      for (const operation of reading.operations) {
        useValuesIn(operation);
        const action = 'action' in operation ? operation.action : null;
        if (action?.kind === 'remember') leave('values', action.as);
        if (action?.kind === 'saveSignIn') leave('signIns', action.name);
        if (action?.kind === 'useSignIn') use('signIns', action.name);
      }
    } else useValuesIn([step.action, step.data]);
    useValuesIn(step.expected);
  }
  const listed = ({ values, signIns }: NonNullable<typeof own>): SuiteTest['gives'] => ({
    values: [...values],
    signIns: [...signIns],
  });
  return { gives: listed(gives!), needs: listed(needs!) };
}

/** Something that should have been a test of a suite and cannot be run, such as a file that could not be read. */
export interface LeftOut {
  readonly title: string;
  readonly reason: string;
}

/** It stands in the suite as a test that was not run, so that the suite cannot pass without it. */
export function testLeftOut(id: string, { title, reason }: LeftOut): ChosenTest {
  const nothing = { values: [], signIns: [] };
  const folder = { setups: [], teardowns: [], rules: '' };
  return { case: { id, version: 0, title }, folder, parameters: [], gives: nothing, needs: nothing, notRun: reason };
}

/** A gate knows only cases of the library, and what was left out has none that a later run could satisfy. */
export function requireWholeForChange(changes: readonly string[], [first]: readonly LeftOut[]): void {
  if (first && changes.length > 0)
    throw new Refusal(
      'INVALID_INPUT',
      `Nothing was run, as the change's gate could pass without ${first.title}. ${first.reason}`,
    );
}

/** A gate waits for one run of each case, so it could pass before a second test of that case had started. */
export function requireDistinctForChange(changes: readonly string[], tests: readonly ChosenTest[]): void {
  const seen = new Map<string, ChosenTest>();
  const formOf = (test: ChosenTest): string => JSON.stringify([test.case.version, test.parameters, test.folder]);
  for (const test of changes.length > 0 ? tests : []) {
    const twin = seen.get(test.case.id) ?? test;
    seen.set(test.case.id, twin);
    if (twin !== test && formOf(twin) !== formOf(test))
      throw new Refusal(
        'INVALID_INPUT',
        `Nothing was run, as the change's gate would take "${twin.case.title}" and "${test.case.title}" for one case. Give each an id of its own.`,
      );
  }
}

/** Many tests share a folder, whose rules may be long, so each is written once. */
export function listingOf(chosen: readonly ChosenTest[]): Pick<SuiteData<'SuiteTestsAdded'>, 'folders' | 'tests'> {
  const places = new Map<string, number>();
  const folders: Folder[] = [];
  const tests = chosen.map(({ case: testCase, folder, parameters, gives, needs, isPanel, notRun }) => {
    const key = JSON.stringify(folder);
    if (!places.has(key)) places.set(key, folders.push(folder) - 1);
    const marks = { ...(isPanel && { isPanel }), ...(notRun !== undefined && { notRun }) };
    return { case: testCase, folder: places.get(key)!, parameters, gives, needs, ...marks };
  });
  return { folders, tests };
}
