import { Command, CommandHandler, Query, QueryHandler } from '@nestjs/cqrs';
import type { Principal } from '../../domain/access/principal.js';
import { withoutKeys } from '../../domain/evidence/key-events.js';
import { originOf } from '../../evidence/notes/checkpoint.js';
import { Sealer } from './sealer.js';
import type { RestorationType, VerifierKeyType } from './sealing.types.js';
import { SigningKeys, verifierOf } from './signing-keys.js';

export class ListVerifierKeys extends Query<VerifierKeyType[]> {
  constructor(readonly workspace: string) {
    super();
  }
}

@QueryHandler(ListVerifierKeys)
class ListVerifierKeysHandler {
  constructor(
    private readonly keys: SigningKeys,
    private readonly sealer: Sealer,
  ) {}

  async execute({ workspace }: ListVerifierKeys): Promise<VerifierKeyType[]> {
    // The first seal makes the first key.
    if ((await this.keys.adopted()).length === 0) await this.sealer.seal();
    const adopted = await this.keys.adopted();
    return adopted
      .map((adoption, index) => ({
        key: String(verifierOf(adoption, workspace)),
        adoptedAt: adoption.time,
        retiredAt: adopted[index + 1]?.time ?? null,
        reason: adoption.data.reason,
      }))
      .reverse();
  }
}

export class ListRestorations extends Query<RestorationType[]> {
  constructor(readonly workspace: string) {
    super();
  }
}

@QueryHandler(ListRestorations)
class ListRestorationsHandler {
  constructor(private readonly keys: SigningKeys) {}

  async execute({ workspace }: ListRestorations): Promise<RestorationType[]> {
    return (await this.keys.restorations()).map(({ time, data }) => {
      const loss = data.losses.find((each) => each.workspace === workspace);
      return {
        time,
        backupTakenAt: data.takenAt,
        origin: originOf(workspace, data.id),
        lostCheckpoint: loss?.checkpoint ?? null,
        lostEvents: loss?.events ?? 0,
      };
    });
  }
}

export class RotateSigningKey extends Command<void> {
  constructor(
    readonly caller: Principal,
    readonly reason: string,
  ) {
    super();
  }
}

@CommandHandler(RotateSigningKey)
class RotateSigningKeyHandler {
  constructor(
    private readonly keys: SigningKeys,
    private readonly sealer: Sealer,
  ) {}

  async execute({ caller, reason }: RotateSigningKey): Promise<void> {
    await this.keys.adoptNew(caller.memberId, withoutKeys(reason));
    await this.sealer.cosign();
    await this.sealer.seal();
  }
}

export const SEALING_HANDLERS = [ListVerifierKeysHandler, ListRestorationsHandler, RotateSigningKeyHandler];
