import type { Command } from 'commander';
import type { Parameter } from '../../domain/environments/environments.js';
import { OR_REFUSAL, withApi } from '../client/api.js';
import { choosingToSave } from '../client/password-choice.js';
import { parameterOption, repeated, withPasswordOptions } from '../shell/options.js';
import { print } from '../shell/output.js';

const FIELDS = 'name baseUrl allowedOrigins parameters { name value } setAt';
const RESULT = `... on Environment { ${FIELDS} } ${OR_REFUSAL}`;
const SET = `mutation ($input: EnvironmentInput!) { environmentSet(input: $input) { ${RESULT} } }`;
const LIST = `query ($after: String) { environments(first: 500, after: $after) { nodes { ${FIELDS} } pageInfo { hasNextPage endCursor } } }`;
const DELETE = `mutation ($name: String!) { environmentDelete(name: $name) { ${RESULT} } }`;

interface Environment {
  name: string;
  baseUrl: string;
  allowedOrigins: string[];
  parameters: Parameter[];
}

interface Options {
  baseUrl: string;
  origin?: string[];
  param?: Parameter[];
}

function describe({ name, baseUrl, allowedOrigins, parameters }: Environment): string[] {
  return [
    `${name}  ${baseUrl}`,
    ...allowedOrigins.map((origin) => `  also at ${origin}`),
    ...parameters.map((parameter) => `  ${parameter.name} = ${parameter.value}`),
  ];
}

export function addEnvironment(program: Command): void {
  const environments = program.command('environment').description('define the places where the application runs');
  withPasswordOptions(environments.command('set'))
    .description('define an environment, or replace its whole definition')
    .argument('<name>')
    .requiredOption('--base-url <url>', 'the address of the application')
    .option(
      '--origin <url>',
      "another origin where secrets may be typed, such as the sign-in's; may be repeated",
      repeated,
    )
    .addOption(parameterOption())
    .action((name: string, { baseUrl, origin, param }: Options, command: Command) =>
      withApi(command, async (api) => {
        const { parameterAsCase, settlePasswords } = await import('../client/settle-passwords.js');
        await settlePasswords(api, (param ?? []).map(parameterAsCase), choosingToSave(command.opts()));
        const input = { name, baseUrl, allowedOrigins: origin, parameters: param };
        const environment = await api.ask<Environment>(SET, { input });
        print(command, environment, () => describe(environment));
      }),
    );
  environments
    .command('list')
    .description('list the environments')
    .action((_options: object, command: Command) =>
      withApi(command, async (api) => {
        const all = await api.askAll<Environment>(LIST);
        print(command, { environments: all }, () => all.flatMap(describe));
      }),
    );
  environments
    .command('delete')
    .description('delete an environment')
    .argument('<name>')
    .action((name: string, _options: object, command: Command) =>
      withApi(command, async (api) => {
        const environment = await api.ask<Environment>(DELETE, { name });
        print(command, environment, () => [`Deleted ${environment.name}.`]);
      }),
    );
}
