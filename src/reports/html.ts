import { hash } from 'node:crypto';
import { badge, Markup, markup, moment, table, terms } from '../evidence/report/markup.js';
import { STYLE } from '../evidence/report/style.js';
import { sectionsOfInsights } from './insights.js';
import type { PictureOf } from './pictures.js';
import { causeOf, noIssuesIn, type ReportedStep, type RunReport, stepsOf } from './run-report.js';
import { needsALook, signOffOf, type SuiteReport } from './suite-report.js';

const REPORT_STYLE = `${STYLE}
.step { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); gap: 1.5rem; padding: 0.9rem 0; break-inside: avoid }
.step + .step { border-top: 1px solid #8884 }
.step h3 { margin: 0 0 0.5rem; font-size: 1rem; overflow-wrap: anywhere }
.step dd { white-space: pre-wrap }
.step img { width: 100%; height: auto; border: 1px solid #8886; border-radius: 4px }
.lead { margin: 0 0 1rem; font-size: 1.2rem }
section + section { margin-top: 1rem; border-top: 1px solid #8884 }
section > h3 { margin: 1rem 0 0.5rem; overflow-wrap: anywhere; break-after: avoid }
section dd { white-space: pre-wrap }
@media (max-width: 50rem) { .step { grid-template-columns: 1fr } }`;

// Should escaping ever fail, the page still runs no script and reaches nothing.
const POLICY = `default-src 'none'; img-src data:; style-src 'sha256-${hash('sha256', REPORT_STYLE, 'base64')}'; base-uri 'none'; form-action 'none'`;

