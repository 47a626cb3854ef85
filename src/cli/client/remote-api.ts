import type { FormattedExecutionResult } from 'graphql';
import { type Client, createClient } from 'graphql-ws';
import WebSocket from 'ws';
import { messageOf, Refusal } from '../../domain/common/refusal.js';
import type { Upload } from '../../features/parses/parses.js';
import { refusalIn } from './results.js';
import type { Transport } from './transport.js';

const FORBIDDEN_CLOSE = 4403;

/** Any answer but a success is a refusal. */
export async function fetchFrom(base: string, path: string, request: RequestInit = {}): Promise<Response> {
  const response = await fetch(base + path, { ...request, redirect: 'error' }).catch((error: Error) => {
    throw new Refusal(
      'UNAVAILABLE',
      `Cannot reach ${base} (${messageOf(error.cause ?? error)}). Check the address, and that the server is up.`,
    );
  });
  if (response.ok) return response;
  const result = (await response.json().catch(() => ({}))) as FormattedExecutionResult;
  throw result.errors
    ? refusalIn(result)
    : new Refusal('UNAVAILABLE', `${base} answered with HTTP ${response.status}. Check the address.`);
}

export class RemoteApi implements Transport {
  private readonly sockets: Client;

  /** `token` is asked each time, since one from single sign-on is renewed while a command runs. */
  constructor(
    private readonly base: string,
    private readonly token: () => Promise<string>,
    private readonly workspace?: string,
  ) {
    this.sockets = createClient({
      url: `${base.replace(/^http/, 'ws')}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: async () => ({ authorization: `Bearer ${await token()}`, workspace }),
      // Subscribing again is left to whoever knows the cursor.
      retryAttempts: 0,
    });
  }

  async request(query: string, variables: object): Promise<FormattedExecutionResult> {
    const body = JSON.stringify({ query, variables });
    const response = await this.send('/graphql', { method: 'POST', body }, 'application/json');
    const result = (await response.json().catch(() => null)) as FormattedExecutionResult | null;
    if (result?.data || result?.errors) return result;
    throw new Refusal('UNAVAILABLE', `${this.base} did not answer as Testimony does. Check the address.`);
  }

  async *subscribe(query: string, variables: object): AsyncGenerator<FormattedExecutionResult> {
    try {
      yield* this.sockets.iterate({ query, variables: { ...variables } }) as AsyncIterable<FormattedExecutionResult>;
    } catch (error) {
      // A closed socket cannot say whether its token was revoked or has only to be renewed. A request can.
      if ((error as { code?: number }).code === FORBIDDEN_CLOSE) await this.request('{ __typename }', {});
      throw Array.isArray(error)
        ? refusalIn({ errors: error })
        : new Refusal('UNAVAILABLE', `The connection to ${this.base} was lost.`);
    }
  }

  uploadFrame(content: AsyncIterable<Uint8Array>): Promise<string> {
    return this.upload(content, '/frames');
  }

  async upload(content: AsyncIterable<Uint8Array>, path = '/files'): Promise<string> {
    return (await this.post<{ blob: string }>(path, content)).blob;
  }

  async uploadSource(content: AsyncIterable<Uint8Array>, upload: Upload): Promise<string> {
    const given = Object.entries(upload).filter(([, value]) => value !== undefined) as [string, string][];
    return (await this.post<{ id: string }>(`/parses?${String(new URLSearchParams(given))}`, content)).id;
  }

  async *download(link: string): AsyncGenerator<Uint8Array> {
    const { body } = await this.send(link.slice(link.lastIndexOf('/files/')), {});
    try {
      yield* body as unknown as AsyncIterable<Uint8Array>;
    } catch (error) {
      const message = 'The download broke off. Try again; if it breaks off again, run "testimony verify --store".';
      throw new Refusal('UNAVAILABLE', message, { cause: error });
    }
  }

  async close(): Promise<void> {
    await Promise.resolve(this.sockets.dispose()).catch(() => undefined);
  }

  private async post<Answer>(path: string, content: AsyncIterable<Uint8Array>): Promise<Answer> {
    const streamed = { method: 'POST', body: content, duplex: 'half' } as unknown as RequestInit;
    return (await (await this.send(path, streamed)).json()) as Answer;
  }

  private async send(path: string, request: RequestInit, type = 'application/octet-stream'): Promise<Response> {
    const headers = {
      authorization: `Bearer ${await this.token()}`,
      'content-type': type,
      ...(this.workspace && { 'testimony-workspace': encodeURIComponent(this.workspace) }),
    };
    return fetchFrom(this.base, path, { ...request, headers });
  }
}
