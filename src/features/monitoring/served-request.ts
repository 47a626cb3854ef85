import type { IncomingHttpHeaders } from 'node:http';
import type { RequestHandler } from 'express';
import type { RequestContext } from '../api/request-context.js';

const ROUTE = /^\/(graphql|files|metrics|livez|readyz|healthz|sign-on|session|assets)(?=[/?]|$)/;

/** All that monitoring may know of a request. A path or a query could hold a signed link, so neither is here. */
export interface Served {
  readonly method: string;
  readonly route: string;
  readonly status: number;
  readonly durationMs: number;
  /** The root fields of a GraphQL operation, as the schema names them. */
  readonly fields?: string;
  readonly workspace?: string;
  readonly memberId?: string;
}

export function observeRequests(observe: (served: Served, headers: IncomingHttpHeaders) => void): RequestHandler {
  return ({ method, originalUrl, headers }, response, next) => {
    const began = performance.now();
    response.once('close', () => {
      const { context } = response.locals as { context?: RequestContext };
      const fields = context?.seen.fields;
      const { workspace, memberId } = context?.principal ?? {};
      const route = ROUTE.exec(originalUrl)?.[0] ?? 'other';
      const durationMs = Math.round((performance.now() - began) * 10) / 10;
      observe({ method, route, status: response.statusCode, durationMs, fields, workspace, memberId }, headers);
    });
    next();
  };
}
