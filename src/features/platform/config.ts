import { resolve } from 'node:path';
import { z } from 'zod';
import { DEFAULT_INPUT_LIMITS, type InputLimits } from '../../domain/common/input-limits.js';
import { Refusal } from '../../domain/common/refusal.js';
import type { ScreenSettings } from '../../domain/devices/device.js';
import { type Allowance, parseAllowance } from '../../network/address-rules.js';

export const Positive = z.coerce
  .number('must be a whole number')
  .int('must be a whole number')
  .positive('must be above 0');
const Switch = z.stringbool('must be true or false');
const Text = z.string().optional();
export const Port = z.coerce.number('must be a number').int().min(0).max(65_535, 'must be at most 65535');

function isLocale(tag: string): boolean {
  try {
    return Intl.getCanonicalLocales(tag).length === 1;
  } catch {
    return false;
  }
}

const Allowances = z
  .string()
  .transform((list) =>
    list
      .split(/[,\s]+/)
      .filter(Boolean)
      .map(parseAllowance),
  )
  .refine(
    (all) => all.every(Boolean),
    'must list hosts such as ci.internal, *.corp.example, 10.1.0.0/16 or localhost:8080',
  );

const Variables = z.object({
  TESTIMONY_DATA: z.string().default('.testimony'),
  DATABASE_URL: Text,
  EVENTSTORE_URL: Text,
  AZURE_BLOB_URL: Text,
  AZURE_KEY_VAULT_URL: z.url({ protocol: /^https$/, error: 'must be an https URL' }).optional(),
  TESTIMONY_HOST: z.string().default('127.0.0.1'),
  TESTIMONY_PORT: Port.default(4000),
  TESTIMONY_PUBLIC_URL: z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }).optional(),
  TESTIMONY_MAX_RUNS: Positive.default(4),
  TESTIMONY_LEASE_MS: Positive.default(10_000),
  TESTIMONY_STALL_MS: Positive.max(3_600_000, 'must be at most 3600000').default(5_000),
  TESTIMONY_OUTAGE_WAIT_MS: Positive.default(3_000),
  TESTIMONY_ALLOWED_HOSTS: Allowances.default([]),
  TESTIMONY_WEBHOOK_RETRY_MS: Positive.default(5_000),
  TESTIMONY_FFMPEG: z.string().default('ffmpeg'),
  TESTIMONY_YT_DLP: z.string().default('yt-dlp'),
  TESTIMONY_BROWSER: Text,
  TESTIMONY_PROXY: Text,
  TESTIMONY_PROXY_BYPASS: Text,
  TESTIMONY_CA_FILE: Text,
  TESTIMONY_HEADED: Switch.default(false),
  TESTIMONY_WAIT_MS: Positive.default(5_000),
  TESTIMONY_VIEWPORT: z
    .string()
    .regex(/^[1-9]\d{2,3}\s*[x×]\s*[1-9]\d{2,3}$/i, 'must look like 1280x800')
    .default('1280x800'),
  TESTIMONY_LOCALE: z.string().refine(isLocale, 'must look like en-GB').default('en-US'),
});

/** An empty variable counts as unset. */
export function givenIn(environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(environment).filter(([, value]) => value));
}

export function limitVariable(limit: string): string {
  return `TESTIMONY_LIMIT_${limit.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
}

export function parseSetting<Value>(name: string, schema: z.ZodType<Value>, value: unknown): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues as [z.core.$ZodIssue];
  throw new Refusal('INVALID_INPUT', `${[name, ...path].filter(Boolean).join('.')} ${message}.`);
}

/** What the environment says about this process. Settings that an auditor could ask about are events instead. */
export class Config {
  readonly dataDir: string;
  readonly databaseUrl: string | undefined;
  readonly eventstoreUrl: string | undefined;
  readonly azureBlobUrl: string | undefined;
  readonly keyVaultUrl: string | undefined;
  readonly host: string;
  readonly port: number;
  readonly publicUrl: string | undefined;
  readonly maxRuns: number;
  readonly leaseMs: number;
  readonly stallMs: number;
  readonly outageWaitMs: number;
  readonly allowedHosts: readonly Allowance[];
  readonly webhookRetryMs: number;
  readonly videoPrograms: { readonly ffmpeg: string; readonly 'yt-dlp': string };
  readonly browser: { executable?: string; proxy?: string; proxyBypass?: string; caFile?: string; headed: boolean };
  readonly screen: ScreenSettings;
  readonly limits: InputLimits;

  constructor(environment: NodeJS.ProcessEnv = process.env) {
    const given = givenIn(environment);
    const variables = parseSetting('', Variables, given);
    const [width, height] = variables.TESTIMONY_VIEWPORT.match(/\d+/g)!.map(Number) as [number, number];
    this.dataDir = resolve(variables.TESTIMONY_DATA);
    this.databaseUrl = variables.DATABASE_URL;
    this.eventstoreUrl = variables.EVENTSTORE_URL;
    this.azureBlobUrl = variables.AZURE_BLOB_URL;
    this.keyVaultUrl = variables.AZURE_KEY_VAULT_URL;
    this.host = variables.TESTIMONY_HOST;
    this.port = variables.TESTIMONY_PORT;
    this.publicUrl = variables.TESTIMONY_PUBLIC_URL?.replace(/\/$/, '');
    this.maxRuns = variables.TESTIMONY_MAX_RUNS;
    this.leaseMs = variables.TESTIMONY_LEASE_MS;
    this.stallMs = variables.TESTIMONY_STALL_MS;
    this.outageWaitMs = variables.TESTIMONY_OUTAGE_WAIT_MS;
    this.allowedHosts = variables.TESTIMONY_ALLOWED_HOSTS as Allowance[];
    this.webhookRetryMs = variables.TESTIMONY_WEBHOOK_RETRY_MS;
    this.videoPrograms = { ffmpeg: variables.TESTIMONY_FFMPEG, 'yt-dlp': variables.TESTIMONY_YT_DLP };
    this.browser = {
      executable: variables.TESTIMONY_BROWSER,
      proxy: variables.TESTIMONY_PROXY,
      proxyBypass: variables.TESTIMONY_PROXY_BYPASS,
      caFile: variables.TESTIMONY_CA_FILE,
      headed: variables.TESTIMONY_HEADED,
    };
    this.screen = { width, height, locale: variables.TESTIMONY_LOCALE, waitMs: variables.TESTIMONY_WAIT_MS };
    this.limits = Object.fromEntries(
      Object.entries(DEFAULT_INPUT_LIMITS).map(([limit, usual]) => {
        const name = limitVariable(limit);
        return [limit, parseSetting(name, Positive.default(usual), given[name])];
      }),
    ) as InputLimits;
  }
}
