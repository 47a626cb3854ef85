import { hash } from 'node:crypto';
import { Entity, PrimaryColumn } from 'typeorm';
import type { Recorded } from '../src/domain/log/event.js';
import type { RunEvent } from '../src/domain/runs/run-events.js';
import type { RunSetup } from '../src/domain/runs/run-setup.js';
import { secretsNamedBy } from '../src/domain/runs/named-secrets.js';
import { type Projection, saveRows } from '../src/record/projections/projection.js';

const version = 1;

/** A run has named this secret in this place, so a later run may find its value on the screen there. */
@Entity(`secret_uses_v${version}`)
export class SecretUseRow {
  @PrimaryColumn('uuid') workspace!: string;
  @PrimaryColumn('text') place!: string;
  @PrimaryColumn('text') name!: string;
}

/** The origins of a run's application. Hashed, to fit an index. */
export function placesOf({ allowedOrigins }: RunSetup): string[] {
  return allowedOrigins.map((origin) => hash('sha256', origin));
}

export const secretUsesProjection: Projection = {
  name: 'secret-uses',
  version,
  entities: [SecretUseRow],
  takes: ({ type }) => type === 'RunStarted',

  apply({ events }, db) {
    const rows = new Map<string, SecretUseRow>();
    for (const { type, data, workspace } of events as Recorded<RunEvent>[]) {
      if (type !== 'RunStarted' || 'report' in data) continue;
      for (const name of secretsNamedBy(data))
        for (const place of placesOf(data)) rows.set(`${workspace} ${place} ${name}`, { workspace, place, name });
    }
    return saveRows(db, SecretUseRow, [...rows.values()]);
  },
};
