import { randomBytes } from 'node:crypto';
import { Command, CommandHandler } from '@nestjs/cqrs';
import type { Principal } from '../../domain/access/principal.js';
import { credentialOf } from '../../domain/secrets/own-credentials.js';
import { createKey, type PairingKey, type Roster, roster } from '../../domain/workers/roster.js';
import { type RosterEvent, rosterStream } from '../../domain/workers/worker-events.js';
import { sha256 } from '../../record/log/envelope.js';
import { newId } from '../platform/ids.js';
import { UsesPlatform } from '../platform/uses-platform.js';
import type { PairingKeyCreateInput } from './worker.types.js';

export class CreatePairingKey extends Command<{ secret: string; key: PairingKey }> {
  constructor(
    readonly caller: Principal,
    readonly input: PairingKeyCreateInput,
  ) {
    super();
  }
}

@CommandHandler(CreatePairingKey)
class CreatePairingKeyHandler extends UsesPlatform {
  async execute({ caller, input }: CreatePairingKey): Promise<{ secret: string; key: PairingKey }> {
    const { name = null, labels, expiresAt = null, idempotencyKey } = input;
    const secret = credentialOf('pairingKey', caller.workspace, randomBytes(32).toString('base64url'));
    const keyId = newId(caller, 'pairing key', idempotencyKey);
    const { keys } = await this.platform.streams.decide(
      roster,
      rosterStream(caller.workspace),
      caller.memberId,
      (state) =>
        createKey(state, { keyId, secretHash: sha256(secret), name, labels, expiresAt }, new Date().toISOString()),
    );
    return { secret, key: keys.get(keyId)! };
  }
}

/** A revocation or the like. The node that holds the worker hears of it from the log. */
export class ChangeRoster extends Command<Roster> {
  constructor(
    readonly caller: Principal,
    readonly decide: (state: Roster) => RosterEvent[],
  ) {
    super();
  }
}

@CommandHandler(ChangeRoster)
class ChangeRosterHandler extends UsesPlatform {
  execute({ caller: { workspace, memberId }, decide }: ChangeRoster): Promise<Roster> {
    return this.platform.streams.decide(roster, rosterStream(workspace), memberId, decide);
  }
}

export const WORKER_COMMAND_HANDLERS = [CreatePairingKeyHandler, ChangeRosterHandler];
