import type { Failure } from '../runs/failure.js';
import type { RunData, RunEvent } from '../runs/run-events.js';
import type { Branch } from '../workflows/branches.js';
import { type Diagnosis, diagnose } from '../workflows/diagnosis.js';
import { type Evaluation, truthOf } from '../workflows/scope.js';
import { CRITERIA, NEEDS_JUDGE, nodeOfStep, type WorkflowLabel } from '../workflows/workflow-run.js';
import { isKept } from '../workflows/workflow-test.js';
import type { Json } from '../workflows/workflow.js';

export interface CheckResult {
  readonly check: string;
  /** Null when it could not be evaluated. */
  readonly holds: boolean | null;
  readonly error: string | null;
  /** Of a comparison that is false: what its left side was. */
  readonly left?: Json;
}

/** What a run of a workflow's test came to, from its log. After a restart from its setup, of the last attempt. */
export interface WorkflowResult extends Omit<WorkflowLabel, 'usesDevice'> {
  readonly kept: boolean;
  readonly path: readonly string[];
  readonly branches: readonly Branch[];
  readonly checks: readonly CheckResult[];
  readonly rubric: readonly string[];
  readonly scores: readonly Omit<RunData<'RubricScored'>, 'step'>[];
  readonly differences: readonly string[];
  /** The nodes that were answered from made-up data, and those that a model answered. */
  readonly madeUp: readonly string[];
  readonly modelNodes: readonly string[];
  readonly needsJudge: boolean;
  readonly diagnosis: Diagnosis | null;
}

const NOT_BEGUN = { path: [], branches: [], checks: [], scores: [], differences: [], madeUp: [], modelNodes: [] };

function checkResultOf(evaluation: Evaluation): CheckResult {
  const truth = truthOf(evaluation);
  const found = typeof truth === 'boolean' ? { holds: truth, error: null } : { holds: null, error: truth.error };
  return { check: evaluation.expression, ...found, ...('left' in evaluation && { left: evaluation.left }) };
}

function ended(result: WorkflowResult, failure: Failure | null): Partial<WorkflowResult> {
  return { needsJudge: failure?.subType === NEEDS_JUDGE, diagnosis: failure && diagnose(failure, result) };
}

function changeBy(result: WorkflowResult, { type, data }: RunEvent): Partial<WorkflowResult> | null {
  const adding = (list: readonly string[], node: string, holds: boolean): readonly string[] =>
    holds && !list.includes(node) ? [...list, node] : list;
  switch (type) {
    case 'StepStarted':
      return nodeOfStep(data.step) === null ? null : { path: [...result.path, nodeOfStep(data.step)!] };
    case 'BranchTaken':
      return { branches: [...result.branches, { node: data.node, when: data.when, next: data.next }] };
    case 'ExpressionsEvaluated':
      return data.step === CRITERIA.checks ? { checks: data.evaluations.map(checkResultOf) } : null;
    case 'RubricScored': {
      const { step, ...score } = data;
      return { scores: [...result.scores, score] };
    }
    case 'NodeCompleted':
      return {
        differences: [...result.differences, ...(data.differences ?? [])],
        madeUp: adding(result.madeUp, data.node, data.source === 'madeUp'),
        modelNodes: adding(result.modelNodes, data.node, data.source === 'model'),
      };
    case 'SessionRestarted':
      return data.fromSetup ? NOT_BEGUN : null;
    case 'RunEnded':
      return ended(result, data.failure);
    default:
      return null;
  }
}

/** Stays null for a run of any other test. */
export function workflowResult(result: WorkflowResult | null, event: RunEvent): WorkflowResult | null {
  if (event.type === 'RunStarted' && event.data.script) {
    const { kind, name, test, data, outOfDate } = event.data.workflow!;
    const given = { kept: isKept(event.data.script.test), rubric: event.data.script.test.rubric };
    return { kind, name, test, data, outOfDate, ...given, ...NOT_BEGUN, needsJudge: false, diagnosis: null };
  }
  const change = result && changeBy(result, event);
  return change ? { ...result, ...change } : result;
}
