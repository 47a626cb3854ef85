import { Column, Entity, Index, PrimaryColumn } from 'typeorm';
import { parseIdOf } from '../src/domain/parses/parse-events.js';
import { type Projection, saveRows } from '../src/record/projections/projection.js';

const version = 1;

/** Only lists them. A parse's own stream is short, and says the rest. */
@Entity(`parses_v${version}`)
@Index(['workspace', 'startedAt'])
export class ParseRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspace!: string;
  @Column('timestamptz') startedAt!: Date;
}

export const parsesProjection: Projection = {
  name: 'parses',
  version,
  entities: [ParseRow],
  takes: ({ type }) => type === 'ParseStarted',

  apply({ events }, db) {
    const rows = events.map((event) => ({
      id: parseIdOf(event)!,
      workspace: event.workspace,
      startedAt: new Date(event.time),
    }));
    return saveRows(db, ParseRow, rows);
  },
};
