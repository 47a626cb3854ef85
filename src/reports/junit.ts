import { type Markup, markup } from '../evidence/report/markup.js';
import { hasPassed, type RunReport, seconds, stepsOf } from './run-report.js';
import type { SuiteReport, TestWithoutRun } from './suite-report.js';

/** A run with no outcome is an error, so that no reader takes it for a pass. */
function problemOf(report: RunReport): 'failure' | 'error' | 'skipped' | null {
  if (hasPassed(report)) return null;
  return report.outcome === 'FAILED' ? 'failure' : report.outcome === 'SKIPPED' ? 'skipped' : 'error';
}

function testCase(report: RunReport): Markup {
  const { id, title, failure, conclusion, durationMs } = report;
  const problem = problemOf(report);
  const steps = stepsOf(report).map(
    ({ status, label, action, actual }) => `${status} ${label}: ${action}${actual ? `\n  ${actual}` : ''}`,
  );
  return markup`    <testcase name="${title}" classname="Testimony" time="${seconds(durationMs)}">
      ${problem && markup`<${problem} type="${failure?.type ?? 'OTHER'}" message="${failure?.reason ?? conclusion}"/>`}
      <system-out>${[`Run ${id}`, ...steps, conclusion].join('\n')}</system-out>
    </testcase>\n`;
}

/** An error too: readers show a skipped test as harmless, and a stopped suite would look like a pass. */
function missingCase({ title, reason }: TestWithoutRun): Markup {
  return markup`    <testcase name="${title}" classname="Testimony" time="0.000">
      <error type="NOT_RUN" message="${reason}"/>
    </testcase>\n`;
}

export function junitReport({ id, title, runs: reports, notRun }: SuiteReport): string {
  const count = (problem: string): number => reports.filter((report) => problemOf(report) === problem).length;
  const time = seconds(reports.reduce((sum, { durationMs }) => sum + (durationMs ?? 0), 0));
  const totals = markup`name="${id ? title : 'Testimony'}" tests="${reports.length + notRun.length}" failures="${count('failure')}" errors="${count('error') + notRun.length}" time="${time}"`;
  const xml = markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${totals}>
  <testsuite ${totals} skipped="${count('skipped')}">
${reports.map(testCase)}${notRun.map(missingCase)}  </testsuite>
</testsuites>\n`;
  // XML has no way at all to write these.
  return xml.html.toWellFormed().replace(/[\uFFFE\uFFFF]/g, '\uFFFD');
}
