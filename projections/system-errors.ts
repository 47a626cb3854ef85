import { Column, Entity, Index, PrimaryColumn } from 'typeorm';
import type { Recorded } from '../src/domain/log/event.js';
import { type RunEvent, runIdOf } from '../src/domain/runs/run-events.js';
import { type Projection, saveRows } from '../src/record/projections/projection.js';

const version = 1;

@Entity(`system_errors_v${version}`)
@Index(['workspace', 'time', 'id'])
export class SystemErrorRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspace!: string;
  @Column('timestamptz') time!: Date;
  @Column('uuid') runId!: string;
  @Column('integer') seq!: number;
  @Column('text') code!: string;
  @Column('text') message!: string;
}

/** Each error once: those that a run may recover from as they happen, and the others with the ending that they bring. */
function errorIn({ type, data }: RunEvent): Pick<SystemErrorRow, 'code' | 'message'> | null {
  if (type === 'DeviceLost') return { code: 'deviceLost', message: data.message };
  if (type === 'ModelFailed' && data.cause === 'unavailable')
    return { code: 'providerUnavailable', message: data.message };
  if (type === 'RunClaimed' && data.epoch > 1 && !data.handedBack)
    return { code: 'driverLost', message: 'The process that drove the run went away.' };
  if (type !== 'RunEnded' || data.failure?.type !== 'PLATFORM_ERROR') return null;
  return { code: data.failure.subType ?? 'unknown', message: data.failure.reason };
}

export const systemErrorsProjection: Projection = {
  name: 'system-errors',
  version,
  entities: [SystemErrorRow],
  takes: (event) => errorIn(event as Recorded<RunEvent>) !== null,

  apply({ events }, db) {
    const rows = (events as Recorded<RunEvent>[]).map((event) => {
      const { id, workspace, time, seq } = event;
      return { id, workspace, time: new Date(time), runId: runIdOf(event)!, seq, ...errorIn(event)! };
    });
    return saveRows(db, SystemErrorRow, rows);
  },
};
