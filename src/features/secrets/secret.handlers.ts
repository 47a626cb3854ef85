import { Command, CommandHandler, Query, QueryHandler } from '@nestjs/cqrs';
import type { Principal } from '../../domain/access/principal.js';
import { originsOf } from '../../domain/environments/origins.js';
import { checkValue, programName, type Secret, secretName } from '../../domain/secrets/secrets.js';
import { isOtpauthUri, readTotp } from './one-time-codes.js';
import { Scrubber } from './scrubber.js';
import { SecretStore } from './secret-store.js';
import type { SecretInput } from './secret.types.js';

export class ListSecrets extends Query<Secret[]> {
  constructor(readonly workspace: string) {
    super();
  }
}

@QueryHandler(ListSecrets)
class ListSecretsHandler {
  constructor(private readonly store: SecretStore) {}

  async execute({ workspace }: ListSecrets): Promise<Secret[]> {
    return [...(await this.store.list(workspace)).values()].sort((a, b) => a.name.localeCompare(b.name, 'en'));
  }
}

export class FindSecretIn extends Query<string | null> {
  constructor(
    readonly workspace: string,
    readonly text: string,
  ) {
    super();
  }
}

@QueryHandler(FindSecretIn)
class FindSecretInHandler {
  constructor(private readonly scrubber: Scrubber) {}

  execute({ workspace, text }: FindSecretIn): Promise<string | null> {
    return this.scrubber.secretIn(workspace, Buffer.from(text));
  }
}

export class SetSecret extends Command<Secret> {
  constructor(
    readonly caller: Principal,
    readonly input: SecretInput,
  ) {
    super();
  }
}

@CommandHandler(SetSecret)
class SetSecretHandler {
  constructor(private readonly store: SecretStore) {}

  async execute({ caller: { workspace, memberId }, input }: SetSecret): Promise<Secret> {
    const { value } = input;
    const name = secretName(input.name);
    checkValue(value);
    // A new value alone must not free a secret from its origins, or have an authenticator's key typed as text.
    const earlier = (await this.store.list(workspace)).get(name);
    const origins = originsOf(input.origins ?? earlier?.origins ?? []);
    const programs = [...new Set((input.programs ?? earlier?.programs ?? []).map(programName))];
    const isTotp = input.totp ?? (isOtpauthUri(value) || earlier?.kind === 'TOTP');
    if (isTotp) readTotp(value);
    const places = { origins, ...(programs.length > 0 && { programs }) };
    return this.store.set(workspace, memberId, { name, kind: isTotp ? 'TOTP' : 'TEXT', ...places, runId: null }, value);
  }
}

export class DeleteSecret extends Command<Secret> {
  constructor(
    readonly caller: Principal,
    readonly name: string,
  ) {
    super();
  }
}

@CommandHandler(DeleteSecret)
class DeleteSecretHandler {
  constructor(private readonly store: SecretStore) {}

  execute({ caller, name }: DeleteSecret): Promise<Secret> {
    return this.store.delete(caller.workspace, caller.memberId, secretName(name));
  }
}

export const SECRET_HANDLERS = [ListSecretsHandler, FindSecretInHandler, SetSecretHandler, DeleteSecretHandler];
