import type { Command } from 'commander';
import { OR_REFUSAL, withApi } from '../client/api.js';
import { print, tell } from '../shell/output.js';

const CREATE = `mutation { signInLinkCreate { ... on SignInLink { url expiresAt } ${OR_REFUSAL} } }`;

export function addConsole(program: Command): void {
  program
    .command('console')
    .description('print a link that signs one browser in to the console of a running server')
    .action((_options: object, command: Command) =>
      withApi(command, async (api) => {
        const link = await api.ask<{ url: string; expiresAt: string }>(CREATE);
        tell(`Whoever opens this link first acts as you. It works until ${link.expiresAt}, while a server is running.`);
        print(command, link, () => [link.url]);
      }),
    );
}
