import { sectionsOfInsights } from './insights.js';
import { noIssuesIn, type ReportedStep, type RunReport } from './run-report.js';
import { signOffOf, type SuiteReport } from './suite-report.js';

/** Users' text stays text: no markup, no line that could start a block, and no control character. */
function plain(text: string): string {
  return text
    .replace(/(?!\r?\n)\p{Cc}/gu, ' ')
    .replace(/[\\`*_[\]<>|&!#~$]/g, '\\$&')
    .replace(/^\s*(?:(\d+)([.)](?=\s|$))|([-+=]))/, '$1\\$2$3')
    .replace(/\r?\n/g, '<br>')
    .trimStart();
}

function table(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  return [headings, headings.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function stepBlock(step: ReportedStep, framePath: (blob: string) => string | null): string {
  const { label, status, action, interpretation, expected, actual, frame } = step;
  const details = Object.entries({ Interpretation: interpretation, Expected: expected, Actual: actual });
  const path = frame && framePath(frame.blob);
  return [
    `- **${label}, ${status}:** ${plain(action)}`,
    ...details.flatMap(([name, text]) => (text ? `  - ${name}: ${plain(text)}` : [])),
    ...(frame ? [path ? `  - ![The screen after ${label}](${path})` : `  - Frame: ${frame.blob}`] : []),
  ].join('\n');
}

/** Where `framePath` gives no path, the frame is named by its hash. */
export function markdownReport(report: RunReport, framePath: (blob: string) => string | null): string {
  const { title, status, facts, summary, sections, issues, conclusion, signOffs } = report;
  const signed = signOffs.map(({ by, time, decision, verdict, reason, notes, inBatch }) =>
    [by, time, inBatch ? `${decision} in a batch` : decision, verdict, reason ?? '', notes ?? ''].map(plain),
  );
  const blocks = [
    `# ${plain(title)}`,
    table(
      ['Status', status ?? 'None'],
      Object.entries(facts).map((fact) => fact.map(plain)),
    ),
    '## Summary',
    plain(summary),
    ...sections.flatMap(({ heading, steps }) => [
      `## ${heading}`,
      steps.map((step) => stepBlock(step, framePath)).join('\n'),
    ]),
    '## Issues',
    issues.map((issue) => `- ${plain(issue)}`).join('\n') || noIssuesIn(report),
    '## Conclusion',
    plain(conclusion),
    '## Sign-off',
    signed.length > 0
      ? table(['By', 'When', 'Decision', 'Verdict', 'Reason', 'Notes'], signed)
      : 'Nobody has signed this run off.',
  ];
  return `${blocks.join('\n\n')}\n`;
}

/** With `pathOf`, each test links to its own report. */
export function markdownSummary(report: SuiteReport, pathOf?: (run: RunReport) => string): string {
  const { id, title, state, verdict, finalVerdict, facts, summary, runs, notRun, approvals } = report;
  const rows = runs.map((run) => [
    pathOf ? `[${plain(run.title)}](${pathOf(run)})` : plain(run.title),
    run.status ?? 'None',
    run.facts.Duration ?? '',
    run.finalVerdict ? `${run.finalVerdict}. ${plain(signOffOf(run)!)}` : 'Not signed off',
    plain(run.failure?.reason ?? ''),
  ]);
  const header = Object.entries({ 'After review': finalVerdict ?? 'Not final until each run is signed off', ...facts });
  const section = (heading: string, columns: string[], cells: string[][]): string[] =>
    cells.length > 0 ? [`## ${heading}`, table(columns, cells)] : [];
  const blocks = [
    `# ${plain(title)}`,
    summary,
    ...(id
      ? [
          table(
            ['Verdict', verdict ?? state!],
            header.map((fact) => fact.map(plain)),
          ),
        ]
      : []),
    ...section('Tests', ['Test', 'Status', 'Duration', 'After review', 'Reason'], rows),
    ...section(
      'Not run',
      ['Test', 'Why'],
      notRun.map((test) => [test.title, test.reason].map(plain)),
    ),
    ...sectionsOfInsights(report.insights).flatMap(({ heading, lines }) => [
      `## ${heading}`,
      lines.flatMap(({ text, under }) => [`- ${plain(text)}`, ...under.map((item) => `  - ${plain(item)}`)]).join('\n'),
    ]),
    ...section(
      'Approved in a batch',
      ['By', 'When', 'Runs', 'Notes'],
      approvals.map(({ by, time, runs, notes }) => [by, time, String(runs), notes ?? ''].map(plain)),
    ),
  ];
  return `${blocks.join('\n\n')}\n`;
}
