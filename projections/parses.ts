import { Column, Entity, Index, PrimaryColumn } from 'typeorm';
import type { Recorded } from '../src/domain/log/event.js';
import { type ParseEvent, parseIdOf } from '../src/domain/parses/parse-events.js';
import { type Projection, saveRows } from '../src/record/projections/projection.js';

const version = 2;

/** Only lists them. A parse's own stream is short, and says the rest. */
@Entity(`parses_v${version}`)
@Index(['workspace', 'startedAt'])
export class ParseRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspace!: string;
  @Column('timestamptz') startedAt!: Date;
}

/** A call to a parser model. */
@Entity(`parser_calls_v${version}`)
@Index(['workspace', 'time'])
export class ParserCallRow {
  @PrimaryColumn('uuid') parseId!: string;
  @PrimaryColumn('integer') seq!: number;
  @Column('uuid') workspace!: string;
  @Column('timestamptz') time!: Date;
  @Column('numeric', { nullable: true }) costUsd!: string | null;
}

export const parsesProjection: Projection = {
  name: 'parses',
  version,
  entities: [ParseRow, ParserCallRow],
  takes: ({ type }) => type === 'ParseStarted' || type === 'ParserCalled',

  async apply({ events }, db) {
    const rows = events
      .filter(({ type }) => type === 'ParseStarted')
      .map((event) => ({ id: parseIdOf(event)!, workspace: event.workspace, startedAt: new Date(event.time) }));
    const calls = (events as readonly Recorded<ParseEvent>[]).flatMap((event) => {
      if (event.type !== 'ParserCalled') return [];
      const { seq, workspace, time, data } = event;
      return { parseId: parseIdOf(event)!, seq, workspace, time: new Date(time), costUsd: data.costUsd };
    });
    await saveRows(db, ParseRow, rows);
    await saveRows(db, ParserCallRow, calls);
  },
};
