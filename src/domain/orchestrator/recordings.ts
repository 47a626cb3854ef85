import { Refusal } from '../common/refusal.js';
import { Action } from '../devices/action.js';
import { addUsd } from '../models/cost.js';
import type { Recording } from '../runs/recording.js';
import type { RunSetup } from '../runs/run-setup.js';
import { evolve, type Timed } from './evolve.js';
import { assignmentOf } from './repeat-next.js';
import type { RunState } from './run-state.js';

/** What an ended run means for the recordings of its case. */
export interface PastRun {
  readonly id: string;
  /** By assignment. Null where the model finished what a recording began, which leaves neither fit to repeat. */
  readonly recordings: ReadonlyMap<string, Recording | null>;
  /** The runs whose recordings led this one to a verdict that a person then reversed. */
  readonly discredits: readonly string[];
}

/** All that a model's way through a step depends on, but for the step itself and the screen. */
function conditionsOf({ origin, case: { id, version }, device, screen, pipeline }: RunSetup): string {
  return JSON.stringify([origin, id, version, device, screen.width, screen.height, screen.locale, pipeline?.guidance]);
}

function known(action: Action, runId: string): Action {
  if (Action.safeParse(action).success) return action;
  const message = `The run ${runId} holds a "${action.kind}" action, which this version cannot repeat. Upgrade, or start a fresh run, which repeats nothing from earlier ones.`;
  throw new Refusal('CONFLICT', message);
}

function grown(recording: Recording, state: RunState, { type, data }: Timed): Recording | null {
  const { moves, effort } = recording;
  const seen = { ...recording, after: state.screen.frame };
  switch (type) {
    case 'ActionCompleted': {
      if (state.openAction!.engine !== 'MODEL') return recording;
      if (data.outcome.problem) return { ...recording, inDoubt: true };
      const move = {
        action: state.openAction!.action,
        before: state.screen.frame,
        ...(state.note && { note: state.note }),
      };
      return { ...recording, moves: [...moves, move] };
    }
    case 'ModelReplied':
      return {
        ...seen,
        effort: {
          modelCalls: effort.modelCalls + 1,
          pricedUsd: addUsd(effort.pricedUsd, data.costUsd ?? '0'),
          modelMs: effort.modelMs + data.durationMs,
        },
      };
    case 'PlannerDecided':
      return { ...recording, inDoubt: true };
    // A person's answer or approval was for that run alone.
    case 'OperatorAsked':
      return null;
    default:
      return recording;
  }
}

/** Reads a run's stream for a run that has `wanted` as its setup. Only events decide, so no stale view can. */
export function pastRun(id: string, events: readonly Timed[], wanted: RunSetup): PastRun {
  const recordings = new Map<string, Recording | null>();
  const repeatedFrom = new Set<string>();
  let state: RunState | null = null;
  let assignment = '';
  for (const event of events) {
    const { type, data } = event;
    const step = state?.current;
    if (type === 'SessionRestarted' && data.fromSetup) recordings.clear();
    if (type === 'RecordingRecalled') assignment = assignmentOf(state!);
    if (type === 'ActionRequested' && data.engine === 'RECORDED') repeatedFrom.add(step!.repeat!.recording!.runId);
    if (type === 'RecordingEnded' && data.handover === null) repeatedFrom.add(data.runId);
    if (type === 'AgentInstructed' && data.cause === 'step') {
      if (!step!.repeat) assignment = assignmentOf(state!);
      const effort = { modelCalls: 0, pricedUsd: '0', modelMs: 0 };
      const begun = { runId: id, baseUrl: state!.setup.baseUrl, moves: [], after: null, inDoubt: false, effort };
      recordings.set(assignment, step!.repeat?.hasActed ? null : begun);
    }
    const recording = step?.agent && recordings.get(assignment);
    if (recording) recordings.set(assignment, grown(recording, state!, event));
    state = evolve(state, event);
  }

  const own = state?.ending?.verdict;
  const standing = events.findLast((event) => event.type === 'RunReviewed')?.data.verdict ?? own;
  const isErased = events.some(({ type }) => type === 'BlobsErased');
  const isSource =
    own === 'PASS' && standing === 'PASS' && !isErased && conditionsOf(state!.setup) === conditionsOf(wanted);
  return { id, recordings: isSource ? recordings : new Map(), discredits: standing === own ? [] : [...repeatedFrom] };
}

/** From the newest run in which a model had this assignment. `past` is newest first, and is read no further than that. */
export async function recordingFor(assignment: string, past: AsyncIterable<PastRun>): Promise<Recording | null> {
  const discredited = new Set<string>();
  for await (const { id, recordings, discredits } of past) {
    for (const runId of discredits) discredited.add(runId);
    if (!recordings.has(assignment)) continue;
    const recording = discredited.has(id) ? null : recordings.get(assignment)!;
    for (const { action } of recording?.moves ?? []) known(action, id);
    return recording;
  }
  return null;
}
