import { ForwardMigration } from './forward-migration.js';

// Unlogged: a row lasts only while someone watches its run, and is no part of the record.
const TABLE = `
  create unlogged table live_screens (
    run_id uuid primary key,
    watched_until timestamptz not null,
    hash text,
    taken_at timestamptz,
    width integer,
    height integer,
    jpeg bytea
  );`;

export class CreateLiveScreens1798975800000 extends ForwardMigration {
  protected readonly sql = TABLE;
}
