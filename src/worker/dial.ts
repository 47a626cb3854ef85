import type { IncomingMessage } from 'node:http';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';
import WebSocket from 'ws';
import { messageOf, Refusal } from '../domain/common/refusal.js';
import { Channel } from './channel.js';
import type { Identity } from './identity.js';
import { HEADERS, PROTOCOL, Refused, ToServer, ToWorker, WORKER_PATH } from './protocol.js';

export const HANDSHAKE_MS = 20_000;
const LONGEST_REFUSAL = 10_000;
/** The server bounds the files that it sends. This is only below the longest text that Node can hold. */
const MOST_BYTES = 500 * 1024 * 1024;

export type ChannelToServer = Channel<ToWorker, ToServer>;

export interface Caller {
  /** An `https` address, or `http` on this machine. */
  readonly server: string;
  readonly identity: Pick<Identity, 'credential' | 'pairingKey' | 'keep'>;
  /** The name to pair under. */
  readonly name: string;
}

/** Only Testimony's own word is final. Anything else may be a proxy in front of a server that is starting. */
async function refusalIn(response: IncomingMessage, server: string): Promise<Refusal> {
  try {
    let body = '';
    for await (const chunk of response.setEncoding('utf8')) if ((body += chunk).length > LONGEST_REFUSAL) break;
    const { code, message } = Refused.parse(JSON.parse(body));
    return new Refusal(code, message);
  } catch {
    const advice = 'Check the address, and that any proxy passes WebSockets on.';
    return new Refusal('UNAVAILABLE', `${server} answered with HTTP ${response.statusCode}. ${advice}`);
  }
}

/** Opens a connection, pairing on the way if there is a key. `use` gets it before any message can. */
export function dial<Result>(
  { server, identity, name }: Caller,
  signal: AbortSignal,
  use: (channel: ChannelToServer) => Promise<Result>,
): Promise<Result> {
  const { credential, pairingKey } = identity;
  // Plain HTTP is for this machine alone, so it never goes to a proxy.
  const proxy = server.startsWith('https') && getProxyForUrl(server);
  if (proxy && !URL.canParse(proxy))
    throw new Refusal('INVALID_INPUT', 'HTTPS_PROXY must be an address such as http://proxy.example.com:8080.');
  const socket = new WebSocket(server.replace(/^http/, 'ws') + WORKER_PATH, {
    agent: proxy ? new HttpsProxyAgent(proxy) : undefined,
    perMessageDeflate: false,
    maxPayload: MOST_BYTES,
    headers: {
      authorization: `Bearer ${credential}`,
      [HEADERS.protocol]: PROTOCOL,
      ...(pairingKey && { [HEADERS.pairingKey]: pairingKey, [HEADERS.name]: encodeURIComponent(name) }),
    },
  });
  const giveUp = (): void => socket.terminate();
  const timer = setTimeout(giveUp, HANDSHAKE_MS);
  signal.addEventListener('abort', giveUp);
  const settled = (): void => {
    clearTimeout(timer);
    signal.removeEventListener('abort', giveUp);
  };
  return new Promise<Result>((resolve, reject) => {
    const unreachable = (error: Error): void =>
      reject(new Refusal('UNAVAILABLE', `Cannot reach ${server} (${messageOf(error) || 'no answer'}).`));
    socket.on('error', unreachable);
    socket.on(
      'unexpected-response',
      (_request, response) => void refusalIn(response, server).then(reject).then(giveUp),
    );
    socket.on('upgrade', ({ socket: wire }) =>
      socket.on('open', () => {
        settled();
        resolve(use(new Channel(socket, wire, { incoming: ToWorker, outgoing: ToServer }, 'server')));
      }),
    );
  }).finally(settled);
}
