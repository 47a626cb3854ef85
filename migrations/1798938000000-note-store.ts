import { ForwardMigration } from './forward-migration.js';

// One row: the store that this database's positions belong to, the mark among its blobs, and any half-restored backup.
const TABLE = `
  create table record_store (store text, blob_mark text, restoring jsonb);
  create unique index on record_store ((true));
  insert into record_store (store) values ((select 'postgres' from events limit 1));`;

export class NoteStore1798938000000 extends ForwardMigration {
  protected readonly sql = TABLE;
}
