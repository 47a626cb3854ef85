import proxyAddr from 'proxy-addr';
import { z } from 'zod';
import { Refusal } from '../../domain/common/refusal.js';
import { givenIn, parseSetting, Positive } from './config.js';

export interface SignOnSettings {
  readonly issuer: string;
  readonly audiences: string[];
  readonly clientId: string | undefined;
  readonly scope: string;
}

const List = z.string().transform((text) => text.split(/[\s,]+/).filter(Boolean));
const WebUrl = z.url({ protocol: /^https?$/, error: 'must be an http or https URL', abort: true });

/** Keys and tokens may travel in the clear only within this machine. */
export function isSafeForTokens(address: string): boolean {
  const url = URL.parse(address);
  return (
    url?.protocol === 'https:' || (url?.protocol === 'http:' && /^(localhost|127(\.\d+){3}|\[::1])$/.test(url.hostname))
  );
}

function isOrigin(text: string): boolean {
  return /^https?:\/\/[^/*@?#]+\/?$/i.test(text) && URL.canParse(text);
}

function areNetworks(networks: string[]): boolean {
  try {
    return Boolean(proxyAddr.compile(networks));
  } catch {
    return false;
  }
}

const Variables = z.object({
  TESTIMONY_OIDC_ISSUER: z.string().refine(isSafeForTokens, 'must be an https URL').optional(),
  TESTIMONY_OIDC_AUDIENCE: List.default([]),
  TESTIMONY_OIDC_CLIENT_ID: z.string().optional(),
  TESTIMONY_OIDC_SCOPE: z.string().default('openid profile offline_access'),
  TESTIMONY_CORS_ORIGINS: List.refine((all) => all.every(isOrigin), 'must list origins such as https://app.example.com')
    .transform((all) => all.map((origin) => new URL(origin).origin))
    .default([]),
  TESTIMONY_TRUSTED_PROXIES: List.refine(areNetworks, 'must list addresses or networks such as 10.0.0.0/8').default([]),
  TESTIMONY_REQUESTS_PER_MINUTE: Positive.default(120_000),
  TESTIMONY_FAILED_SIGN_INS_PER_MINUTE: Positive.default(1_200),
  TESTIMONY_METRICS_TOKEN: z
    .string()
    .regex(/^\S{32,}$/, 'must be 32 characters or more, with no space')
    .optional(),
  TESTIMONY_LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['debug', 'info', 'warn', 'error'], 'must be debug, info, warn or error'))
    .default('info'),
  TESTIMONY_DRAIN_MS: Positive.max(3_600_000, 'must be at most 3600000').default(20_000),
  TESTIMONY_WORKER_GRACE_MS: Positive.max(3_600_000, 'must be at most 3600000').default(20_000),
  TESTIMONY_WORKER_WAIT_MS: Positive.default(300_000),
  OTEL_EXPORTER_OTLP_ENDPOINT: WebUrl.optional(),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: WebUrl.optional(),
});

/** What the environment says about a server, beyond what every process needs. */
export class ServerSettings {
  readonly signOn: SignOnSettings | undefined;
  readonly corsOrigins: string[];
  readonly trustedProxies: string[];
  readonly requestsPerMinute: number;
  readonly failedSignInsPerMinute: number;
  readonly metricsToken: string | undefined;
  readonly logLevel: string;
  readonly drainMs: number;
  readonly workerGraceMs: number;
  readonly workerWaitMs: number;
  readonly tracing: boolean;

  constructor(environment: NodeJS.ProcessEnv = process.env) {
    const variables = parseSetting('', Variables, givenIn(environment));
    const { TESTIMONY_OIDC_ISSUER: issuer, TESTIMONY_OIDC_AUDIENCE: audiences } = variables;
    const { TESTIMONY_OIDC_CLIENT_ID: clientId, TESTIMONY_OIDC_SCOPE: scope } = variables;
    // With no audience, a token that was meant for any other application would be good here.
    if (issuer ? audiences.length === 0 : audiences.length > 0 || clientId) {
      throw new Refusal(
        'INVALID_INPUT',
        'Single sign-on needs both TESTIMONY_OIDC_ISSUER and TESTIMONY_OIDC_AUDIENCE.',
      );
    }
    this.signOn = issuer ? { issuer, audiences, clientId, scope } : undefined;
    this.corsOrigins = variables.TESTIMONY_CORS_ORIGINS;
    this.trustedProxies = variables.TESTIMONY_TRUSTED_PROXIES;
    this.requestsPerMinute = variables.TESTIMONY_REQUESTS_PER_MINUTE;
    this.failedSignInsPerMinute = variables.TESTIMONY_FAILED_SIGN_INS_PER_MINUTE;
    this.metricsToken = variables.TESTIMONY_METRICS_TOKEN;
    this.logLevel = variables.TESTIMONY_LOG_LEVEL;
    this.drainMs = variables.TESTIMONY_DRAIN_MS;
    this.workerGraceMs = variables.TESTIMONY_WORKER_GRACE_MS;
    this.workerWaitMs = variables.TESTIMONY_WORKER_WAIT_MS;
    this.tracing = Boolean(variables.OTEL_EXPORTER_OTLP_ENDPOINT ?? variables.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT);
  }

  /** The public client that people sign on with. */
  signOnClient(): { issuer: string; clientId: string; scope: string } {
    const { issuer, clientId, scope } = this.signOn ?? {};
    if (issuer && clientId && scope) return { issuer, clientId, scope };
    const missing = issuer ? 'TESTIMONY_OIDC_CLIENT_ID' : 'TESTIMONY_OIDC_ISSUER';
    throw new Refusal('NOT_FOUND', `People cannot sign on to this server, as it has no ${missing}. Use an API token.`);
  }
}
