import { once } from 'node:events';
import type { Command } from 'commander';
import { Config, parseSetting, Port } from '../../features/platform/config.js';
import { withRecord } from '../client/local-record.js';
import { print } from '../shell/output.js';

function nextSignal(): Promise<unknown> {
  return Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
}

export function addServe(program: Command): void {
  program
    .command('serve')
    .description('serve the console and the GraphQL API, and drive the runs that are started through them')
    .option('--port <port>', 'the port (default: 4000; 0 takes any free one)')
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .action(async ({ port, host }: { port?: string; host?: string }, command: Command) => {
      if (port) parseSetting('--port', Port, port);
      const config = new Config({
        ...process.env,
        ...(port && { TESTIMONY_PORT: port }),
        ...(host && { TESTIMONY_HOST: host }),
      });
      const { ServerSettings } = await import('../../features/platform/server-settings.js');
      const settings = new ServerSettings();
      const server = await withRecord(
        config,
        () => import('../../features/server/start-server.js'),
        ({ startServer }, record) => startServer(config, settings, record),
      );
      const interrupted = nextSignal();
      const { url, signInLink } = server;
      // Another command cannot know of an option, or of a port that was picked.
      const knowsAddress = config.publicUrl !== undefined || (!port && config.port !== 0);
      const setting = knowsAddress ? '' : ` with TESTIMONY_PORT=${new URL(url).port}`;
      print(command, { url, signInLink }, () => [
        `Testimony is listening on ${url}/graphql`,
        signInLink
          ? `Open the console with this link, which works once: ${signInLink}`
          : `The console is at ${config.publicUrl ?? url}, and "testimony console"${setting} prints a link that signs you in.`,
      ]);
      await interrupted;
      await server.close(nextSignal());
    });
}