function pageStart(kicker: string, title: string): string {
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>${title}</title><style>${new Markup(REPORT_STYLE)}</style></head>
<body><p class="kicker">${kicker}</p><h1>${title}</h1>\n`.html;
}

function stepBlock(
  { label, status, action, interpretation, expected, actual, engine }: ReportedStep,
  picture: string | null,
): Markup {
  const details = terms({
    'Read as': interpretation,
    Expected: expected,
    Actual: actual,
    By: engine === 'RECORDED' ? "A model's earlier actions, repeated" : engine === 'MODEL' && 'A model',
  });
  return markup`<div class="step"><div><h3>${badge(status)} ${label}: ${action}</h3>${details}</div>
<div>${picture && markup`<img src="${picture}" alt="The screen after ${label}">`}</div></div>\n`;
}

/** One file that needs nothing else. It is given in pieces, so that only one picture is held at a time. */
export async function* htmlReport(report: RunReport, pictureOf: PictureOf): AsyncGenerator<string> {
  const { title, status, finalVerdict, facts, summary, sections, issues, conclusion, signOffs } = report;
  yield pageStart('Testimony test report', title);
  yield markup`${terms({ Status: badge(status ?? 'NONE'), 'After review': finalVerdict ? badge(finalVerdict) : 'Not signed off', ...facts })}
<h2>Summary</h2><p>${summary}</p>\n`.html;
  let shown: string | undefined;
  for (const { heading, steps } of sections) {
    yield markup`<h2>${heading}</h2>\n`.html;
    for (const step of steps) {
      const isNew = step.frame && (step.frame.blob !== shown || step.status !== 'PASSED');
      yield stepBlock(step, isNew ? await pictureOf(step.frame.blob) : null).html;
      shown = step.frame?.blob;
    }
  }
  const signed = signOffs.map(({ by, time, decision, verdict, reason, notes, inBatch }) => [
    by,
    moment(time),
    markup`${badge(decision)}${inBatch && ' in a batch'}`,
    badge(verdict),
    reason,
    notes,
  ]);
  yield markup`<h2>Issues</h2>${issues.length > 0 ? markup`<ul>${issues.map((issue) => markup`<li>${issue}</li>`)}</ul>` : markup`<p>${noIssuesIn(report)}</p>`}
<h2>Conclusion</h2><p>${conclusion}</p>
<h2>Sign-off</h2>${signed.length > 0 ? table(['By', 'When', 'Decision', 'Verdict', 'Reason', 'Notes'], signed) : markup`<p>Nobody has signed this run off.</p>`}
<p class="soft">This report is a view of the record, and is not signed. For evidence that can be checked, use <code>testimony export ${report.id}</code>.</p>
</body></html>\n`.html;
}

async function* closerLook(run: RunReport, pictureOf: PictureOf): AsyncGenerator<string> {
  const { id, title, status, failure, summary, issues, conclusion } = run;
  const steps = stepsOf(run).filter((step) => step.status !== 'PASSED' && step.actual);
  yield markup`<section id="run-${id}"><h3>${badge(status ?? 'NONE')} ${title}</h3>
${terms({ Cause: failure && causeOf(failure), Result: steps.length === 0 && summary, Issues: issues.join('\n'), Review: run.finalVerdict && conclusion, Notes: run.signOffs.at(-1)?.notes })}\n`
    .html;
  for (const step of steps) yield stepBlock(step, step.frame && (await pictureOf(step.frame.blob))).html;
  yield '</section>\n';
}

/** One file that needs nothing else. With `pathOf`, each test links to its own report. */
export async function* htmlSummary(
  report: SuiteReport,
  pictureOf: PictureOf,
  pathOf?: (run: RunReport) => string,
): AsyncGenerator<string> {
  const { id, title, state, verdict, finalVerdict, facts, summary, runs, notRun, approvals } = report;
  const linked = (run: RunReport): Markup | string => {
    const address = pathOf?.(run) ?? (needsALook(run) && `#run-${run.id}`);
    return address ? markup`<a href="${address}">${run.title}</a>` : run.title;
  };
  const rows = runs.map((run) => [
    linked(run),
    badge(run.status ?? (run.endedAt ? 'NONE' : 'RUNNING')),
    `${run.counters.passed} of ${run.counters.total}`,
    run.facts.Duration,
    run.finalVerdict
      ? markup`${badge(run.finalVerdict)} ${signOffOf(run)}`
      : markup`<span class="soft">Not signed off</span>`,
  ]);
  const withoutRun = notRun.map(({ title, reason }) => [title, reason]);
  const verdicts = {
    Verdict: badge(verdict ?? state ?? ''),
    'After review': finalVerdict ? badge(finalVerdict) : 'Not final until each run is signed off',
  };
  yield pageStart(id ? 'Testimony suite report' : 'Testimony test report', title);
  yield markup`<p class="lead">${summary}</p>${id && terms({ ...verdicts, ...facts })}
${runs.length > 0 && markup`<h2>Tests</h2>${table(['Test', 'Status', 'Steps passed', 'Duration', 'After review'], rows)}`}
${notRun.length > 0 && markup`<h2>Not run</h2>${table(['Test', 'Why'], withoutRun)}`}\n`.html;
  for (const { heading, lines } of sectionsOfInsights(report.insights)) {
    const items = lines.map(
      ({ text, under }) =>
        markup`<li>${text}${under.length > 0 && markup`<ul>${under.map((item) => markup`<li>${item}</li>`)}</ul>`}</li>`,
    );
    yield markup`<h2>${heading}</h2><ul>${items}</ul>\n`.html;
  }
  if (runs.some(needsALook)) yield '<h2>What needs a look</h2>\n';
  for (const run of runs.filter(needsALook)) yield* closerLook(run, pictureOf);
  const acts = approvals.map(({ by, time, runs, notes }) => [by, moment(time), runs, notes]);
  const records = runs.map((run) => [
    run.title,
    markup`<code>${run.id}</code>`,
    markup`<code>${run.recordHash}</code>`,
  ]);
  yield markup`${acts.length > 0 && markup`<h2>Approved in a batch</h2>${table(['By', 'When', 'Runs', 'Notes'], acts)}`}
${runs.length > 0 && markup`<h2>Records</h2>${table(['Test', 'Run', 'Record hash'], records)}`}
<p class="soft">This report is a view of the record, and is not signed. For evidence that can be checked, use <code>testimony export</code>.</p>
</body></html>\n`.html;
}
