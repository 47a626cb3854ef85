import { type ReportedStep, stepsOf } from './run-report.js';
import type { SuiteReport } from './suite-report.js';

const STATUSES: Record<ReportedStep['status'], string> = {
  PASSED: 'passed',
  WARN: 'passed',
  FAILED: 'failed',
  BROKEN: 'failed',
  SKIPPED: 'skipped',
  PENDING: 'pending',
  RUNNING: 'pending',
};

export function ctrfReport({ id: suiteId, title: suiteTitle, runs, notRun }: SuiteReport): string {
  const suite = suiteId ? [suiteTitle] : undefined;
  const ran = runs.map((report) => {
    const { id, caseId, title, outcome, status, failure, summary, tags, startedAt, durationMs } = report;
    const start = Date.parse(startedAt);
    return {
      name: title,
      suite,
      testId: caseId,
      executionId: id,
      status: outcome ? STATUSES[outcome] : report.endedAt === null ? 'pending' : 'other',
      rawStatus: status ?? undefined,
      ...{ start, stop: start + (durationMs ?? 0), duration: durationMs ?? 0 },
      message: failure?.reason ?? summary,
      tags,
      steps: stepsOf(report).map((step) => ({ name: `${step.label}: ${step.action}`, status: STATUSES[step.status] })),
    };
  });
  const tests = [
    ...ran,
    ...notRun.map(({ title, caseId, waiting, reason }) => ({
      ...{ name: title, suite, testId: caseId ?? undefined, status: waiting ? 'pending' : 'other' },
      ...{ rawStatus: 'NOT_RUN', duration: 0, message: reason },
    })),
  ];
  const counts = ['passed', 'failed', 'skipped', 'pending', 'other'].map(
    (name) => [name, tests.filter(({ status }) => status === name).length] as const,
  );
  const start = ran.reduce((earliest, test) => Math.min(earliest, test.start), ran[0]?.start ?? 0);
  const stop = ran.reduce((latest, test) => Math.max(latest, test.stop), 0);
  const summary = { tests: tests.length, ...Object.fromEntries(counts), start, stop };
  return `${JSON.stringify({ reportFormat: 'CTRF', specVersion: '1.0.0', results: { tool: { name: 'Testimony' }, summary, tests } }, null, 2)}\n`;
}
