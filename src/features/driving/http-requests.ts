import { text as readText } from 'node:stream/consumers';
import { Injectable } from '@nestjs/common';
import { isRefusal, Refusal } from '../../domain/common/refusal.js';
import { resolveAddress } from '../../domain/orchestrator/address.js';
import { originsFor, secretToType } from '../../domain/secrets/secrets.js';
import { SECRET_PLACEHOLDER, secretsNamedIn } from '../../domain/wording/placeholders.js';
import { masked, maskedText } from '../../domain/workflows/masking.js';
import { type HttpRequest, type HttpResponse, requestLine } from '../../domain/workflows/templates.js';
import type { Json } from '../../domain/workflows/workflow.js';
import { parseJson } from '../../engines/prompts/json.js';
import { counted } from '../../record/files/counted.js';
import { Platform } from '../platform/platform.js';
import { OneTimeCodes } from '../secrets/one-time-codes.js';
import { Scrubber } from '../secrets/scrubber.js';
import { SecretStore } from '../secrets/secret-store.js';

const TIMEOUT_MS = 30_000;

export interface RequestTerms {
  readonly workspace: string;
  readonly baseUrl: string | null;
  readonly allowedOrigins: readonly string[];
  /** The secrets that the node itself names. A placeholder that came in with data is never filled in. */
  readonly secrets: readonly string[];
  readonly mask: readonly string[];
}

function textOf({ body }: Response, limit: number): Promise<string> {
  const bounded = counted((body ?? []) as AsyncIterable<Uint8Array>, (bytes) => {
    if (bytes > limit) throw new Refusal('TOO_LARGE', `The response is over ${limit} bytes.`);
  });
  return readText(bounded);
}

/** Sends the requests of `http` nodes through the address guard, and masks what comes back. */
@Injectable()
export class HttpRequests {
  constructor(
    private readonly platform: Platform,
    private readonly store: SecretStore,
    private readonly codes: OneTimeCodes,
    private readonly scrubber: Scrubber,
  ) {}

  /** Throws only for an outage of our own, before anything was sent. */
  async send(request: HttpRequest, terms: RequestTerms, cut: AbortSignal): Promise<HttpResponse | { problem: string }> {
    const scrub = await this.scrubber.forWorkspace(terms.workspace);
    const scrubEchoes = await this.scrubber.forEchoes(terms.workspace, terms.secrets);
    const late = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    try {
      const { url, ...init } = await this.withSecrets(request, terms, cut);
      // Only from here, since the wait for a new one-time code can be as long.
      timer = setTimeout(() => late.abort(), TIMEOUT_MS);
      const response = await this.platform.guard.fetch(url, { ...init, signal: AbortSignal.any([cut, late.signal]) });
      // As text first, since a scrub of a value leaves its keys and numbers alone.
      const text = scrub(await textOf(response, this.platform.config.limits.payloadBytes));
      const quoted = text.replace(/([:[,]\s*)(\{\{secret:[^{}]+\}\})(?=\s*[,\]}])/g, '$1"$2"');
      const body = [text, quoted].map(parseJson).find((parsed) => parsed !== undefined);
      const kept = body === undefined ? maskedText(text, terms.mask) : masked(body as Json, terms.mask);
      return { status: response.status, body: scrubEchoes(scrub(kept)) };
    } catch (error) {
      if (isRefusal(error, 'UNAVAILABLE')) throw error;
      // Only a code is kept of another error, since its message may repeat the request.
      const { name, cause } = error as { name: string; cause?: { code?: string } };
      const why = late.signal.aborted ? `in ${TIMEOUT_MS / 1000} seconds` : `(${cause?.code ?? name})`;
      return {
        problem: scrub(`${requestLine(request)}: ${error instanceof Refusal ? error.message : `No reply ${why}.`}`),
      };
    } finally {
      clearTimeout(timer);
    }
  }

  private async withSecrets(
    request: HttpRequest,
    terms: RequestTerms,
    signal: AbortSignal,
  ): Promise<RequestInit & { url: string }> {
    const names = secretsNamedIn(JSON.stringify(request)).filter((name) => terms.secrets.includes(name));
    const opened = names.length > 0 ? await this.store.open(terms.workspace, ({ name }) => names.includes(name)) : [];
    const secrets = names.map((name) => secretToType(new Map(opened.map((one) => [one.name, one])), name));
    const values = new Map<string, string>();
    for (const { name, kind, reference, value } of secrets)
      values.set(name, kind === 'TOTP' ? await this.codes.next(reference, value, signal) : value);
    const fill = (text: string, spell = (value: string): string => value): string =>
      text.replace(SECRET_PLACEHOLDER, (whole, name: string) => {
        const value = values.get(name.toLowerCase());
        return value === undefined ? whole : spell(value);
      });

    const url = resolveAddress(fill(request.url, encodeURIComponent), terms.baseUrl);
    if (url === null)
      throw new Refusal(
        'INVALID_INPUT',
        'That is a path, and there is no base URL. Give one, or write the whole address.',
      );
    const { origin } = new URL(url);
    const stray = secrets.find((secret) => !originsFor(secret, terms.allowedOrigins).includes(origin));
    if (stray)
      throw new Refusal('FORBIDDEN', `The secret ${stray.name} may not be sent there. Set it again with that origin.`);
    const hasBody = request.body !== undefined;
    const headers = new Headers({ accept: 'application/json', ...(hasBody && { 'content-type': 'application/json' }) });
    for (const [name, text] of Object.entries(request.headers ?? {})) headers.set(name, fill(text));
    const body = hasBody
      ? fill(JSON.stringify(request.body), (value) => JSON.stringify(value).slice(1, -1))
      : undefined;
    return { url, method: request.method, headers: Object.fromEntries(headers), body };
  }
}
