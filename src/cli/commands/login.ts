import type { Command } from 'commander';
import { parseSetting, Port } from '../../features/platform/config.js';
import { Api, withApi } from '../client/api.js';
import type { SignOnClient } from '../../features/access/provider-client.js';
import { oneLine, print } from '../shell/output.js';

const VIEWER = '{ viewer { member { id name kind } roles workspace { id name } expiresAt } }';

interface Viewer {
  member: { name: string };
  roles: string[];
  workspace: { id: string; name: string };
}

function show(command: Command, viewer: Viewer): void {
  const { member, roles, workspace } = viewer;
  print(command, viewer, () => [oneLine(`${member.name}, ${roles.join(' and ').toLowerCase()} in ${workspace.name}`)]);
}

async function serverOf(command: Command): Promise<string> {
  const { baseOf } = await import('../client/server-address.js');
  return baseOf(command.optsWithGlobals<{ server?: string }>().server);
}

async function login({ device, port }: { device?: boolean; port: string }, command: Command): Promise<void> {
  const base = await serverOf(command);
  const [{ fetchFrom, RemoteApi }, { saveLogin }, { signOnWithCode, signOnInBrowser }] = await Promise.all([
    import('../client/remote-api.js'),
    import('../client/logins.js'),
    import('../client/sign-on.js'),
  ]);
  const { issuer, clientId, scope } = (await (await fetchFrom(base, '/sign-on')).json()) as SignOnClient;
  const client = { issuer, clientId, scope };
  const tokens = await (device ? signOnWithCode(client) : signOnInBrowser(client, parseSetting('--port', Port, port)));
  const { workspace } = command.optsWithGlobals<{ workspace?: string }>();
  const api = new Api(new RemoteApi(base, () => Promise.resolve(tokens.accessToken), workspace));
  const viewer = await api.ask<Viewer>(VIEWER);
  await saveLogin(base, { ...client, ...tokens, workspace: workspace && viewer.workspace.id });
  show(command, viewer);
}

async function logout(_options: object, command: Command): Promise<void> {
  const base = await serverOf(command);
  const { forgetLogin, readLogin } = await import('../client/logins.js');
  const saved = await readLogin(base);
  await forgetLogin(base);
  if (saved?.refreshToken)
    await (await import('../../features/access/provider-client.js')).revoke(saved, saved.refreshToken);
  print(command, { server: base }, () => [`Signed out of ${base}.`]);
}

export function addLogin(program: Command): void {
  program
    .command('login')
    .description("sign on to the --server through its identity provider, for this user's later commands")
    .option('--device', 'sign on in a browser on another machine, with a code')
    .option('--port <port>', 'the local port that the browser is sent back to', '8400')
    .action(login);
  program.command('logout').description('forget the sign-on to the --server').action(logout);
  program
    .command('whoami')
    .description('show whom commands act as, and in which roles and workspace')
    .option('--token', 'print the access token of the sign-on instead, to send as "Authorization: Bearer"')
    .action(async ({ token }: { token?: boolean }, command: Command) => {
      if (!token) return withApi(command, async (api) => show(command, await api.ask<Viewer>(VIEWER)));
      const accessToken = await (await import('../client/logins.js')).signedOnToken(await serverOf(command));
      print(command, { token: accessToken }, () => [accessToken]);
    });
}
