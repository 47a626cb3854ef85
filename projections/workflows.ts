import { Column, Entity, Index, PrimaryColumn } from 'typeorm';
import type { Recorded } from '../src/domain/log/event.js';
import { type SweepEvent, sweepIdOf } from '../src/domain/sweeps/sweep-events.js';
import { type Sweep, sweepState } from '../src/domain/sweeps/sweep.js';
import { type PlanEvent, type RecordedPlan, recordedPlan } from '../src/domain/workflows/plan-events.js';
import { loadRows, type Projection, saveRows } from '../src/record/projections/projection.js';

const version = 1;

@Entity(`workflow_plans_v${version}`)
@Index(['workspace', 'plannedAt', 'id'])
@Index(['workspace', 'name', 'plannedAt'])
export class PlanRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspace!: string;
  @Column('text') kind!: string;
  @Column('text') name!: string;
  @Column('timestamptz') plannedAt!: Date;
  @Column('simple-json') plan!: RecordedPlan;
}

@Entity(`sweeps_v${version}`)
@Index(['workspace', 'startedAt', 'id'])
export class SweepRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspace!: string;
  @Column('text') name!: string;
  @Column('integer') seq!: number;
  @Column('timestamptz') startedAt!: Date;
  @Column('simple-json') sweep!: Sweep;
}

/** For lists. One plan or sweep is read from its events. */
export const workflowsProjection: Projection = {
  name: 'workflows',
  version,
  entities: [PlanRow, SweepRow],
  takes: (event) => event.type === 'WorkflowPlanned' || sweepIdOf(event) !== null,

  async apply({ events }, db) {
    const plans = (events.filter(({ type }) => type === 'WorkflowPlanned') as Recorded<PlanEvent>[]).map((event) => {
      const plan = recordedPlan.evolve(null, event)!;
      const { id, kind, name } = plan;
      return { id, workspace: event.workspace, kind, name, plannedAt: new Date(event.time), plan };
    });
    if (plans.length > 0) await saveRows(db, PlanRow, plans);

    const ofSweeps = events.filter(sweepIdOf) as Recorded<SweepEvent>[];
    if (ofSweeps.length === 0) return;
    const rows = await loadRows(db, SweepRow, ofSweeps.map(sweepIdOf));
    for (const event of ofSweeps) {
      const { workspace, seq } = event;
      const before = rows.get(sweepIdOf(event)!);
      // After a damaged event, nothing of the stream can be trusted to follow from what came before.
      if (seq !== (before?.seq ?? 0) + 1) continue;
      const sweep = sweepState.evolve(before?.sweep ?? null, event)!;
      rows.set(sweep.id, {
        id: sweep.id,
        workspace,
        name: sweep.name,
        seq,
        startedAt: new Date(sweep.startedAt),
        sweep,
      });
    }
    await saveRows(db, SweepRow, [...rows.values()]);
  },
};
