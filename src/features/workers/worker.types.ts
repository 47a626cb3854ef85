import { ArgsType, ID, InputType, Int, ObjectType } from '@nestjs/graphql';
import { ArrayMaxSize } from 'class-validator';
import { type PairingKey, PAIRING_KEY_STATES, stateOfKey } from '../../domain/workers/roster.js';
import { Health } from '../../domain/workers/worker-events.js';
import { isHealthy, type WorkerView } from '../../domain/workers/worker-view.js';
import { PageArgs } from '../api/connection.js';
import { DateTime, enumOf, Has, MayHave } from '../api/fields.js';
import { CreatingInput } from '../api/validation.js';
import { DeviceEnum, MachineEnum } from '../runs/run.enums.js';

const MOST_LABELS = 50;

const HealthEnum = enumOf('WorkerHealth', 'How a worker is.', Health.options, {
  ONLINE: 'Connected and idle.',
  BUSY: 'It has a run. Another can be started for it, and waits its turn.',
  UNHEALTHY: 'Connected, but it cannot capture its screen.',
});
const KeyStateEnum = enumOf('PairingKeyState', 'Whether a pairing key can still be used.', PAIRING_KEY_STATES);

@ObjectType('WorkerScreen', { description: 'The size of a desktop, in the pixels that actions use.' })
class WorkerScreenType {
  @Has(() => Int, 'Its width.') width!: number;
  @Has(() => Int, 'Its height.') height!: number;
}

@ObjectType('Worker', { description: 'A machine that lends its browser or desktop to the workspace.' })
export class WorkerType {
  @Has(() => ID, 'Its id.') id!: string;
  @Has(() => String, 'Its name, by which a run can ask for it.') name!: string;
  @Has(() => [String], 'Names that it shares with other workers.') labels!: readonly string[];
  @Has(() => HealthEnum, 'How it is.') health!: Health;
  @Has(() => DateTime, 'When its health was last recorded to change.') healthSince!: string;
  @MayHave(() => String, 'Why it is unhealthy.') problem!: string | null;
  @Has(() => Boolean, 'Whether a run can be started for it now.') selectable!: boolean;
  @Has(() => [DeviceEnum], 'What it offers.') devices!: readonly string[];
  @MayHave(() => String, 'Its operating system, by its own word.') os!: string | null;
  @Has(() => MachineEnum, 'What kind of machine it is, by its own word.') machine!: string;
  @MayHave(() => WorkerScreenType, 'Its desktop, if it offers one.') screen!: WorkerScreenType | null;
  @MayHave(() => Int, 'How many browser runs it takes at once.') maxBrowserRuns!: number | null;
  @MayHave(() => String, 'Its version of Testimony.') version!: string | null;
  @Has(() => DateTime, 'When it was paired.') pairedAt!: string;
  @MayHave(() => DateTime, 'When it was revoked.') revokedAt!: string | null;
}

const UNDESCRIBED = { devices: [], os: null, machine: 'UNKNOWN', screen: null, maxBrowserRuns: null, version: null };

export function workerTypeOf(view: WorkerView): WorkerType {
  const problem = view.health === 'UNHEALTHY' ? view.problem : null;
  return { ...view, ...(view.profile ?? UNDESCRIBED), problem, selectable: isHealthy(view) };
}

@ArgsType()
export class WorkerListArgs extends PageArgs {
  @Has(() => Boolean, 'Whether to list the revoked ones too.', false) includeRevoked!: boolean;
}

@InputType({ description: "A worker's labels, in full." })
export class WorkerLabelInput {
  @Has(() => ID, 'Its id or name.') id!: string;
  @Has(() => [String], 'Its labels from now on.') @ArrayMaxSize(MOST_LABELS) labels!: string[];
}

@InputType({ description: 'The terms on which one machine may join the workspace.' })
export class PairingKeyCreateInput extends CreatingInput {
  @MayHave(() => String, "The worker's name. By default its own choice, usually its host name.") name?: string | null;
  @Has(() => [String], "The worker's labels.", []) @ArrayMaxSize(MOST_LABELS) labels!: string[];
  @MayHave(() => DateTime, 'Within 30 days. By default, in an hour.') expiresAt?: string | null;
}

@ObjectType('PairingKey', { description: 'Lets one machine become a worker, once.' })
export class PairingKeyType {
  @Has(() => ID, 'Its id.') id!: string;
  @Has(() => KeyStateEnum, 'Whether it can still be used.') state!: string;
  @MayHave(() => String, 'The name that it gives its worker.') name!: string | null;
  @Has(() => [String], 'The labels that it gives its worker.') labels!: readonly string[];
  @Has(() => DateTime, 'When it was made.') createdAt!: string;
  @Has(() => DateTime, 'When it expires.') expiresAt!: string;
  @MayHave(() => ID, 'The worker that used it.') workerId!: string | null;
}

export function keyTypeOf(key: PairingKey): PairingKeyType {
  return { ...key, id: key.keyId, state: stateOfKey(key, new Date().toISOString()) };
}

@ObjectType('NewPairingKey', { description: 'A pairing key that has just been made.' })
export class NewPairingKeyType {
  @Has(() => String, 'Give it to `testimony worker --pair`. It is shown only this once.') secret!: string;
  @Has(() => PairingKeyType, 'The key.') key!: PairingKeyType;
}
