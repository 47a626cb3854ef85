import { failure } from '../runs/failure.js';
import type { Decision } from '../runs/run-events.js';
import { modelFor } from '../runs/run-setup.js';
import { branchesOf, conditionsOf, describeBranch } from '../workflows/branches.js';
import { type Completion, describeCompletion, describeEvaluation } from '../workflows/describe-entries.js';
import { differences } from '../workflows/masking.js';
import { truthOf } from '../workflows/scope.js';
import {
  expressionsOf,
  fillText,
  type HttpRequest,
  isAccepted,
  requestLine,
  requestOf,
  type Values,
  writes,
} from '../workflows/templates.js';
import { entryFor } from '../workflows/workflow-test.js';
import { type Json, millisecondsOf, type NodeOf, problemWithInput, type WorkflowNode } from '../workflows/workflow.js';
import { askModel } from './limits.js';
import type { Next } from './next-move.js';
import type { RunState } from './run-state.js';
import { endStep } from './verdict.js';
import { breakStep, evaluating, failStep, passStep } from './workflow-moves.js';

const LONGEST_REAL_WAIT_MS = 60_000;
const MOST_DIFFERENCES = 50;

/** A visit to a node. */
interface At<Node = WorkflowNode> {
  readonly state: RunState;
  readonly step: string;
  readonly name: string;
  readonly node: Node;
  readonly visit: number;
}

export function valuesOf({ workflow }: RunState): Values {
  return new Map(
    (workflow!.here.evaluations ?? []).flatMap((one) => ('value' in one ? [[one.expression, one.value]] : [])),
  );
}

function complete({ step, name }: At, rest: Omit<Completion, 'step' | 'node'>): Decision {
  return { type: 'NodeCompleted', data: { step, node: name, ...rest } };
}

function decide({ state, step, name, node, visit }: At): Next {
  const { here, branchesTaken } = state.workflow!;
  if (here.branch) {
    const { branches } = state.setup.script!.test;
    const wanted = branches?.[branchesTaken - 1];
    const took = `It took the branch ${describeBranch(here.branch)}`;
    if (!branches || (wanted?.node === name && wanted.next === here.branch.next))
      return passStep(state, `${took}.`, 'done');
    const why = (here.evaluations ?? []).map(describeEvaluation).join(' ');
    return failStep(
      state,
      'wrongPath',
      `${took}, and the test expects ${wanted ? describeBranch(wanted) : 'no further branch'}. ${why}`.trim(),
    );
  }
  const conditions = conditionsOf(node, visit);
  if (conditions.length > 0 && !here.evaluations) return evaluating(state, conditions);
  const truths = (here.evaluations ?? []).map(truthOf);
  const index = truths.findIndex((truth) => truth !== false);
  const truth = truths[index];
  if (typeof truth === 'object')
    return breakStep(
      state,
      'conditionError',
      describeEvaluation({ expression: conditions[index]!, error: truth.error }),
    );
  return { type: 'BranchTaken', data: { step, ...branchesOf(name, node).at(index)! } };
}

/** A request that writes is sent once at most, whatever becomes of its driver or the run's device. */
function send(at: At<NodeOf<'http'>>, request: HttpRequest): Next {
  const { state, step, node } = at;
  const { here, writes: written } = state.workflow!;
  const isRepeat = here.order ? here.order.epoch !== state.epoch : written !== state.liveWrites;
  if (writes(request.method) && isRepeat) {
    const reason = 'The run was interrupted after a request that writes may have been sent, so none is sent again.';
    return endStep(state, failure('PLATFORM_ERROR', 'actionOutcomeUnknown', reason));
  }
  return here.order
    ? { effect: 'request', step, request, node }
    : { type: 'RequestOrdered', data: { step, epoch: state.epoch, request } };
}

