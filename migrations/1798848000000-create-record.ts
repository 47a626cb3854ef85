import { ForwardMigration } from './forward-migration.js';

const TABLES = `
  create table events (
    position bigint primary key,
    seq integer not null,
    stream text collate "C" not null,
    workspace text collate "C" not null,
    key_id text not null,
    mac text not null,
    salt text not null,
    envelope text not null,
    payload text not null,
    unique (stream, seq)
  );
  -- Nothing is looked up by these, and sampling them is most of the work of analysing the table.
  alter table events alter mac set statistics 0, alter salt set statistics 0,
    alter envelope set statistics 0, alter payload set statistics 0;

  create table record_keys (generation integer primary key, key_id text not null);

  create table projection_positions (
    name text,
    version integer,
    position bigint not null,
    primary key (name, version)
  );

  create table run_leases (
    run_id uuid primary key,
    owner text not null,
    kind text not null,
    expires_at timestamptz not null
  );`;

const APPEND_ONLY = `
  create function refuse_change() returns trigger language plpgsql as $$
  begin
    raise exception 'Events are never changed or removed: % is refused', tg_op;
  end $$;

  create trigger events_are_immutable before update or delete or truncate on events
    for each statement execute function refuse_change();
  alter table events enable always trigger events_are_immutable;`;

// The lock lasts until the commit, so positions follow commit order and a reader can never pass an event that is still
// to appear. Each later statement takes its snapshot under that lock, so it sees the end of the log and of each stream.
// A counter row would serve too, but would slow every append for as long as a backup keeps its old versions alive.
// It takes the eight fields of each row, with a stream's rows together, and checks the first row of each stream.
// It returns the last position, then the streams that were not where expected, with spaces between.
const APPEND = `
  create function append_events(given integer, fields text) returns text
  language plpgsql as $$
  declare
    f text[] := string_to_array(fields, chr(31));
    head bigint;
    refused text[];
    stored bigint;
    nothing text;
  begin
    if cardinality(f) <> 8 * given then
      raise exception 'A field of an event holds a control character';
    end if;
    nothing := pg_advisory_xact_lock(x'5445535400'::bigint);

    select
      coalesce((select position from events order by position desc limit 1), 0),
      array(
        select f[i + 1] from (select generate_series(1, cardinality(f), 8) as i) rows
        where case when f[i + 1] = f[i - 7] then false else f[i]::integer - 1 <> coalesce((
          -- The lower bound keeps the index scan from collecting a whole page of the stream.
          select seq from events where stream = f[i + 1] and seq >= f[i]::integer - 1 order by seq desc limit 1), 0) end)
    into head, refused;

    insert into events
      select head + row_number() over (), f[i]::integer, f[i + 1], f[i + 2], f[i + 3], f[i + 4], f[i + 5], f[i + 6], f[i + 7]
      from (select generate_series(1, cardinality(f), 8) as i) rows
      where f[i + 1] <> all (refused);
    get diagnostics stored = row_count;

    head := head + stored;
    nothing := pg_notify('testimony_events', head::text);
    return array_to_string(head::text || refused, ' ');
  end $$;`;

export class CreateRecord1798848000000 extends ForwardMigration {
  protected readonly sql = TABLES + APPEND_ONLY + APPEND;
}
