import { describeBranch } from './branches.js';
import type { Evaluation } from './scope.js';
import { asText, type HttpRequest, requestLine } from './templates.js';
import type { WorkflowEvent } from './workflow-run.js';
import type { Json } from './workflow.js';

export type Completion = Extract<WorkflowEvent, { type: 'NodeCompleted' }>['data'];

const QUOTED_LENGTH = 300;
const FINDINGS = { met: 'Met', notMet: 'Not met', cannotTell: 'Impossible to tell' };
const DATA = { recorded: 'from recorded data', madeUp: 'from made-up data', live: 'live' };

function quote(value: Json): string {
  const text = JSON.stringify(value);
  return text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH).toWellFormed()}…` : text;
}

export function describeEvaluation(evaluation: Evaluation): string {
  if ('error' in evaluation) return `${evaluation.expression} cannot be evaluated: ${evaluation.error}.`;
  const { expression, value, left } = evaluation;
  return `${expression} is ${quote(value)}${left === undefined ? '' : `, since its left side is ${quote(left)}`}.`;
}

export function describeCompletion({ source, sent, value, status, differences = [] }: Completion): string {
  switch (source) {
    case 'scripted':
      return `To ${quote(sent)}, the test's scripted reply is ${quote(value)}.`;
    case 'model':
      return `The model answered ${quote(value)}.`;
    case 'example':
      return `There is no model, so the node's example stood in for its answer: ${quote(value)}.`;
    case 'clock':
      return value ? `Waited ${asText(sent)}.` : `Skipped the wait of ${asText(sent)}.`;
    default: {
      const differing = differences.length > 0 ? ` It differs from the test's data: ${differences.join('; ')}.` : '';
      return `${requestLine(sent as HttpRequest)} was answered ${DATA[source]} with ${status} ${quote(value)}.${differing}`;
    }
  }
}

export function describeWorkflowEntry({ type, data }: WorkflowEvent): string {
  switch (type) {
    case 'ExpressionsEvaluated':
      return data.evaluations.map(describeEvaluation).join(' ');
    case 'BranchTaken':
      return `Took the branch ${describeBranch(data)}.`;
    case 'RequestOrdered':
      return `Send ${requestLine(data.request)}.`;
    case 'RequestAnswered':
      return 'problem' in data.outcome ? `Failed. ${data.outcome.problem}` : `Answered with ${data.outcome.status}.`;
    case 'TimePassed':
      return 'The wait is over.';
    case 'NodeCompleted':
      return describeCompletion(data);
    case 'RubricScored':
      return `${FINDINGS[data.finding]}: "${data.criterion}". ${data.actual} ${data.rationale}`;
  }
}
