import type { Frame } from '../domain/devices/frame.js';
import type { Recorded } from '../domain/log/event.js';
import { type Failure, type FailureType, LOOK_AT_FIRST, type Status, type Verdict } from '../domain/runs/failure.js';
import { labelOf } from '../domain/runs/plan.js';
import type { RunEvent } from '../domain/runs/run-events.js';
import {
  type Counters,
  durationOf,
  reviewStateOf,
  type RunSummary,
  standingOf,
  summarise,
} from '../domain/views/run-summary.js';
import { isOnPath, type StepView, updateSteps } from '../domain/views/step-views.js';
import { type WorkflowResult, workflowResult } from '../domain/views/workflow-result.js';

export interface ReportedStep extends Pick<
  StepView,
  'action' | 'expected' | 'interpretation' | 'actual' | 'status' | 'engine'
> {
  readonly label: string;
  readonly frame: Frame | null;
}

export interface SignOff {
  readonly by: string;
  readonly time: string;
  readonly decision: string;
  readonly verdict: Verdict;
  readonly reason: string | null;
  readonly notes: string | null;
  /** Whether it was one of many that were given in one act. */
  readonly inBatch: boolean;
}

/** What every format tells of a run. It is plain data, and is itself the JSON report. */
export interface RunReport {
  readonly id: string;
  readonly title: string;
  readonly caseId: string;
  readonly tags: readonly string[];
  readonly status: Status | null;
  readonly verdict: Verdict | null;
  readonly finalVerdict: Verdict | null;
  /** For formats that know nothing of reviews: the status, or an override's verdict in its place. */
  readonly outcome: Status | null;
  readonly failure: Failure | null;
  readonly recordHash: string;
  readonly startedAt: string;
  readonly endedAt: string | null;
  readonly durationMs: number | null;
  /** The header: a name and a value for each thing that is known. */
  readonly facts: Readonly<Record<string, string>>;
  readonly counters: Counters;
  readonly modelCalls: number;
  readonly tokens: number;
  readonly costUsd: string | null;
  readonly workflow: WorkflowResult | null;
  readonly summary: string;
  readonly sections: readonly { readonly heading: string; readonly steps: readonly ReportedStep[] }[];
  readonly issues: readonly string[];
  readonly conclusion: string;
  readonly signOffs: readonly SignOff[];
}

export type NameOf = (memberId: string) => string;

const CAUSES: Record<FailureType, string> = {
  EXPECTED_FAILURE: 'The application did not do what the test expects',
  AI_COULD_NOT_COMPLETE: 'A step could not be carried out or checked',
  STEP_LIMIT_REACHED: 'A limit was reached',
  STOPPED_MANUALLY: 'The run was stopped',
  PLATFORM_ERROR: 'Something outside the test went wrong',
  BUDGET_EXCEEDED: 'A budget ran out',
  OTHER: 'The test could not give a result',
};

const OTHER_CAUSES: Partial<Record<string, string>> = {
  preconditionNotMet: 'A precondition was not met',
  setupFailed: 'A setup failed',
  teardownFailed: 'A teardown failed',
  nothingChecked: 'The test checks nothing',
};

/** In words, since a reader could take `EXPECTED_FAILURE` for a failure that was expected. */
export function causeOf({ type, subType }: Pick<Failure, 'type' | 'subType'>): string {
  return OTHER_CAUSES[subType ?? ''] ?? CAUSES[type];
}

function headingOf({ phase, kind }: StepView): string {
  if (kind === 'PRECONDITION') return 'Preconditions';
  if (kind !== 'STEP') return 'Postconditions and criteria';
  return { SETUP: 'Setup', TEST: 'Steps', TEARDOWN: 'Teardown' }[phase];
}

function sectionsOf(steps: readonly StepView[]): RunReport['sections'] {
  return [...new Set(steps.map(headingOf))].map((heading) => ({
    heading,
    steps: steps
      .filter((step) => headingOf(step) === heading)
      .map((step) => {
        const { action, expected, interpretation, actual, status, engine, frame } = step;
        return { label: labelOf(step), action, expected, interpretation, actual, status, engine, frame };
      }),
  }));
}

export function seconds(ms: number | null): string {
  return ((ms ?? 0) / 1000).toFixed(3);
}

export function startOf({ startedAt, startedBy }: Record<'startedAt' | 'startedBy', string>, nameOf: NameOf): string {
  return `${startedAt.slice(0, 19).replace('T', ' ')} UTC, by ${nameOf(startedBy)}`;
}

