import { z } from 'zod';
import type { Aggregate } from '../log/aggregate.js';
import { type EventOf, Sha256, type StreamRef } from '../log/event.js';
import { Usage, Usd } from '../models/cost.js';
import { Branch } from './branches.js';
import { HttpRequest, HttpResponse } from './templates.js';

export const ScenarioAction = z.enum(['covered', 'create', 'update', 'review', 'keep']);
export type ScenarioAction = z.infer<typeof ScenarioAction>;

export const Scenario = z.object({
  id: z.string(),
  title: z.string(),
  action: ScenarioAction,
  /** Of an update or a review: why. */
  reason: z.string().nullable(),
  path: z.array(z.string()),
  testFile: z.string(),
});
export type Scenario = z.infer<typeof Scenario>;

/** A branch that no test takes, or with no `when`, a node that nothing leads to. */
export const Unreachable = Branch.extend({ when: z.string().nullable(), line: z.number().int(), reason: z.string() });
export type Unreachable = z.infer<typeof Unreachable>;

export const PlanKind = z.enum(['WORKFLOW', 'APP']);

export const Plan = z.object({
  kind: PlanKind,
  name: z.string(),
  file: z.string(),
  sourceHash: Sha256,
  branches: z.number().int(),
  coveredBranches: z.number().int(),
  scenarios: z.array(Scenario),
  unreachable: z.array(Unreachable),
});
export type Plan = z.infer<typeof Plan>;

export const PLAN_EVENTS = {
  // `suiteId`: the suite that runs its tests, if they are run.
  WorkflowPlanned: Plan.extend({ suiteId: z.string().nullable() }),
};
export type PlanEvent = EventOf<typeof PLAN_EVENTS>;

/** What a sync had the server do for it, outside any run. */
export const PREPARATION_EVENTS = {
  DataRequested: z.object({
    workflow: z.string(),
    node: z.string(),
    baseUrl: z.string().nullable(),
    request: HttpRequest,
  }),
  DataCaptured: z.object({ workflow: z.string(), node: z.string(), response: HttpResponse }),
  InputsProposed: z.object({
    workflow: z.string(),
    conditions: z.array(z.string()),
    model: z.string(),
    proposal: z.string(),
    usage: Usage,
    costUsd: Usd.nullable(),
  }),
};
export type PreparationEvent = EventOf<typeof PREPARATION_EVENTS>;

export function planStream(workspace: string, id: string): StreamRef {
  return { workspace, stream: `plan-${id}` };
}

export function preparationStream(workspace: string, id: string): StreamRef {
  return { workspace, stream: `preparation-${id}` };
}

export type RecordedPlan = PlanEvent['data'] & Readonly<Record<'id' | 'plannedById' | 'plannedAt', string>>;

export const recordedPlan: Aggregate<RecordedPlan | null, PlanEvent> = {
  initial: null,
  evolve: (_, { data, stream, actor, time }) => ({
    ...data,
    id: stream.replace('plan-', ''),
    plannedById: actor,
    plannedAt: time,
  }),
};
