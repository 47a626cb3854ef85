import { pipeline } from 'node:stream/promises';
import type { INestApplication } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import cors from 'cors';
import express, { type NextFunction, type Request, type Response, Router } from 'express';
import { authorize, type Principal } from '../../domain/access/principal.js';
import { Refusal, type RefusalCode } from '../../domain/common/refusal.js';
import { explain } from '../api/refusals.js';
import { RequestContext } from '../api/request-context.js';
import { fileTooLarge, UploadFile } from '../cases/case.commands.js';
import { ChangeEndpoints } from '../changes/change-endpoints.js';
import { Downloads } from '../downloads/downloads.js';
import { Parses } from '../parses/parses.js';
import { uploadOptionsOf } from '../parses/upload-options.js';
import { ReportedFrames } from '../reported/frames.js';
import { consoleRoutes } from './console-routes.js';
import { RateLimited } from './gatekeeper.js';
import { operatorRoutes, type Serving } from './operator-routes.js';
import { originOf } from './origin.js';
import { sessionRoutes } from './session-routes.js';

const STATUSES: Partial<Record<string, number>> = {
  INVALID_INPUT: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  CONFLICT: 409,
  TOO_LARGE: 413,
  NEEDS_MODEL: 422,
  RATE_LIMITED: 429,
  UNAVAILABLE: 503,
} satisfies Partial<Record<RefusalCode, number>>;

// Nothing that is served may run as a page: frames and uploads are other people's content.
const SAFE_HEADERS = {
  'Content-Security-Policy': "default-src 'none'; sandbox",
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'Cache-Control': 'no-store',
};

/** Express's own errors, from reading a request, carry an HTTP status. */
function refusalOf(error: unknown): unknown {
  const { status = 500, message, limit } = error as { status?: number; message: string; limit?: number };
  if (status === 413) return new Refusal('TOO_LARGE', `The request is larger than the limit of ${limit} bytes.`);
  // The parser's own message quotes the body.
  if (error instanceof SyntaxError && status === 400)
    return new Refusal('INVALID_INPUT', 'The request is not valid JSON.');
  return status < 500 || error instanceof URIError
    ? new Refusal('INVALID_INPUT', `The request cannot be read: ${message}`)
    : error;
}

function sendError(error: unknown, request: Request, response: Response, _next: NextFunction): void {
  // A download that breaks off must not look complete.
  if (response.headersSent || request.socket.destroyed) return void response.destroy();
  const { code, message } = explain(refusalOf(error));
  if (code === 'UNAUTHENTICATED') response.set('WWW-Authenticate', 'Bearer');
  if (code === 'UNAVAILABLE') response.set('Retry-After', '1');
  if (error instanceof RateLimited) response.set('Retry-After', String(error.retryAfterSeconds));
  response.status(STATUSES[code] ?? 500).json({ errors: [{ message, extensions: { code } }] });
}

/** Everything but health, signing in and the console's own files is authenticated here, before its body is read. */
export function routes(app: INestApplication, serving: Serving): Router {
  const { platform, settings, gatekeeper } = serving;
  const { config } = platform;
  const authenticate = (request: Request): Promise<Principal> => gatekeeper.admit(request);
  return Router()
    .use((_request, response, next) => {
      response.set(SAFE_HEADERS);
      next();
    })
    .use(
      cors({
        origin: settings.corsOrigins,
        methods: ['GET', 'POST'],
        exposedHeaders: ['Retry-After', 'Content-Disposition'],
        maxAge: 600,
      }),
    )
    .use(operatorRoutes(serving))
    .get('/sign-on', (_request, response) => void response.json(settings.signOnClient()))
    .use('/session', sessionRoutes(app, serving))
    .use(
      '/graphql',
      async (request, response, next) => {
        response.locals.context = new RequestContext(await authenticate(request), originOf(request, config));
        next();
      },
      express.json({ limit: config.limits.requestBytes }),
    )
    .get('/files/:kind/:id', async (request, response) => {
      const { mediaType, fileName, body } = await app
        .get(Downloads)
        .open(request.originalUrl, () => authenticate(request));
      if (fileName) response.attachment(fileName);
      else response.set('Cache-Control', 'private, max-age=300');
      await pipeline(body, response.type(mediaType));
    })
    .get('/changes/:reference/:view', async (request, response) => {
      const { view, reference } = request.params;
      const caller = await authenticate(request);
      const { status, mediaType, fileName, body } = await app
        .get(ChangeEndpoints)
        .open(caller, view, reference, request.query);
      if (fileName) response.attachment(fileName);
      // The report's own policy narrows this to its one style sheet.
      response.set('Content-Security-Policy', "default-src 'none'; style-src 'unsafe-inline'; sandbox");
      await pipeline(body, response.status(status).type(mediaType));
    })
    .post('/files', async (request, response) => {
      const caller = await authenticate(request);
      authorize(caller, 'start runs');
      if (Number(request.headers['content-length']) > config.limits.documentBytes)
        throw fileTooLarge(config.limits.documentBytes);
      const content = request.iterator({ destroyOnReturn: false }) as AsyncIterable<Uint8Array>;
      response.status(201).json({ blob: await app.get(CommandBus).execute(new UploadFile(caller, content)) });
    })
    .post('/parses', async (request, response) => {
      const caller = await authenticate(request);
      authorize(caller, 'start runs');
      const upload = { ...uploadOptionsOf(request.query), bytes: Number(request.headers['content-length'] ?? 0) };
      const content = request.iterator({ destroyOnReturn: false }) as AsyncIterable<Uint8Array>;
      response.status(201).json({ id: await app.get(Parses).upload(caller, upload, content) });
    })
    .post('/frames', async (request, response) => {
      const caller = await authenticate(request);
      authorize(caller, 'report runs');
      const content = request.iterator({ destroyOnReturn: false }) as AsyncIterable<Uint8Array>;
      response.status(201).json({ blob: await app.get(ReportedFrames).upload(caller.workspace, content) });
    })
    .use(consoleRoutes())
    .use(sendError);
}
