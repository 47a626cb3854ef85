import type { EntityManager } from 'typeorm';
import { NO_CONTEXT } from '../src/domain/governance/precedents.js';
import type { Recorded } from '../src/domain/log/event.js';
import { type RunEvent, runIdOf } from '../src/domain/runs/run-events.js';
import { summarise } from '../src/domain/views/run-summary.js';
import { stepsAffectedBy, type StepView, updateSteps } from '../src/domain/views/step-views.js';
import { loadRows, type Projection, saveRows } from '../src/record/projections/projection.js';
import { type Development, PrecedentRow, weighAgainstPrecedents } from './run-precedents.js';
import { type KeptRun, rowOf, RunRow, RUNS_VERSION, RunStepRow } from './run-rows.js';
import { RunSumsRow, updateSums } from './run-sums.js';

export async function latestChange(db: EntityManager, workspace: string): Promise<bigint> {
  const latest = await db.findOne(RunRow, {
    select: { change: true, id: true },
    where: { workspace },
    order: { change: 'DESC' },
  });
  return BigInt(latest?.change ?? 0);
}

async function loadAffectedSteps(
  db: EntityManager,
  events: readonly Recorded<RunEvent>[],
): Promise<Map<string, Map<string, StepView>>> {
  const steps = new Map([...new Set(events.map(runIdOf))].map((runId) => [runId!, new Map<string, StepView>()]));
  const wanted = events.flatMap((event) => {
    const affected = stepsAffectedBy(event);
    return affected ? [{ runId: runIdOf(event)!, id: affected === 'all' ? null : affected.only }] : [];
  });
  if (wanted.length === 0) return steps;
  const rows = await db
    .createQueryBuilder(RunStepRow, 'step')
    .where('step.runId = any(:runs) and (step.id = any(:ids) or step.runId = any(:wholeRuns))', {
      runs: wanted.map(({ runId }) => runId),
      ids: wanted.map(({ id }) => id),
      wholeRuns: wanted.filter(({ id }) => id === null).map(({ runId }) => runId),
    })
    .getMany();
  for (const { runId, id, view } of rows) steps.get(runId)!.set(id, view);
  return steps;
}

/** The sums commit with the runs that they count, so a figure and its drill-down always agree. */
export const runsProjection: Projection = {
  name: 'runs',
  version: RUNS_VERSION,
  entities: [RunRow, RunStepRow, RunSumsRow, PrecedentRow],
  takes: (event) => runIdOf(event) !== null,

  async apply(page, db) {
    const events = page.events as Recorded<RunEvent>[];
    const damagedIds = page.damaged.map(runIdOf).filter((id) => id !== null);
    const changedSteps = new Map<string, RunStepRow>();
    if (events.length > 0) {
      const steps = await loadAffectedSteps(db, events);
      const stored = await loadRows(db, RunRow, [...steps.keys()]);
      const runs = new Map<string, KeptRun>(stored);
      const developments: Development[] = [];
      const changes = new Map<string, bigint>();
      for (const event of events) {
        const runId = runIdOf(event)!;
        const run = runs.get(runId);
        // After a gap, nothing of the stream can be trusted to follow from what came before.
        if (event.seq !== (run?.summary.seq ?? 0) + 1) {
          damagedIds.push(runId);
          continue;
        }
        const change = (changes.get(event.workspace) ?? (await latestChange(db, event.workspace))) + 1n;
        changes.set(event.workspace, change);
        const summary = summarise(run?.summary ?? null, event);
        const { flipped, considered } = run ?? NO_CONTEXT;
        runs.set(runId, { summary, change: String(change), damaged: run?.damaged ?? false, flipped, considered });
        developments.push({ type: event.type, run: summary });
        for (const view of updateSteps(steps.get(runId)!, event))
          changedSteps.set(`${runId} ${view.id}`, { runId, id: view.id, view });
      }
      const contexts = await weighAgainstPrecedents(db, developments);
      const updated = [...runs].map(([id, run]) => rowOf({ ...run, ...contexts.get(id) }));
      await saveRows(db, RunRow, updated);
      await updateSums(
        db,
        updated.map((is) => ({ was: stored.get(is.id), is })),
      );
      await saveRows(db, RunStepRow, [...changedSteps.values()]);
    }
    if (damagedIds.length > 0) {
      await db
        .createQueryBuilder()
        .update(RunRow)
        .set({ damaged: true })
        .where('id::text = any(:damagedIds)', { damagedIds })
        .execute();
    }
  },
};
