import { addUsd } from '../domain/models/cost.js';
import { type Failure, LOOK_AT_FIRST } from '../domain/runs/failure.js';
import type { WorkflowResult } from '../domain/views/workflow-result.js';
import { causeOf, lengthOf } from './run-report.js';

const ITEMS_TOLD = 20;
const WORTH_SHARING_MS = 120_000;

/** What the summary needs to know of a run. */
export interface RunFigures {
  readonly id: string;
  readonly title: string;
  readonly verdict: string | null;
  readonly finalVerdict: string | null;
  readonly failure: Pick<Failure, 'type' | 'subType'> | null;
  readonly modelCalls: number;
  readonly tokens: number;
  readonly costUsd: string | null;
  readonly durationMs: number | null;
  readonly workflow: Pick<WorkflowResult, 'name' | 'diagnosis' | 'differences' | 'madeUp' | 'modelNodes'> | null;
}

export interface Action {
  readonly cause: string;
  readonly title: string;
  readonly runId: string | null;
  readonly fix: string;
}

/** How every suite and sync ends: what a person has to do, what it took, and what could make it take less. */
export interface Insights {
  readonly actions: readonly { readonly cause: string; readonly items: readonly Omit<Action, 'cause'>[] }[];
  readonly differences: readonly string[];
  readonly metrics: {
    readonly runs: number;
    readonly runsWithModel: number;
    readonly modelCalls: number;
    readonly tokens: number;
    /** Of the runs whose cost is known. */
    readonly costUsd: string;
    readonly costKnownFor: number;
    readonly durationMs: number;
    readonly slowestMs: number;
    readonly durationKnownFor: number;
  };
  readonly hints: readonly string[];
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
const passes = ({ verdict, finalVerdict }: RunFigures): boolean => (finalVerdict ?? verdict) === 'PASS';

function actionFor(run: RunFigures): Action[] {
  const { id: runId, title, failure, workflow, verdict, finalVerdict } = run;
  if (passes(run) || verdict === null) return [];
  if (!failure || (finalVerdict && workflow?.diagnosis?.suspect === 'JUDGE'))
    return [{ cause: 'A person found that it does not pass', title, runId, fix: 'Read the notes of their review.' }];
  const { cause, fix } = workflow?.diagnosis ?? {
    cause: causeOf(failure),
    fix: `Look first at: ${LOOK_AT_FIRST[failure.type]}`,
  };
  return [{ cause, title, runId, fix: fix.replace('judge RUN', `judge ${runId}`) }];
}

function metricsOf(runs: readonly RunFigures[]): Insights['metrics'] {
  const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
  const costs = runs.flatMap(({ costUsd }) => costUsd ?? []);
  const durations = runs.flatMap(({ durationMs }) => durationMs ?? []);
  return {
    runs: runs.length,
    runsWithModel: runs.filter(({ modelCalls }) => modelCalls > 0).length,
    modelCalls: sum(runs.map(({ modelCalls }) => modelCalls)),
    tokens: sum(runs.map(({ tokens }) => tokens)),
    costUsd: costs.reduce(addUsd, '0'),
    costKnownFor: costs.length,
    durationMs: sum(durations),
    slowestMs: durations.reduce((most, ms) => Math.max(most, ms), 0),
    durationKnownFor: durations.length,
  };
}

function hintsOf(runs: readonly RunFigures[], metrics: Insights['metrics'], parallel: number | null): string[] {
  const passing = runs.filter(passes);
  const asking = passing.filter(({ workflow }) => workflow?.modelNodes.length);
  const driven = passing.filter(({ workflow, modelCalls }) => !workflow && modelCalls > 0).length;
  const madeUp = runs.filter(({ workflow }) => workflow?.madeUp.length).length;
  const sweep = '"testimony sweep" looks for cheaper models that pass too, and only recommends.';
  return [
    ...[...new Set(asking.map(({ workflow }) => workflow!.name))].map(
      (name) =>
        `A model answers in ${counted(asking.filter(({ workflow }) => workflow!.name === name).length, 'passing test')} of ${name}. ${sweep}`,
    ),
    driven > 0 &&
      `Models took part in ${counted(driven, 'passing test')}. A step in a wording of the direct engine needs none, and ${sweep}`,
    madeUp > 0 &&
      `Made-up data answered in ${counted(madeUp, 'test')}, which says nothing of the real service. "testimony sync --record" records it.`,
    metrics.costKnownFor < runs.length && 'A model has no price. Give it one with "testimony settings price".',
    parallel === 1 &&
      runs.length > 1 &&
      metrics.durationMs > WORTH_SHARING_MS &&
      'The tests ran one at a time. A suite can run several in parallel.',
  ].filter((hint) => hint !== false);
}

/** `more` holds what needs doing and has no run, such as a branch that cannot be reached. */
export function insightsOf(
  runs: readonly RunFigures[],
  more: readonly Action[] = [],
  parallel: number | null = null,
): Insights {
  const byCause = new Map<string, Omit<Action, 'cause'>[]>();
  for (const { cause, ...item } of [...runs.flatMap(actionFor), ...more])
    (byCause.get(cause) ?? byCause.set(cause, []).get(cause)!).push(item);
  const metrics = metricsOf(runs);
  return {
    actions: [...byCause].map(([cause, items]) => ({ cause, items })),
    differences: [
      ...new Set(
        runs.flatMap(({ workflow }) => workflow?.differences.map((line) => `${workflow.name}: ${line}`) ?? []),
      ),
    ],
    metrics,
    hints: hintsOf(runs, metrics, parallel),
  };
}

export function notRunActions(tests: readonly { readonly title: string; readonly reason: string }[]): Action[] {
  return tests.map(({ title, reason }) => ({ cause: 'The test was not run', title, runId: null, fix: reason }));
}

export interface InsightSection {
  readonly heading: string;
  readonly lines: readonly { readonly text: string; readonly under: readonly string[] }[];
}

function few(lines: readonly string[]): string[] {
  return [
    ...lines.slice(0, ITEMS_TOLD),
    ...(lines.length > ITEMS_TOLD ? [`And ${lines.length - ITEMS_TOLD} more.`] : []),
  ];
}

/** In words, the same for every format. A section with nothing to say is left out. */
export function sectionsOfInsights({ actions, differences, metrics, hints }: Insights): InsightSection[] {
  const { runs, runsWithModel, modelCalls, tokens, costUsd, costKnownFor, durationMs, slowestMs, durationKnownFor } =
    metrics;
  const plain = (texts: readonly string[]): InsightSection['lines'] => texts.map((text) => ({ text, under: [] }));
  const ofAll = `of ${counted(runs, 'test')}`;
  const usage = [
    `Tokens: ${tokens} in ${counted(modelCalls, 'model call')}, by ${runsWithModel} ${ofAll}.`,
    `Cost: ${costKnownFor > 0 ? `$${costUsd}` : 'unknown'}, known for ${costKnownFor} ${ofAll}.`,
  ];
  const figures = [
    ...(modelCalls > 0 ? usage : ['Tokens and cost: none, since no model took part.']),
    `Latency: ${lengthOf(durationMs)} in all and ${lengthOf(slowestMs)} at most, known for ${durationKnownFor} ${ofAll}.`,
  ];
  const required = actions.map(({ cause, items }) => {
    const [{ fix }] = items as [Action];
    return items.every((item) => item.fix === fix)
      ? { text: `${cause}. ${fix}`, under: few(items.map(({ title }) => title)) }
      : {
          text: `${cause}.`,
          under: few(
            items.map((item) => (item.fix.startsWith(`${item.title} `) ? item.fix : `${item.title}. ${item.fix}`)),
          ),
        };
  });
  return [
    { heading: 'Action required', lines: required },
    { heading: "Live data that is not the tests'", lines: plain(few(differences)) },
    { heading: 'Metrics', lines: plain(runs > 0 ? figures : []) },
    { heading: 'Optimisation', lines: plain(hints) },
  ].filter(({ lines }) => lines.length > 0);
}
