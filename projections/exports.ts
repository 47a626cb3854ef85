import { Column, Entity, Index, PrimaryColumn } from 'typeorm';
import { type ExportEvent, exportIdOf } from '../src/domain/evidence/export-events.js';
import type { Recorded } from '../src/domain/log/event.js';
import { runIdOf } from '../src/domain/runs/run-events.js';
import { type Projection, saveRows } from '../src/record/projections/projection.js';

const version = 1;

export interface ExportSummary {
  readonly id: string;
  readonly time: string;
  readonly exportedById: string;
  readonly runId: string | null;
  readonly from: string | null;
  readonly to: string | null;
  readonly change: string | null;
  readonly completeAsOf: string;
  readonly checkpointSize: number;
  readonly runs: number;
  readonly withheldPayloads: number;
  readonly withheldBlobs: number;
}

@Entity(`exports_v${version}`)
@Index(['workspace', 'time', 'id'])
export class ExportRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspace!: string;
  @Column('timestamptz') time!: Date;
  @Column('uuid', { array: true }) runIds!: string[];
  @Column('simple-json') summary!: ExportSummary;
}

export function exportSummaryOf(event: Recorded<ExportEvent>): ExportSummary {
  const { subject, asOf, checkpoint, runs, withheld } = event.data;
  const { kind, ...named } = subject.kind === 'change' ? { kind: subject.kind, change: subject.reference } : subject;
  return {
    id: exportIdOf(event),
    time: event.time,
    exportedById: event.actor,
    ...{ runId: null, from: null, to: null, change: null, ...named },
    completeAsOf: asOf,
    checkpointSize: checkpoint.size,
    runs: runs.length,
    withheldPayloads: withheld.payloads.length,
    withheldBlobs: withheld.blobs.length,
  };
}

export const exportsProjection: Projection = {
  name: 'exports',
  version,
  entities: [ExportRow],
  takes: ({ type }) => type === 'BundleExported',

  apply(page, db) {
    const events = page.events as Recorded<ExportEvent>[];
    const rows = events.map((event) => {
      const { workspace, time, data } = event;
      const runIds = data.runs.map(({ stream }) => runIdOf({ workspace, stream })!);
      return { id: exportIdOf(event), workspace, time: new Date(time), runIds, summary: exportSummaryOf(event) };
    });
    return saveRows(db, ExportRow, rows);
  },
};
