import type { Command } from 'commander';
import { Refusal } from '../../domain/common/refusal.js';
import { isDistinctive, placeholderOf } from '../../domain/secrets/known-secret.js';
import { OR_REFUSAL, withApi } from '../client/api.js';
import { repeated } from '../shell/options.js';
import { print, tell } from '../shell/output.js';
import { readSecret } from '../shell/read-secret.js';

const SECRET = 'name kind origins programs setAt';
const SET = `mutation ($input: SecretInput!) { secretSet(input: $input) { ... on Secret { ${SECRET} } ${OR_REFUSAL} } }`;
const LIST = `query ($after: String) { secrets(first: 500, after: $after) { nodes { ${SECRET} } pageInfo { hasNextPage endCursor } } }`;
const DELETE = `mutation ($name: String!) { secretDelete(name: $name) { ... on Secret { ${SECRET} } ${OR_REFUSAL} } }`;

interface Secret {
  name: string;
  kind: string;
  origins: string[];
  programs: string[];
  setAt: string;
}

function placeOf({ origins, programs }: Secret): string {
  return [...origins, ...programs.map((name) => `the program ${name}`)].join(', ') || "each run's own origins";
}

async function set(
  name: string,
  { origin, program, totp }: { origin?: string[]; program?: string[]; totp?: true },
  command: Command,
): Promise<void> {
  if (command.args.length > 1) {
    throw new Refusal('INVALID_INPUT', 'Give the value on standard input. Other programs can see a command line.');
  }
  const value = await readSecret('Value (not shown): ');
  await withApi(command, async (api) => {
    const secret = await api.ask<Secret>(SET, { input: { name, value, origins: origin, programs: program, totp } });
    if (!isDistinctive(value)) {
      tell('The value is short or a plain word. It will be hidden wherever it turns up, even by chance.');
    }
    print(command, secret, () => [`Stored. Steps can type ${placeholderOf(secret.name)} at ${placeOf(secret)}.`]);
  });
}

export function addSecret(program: Command): void {
  const secrets = program.command('secret').description('store, list and delete the secrets that steps type');
  secrets
    .command('set')
    .description('store the value on standard input, for steps to type as {{secret:NAME}}')
    .argument('<name>')
    .option('--origin <url>', 'let it be typed only here, whatever the run; may be repeated', repeated)
    .option('--program <name>', 'let it be typed into this desktop program; may be repeated', repeated)
    .option('--totp', "the value is an authenticator's key, and its one-time code is what is typed")
    // Commander's own refusal would repeat them.
    .allowExcessArguments()
    .action(set);
  secrets
    .command('list')
    .description('list the secrets and saved sign-ins, without their values')
    .action((_options: object, command: Command) =>
      withApi(command, async (api) => {
        const all = await api.askAll<Secret>(LIST);
        print(command, { secrets: all }, () =>
          all.map(
            (secret) => `${secret.name.padEnd(24)}  ${secret.kind.padEnd(7)}  ${secret.setAt}  ${placeOf(secret)}`,
          ),
        );
      }),
    );
  secrets
    .command('delete')
    .description('delete a secret or a saved sign-in')
    .argument('<name>')
    .action((name: string, _options: object, command: Command) =>
      withApi(command, async (api) => {
        const secret = await api.ask<Secret>(DELETE, { name });
        print(command, secret, () => [`Deleted ${secret.name}.`]);
      }),
    );
}
