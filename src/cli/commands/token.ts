import type { Command } from 'commander';
import { Role } from '../../domain/access/roles.js';
import { OR_REFUSAL, withApi } from '../client/api.js';
import { enumOption, expiry } from '../shell/options.js';
import { oneLine, print, tell } from '../shell/output.js';

const TOKEN = 'id role createdAt expiresAt revokedAt member { name kind }';
const CREATE = `mutation ($input: TokenCreateInput!) {
  tokenCreate(input: $input) { ... on NewToken { secret token { ${TOKEN} } } ${OR_REFUSAL} }
}`;
const LIST = `query ($after: String) { tokens(first: 500, after: $after) { nodes { ${TOKEN} } pageInfo { hasNextPage endCursor } } }`;
const REVOKE = `mutation ($id: ID!) { tokenRevoke(id: $id) { ... on Token { ${TOKEN} } ${OR_REFUSAL} } }`;

interface Token {
  id: string;
  role: string;
  expiresAt: string | null;
  revokedAt: string | null;
  member: { name: string; kind: string };
}

function describe({ id, role, expiresAt, revokedAt, member }: Token): string {
  const end = revokedAt ? `, revoked ${revokedAt}` : expiresAt ? `, until ${expiresAt}` : '';
  return `${id}  ${role.padEnd(10)}  ${oneLine(member.name)} (${member.kind.toLowerCase()})${end}`;
}

interface TokenOptions {
  name: string;
  role: string;
  service?: boolean;
  expires?: string;
}

export function addToken(program: Command): void {
  const tokens = program.command('token').description('make, list and revoke API tokens');
  tokens
    .command('create')
    .description('print a new token, to send as "Authorization: Bearer"')
    .requiredOption('--name <name>', 'the person or service that it belongs to')
    .addOption(enumOption('--role <role>', 'its role', Role.options).makeOptionMandatory())
    .option('--service', 'it belongs to a program, and so can never sign a run off (the default for an integrator)')
    .option('--expires <when>', 'after a time such as 90d or 12h, or on a date such as 2027-06-30 (UTC)', expiry)
    .action(({ name, role, service, expires }: TokenOptions, command: Command) =>
      withApi(command, async (api) => {
        const input = { name, role, kind: service && 'SERVICE', expiresAt: expires };
        const { secret, token } = await api.ask<{ secret: string; token: Token }>(CREATE, { input });
        tell(`Made ${describe(token)}. It is shown only this once.`);
        print(command, { token: secret, ...token }, () => [secret]);
      }),
    );
  tokens
    .command('list')
    .description('list the tokens')
    .action((_options: object, command: Command) =>
      withApi(command, async (api) => {
        const all = await api.askAll<Token>(LIST);
        print(command, { tokens: all }, () => all.map(describe));
      }),
    );
  tokens
    .command('revoke')
    .description('revoke a token, and end its subscriptions')
    .argument('<id>')
    .action((id: string, _options: object, command: Command) =>
      withApi(command, async (api) => {
        const token = await api.ask<Token>(REVOKE, { id });
        print(command, token, () => [describe(token)]);
      }),
    );
}
