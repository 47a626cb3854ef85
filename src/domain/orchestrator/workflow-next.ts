import type { ModelQuestion } from '../models/model.js';
import type { PlannedStep } from '../runs/plan.js';
import { describeBranch } from '../workflows/branches.js';
import { describeEvaluation, describeWorkflowEntry } from '../workflows/describe-entries.js';
import { truthOf } from '../workflows/scope.js';
import { fillText, writes } from '../workflows/templates.js';
import { CRITERIA, NEEDS_JUDGE } from '../workflows/workflow-run.js';
import type { NodeOf } from '../workflows/workflow.js';
import { askModel, reachLimit } from './limits.js';
import type { Next } from './next-move.js';
import type { RunState } from './run-state.js';
import { breakStep, evaluating, failStep, passStep, visitsOf } from './workflow-moves.js';
import { nextAtNode, valuesOf } from './workflow-nodes.js';

function checkPath(state: RunState): Next {
  const { workflow, test } = state.setup.script!;
  const { branchesTaken } = state.workflow!;
  const visits = visitsOf(state);
  // A misspelt name in `mustNotRun` could never fail.
  const unknown = [...test.mustRun, ...test.mustNotRun].find((name) => !Object.hasOwn(workflow.nodes, name));
  if (unknown) return breakStep(state, 'unknownNode', `The test names ${unknown}, and the workflow has no such node.`);
  const missed = test.mustRun.filter((name) => !visits[name]);
  if (missed.length > 0) return failStep(state, 'wrongPath', `These nodes did not run: ${missed.join(', ')}.`);
  const untaken = test.branches?.[branchesTaken];
  if (untaken) return failStep(state, 'wrongPath', `The run never came to the branch ${describeBranch(untaken)}.`);
  // With no branch on the way there was no other path, so this says nothing.
  return passStep(state, 'The run went where the test expects.', branchesTaken > 0 ? 'checked' : 'done');
}

function checkExactly(state: RunState): Next {
  const { checks } = state.setup.script!.test;
  const { evaluations } = state.workflow!.here;
  if (!evaluations) return evaluating(state, checks);
  const amiss = evaluations.filter((evaluation) => truthOf(evaluation) !== true);
  if (amiss.length === 0)
    return passStep(state, checks.length > 1 ? `All ${checks.length} hold.` : 'It holds.', 'checked');
  const reason = amiss.map(describeEvaluation).join(' ');
  return amiss.some((evaluation) => truthOf(evaluation) === false)
    ? failStep(state, 'checkFailed', reason)
    : breakStep(state, 'checkError', reason);
}

/** Every item is scored, also after one that is not met. */
function score(state: RunState): Next {
  const { rubric } = state.setup.script!.test;
  const { scores = [] } = state.workflow!.here;
  if (!state.setup.pipeline)
    return breakStep(state, NEEDS_JUDGE, 'It needs a judge: there is no model to score the rubric.');
  const criterion = rubric[scores.length];
  if (criterion !== undefined) {
    if (state.reply?.kind !== 'judgement') return askModel(state, 'score');
    const { kind, ...judgement } = state.reply;
    return { type: 'RubricScored', data: { step: CRITERIA.rubric, criterion, ...judgement } };
  }
  const told = scores.map((data) => describeWorkflowEntry({ type: 'RubricScored', data })).join('\n');
  if (scores.some(({ finding }) => finding === 'notMet')) return failStep(state, 'rubricNotMet', told);
  return scores.every(({ finding }) => finding === 'met')
    ? passStep(state, told, 'checked')
    : breakStep(state, NEEDS_JUDGE, `It needs a judge, since the model could not tell. ${told}`);
}

const CRITERION_WORK = new Map([
  [CRITERIA.path, checkPath],
  [CRITERIA.checks, checkExactly],
  [CRITERIA.rubric, score],
]);

/** What the step under way does as part of a workflow. Null leaves it to the engines. */
export function nextInWorkflow(state: RunState): Next | null {
  const { id, node } = state.current!.step;
  if (!state.workflow || (node === undefined && !CRITERION_WORK.has(id))) return null;
  if (state.activeMs > state.setup.limits.maxRunSeconds * 1000 && !state.workflow.here.order)
    return reachLimit(state, 'maxRunSeconds');
  return node === undefined ? CRITERION_WORK.get(id)!(state) : nextAtNode(state, node);
}

/** A write that is under way is answered for, even after a pause or a stop. */
export function openWrite(state: RunState): Next | null {
  const { order, outcome } = state.workflow?.here ?? {};
  const isOpen = order && !outcome && writes(order.request.method) && !state.abandoned;
  return isOpen ? nextAtNode(state, state.current!.step.node!) : null;
}

/** After a node comes the one that it leads to, and after the last of the path, the criteria. */
export function stepAfterNode({ setup: { steps }, workflow }: RunState): PlannedStep | undefined {
  const { next } = workflow!;
  return next === null
    ? steps[steps.findLastIndex(({ node }) => node !== undefined) + 1]
    : steps.find(({ node }) => node === next);
}

export function workflowQuestion(state: RunState, purpose: 'write' | 'score'): ModelQuestion {
  const { workflow, test } = state.setup.script!;
  const { values, sent, here } = state.workflow!;
  if (purpose === 'write') {
    const { llm, choices = null } = workflow.nodes[state.current!.step.node!] as NodeOf<'llm'>;
    const context = JSON.stringify({ input: test.input, ...values });
    return { purpose, prompt: fillText(llm, valuesOf(state)), context, choices };
  }
  const path = state.ended.flatMap(({ planned: { node, action }, actual }) =>
    node === undefined ? [] : { node, action, actual },
  );
  const record = JSON.stringify({ input: test.input, path, sent, values });
  return { purpose, criterion: test.rubric[here.scores?.length ?? 0]!, record };
}