export function lengthOf(ms: number | null): string | null {
  if (ms === null) return null;
  const whole = Math.round(ms / 1000);
  return whole < 120 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

export function knownAmong(facts: Record<string, string | false | null | undefined>): Record<string, string> {
  return Object.fromEntries(Object.entries(facts).filter(([, value]) => value)) as Record<string, string>;
}

function factsOf(run: RunSummary, models: ReadonlySet<string>, nameOf: NameOf): Record<string, string> {
  const { setup, spending } = run;
  const cost = spending.costUsd === null ? 'cost unknown' : `$${spending.costUsd}`;
  const facts = {
    Run: run.id,
    Suite: setup.suite && `${setup.suite.id}, test ${setup.suite.number}`,
    Origin: setup.origin !== 'OBSERVED' && `${setup.origin}: not an ordinary run that Testimony observed`,
    'Case version': String(setup.case.version),
    Started: startOf(run, nameOf),
    Duration: lengthOf(durationOf(run)),
    Application: setup.baseUrl,
    Environment: setup.environment,
    Device: setup.device === 'desktop' && 'Desktop',
    Worker: run.worker && `${run.worker.name} (${run.worker.os})`,
    Build: setup.build,
    Changes: run.changes.join(', '),
    Models:
      spending.modelCalls > 0
        ? `${[...models].join(', ')} (${spending.modelCalls} calls, ${cost})`
        : setup.origin === 'OBSERVED' && 'None took part',
    Restarts: run.restarts > 0 && String(run.restarts),
    'Record hash': run.recordHash,
  };
  return knownAmong(facts);
}

/** Some formats show little but the title, and a reported run must not pass for one that was observed. */
function titleOf({ setup, report }: RunSummary): string {
  return report ? `${setup.case.title} (reported by ${report.agent})` : setup.case.title;
}

function summaryOf({ counters: { total, ...counts }, failure, caveats, report }: RunSummary): string {
  const words = {
    passed: 'passed',
    warned: 'unchecked',
    failed: 'failed',
    broken: 'broken',
    skipped: 'skipped',
    remaining: 'still to run',
  };
  const parts = Object.entries(words).flatMap(([name, word]) => {
    const count = counts[name as keyof typeof words];
    return count > 0 ? `${count} ${word}` : [];
  });
  const reported =
    report &&
    `${report.agent} reported ${report.entries} entries, ${report.actions} of them actions. Testimony observed none.`;
  return [
    reported,
    report?.summary,
    total > 0 && `Of ${total} steps and criteria: ${parts.join(', ')}.`,
    failure?.reason,
    ...caveats,
  ]
    .filter(Boolean)
    .join(' ');
}

function conclusionOf(run: RunSummary, diagnosis?: WorkflowResult['diagnosis']): string {
  const { status, verdict, failure, endedAt } = run;
  if (!status) return endedAt ? 'The run ended with no verdict.' : 'The run has not ended.';
  const own = `${failure ? `${causeOf(failure)}. ` : ''}The run ended ${status}, so its own verdict is ${verdict}.`;
  const final = standingOf(run).verdict;
  const review = {
    OVERRIDDEN: `A person overrode it: the final verdict is ${final}.`,
    APPROVED: 'A person approved it.',
  };
  const advice = diagnosis
    ? ` ${diagnosis.cause}. ${diagnosis.fix}`
    : failure && ` Look first at: ${LOOK_AT_FIRST[failure.type]}`;
  const unsigned = `It is not final until a person signs it off.${advice ?? ''}`;
  return `${own} ${review[reviewStateOf(run) as keyof typeof review] ?? unsigned}`;
}

/** `events` is a run's whole stream, in batches. Null when there is none. */
export async function buildReport(
  events: AsyncIterable<readonly Recorded<RunEvent>[]>,
  nameOf: NameOf,
): Promise<RunReport | null> {
  const steps = new Map<string, StepView>();
  let run: RunSummary | null = null;
  let workflow: WorkflowResult | null = null;
  const models = new Set<string>();
  for await (const batch of events) {
    for (const event of batch) {
      run = summarise(run, event);
      workflow = workflowResult(workflow, event);
      if (event.type === 'ModelReplied') models.add(event.data.model);
      updateSteps(steps, event);
    }
  }
  if (!run) return null;
  const { id, setup, status, verdict, failure, startedAt, counters, reviews } = run;
  const { modelCalls, tokens, costUsd } = run.spending;
  const finalVerdict = reviews.at(-1)?.verdict ?? null;
  return {
    ...{ id, title: titleOf(run), caseId: setup.case.id, tags: setup.case.tags, status, verdict, finalVerdict },
    outcome: reviewStateOf(run) === 'OVERRIDDEN' ? (finalVerdict === 'PASS' ? 'PASSED' : 'FAILED') : status,
    recordHash: run.recordHash,
    ...{
      failure,
      startedAt,
      endedAt: run.endedAt,
      durationMs: durationOf(run),
      facts: factsOf(run, models, nameOf),
      counters,
    },
    ...{ modelCalls, tokens, costUsd, workflow },
    summary: summaryOf(run),
    sections: sectionsOf([...steps.values()].filter(isOnPath)),
    issues: [
      ...run.issues.map(({ step, text }) => `${labelOf(steps.get(step)!)}: ${text}`),
      ...run.scrutiny.findings.map(({ kind, message, seqs }) => `${kind} (log entries ${seqs.join(', ')}): ${message}`),
    ],
    conclusion: conclusionOf(run, workflow?.diagnosis),
    signOffs: reviews.map(({ reviewer, time, decision, verdict, reason, notes, batch }) => ({
      by: nameOf(reviewer),
      time,
      decision,
      verdict,
      reason,
      notes,
      inBatch: batch !== undefined,
    })),
  };
}

/** A bare "None" would mislead whoever skims the report of a run that failed. */
export function noIssuesIn({ failure }: RunReport): string {
  return failure ? 'None besides the cause in the summary.' : 'None.';
}

export function stepsOf({ sections }: RunReport): ReportedStep[] {
  return sections.flatMap(({ steps }) => steps);
}

export function hasPassed({ outcome }: RunReport): boolean {
  return outcome === 'PASSED' || outcome === 'WARN';
}
