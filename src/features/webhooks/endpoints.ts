import { createHmac, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type Endpoint, keyOf, SECRET_PREFIX } from '../../domain/webhooks/endpoint.js';
import { UsesPlatform } from '../platform/uses-platform.js';

const OVERLAP_MS = 24 * 60 * 60 * 1000;

export function newEndpoint(url: string, before?: Endpoint): Endpoint {
  const secret = SECRET_PREFIX + randomBytes(32).toString('base64');
  return { url, secret, retired: before && { secret: before.secret, until: Date.now() + OVERLAP_MS } };
}

/** The headers of Standard Webhooks. */
export function signedHeaders(
  { secret, retired }: Endpoint,
  id: string,
  body: string,
  now: number,
): Record<string, string> {
  const timestamp = String(Math.floor(now / 1000));
  const signatures = [secret, ...(retired && now < retired.until ? [retired.secret] : [])].map((key) => {
    const mac = createHmac('sha256', Buffer.from(keyOf(key), 'base64'));
    return `v1,${mac.update(`${id}.${timestamp}.${body}`).digest('base64')}`;
  });
  return { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': signatures.join(' ') };
}

@Injectable()
export class Endpoints extends UsesPlatform {
  put(workspace: string, endpoint: Endpoint): Promise<string> {
    return this.platform.vault.put(workspace, JSON.stringify(endpoint));
  }

  async get(workspace: string, reference: string): Promise<Endpoint> {
    return JSON.parse(await this.platform.vault.get(workspace, reference)) as Endpoint;
  }
}
