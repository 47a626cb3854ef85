import { link } from '../../domain/changes/link.js';
import { costOf } from '../../domain/models/cost.js';
import { answers, type Effect, type Next } from '../../domain/orchestrator/next-move.js';
import { next } from '../../domain/orchestrator/next.js';
import type { RunState } from '../../domain/orchestrator/run-state.js';
import { pause, reply, resume, stop } from '../../domain/orchestrator/steering.js';
import type { Recorded } from '../../domain/log/event.js';
import { approve, override } from '../../domain/reviews/review.js';
import {
  blobsNamedBy,
  type Input,
  type Intervention,
  isDecision,
  isInput,
  type RunData,
  type RunEvent,
} from '../../domain/runs/run-events.js';
import { modelFor } from '../../domain/runs/run-setup.js';
import type { RunSummary } from '../../domain/views/run-summary.js';

export interface Disagreement {
  readonly reason: string;
  /** What the events before lead to. Null when they lead to nothing. */
  readonly expected: unknown;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/** Where two values first differ as JSON, in which the order of members and undefined ones do not count. */
function differenceOf(recorded: unknown, derived: unknown, path: string): string | null {
  if (isObject(recorded) && isObject(derived) && Array.isArray(recorded) === Array.isArray(derived)) {
    for (const key of Object.keys({ ...derived, ...recorded })) {
      const difference = differenceOf(recorded[key], derived[key], path ? `${path}.${key}` : key);
      if (difference) return difference;
    }
    return null;
  }
  if (recorded === derived) return null;
  const [was, is] = [recorded, derived].map((value) => JSON.stringify(value) ?? 'nothing');
  return `The record has ${path} ${was}, and the replay gives ${is}.`;
}

function compare(recorded: unknown, expected: unknown, path = ''): Disagreement | null {
  const reason = differenceOf(recorded, expected, path);
  return reason === null ? null : { reason, expected };
}

function outOfTurn({ type }: RunEvent, due: Next | null): Disagreement {
  const instead = !due
    ? 'the run had ended'
    : 'effect' in due
      ? `the orchestrator awaits the outcome of "${due.effect}"`
      : `the orchestrator decides on ${due.type}`;
  return {
    reason: `The record has ${type} where ${instead}.`,
    expected: due && ('effect' in due ? { effect: due.effect } : due),
  };
}

/** What an input must say to be the answer to this effect, and not to another of its kind. */
function echoOf(asked: Effect, input: Input, { setup }: RunState): object {
  switch (asked.effect) {
    case 'interpret':
      return { step: asked.step.id };
    case 'locate':
      return { step: asked.step, target: asked.target };
    case 'perform':
      return { step: asked.request.step, actionId: asked.request.actionId };
    case 'check':
      return { step: asked.step, check: asked.check };
    case 'evaluate': {
      const { evaluations } = input.data as RunData<'ExpressionsEvaluated'>;
      return {
        step: asked.step,
        evaluations: asked.expressions.map((expression, at) => ({ ...evaluations[at], expression })),
      };
    }
    case 'compare':
      return { step: asked.step, frame: asked.frame, reference: asked.reference, aim: asked.aim };
    case 'recall':
    case 'request':
    case 'sleep':
    case 'wait':
      return { step: asked.step };
    case 'askModel': {
      const { step, callId, layer } = asked.call;
      if (input.type !== 'ModelReplied') return { step, callId };
      return { step, callId, layer, costUsd: costOf(input.data.usage, modelFor(setup, asked.call)!.price) };
    }
  }
}

function checkInput(input: Recorded<Input>, state: RunState): Disagreement | null {
  const due = next(state);
  if (!answers(input, due)) return outOfTurn(input, due);
  const asked = due as Effect;
  if (asked.effect === 'wait' && Date.parse(input.time) < asked.until) {
    return {
      reason: 'The wait was ended before its time was up.',
      expected: { until: new Date(asked.until).toISOString() },
    };
  }
  const source = input.type === 'RecordingRecalled' && input.data.recording?.runId;
  if (source && !state.setup.recordedIn?.includes(source)) {
    return { reason: `The run was not started with recordings of the run ${source}.`, expected: null };
  }
  return compare(input.data, { ...input.data, ...echoOf(asked, input, state) });
}

/** What the deciders make of the same request. They throw their refusal of one that they would not take. */
function allowed(event: Intervention, state: RunState, summary: RunSummary): readonly RunEvent[] {
  switch (event.type) {
    case 'RunStarted':
      return [];
    case 'StopRequested':
      return stop(state);
    case 'RunPaused':
      return pause(state);
    case 'RunResumed':
      return resume(state);
    case 'OperatorReplied':
      return reply(state, event.data);
    case 'RunReviewed': {
      const { decision, verdict, failureType, reason, ...approval } = event.data;
      if (decision === 'APPROVED') return approve(summary, approval);
      return reason ? override(summary, { ...approval, reason, verdict, failureType }) : [];
    }
    case 'ChangeLinked':
      return link(summary, event.data.change);
    case 'BlobsErased':
      return state.ending ? [event] : [];
    case 'RunClaimed':
      return state.ending ? [] : [{ type: event.type, data: { ...event.data, epoch: state.epoch + 1 } }];
    case 'DeviceLost':
    case 'RunFaulted':
      return state.ending ? [] : [event];
  }
}

/** How an event fails to follow from the run so far. */
export function disagreementWith(event: Recorded<RunEvent>, state: RunState, summary: RunSummary): Disagreement | null {
  const unnamed = blobsNamedBy(event).find((blob) => !event.blobs.includes(blob));
  if (unnamed)
    return { reason: `Its envelope does not name the blob ${unnamed}, which its payload does.`, expected: null };
  if (isInput(event)) return checkInput(event, state);
  if (isDecision(event)) {
    const due = next(state);
    return due && 'type' in due && due.type === event.type ? compare(event.data, due.data) : outOfTurn(event, due);
  }
  const isReport = event.type === 'EntryReported' || event.type === 'ReportEnded';
  const [decided] = isReport ? [] : allowed(event, state, summary);
  return decided
    ? compare(event.data, decided.data)
    : { reason: `${event.type} is not allowed at this point of a run.`, expected: null };
}
