import { z } from 'zod';
import type { EventOf } from '../log/event.js';
import { Branch } from './branches.js';
import { PlanKind } from './plan-events.js';
import { Evaluation } from './scope.js';
import { HttpRequest, HttpResponse } from './templates.js';
import { WorkflowTest } from './workflow-test.js';
import { Json, Workflow } from './workflow.js';

export const DataMode = z.enum(['RECORDED', 'LIVE', 'LIVE_WITH_WRITES']);
export type DataMode = z.infer<typeof DataMode>;

export const WorkflowLabel = z.object({
  kind: PlanKind,
  name: z.string(),
  /** The name of the test's file, without its ending. */
  test: z.string(),
  data: DataMode,
  /** Whether the test's path is expected to hold a `step` node. */
  usesDevice: z.boolean(),
  /** The workflow has changed on the test's path since the test was last synced. */
  outOfDate: z.boolean(),
});
export type WorkflowLabel = z.infer<typeof WorkflowLabel>;

export const Script = z.object({ workflow: Workflow, test: WorkflowTest });
export type Script = z.infer<typeof Script>;

/** Where a node's value came from. */
export const ValueSource = z.enum(['recorded', 'madeUp', 'live', 'scripted', 'model', 'example', 'clock']);
export type ValueSource = z.infer<typeof ValueSource>;

const step = z.string();

export const WORKFLOW_INPUTS = {
  ExpressionsEvaluated: z.object({ step, evaluations: z.array(Evaluation) }),
  RequestAnswered: z.object({ step, outcome: z.union([HttpResponse, z.object({ problem: z.string() })]) }),
  TimePassed: z.object({ step }),
};

export const WORKFLOW_DECISIONS = {
  BranchTaken: Branch.extend({ step }),
  RequestOrdered: z.object({ step, epoch: z.number().int(), request: HttpRequest }),
  NodeCompleted: z.object({
    step,
    node: z.string(),
    source: ValueSource,
    sent: Json,
    value: Json,
    status: z.number().int().optional(),
    /** Of a live response: how it differs from the test's own. */
    differences: z.array(z.string()).optional(),
  }),
  RubricScored: z.object({
    step,
    criterion: z.string(),
    finding: z.enum(['met', 'notMet', 'cannotTell']),
    actual: z.string(),
    rationale: z.string(),
  }),
};

export type WorkflowEvent = EventOf<typeof WORKFLOW_INPUTS & typeof WORKFLOW_DECISIONS>;

/** The steps that follow the nodes, in order. */
export const CRITERIA = { path: 'workflow-path', checks: 'workflow-checks', rubric: 'workflow-rubric' };

const NODE_STEP = 'node-';

export function stepIdOfNode(name: string): string {
  return NODE_STEP + name;
}

export function nodeOfStep(id: string): string | null {
  return id.startsWith(NODE_STEP) ? id.slice(NODE_STEP.length) : null;
}

export const NEEDS_JUDGE = 'needsJudge';

const CASE_ID = /^(workflow|app):([^/]+)\/(.+)$/s;

/** A workflow's test is a case with an id of this form, and with the workflow and the test as its first two files. */
export function caseIdFor({ kind, name, test }: Pick<WorkflowLabel, 'kind' | 'name' | 'test'>): string {
  return `${kind.toLowerCase()}:${name}/${test}`;
}

export function testNamedBy(externalId: string | null): Pick<WorkflowLabel, 'kind' | 'name' | 'test'> | null {
  const [, kind, name, test] = CASE_ID.exec(externalId ?? '') ?? [];
  return test ? { kind: PlanKind.parse(kind!.toUpperCase()), name: name!, test } : null;
}
