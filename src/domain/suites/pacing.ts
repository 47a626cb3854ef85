import { Refusal } from '../common/refusal.js';
import type { SuiteEvent } from './suite-events.js';
import { isCutShort } from './suite-summary.js';
import type { ChosenTest, Suite, TestView } from './suite.js';

export function isUnderWay({ state }: TestView): boolean {
  return state === 'STARTING' || state === 'RUNNING';
}

function isOver({ state }: TestView): boolean {
  return state === 'ENDED' || state === 'NOT_RUN';
}

/** A value that a failed test read may be wrong, or stand for something half made, so it is not passed on. */
function unmetNeed({ tests }: Suite, { waitsFor }: TestView): string | null {
  for (const { number, values } of waitsFor) {
    const giver = tests[number - 1]!;
    if (values.length > 0 && isOver(giver) && giver.verdict !== 'PASS')
      return `It needs {{${values[0]}}} from test ${number}, "${giver.case.title}", which did not pass.`;
  }
  return null;
}

function ending({ counts, complete }: Suite): SuiteEvent {
  return { type: 'SuiteEnded', data: { verdict: complete && counts.passed === counts.total ? 'PASS' : 'FAIL' } };
}

/** What follows from a suite's events: tests that are due, tests that cannot run, or its ending. */
export function nextInSuite(suite: Suite, runIdOf: (number: number) => string): SuiteEvent[] {
  const { tests, parallel, complete, endedAt } = suite;
  if (endedAt) return [];
  const underWay = tests.filter(isUnderWay).length;
  if (isCutShort(suite)) return underWay === 0 ? [ending(suite)] : [];
  if (!complete) return [];
  if (tests.every(isOver)) return [ending(suite)];
  const events: SuiteEvent[] = [];
  let room = parallel - underWay;
  for (const test of tests) {
    if (room === 0) break;
    if (test.state !== 'WAITING') continue;
    if (test.isPanel && tests.slice(0, test.number).some((earlier) => !earlier.isPanel && !isOver(earlier))) continue;
    const { number, waitsFor } = test;
    const reason = unmetNeed(suite, test);
    // Those after it may have been waiting for it, and keep their turn.
    if (reason) return [...events, { type: 'SuiteTestDropped', data: { number, reason } }];
    if (waitsFor.every((earlier) => isOver(tests[earlier.number - 1]!))) {
      events.push({ type: 'SuiteTestDue', data: { number, runId: runIdOf(number) } });
      room -= 1;
    }
  }
  return events;
}

/** The values that earlier tests have left for this one. */
export function valuesFor({ tests }: Suite, { waitsFor }: TestView): Record<string, string> {
  return Object.fromEntries(
    waitsFor.flatMap(({ number, values }) =>
      Object.entries(tests[number - 1]!.values).filter(([name]) => values.includes(name)),
    ),
  );
}

/** A suite with no run under way needs no conductor to end it. */
export function stopSuite(suite: Suite): SuiteEvent[] {
  if (suite.endedAt) throw new Refusal('RUN_ALREADY_ENDED', `The suite has already ended as ${suite.verdict}.`);
  if (suite.stoppers.length > 1) return [];
  return [{ type: 'SuiteStopRequested', data: {} }, ...(suite.tests.some(isUnderWay) ? [] : [ending(suite)])];
}

/** What did not pass, with the tests that it waits for: a test may have used up what they made for it. */
export function testsToRerun(suite: Suite, hasPassed: (test: TestView) => boolean): ChosenTest[] {
  if (!suite.endedAt) throw new Refusal('RUN_NOT_ENDED', 'The suite has not ended. Wait for it, or stop it.');
  if (!suite.complete) throw new Refusal('CONFLICT', 'The suite ended before it had all its tests. Start it anew.');
  const chosen = new Set<number>();
  for (const test of suite.tests.toReversed()) {
    if (!chosen.has(test.number) && hasPassed(test)) continue;
    for (const { number } of [test, ...test.waitsFor]) chosen.add(number);
  }
  if (chosen.size === 0)
    throw new Refusal('CONFLICT', 'Every test of the suite passed, so there is none to run again.');
  const tests = suite.tests.filter(({ number }) => chosen.has(number));
  if (tests.some(({ notRun }) => notRun === undefined)) return tests;
  throw new Refusal(
    'CONFLICT',
    'All that did not pass was left out from the start. Settle that, and start a new suite.',
  );
}
