import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApolloDriver, type ApolloDriverConfig } from '@nestjs/apollo';
import { NestFactory } from '@nestjs/core';
import { GraphQLModule, GraphQLSchemaHost } from '@nestjs/graphql';
import type { NestExpressApplication } from '@nestjs/platform-express';
import { checkBrowserOptions } from '../../devices/browser/launching.js';
import { isRefusal, Refusal } from '../../domain/common/refusal.js';
import { cutOffStalledHolders } from '../../record/database/stalls.js';
import type { OpenRecord } from '../../record/open-record.js';
import { WORKER_PATH } from '../../worker/protocol.js';
import { Authenticator } from '../access/authenticator.js';
import type { IdentityProvider } from '../access/identity-provider.js';
import { AppModule } from '../app/app.module.js';
import { openPlatform } from '../app/open-platform.js';
import { Supervisor } from '../driving/supervisor.js';
import { startMonitoring } from '../monitoring/start-monitoring.js';
import { Chore } from '../platform/chore.js';
import type { Config } from '../platform/config.js';
import { reportFault } from '../platform/report-fault.js';
import type { ServerSettings } from '../platform/server-settings.js';
import { within } from '../platform/within.js';
import { Conductors } from '../suites/conductors.js';
import { SessionStore } from '../sessions/session-store.js';
import { Sessions } from '../sessions/sessions.js';
import { SignInLinks } from '../sessions/sign-in-links.js';
import { WebhookSender } from '../webhooks/webhook-sender.js';
import { serveWorkers } from '../workers/serve-workers.js';
import { Gatekeeper } from './gatekeeper.js';
import { HttpAdapter } from './http-adapter.js';
import { apolloOptions } from './http-graphql.js';
import { routes } from './routes.js';
import { serveWebSockets } from './websocket-graphql.js';

/** A query brings its read models up to date by itself. This only keeps what it has to do small. */
const PROJECT_EVERY_MS = 500;
/** Longer than clients and proxies keep an idle connection, so that none is closed just as they reuse it. */
const KEEP_ALIVE_MS = 95_000;
/** Node's five minutes are too few for a video. Headers still have to come within one. */
const UPLOAD_MS = 2 * 3_600_000;
/** Requests get at least this long to finish, even if runs have used up the time to drain. */
const LAST_REQUESTS_MS = 3_000;
const SWEEP_MS = 20;

export interface RunningServer {
  readonly url: string;
  /** Only while there is no other way in: no token, and no single sign-on. */
  readonly signInLink: string | null;
  /** Drains, for as long as the settings allow or until `hurry` resolves, and then stops. */
  close(hurry: Promise<unknown>): Promise<void>;
}

async function listen(server: Server, host: string, port: number): Promise<string> {
  server.keepAliveTimeout = KEEP_ALIVE_MS;
  server.requestTimeout = UPLOAD_MS;
  await once(server.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw new Refusal(
      'NOT_SET_UP',
      error.code === 'EADDRINUSE'
        ? `Port ${port} is already in use. Stop the program that has it, or choose another with --port.`
        : `Cannot listen on ${host} port ${port} (${error.code}). Choose another with --host or --port.`,
    );
  });
  return `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

/** A provider that is down must not keep API tokens from working, but a wrong address stops the start. */
async function openProvider({ signOn }: ServerSettings): Promise<IdentityProvider | undefined> {
  if (!signOn) return undefined;
  const provider = new (await import('../access/identity-provider.js')).IdentityProvider(signOn);
  await provider.discover().catch((error: unknown) => {
    if (!isRefusal(error, 'UNAVAILABLE')) throw error;
    reportFault(error);
  });
  return provider;
}

/** Takes no new connection, and resolves when each open one has had its answer. */
function finishRequests(server: Server): Promise<unknown> {
  const sweep = setInterval(() => server.closeIdleConnections(), SWEEP_MS).unref();
  return new Promise((resolve) => server.close(resolve)).finally(() => clearInterval(sweep));
}

export async function startServer(
  config: Config,
  settings: ServerSettings,
  record: OpenRecord,
): Promise<RunningServer> {
  await checkBrowserOptions(config.browser);
  const platform = await openPlatform('server', config, record);
  const graphql = GraphQLModule.forRoot<ApolloDriverConfig>({ driver: ApolloDriver, ...apolloOptions(config.limits) });
  const app = await NestFactory.create<NestExpressApplication>(AppModule.with(platform, graphql), new HttpAdapter(), {
    logger: false,
    abortOnError: false,
    bodyParser: false,
  });
  app.disable('x-powered-by');
  app.disable('etag');
  const monitoring = await startMonitoring(app, settings);
  const { log, metrics } = monitoring;
  const [authenticator, provider] = [app.get(Authenticator), await openProvider(settings)];
  const signOn = provider && settings.signOn?.clientId ? { provider, client: settings.signOnClient() } : undefined;
  const sessions = new Sessions(platform, app.get(SessionStore), authenticator, signOn);
  const gatekeeper = new Gatekeeper(authenticator, sessions, provider, settings);
  const stopping = new AbortController();
  const serving = { platform, settings, gatekeeper, metrics, stopping: stopping.signal };
  app.use(monitoring.requests, routes(app, serving));
  await app.init();
  const server = app.getHttpServer();
  const url = await listen(server, config.host, config.port).catch(async (error: unknown) => {
    // The features have begun their background work, which must end before the record closes under it.
    await app.close();
    throw error;
  });
  const api = serveWebSockets(app.get(GraphQLSchemaHost).schema, serving);
  const workers = serveWorkers(app, settings, stopping.signal);
  server.on('upgrade', (request, socket, head) => {
    const { sockets } = request.url === WORKER_PATH ? workers : api;
    sockets.handleUpgrade(request, socket, head, (upgraded) => sockets.emit('connection', upgraded, request));
  });
  const chores = [
    new Chore(() => platform.projector.catchUp(), PROJECT_EVERY_MS),
    new Chore(() => cutOffStalledHolders(platform.pool, config.stallMs), config.stallMs / 2),
  ];
  const supervisor = app.get(Supervisor);
  supervisor.takeRuns();
  app.get(Conductors).takeSuites();
  app.get(WebhookSender).start();
  log.info({ url }, 'listening');
  const visitor = provider ? null : await authenticator.firstVisitor();
  return {
    url,
    signInLink: visitor && (await app.get(SignInLinks).create(visitor, config.publicUrl ?? url)).url,
    async close(hurry) {
      log.info({ runs: supervisor.runCount }, 'draining');
      stopping.abort();
      const timeUp = Promise.race([sleep(settings.drainMs, null, { ref: false }), hurry]);
      // The API stays up meanwhile, so that those who follow these runs see them end.
      await Promise.race([workers.drain(), timeUp]);
      await supervisor.drain(timeUp, settings.drainMs);
      await within(LAST_REQUESTS_MS, workers.close());
      const finished = Promise.all([finishRequests(server), api.dispose()]);
      await within(LAST_REQUESTS_MS, finished);
      await Promise.race([finished, timeUp]);
      await app.close();
      await Promise.all(chores.map((chore) => chore.stop()));
      await Promise.all([platform.close(), monitoring.close()]);
      log.info('stopped');
    },
  };
}
