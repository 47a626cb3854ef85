import { type Command, Option } from 'commander';
import { MachineKind } from '../../domain/devices/worker-profile.js';
import { OR_REFUSAL, withApi } from '../client/api.js';
import { enumOption, enumValue, expiry, repeated } from '../shell/options.js';
import { oneLine, print, tell } from '../shell/output.js';

const WORKER = 'id name labels health healthSince problem devices os machine screen { width height } version revokedAt';
const KEY = 'id state name labels expiresAt workerId';
const PAGE = 'pageInfo { hasNextPage endCursor }';
const LIST = `query ($after: String) { workers(first: 500, after: $after) { nodes { ${WORKER} } ${PAGE} } }`;
const KEYS = `query ($after: String) { pairingKeys(first: 500, after: $after) { nodes { ${KEY} } ${PAGE} } }`;
const PAIR = `mutation ($input: PairingKeyCreateInput!) {
  pairingKeyCreate(input: $input) { ... on NewPairingKey { secret key { ${KEY} } } ${OR_REFUSAL} }
}`;
const LABEL = `mutation ($input: WorkerLabelInput!) { workerLabel(input: $input) { ... on Worker { ${WORKER} } ${OR_REFUSAL} } }`;
const REVOKE = `mutation ($id: ID!) { workerRevoke(id: $id) { ... on Worker { ${WORKER} } ${OR_REFUSAL} } }`;
const REVOKE_KEY = `mutation ($id: ID!) { pairingKeyRevoke(id: $id) { ... on PairingKey { ${KEY} } ${OR_REFUSAL} } }`;

type Worker = Record<'name' | 'health' | 'machine', string> &
  Record<'problem' | 'os' | 'revokedAt', string | null> &
  Record<'labels' | 'devices', string[]> & { screen: { width: number; height: number } | null };
type Key = Record<'id' | 'state' | 'expiresAt', string> & { name: string | null; labels: string[] };

const MACHINES: Record<string, string | undefined> = { PHYSICAL: 'physical', AZURE_VM: 'Azure VM' };

function describe({ name, labels, health, problem, devices, os, machine, screen, revokedAt }: Worker): string {
  const facts = [
    devices.join(' and ').toLowerCase(),
    screen && `${screen.width}x${screen.height}`,
    os,
    MACHINES[machine],
  ];
  const called = labels.length > 0 ? `${name} [${labels.join(', ')}]` : name;
  const said = oneLine([facts.filter(Boolean).join(', '), problem].filter(Boolean).join('. '));
  return `${(revokedAt ? 'REVOKED' : health).padEnd(9)}  ${called}  ${said}`;
}

function describeKey({ id, state, name, labels, expiresAt }: Key): string {
  return `${id}  ${state.padEnd(7)}  until ${expiresAt}  ${[name, ...labels].filter(Boolean).join(', ')}`.trimEnd();
}

function addStart(workers: Command): void {
  const start = workers
    .command('start', { isDefault: true })
    .description('make this machine a worker of the --server; this is what "worker" alone does')
    .addOption(new Option('--pair <key>', 'the first time: a key from "worker pair"').env('TESTIMONY_PAIRING_KEY'))
    .option('--name <name>', "the name to pair under, unless the key gives one (default: this machine's)")
    .option(
      '--device <device>',
      'what to offer: browser (the default), or desktop to let runs take over the mouse and keyboard; may be repeated',
      (given, earlier?: string[]) => repeated(enumValue(given, ['BROWSER', 'DESKTOP']).toLowerCase(), earlier),
    )
    .addOption(enumOption('--machine <kind>', 'what it is, if its firmware does not say', MachineKind.options))
    .allowExcessArguments()
    .action(async (_options: object, command: Command) => {
      if (command.args.length > 0) workers.error('That is not a command of "testimony worker". See its --help.');
      await (await import('../client/run-worker.js')).runWorker(command);
    });
  workers.addHelpText('after', () => `\n${start.helpInformation().split('Global Options')[0]}`);
}

function addKeys(workers: Command): void {
  workers
    .command('pair')
    .description('print a key with which one machine can become a worker')
    .option('--name <name>', "the worker's name")
    .option('--label <label>', 'a name that it shares with other workers; may be repeated', repeated)
    .option('--expires <when>', 'after a time such as 12h or 7d (default: 1h)', expiry)
    .action(({ name, label, expires }: { name?: string; label?: string[]; expires?: string }, command: Command) =>
      withApi(command, async (api) => {
        const input = { name, labels: label, expiresAt: expires };
        const { secret, key } = await api.ask<{ secret: string; key: Key }>(PAIR, { input });
        tell(`It can be used once, until ${key.expiresAt}: testimony worker --server URL --pair KEY`);
        print(command, { key: secret, ...key }, () => [secret]);
      }),
    );
  workers
    .command('keys')
    .description('list the pairing keys')
    .action((_options: object, command: Command) =>
      withApi(command, async (api) => {
        const keys = await api.askAll<Key>(KEYS);
        print(command, { keys }, () => (keys.length > 0 ? keys.map(describeKey) : ['There are no pairing keys.']));
      }),
    );
  workers
    .command('revoke-key')
    .description('revoke a pairing key that has not been used')
    .argument('<id>')
    .action((id: string, _options: object, command: Command) =>
      withApi(command, async (api) => {
        const key = await api.ask<Key>(REVOKE_KEY, { id });
        print(command, key, () => [describeKey(key)]);
      }),
    );
}

function changeWorker(command: Command, mutation: string, variables: object): Promise<void> {
  return withApi(command, async (api) => {
    const worker = await api.ask<Worker>(mutation, variables);
    print(command, worker, () => [describe(worker)]);
  });
}

export function addWorker(program: Command): void {
  const workers = program.command('worker').description('make this machine a worker, or pair, list and revoke workers');
  addStart(workers);
  addKeys(workers);
  workers
    .command('list')
    .description('list the workers, and how they are')
    .action((_options: object, command: Command) =>
      withApi(command, async (api) => {
        const all = await api.askAll<Worker>(LIST);
        print(command, { workers: all }, () => (all.length > 0 ? all.map(describe) : ['There are no workers.']));
      }),
    );
  workers
    .command('label')
    .description("replace a worker's labels")
    .argument('<worker>', 'its name or id')
    .argument('[label...]')
    .action((id: string, labels: string[], _options: object, command: Command) =>
      changeWorker(command, LABEL, { input: { id, labels } }),
    );
  workers
    .command('revoke')
    .description('cut a worker off for good')
    .argument('<worker>', 'its name or id')
    .action((id: string, _options: object, command: Command) => changeWorker(command, REVOKE, { id }));
}
