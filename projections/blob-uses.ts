import { Column, Entity, In, Index, PrimaryColumn } from 'typeorm';
import { isErasure } from '../src/domain/retention/retention.js';
import { runIdOf } from '../src/domain/runs/run-events.js';
import { type Projection, saveRows } from '../src/record/projections/projection.js';

const version = 1;
const RUN_BOUNDS = ['RunStarted', 'RunEnded', 'ReportEnded'];

/** A stream that names a blob, and has not erased it. */
@Entity(`blob_uses_v${version}`)
@Index(['stream'])
export class BlobUseRow {
  @PrimaryColumn('text') blob!: string;
  @PrimaryColumn('text') stream!: string;
  @Column('text') workspace!: string;
}

/** A run that has not erased its blobs. */
@Entity(`kept_runs_v${version}`)
@Index(['workspace', 'endedAt'])
export class KeptRunRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspace!: string;
  @Column('timestamptz', { nullable: true }) endedAt!: Date | null;
}

export const blobUsesProjection: Projection = {
  name: 'blob uses',
  version,
  entities: [BlobUseRow, KeptRunRow],
  takes: ({ type, blobs }) => blobs.length > 0 || RUN_BOUNDS.includes(type) || isErasure(type),

  async apply({ events }, db) {
    const uses = new Map<string, BlobUseRow>();
    const runs = new Map<string, KeptRunRow>();
    for (const event of events) {
      const { workspace, stream, type, time } = event;
      for (const blob of event.blobs) uses.set(blob + stream, { blob, stream, workspace });
      if (RUN_BOUNDS.includes(type)) {
        runs.set(stream, { id: runIdOf(event)!, workspace, endedAt: type === 'RunStarted' ? null : new Date(time) });
      }
    }
    await saveRows(db, BlobUseRow, [...uses.values()]);
    await saveRows(db, KeptRunRow, [...runs.values()]);
    // A run names no blob after its ending, so its erasure can be applied last.
    const erasures = events.filter(({ type }) => isErasure(type));
    if (erasures.length === 0) return;
    await db.delete(BlobUseRow, { stream: In(erasures.map(({ stream }) => stream)) });
    await db.delete(KeptRunRow, { id: In(erasures.flatMap((erasure) => runIdOf(erasure) ?? [])) });
  },
};