function call(at: At<NodeOf<'http'>>): Next {
  const { state, name, node, visit } = at;
  const request = requestOf(node, valuesOf(state));
  const line = requestLine(request);
  const held = entryFor(state.setup.script!.test.data, name, visit);
  const fits = held !== undefined && (held.request ?? line) === line;
  const sent = request as Json;
  const { data } = state.setup.workflow!;
  if (data === 'RECORDED' || (data === 'LIVE' && writes(request.method))) {
    if (fits)
      return complete(at, { source: held.madeUp ? 'madeUp' : 'recorded', sent, value: held.body, status: held.status });
    return breakStep(
      state,
      'missingData',
      `The test has no data for ${line}${held ? `, only for ${held.request}` : ''}.`,
    );
  }
  const { outcome } = state.workflow!.here;
  if (!outcome) return send(at, request);
  if ('problem' in outcome) return endStep(state, failure('PLATFORM_ERROR', 'requestFailed', outcome.problem));
  const differing = fits
    ? [...differences(held.status, outcome.status, `run.status.${name}`), ...differences(held.body, outcome.body, name)]
    : [`the test has no data for ${line}`];
  const { status, body: value } = outcome;
  return complete(at, { source: 'live', sent, value, status, differences: differing.slice(0, MOST_DIFFERENCES) });
}

function ask(at: At<NodeOf<'human'> | NodeOf<'llm'>>): Next {
  const { state, step, name, node, visit } = at;
  const sent = fillText('human' in node ? node.human : node.llm, valuesOf(state));
  const scripted = entryFor(state.setup.script!.test.replies, name, visit);
  if (scripted !== undefined) return complete(at, { source: 'scripted', sent, value: scripted });
  if ('human' in node) return breakStep(state, 'missingReply', `The test has no reply to "${sent}".`);
  if (!modelFor(state.setup, { step, layer: 'execution', purpose: 'write' })) {
    return node.example === undefined
      ? breakStep(state, 'needsModel', 'There is no model to ask, and the node has no example to stand in.')
      : complete(at, { source: 'example', sent, value: node.example });
  }
  if (state.reply?.kind !== 'text') return askModel(state, 'write');
  const { text } = state.reply;
  const value = node.choices?.find((choice) => choice.toLowerCase() === text.trim().toLowerCase()) ?? text;
  return complete(at, { source: 'model', sent, value });
}

/** Only live services can have moved on meanwhile, and no test waits for long. */
function wait(at: At<NodeOf<'wait'>>): Next {
  const { state, step, node } = at;
  const ms = millisecondsOf(node);
  const isReal = state.setup.workflow!.data !== 'RECORDED' && ms <= LONGEST_REAL_WAIT_MS;
  if (isReal && !state.workflow!.here.waited) return { effect: 'sleep', step, ms };
  return complete(at, { source: 'clock', sent: node.wait, value: isReal });
}

function conclude({ state, node }: At, completion: Completion): Decision {
  const { source, status, value } = completion;
  const actual = describeCompletion(completion);
  if ('http' in node && !isAccepted(node, status!)) return failStep(state, 'requestRefused', actual);
  if ('choices' in node && node.choices && !(node.choices as Json[]).includes(value))
    return failStep(state, 'notAChoice', `${actual} That is not one of ${node.choices.join(', ')}.`);
  return passStep(state, actual, source === 'example' ? 'caveat' : 'done');
}

/** Null for a `step` node whose templates are filled in: from there on it is a step like any other. */
export function nextAtNode(state: RunState, name: string): Next | null {
  const { workflow, test } = state.setup.script!;
  const { here } = state.workflow!;
  const visit = state.ended.filter(({ planned }) => planned.node === name).length + 1;
  const node = workflow.nodes[name]!;
  const at = { state, step: state.current!.step.id, name, node, visit };
  const unfit = name === workflow.start && problemWithInput(workflow, test.input);
  if (unfit) return breakStep(state, 'badInput', unfit);
  if (test.mustNotRun.includes(name)) return failStep(state, 'wrongPath', 'The test says that this node must not run.');
  if (here.completion) return conclude(at, here.completion);
  if ('branch' in node || 'loop' in node) return decide(at);
  const expressions = here.evaluations ? [] : expressionsOf(workflow, node);
  if (expressions.length > 0) return evaluating(state, expressions);
  const erred = here.evaluations?.find((evaluation) => 'error' in evaluation);
  if (erred) return breakStep(state, 'templateError', describeEvaluation(erred));
  if ('step' in node) return null;
  if ('http' in node) return call({ ...at, node });
  return 'wait' in node ? wait({ ...at, node }) : ask({ ...at, node });
}
