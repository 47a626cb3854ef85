import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Refusal } from '../../domain/common/refusal.js';
import {
  beginSignOn,
  finishSignOn,
  type SignOnClient,
  signOnElsewhere,
  type Tokens,
} from '../../features/access/provider-client.js';
import { within } from '../../features/platform/within.js';
import { tell } from '../shell/output.js';

const PATIENCE_MS = 600_000;

/** The provider sends the browser back to a port of this machine. */
export async function signOnInBrowser(client: SignOnClient, port: number): Promise<Tokens> {
  const server = createServer();
  await once(server.listen(port, '127.0.0.1'), 'listening').catch(() => {
    throw new Refusal('NOT_SET_UP', `Cannot listen on port ${port}. Choose another with --port, or use --device.`);
  });
  try {
    const redirect = `http://localhost:${(server.address() as AddressInfo).port}/callback`;
    const pending = await beginSignOn(client, redirect);
    const returned = new Promise<string>((resolve) =>
      server.on('request', ({ url = '' }, response) => {
        const { search, searchParams } = URL.parse(url, 'http://localhost') ?? {};
        const isOurs = searchParams?.get('state') === pending.state;
        response.writeHead(isOurs ? 200 : 404, { 'content-type': 'text/plain', connection: 'close' });
        response.end(isOurs ? 'You can close this page, and go back to the terminal.\n' : '');
        if (isOurs) resolve(search!);
      }),
    );
    tell(`To sign on, open this in a browser on this machine:\n\n  ${pending.url}\n`);
    const search = await within(PATIENCE_MS, returned);
    if (search === null) throw new Refusal('UNAUTHENTICATED', 'Nobody signed on within 10 minutes. Try again.');
    return await finishSignOn(client, new URL(redirect + search), pending);
  } finally {
    server.close().closeAllConnections();
  }
}

export function signOnWithCode(client: SignOnClient): Promise<Tokens> {
  return signOnElsewhere(client, (url, code) =>
    tell(`To sign on, open ${url} on any device, and enter the code ${code}`),
  );
}
