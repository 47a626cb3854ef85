import type { EVENT_CATALOGUE } from '../catalogue.js';
import type { DomainEvent, EventOf, StreamRef } from '../log/event.js';
import type { RunEvent } from '../runs/run-events.js';
import { suiteIdOf } from '../suites/suite-events.js';
import { entryTextOf } from '../views/action-log.js';

export const RUN_DECISION_KINDS = [
  'GATE',
  'PLANNER',
  'JUDGE',
  'LIMIT',
  'OPERATOR',
  'VERDICT',
  'REVIEW',
  'LINK',
  'ERASURE',
] as const;
/** Only those who may read the administration see these. */
export const ADMINISTRATIVE_KINDS = [
  'EXPORT',
  'SETTINGS',
  'ENVIRONMENT',
  'ACCESS',
  'SECRET',
  'RETENTION',
  'KEY',
  'RESTORE',
] as const;
export const DECISION_KINDS = [...RUN_DECISION_KINDS, ...ADMINISTRATIVE_KINDS];
export type DecisionKind = (typeof DECISION_KINDS)[number];

export type State = object | string | number | null;

/** An event as the decision history tells it. */
export interface Account {
  readonly kind: DecisionKind;
  readonly text: string;
  readonly before?: State;
  readonly after?: State;
}

export interface Telling {
  /** What the event changes, within its stream. The last account of it gives this one its `before`. */
  readonly subject?: string;
  tell(before: State): Account;
}

type Catalogue = typeof EVENT_CATALOGUE;
type AnyEvent = { [Stream in keyof Catalogue]: EventOf<Catalogue[Stream]> }[keyof Catalogue];
export type Tellers = {
  readonly [Type in AnyEvent['type']]?: (event: Extract<AnyEvent, { type: Type }> & StreamRef) => Telling;
};

export function stating(kind: DecisionKind, text: string, states: Pick<Account, 'before' | 'after'> = {}): Telling {
  return { tell: () => ({ kind, text, ...states }) };
}

export function changing(kind: DecisionKind, subject: string, text: string, after: State): Telling {
  return { subject, tell: (before) => ({ kind, text, before, after }) };
}

const asLogged = (kind: DecisionKind) => (event: RunEvent) => stating(kind, entryTextOf(event));

function ending(event: Extract<RunEvent, { type: 'RunEnded' | 'ReportEnded' }>): Telling {
  const { verdict, failure } = event.data;
  return changing('VERDICT', 'verdict', entryTextOf(event), { verdict, failureType: failure?.type ?? null });
}

export const RUN_TELLERS: Tellers = {
  GateDecided: asLogged('GATE'),
  PlannerDecided: (event) => stating('PLANNER', [entryTextOf(event), event.data.message].filter(Boolean).join('\n')),
  JudgeDecided: asLogged('JUDGE'),
  RubricScored: asLogged('JUDGE'),
  LimitReached: asLogged('LIMIT'),
  WaitExpired: asLogged('LIMIT'),
  OperatorAsked: asLogged('OPERATOR'),
  OperatorReplied: asLogged('OPERATOR'),
  StopRequested: asLogged('OPERATOR'),
  RunPaused: asLogged('OPERATOR'),
  RunResumed: asLogged('OPERATOR'),
  RunEnded: ending,
  ReportEnded: ending,
  RunReviewed(event) {
    const { verdict, failureType } = event.data;
    return changing('REVIEW', 'verdict', entryTextOf(event), { verdict, failureType });
  },
  ChangeLinked: asLogged('LINK'),
  BlobsErased: asLogged('ERASURE'),
  SuiteStopRequested: (event) => stating('OPERATOR', `Asked the suite ${suiteIdOf(event)} to stop.`),
  SuiteApproved(event) {
    const { batchId, runs, notes } = event.data;
    const act = `Approved ${runs.length} of the runs of the suite ${suiteIdOf(event)} in one act.`;
    return stating('REVIEW', notes ? `${act} ${notes}` : act, { after: { batchId } });
  },
};

export function tellingOf(tellers: Tellers, event: DomainEvent & StreamRef): Telling | undefined {
  return (tellers as Partial<Record<string, (event: DomainEvent) => Telling>>)[event.type]?.(event);
}
