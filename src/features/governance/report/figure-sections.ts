import { type Markup, markup, table, terms } from '../../../evidence/report/markup.js';
import type { Dashboard } from '../figures/dashboard.js';
import type { Efficacy } from '../figures/efficacy.js';
import { seriesChart } from './series-chart.js';
import { dollars, duration, number, percent, range, share, words } from './wording.js';

export function listing(heading: string, headings: string[], rows: Parameters<typeof table>[1]): Markup {
  return markup`<h2>${heading}</h2>${rows.length > 0 ? table(headings, rows) : markup`<p class="soft">None.</p>`}`;
}

export async function runSections(dashboard: Dashboard): Promise<Markup> {
  const [total, series, backlog, flaky] = await Promise.all([
    dashboard.total,
    dashboard.series,
    dashboard.backlog,
    dashboard.flakyCases,
  ]);
  const unpriced = total.unpriced.count > 0 && ` and calls with no price in ${number(total.unpriced)} of the runs`;
  const failures = total.ai.failures
    .map((own, index) => ({ own, final: total.final.failures[index]! }))
    .filter(({ own, final }) => own.runs.count + final.runs.count > 0)
    .map(({ own, final }) => [
      words(own.type),
      number(own.runs),
      number(final.runs),
      final.subTypes.flatMap(({ subType, runs }) => (subType ? `${subType} ${number(runs)}` : [])).join(', '),
    ]);
  const waiting = backlog.byAge.filter(({ runs }) => runs.count > 0);
  const findings = total.findings.filter(({ runs }) => runs.count > 0);
  return markup`<h2>Runs</h2><div class="columns">${terms({
    Started: number(total.runs),
    Ended: number(total.ended),
    'Reported by others': number(total.reported),
    "The AI's pass rate": share(total.ai.passRate),
    'Final pass rate': share(total.final.passRate),
  })}${terms({
    'Mean duration': duration(total.meanDurationMs),
    Tokens: number(total.tokens),
    Cost: [dollars(total.costUsd), unpriced],
    'Cost of reading sources': dollars((await dashboard.parsing).costUsd),
    'Saved by repeating steps': `${dollars(total.saved.costUsd)} and ${duration(total.saved.durationMs)}`,
    'Awaiting review': number(backlog.runs),
    'Their age': waiting.map(({ band, runs }) => `${words(band)}: ${number(runs)}`).join('. '),
  })}</div>${seriesChart(series)}
${listing('Failures', ['Type', "The AI's", 'Final', 'Final, by sub-type'], failures)}
${listing(
  'Findings',
  ['Kind', 'Runs'],
  findings.map(({ kind, runs }) => [words(kind), number(runs)]),
)}
${listing(
  'Flaky cases',
  ['Case', 'Flips'],
  flaky.map(({ title, flips }) => [title, number(flips)]),
)}`;
}

export async function efficacySections(efficacy: Efficacy): Promise<Markup> {
  const [total, models] = await Promise.all([efficacy.total, efficacy.byPromptVersion]);
  const { apart } = total;
  const rates = {
    Reviewed: total.reviewRate,
    'Overridden, of the reviewed': total.overrideRate,
    'False passes, of reviewed passes': total.falsePassRate,
    'False fails, of reviewed fails': total.falseFailRate,
    'The gate escalated': total.gateEscalationRate,
    'A person stepped in': total.interventionRate,
  };
  const reasons = total.overrideReasons.filter(({ runs }) => runs.count > 0);
  return markup`<h2>AI Efficacy</h2>
<p>Only verdicts in which a model took part count. An unreviewed run is no agreement, and nor is an approval given in a batch or within seconds.</p>
<div class="columns">${terms({
    Counted: number(total.counted),
    Unreviewed: number(total.unreviewed),
    'Quickly approved': number(total.quicklyApproved),
    'Approved in a batch': number(total.approvedInBatch),
    "Cohen's kappa": total.kappa?.toFixed(2) ?? '–',
    'Mean time to review': duration(total.meanTimeToReviewMs),
  })}${terms({
    'Apart: direct': number(apart.direct),
    'Apart: repeated': number(apart.recorded),
    'Apart: reported': number(apart.reported),
    'Apart: stopped': number(apart.stopped),
    'Apart: platform error': number(apart.platformError),
    'Override reasons': reasons.map(({ reason, runs }) => `${words(reason)}: ${number(runs)}`).join('. '),
  })}</div>
${table(
  ['Runs', 'Rate', '95% interval'],
  Object.entries(rates).map(([name, rate]) => [name, share(rate), range(rate)]),
)}
${listing(
  'By model and prompt version',
  ['Model', 'Prompts', 'Counted', 'Reviewed', 'False passes', 'False fails'],
  models.map(({ model, promptVersion, figures }) => [
    model,
    promptVersion,
    number(figures.counted),
    percent(figures.reviewRate.value),
    share(figures.falsePassRate),
    share(figures.falseFailRate),
  ]),
)}`;
}
