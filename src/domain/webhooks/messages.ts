import type { DomainEvent } from '../log/event.js';
import type { SuiteSummary } from '../suites/suite-summary.js';
import { reviewStateOf, type RunSummary } from '../views/run-summary.js';
import type { Topic } from './webhooks.js';

const ENDING: readonly Topic[] = ['RUN_FINISHED', 'REVIEW_NEEDED'];

const TOPICS: Partial<Record<string, readonly Topic[]>> = {
  RunEnded: ENDING,
  ReportEnded: ENDING,
  OperatorAsked: ['OPERATOR_NEEDED'],
  RunReviewed: ['RUN_REVIEWED'],
  SuiteEnded: ['SUITE_FINISHED'],
};

const TYPES: Record<Topic, string> = {
  RUN_FINISHED: 'run.finished',
  REVIEW_NEEDED: 'run.review_needed',
  OPERATOR_NEEDED: 'run.operator_needed',
  RUN_REVIEWED: 'run.reviewed',
  SUITE_FINISHED: 'suite.finished',
};

export function topicsOf({ type }: DomainEvent): readonly Topic[] {
  return TOPICS[type] ?? [];
}

/** The run as of the event. It holds nothing that was read from a screen or written by a model. */
export function messageOf(topic: Topic, run: RunSummary, timestamp: string): object {
  const { id: runId, workspace, seq, recordHash, setup, changes, status, verdict } = run;
  const { origin, build, environment } = setup;
  return {
    type: TYPES[topic],
    timestamp,
    data: {
      ...{ workspace, runId, seq, recordHash, origin },
      ...{ caseId: setup.case.id, title: setup.case.title, changes, build, environment },
      ...{ status, verdict, failureType: run.failure?.type ?? null },
      reviewState: reviewStateOf(run),
      finalVerdict: run.reviews.at(-1)?.verdict ?? null,
      questionId: run.question?.questionId ?? null,
    },
  };
}

export function suiteMessageOf(suite: SuiteSummary, timestamp: string): object {
  const { id: suiteId, workspace, seq, recordHash, title, verdict, stoppers, rerunOf } = suite;
  const { changes = [], build = null, environment = null } = suite.request;
  const { waiting, running, ...counts } = suite.counts;
  return {
    type: TYPES.SUITE_FINISHED,
    timestamp,
    data: {
      ...{ workspace, suiteId, seq, recordHash, title, changes, build, environment },
      ...{ verdict, counts, stopped: stoppers.length > 0, rerunOf },
    },
  };
}
