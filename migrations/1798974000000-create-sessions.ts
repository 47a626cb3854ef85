import { ForwardMigration } from './forward-migration.js';

// Not part of the record: losing a row only signs someone out.
const TABLE = `
  create table sessions (
    id text primary key,
    sealed bytea not null,
    expires_at timestamptz not null
  );
  create index on sessions (expires_at);`;

export class CreateSessions1798974000000 extends ForwardMigration {
  protected readonly sql = TABLE;
}
