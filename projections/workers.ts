import { Column, Entity, Index, PrimaryColumn } from 'typeorm';
import type { Recorded } from '../src/domain/log/event.js';
import { type RosterEvent, type WorkerEvent, workerIdOf } from '../src/domain/workers/worker-events.js';
import { viewAfter, type WorkerView } from '../src/domain/workers/worker-view.js';
import { loadRows, type Projection, saveRows } from '../src/record/projections/projection.js';

const version = 1;

@Entity(`workers_v${version}`)
@Index(['workspace'])
export class WorkerRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspace!: string;
  @Column('text') health!: string;
  @Column('simple-json') view!: WorkerView;
}

export const workersProjection: Projection = {
  name: 'workers',
  version,
  entities: [WorkerRow],
  takes: (event) => workerIdOf(event) !== null,

  async apply(page, db) {
    const events = page.events as Recorded<RosterEvent | WorkerEvent>[];
    const rows = await loadRows(db, WorkerRow, events.map(workerIdOf));
    for (const event of events) {
      const view = viewAfter(rows.get(workerIdOf(event)!)?.view ?? null, event);
      if (view) rows.set(view.id, { id: view.id, workspace: view.workspace, health: view.health, view });
    }
    await saveRows(db, WorkerRow, [...rows.values()]);
  },
};
