import { ForwardMigration } from './forward-migration.js';

// None of this is believed on its own word: each row is checked against a signature, or against a key held elsewhere.
const TABLES = `
  create table tree_leaves (
    index bigint not null,
    time timestamptz not null,
    seq integer not null,
    workspace text collate "C" not null,
    stream text collate "C" not null,
    hashes bytea not null,
    primary key (workspace, index)
  );
  create index on tree_leaves (stream, seq);
  create index on tree_leaves using brin (time) with (autosummarize = on);

  create table stream_heads (
    workspace text collate "C",
    path text collate "C",
    node text not null,
    primary key (workspace, path)
  ) with (fillfactor = 70);

  create table seals (workspace text collate "C" primary key, size bigint not null, note text not null);

  create table checkpoints (
    workspace text collate "C",
    size bigint,
    time timestamptz not null default now(),
    note text not null,
    primary key (workspace, size)
  );

  create table sealer_position (only_row boolean primary key default true, position bigint not null);

  create table recovered_macs (hash text collate "C" primary key, key_id text not null, mac text not null);`;

export class CreateSeals1798934400000 extends ForwardMigration {
  protected readonly sql = TABLES;
}
