import { describe, expect, it } from '@jest/globals';
import { simulateSuite } from '../../../test/support/simulated-suite.js';
import { isUnderWay, testsToRerun } from './pacing.js';
import { finalVerdictOf } from './suite-summary.js';

const simulated = Array.from({ length: 300 }, (_, seed) =>
  simulateSuite(seed, { stopAfter: seed % 3 === 0 ? seed % 7 : Infinity, passRate: seed % 4 === 0 ? 100 : 70 }),
);
const hasPassed = ({ verdict }) => verdict === 'PASS';
const nearestGiver = ({ tests }, number, kind, name) =>
  tests.slice(0, number - 1).findLast(({ gives }) => gives[kind].includes(name));

describe('a suite, however its runs go', () => {
  it('passes only when every test was run and passed, and its counts are those of its tests', () => {
    expect(new Set(simulated.map(({ suite }) => suite.verdict))).toEqual(new Set(['PASS', 'FAIL']));
    for (const { suite } of simulated) {
      const count = (wanted) => suite.tests.filter(({ status, state }) => (status ?? state) === wanted).length;
      expect(suite.verdict).toBe(suite.tests.every(hasPassed) ? 'PASS' : 'FAIL');
      expect(suite.counts).toEqual({
        ...{ total: suite.tests.length, waiting: 0, running: 0, notRun: count('NOT_RUN') },
        ...{ passed: count('PASSED'), failed: count('FAILED'), broken: count('BROKEN'), skipped: count('SKIPPED') },
      });
      expect(suite.tests.filter(({ status, reason }) => !status && !reason)).toEqual([]);
    }
  });

  it('starts each test once, never more at a time than it may, and none after a stop', () => {
    for (const { starts } of simulated) {
      expect(new Set(starts.map(({ number }) => number)).size).toBe(starts.length);
      for (const { suite } of starts) {
        expect(suite.tests.filter(isUnderWay).length).toBeLessThan(suite.parallel);
        expect(suite.stoppers).toEqual([]);
      }
    }
    expect(
      simulated.some(({ starts }) => starts.some(({ suite }) => suite.tests.filter(isUnderWay).length === 3)),
    ).toBe(true);
  });

  it('keeps to the order of its tests when it runs one at a time', () => {
    for (const { starts } of simulated.filter(({ suite }) => suite.parallel === 1)) {
      const numbers = starts.map(({ number }) => number);
      expect(numbers).toEqual(numbers.toSorted((a, b) => a - b));
    }
  });

  it('gives a test the values of the nearest earlier test that leaves them, and only of one that passed', () => {
    for (const { number, suite, values } of simulated.flatMap(({ starts }) => starts)) {
      const { needs } = suite.tests[number - 1];
      const givers = needs.values
        .map((name) => [name, nearestGiver(suite, number, 'values', name)])
        .filter(([, giver]) => giver);
      expect(values).toEqual(Object.fromEntries(givers.map(([name, giver]) => [name, giver.number])));
      expect(givers.filter(([, giver]) => !hasPassed(giver))).toEqual([]);
      for (const name of needs.signIns)
        expect(['ENDED', 'NOT_RUN', undefined]).toContain(nearestGiver(suite, number, 'signIns', name)?.state);
    }
  });

  it('runs again what did not pass, what that waits for, and nothing else', () => {
    for (const { suite } of simulated) {
      if (suite.verdict === 'PASS') {
        expect(() => testsToRerun(suite, hasPassed)).toThrow('Every test of the suite passed');
        continue;
      }
      const again = testsToRerun(suite, hasPassed);
      const awaited = again.flatMap(({ waitsFor }) => waitsFor.map(({ number }) => number));
      expect(again).toEqual(suite.tests.filter((test) => !hasPassed(test) || awaited.includes(test.number)));
    }
  });

  it('finally passes only when every test is signed off as a pass', () => {
    const finalOf = (notRun, signedOff, signedAsPass, endedAt = 'then') =>
      finalVerdictOf({ endedAt, counts: { total: 3, notRun } }, { signedOff, signedAsPass });
    expect([finalOf(0, 3, 3), finalOf(0, 3, 2), finalOf(1, 2, 2)]).toEqual(['PASS', 'FAIL', 'FAIL']);
    expect([finalOf(0, 2, 2), finalOf(3, 0, 0), finalOf(0, 3, 3, null)]).toEqual([null, null, null]);
  });
});
