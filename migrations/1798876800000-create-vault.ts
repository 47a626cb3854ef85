import { ForwardMigration } from './forward-migration.js';

export class CreateVault1798876800000 extends ForwardMigration {
  protected readonly sql = `
    create table vault_values (
      reference text primary key,
      workspace text not null,
      key_id text not null,
      sealed bytea not null
    )`;
}
