import type { MigrationInterface, QueryRunner } from 'typeorm';

// Not part of the record: losing a row only signs someone out.
const TABLE = `
  create table sessions (
    id text primary key,
    sealed bytea not null,
    expires_at timestamptz not null
  );
  create index on sessions (expires_at);`;

export class CreateSessions1798974000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(TABLE);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward.'));
  }
}
