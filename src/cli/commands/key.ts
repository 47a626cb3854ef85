import type { Command } from 'commander';
import { isRefusal, Refusal } from '../../domain/common/refusal.js';
import { Config } from '../../features/platform/config.js';
import { OR_REFUSAL, withApi } from '../client/api.js';
import { keysFrom } from '../shell/evidence-options.js';
import { repeated } from '../shell/options.js';
import { plural, print, tell } from '../shell/output.js';
import { REBUILD } from './projections.js';

const KEY = 'key adoptedAt retiredAt reason';
const ROTATE = `mutation ($input: SigningKeyRotateInput!) { signingKeyRotate(input: $input) { ... on VerifierKey { ${KEY} } ${OR_REFUSAL} } }`;

async function recover(
  options: { reason: string; key?: string[]; acceptUnsealed?: boolean },
  command: Command,
): Promise<void> {
  const { reason, acceptUnsealed = false } = options;
  if (command.optsWithGlobals<{ server?: string }>().server) {
    throw new Refusal(
      'INVALID_INPUT',
      'No server starts without its key, so recover it on the machine that has the data folder.',
    );
  }
  if (!reason.trim()) throw new Refusal('INVALID_INPUT', '--reason must not be blank.');
  const { recoverRecordKey } = await import('../../features/sealing/recover-record-key.js');
  const recovery = await recoverRecordKey(new Config(), { reason, acceptUnsealed, keys: await keysFrom(options.key) });
  // The read models passed over any event that was unreadable until now. Damage that remains is listed below.
  let next = 'Then run "testimony verify --store".';
  await withApi(command, (api) => api.ask(REBUILD)).catch((error: Error) => {
    // A restore that waited for this key builds them itself.
    if (isRefusal(error, 'NOT_SET_UP')) next = error.message;
    else if (!isRefusal(error, 'RECORD_DAMAGED')) throw error;
  });
  const { rekeyed, unsealed } = recovery;
  const fate = acceptUnsealed
    ? 'Taken on trust'
    : 'Nothing vouches for these, so their streams stay damaged unless you repeat this with --accept-unsealed';
  print(command, recovery, () => [
    `Gave a new key to ${plural(rekeyed, 'event')} that signed checkpoints vouch for. Back up record.key. ${next}`,
    ...(unsealed.length > 0 ? [`${fate}:`, ...unsealed.map(({ stream, seq }) => `- event ${seq} of ${stream}`)] : []),
  ]);
}

export function addKey(program: Command): void {
  const key = program
    .command('key')
    .description("print the key that verifies the workspace's evidence")
    .option('--all', 'also the retired keys, which verify older evidence')
    .action(({ all }: { all?: boolean }, command: Command) =>
      withApi(command, async (api) => {
        const keys = await api.ask<{ key: string }[]>(`{ verifierKeys { ${KEY} } }`);
        print(command, { key: keys[0]!.key, keys }, () => keys.slice(0, all ? undefined : 1).map(({ key }) => key));
      }),
    );
  key
    .command('rotate')
    .description('replace the signing key, also when it is lost')
    .requiredOption('--reason <text>', 'why')
    .action((input: { reason: string }, command: Command) =>
      withApi(command, async (api) => {
        const adopted = await api.ask<{ key: string }>(ROTATE, { input });
        tell('Give this key to whoever verifies new evidence. Old evidence verifies with the key that it had.');
        print(command, adopted, () => [adopted.key]);
      }),
    );
  key
    .command('recover')
    .description('open the record again after record.key was lost')
    .requiredOption('--reason <text>', 'what happened')
    .option('--key <key>', 'the verifier key, if the checkpoints folder is lost too', repeated)
    .option('--accept-unsealed', 'also trust the events that no checkpoint covers')
    .action(recover);
}

export function addCheckpoint(program: Command): void {
  program
    .command('checkpoint')
    .description('print a signed checkpoint of everything so far, to keep somewhere else')
    .action((_options: object, command: Command) =>
      withApi(command, async (api) => {
        const checkpoint = await api.ask<{ note: string }>('{ checkpoint { note origin size root time } }');
        print(command, checkpoint, () => [checkpoint.note.trimEnd()]);
      }),
    );
}
