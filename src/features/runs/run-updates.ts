import type { Recorded } from '../../domain/log/event.js';
import type { RunEvent } from '../../domain/runs/run-events.js';
import { type RunSummary, summarise } from '../../domain/views/run-summary.js';
import { type StepView, updateSteps } from '../../domain/views/step-views.js';
import { entryOf } from './log-entry.types.js';
import { runTypeOf, type RunUpdateType } from './run.types.js';
import { stepTypeOf } from './step.types.js';

type Events = readonly Recorded<RunEvent>[];

interface Progress {
  readonly summary: RunSummary | null;
  readonly steps: ReadonlyMap<string, StepView>;
  readonly update: RunUpdateType | null;
}

/** The feed hands every subscriber the same events. This holds what follows from the last, by the first that is told. */
const shared = new WeakMap<Recorded, Map<number, Progress>>();

function advance(before: Progress, events: Events, after: number): Progress {
  const [steps, changed] = [new Map(before.steps), new Map<string, StepView>()];
  let { summary } = before;
  for (const event of events) {
    summary = summarise(summary, event);
    for (const step of updateSteps(steps, event)) if (event.seq > after) changed.set(step.id, step);
  }
  if (!summary || summary.seq <= after) return { summary, steps, update: null };
  const run = runTypeOf({ summary, stepViews: [...steps.values()] });
  const entries = events.filter(({ seq }) => seq > after).map(entryOf);
  const told = [...changed.values()].map((step) => stepTypeOf(run.id, step));
  return { summary, steps, update: { cursor: run.cursor, entries, steps: told, run } };
}

/** Takes a run's events from its start, since its counters and steps follow from all of it, and tells those past `after`. */
export async function* runUpdates(batches: AsyncIterable<Events>, after: number): AsyncGenerator<RunUpdateType> {
  let progress: Progress = { summary: null, steps: new Map(), update: null };
  for await (const events of batches) {
    const [last, firstTold] = [events.at(-1)!, Math.max(events[0]!.seq, after + 1)];
    const known = shared.get(last) ?? new Map<number, Progress>();
    progress = known.get(firstTold) ?? advance(progress, events, after);
    shared.set(last, known.set(firstTold, progress));
    if (progress.update) yield progress.update;
  }
}
