import { ForwardMigration } from './forward-migration.js';

// Not read models: they say what has been sent, which the log does not, so a rebuild leaves them alone.
const TABLES = `
  create table webhook_sender (
    only_row boolean primary key default true,
    owner uuid not null,
    expires_at timestamptz not null,
    position bigint not null default 0,
    listening jsonb default '[]'
  );

  create table webhook_deliveries (
    id uuid primary key,
    number bigint generated always as identity,
    workspace uuid not null,
    webhook_id uuid not null,
    topic text not null,
    run_id uuid not null,
    seq integer not null,
    created_at timestamptz not null default now(),
    state text not null default 'PENDING',
    due_at timestamptz default now(),
    attempts jsonb not null default '[]'
  );
  create index on webhook_deliveries (webhook_id, number);
  create index on webhook_deliveries (due_at, number) where due_at is not null;`;

export class CreateWebhookDeliveries1798970400000 extends ForwardMigration {
  protected readonly sql = TABLES;
}
