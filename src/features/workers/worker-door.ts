import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { Injectable } from '@nestjs/common';
import { type WebSocket, WebSocketServer } from 'ws';
import { Refusal, type RefusalCode } from '../../domain/common/refusal.js';
import { SYSTEM_ACTOR } from '../../domain/log/event.js';
import { pair, type PairedWorker, roster, workerHolding } from '../../domain/workers/roster.js';
import { rosterStream } from '../../domain/workers/worker-events.js';
import { sha256 } from '../../record/log/envelope.js';
import { Channel } from '../../worker/channel.js';
import { CREDENTIAL, HEADERS, PROTOCOL, ToServer, ToWorker } from '../../worker/protocol.js';
import { explain } from '../api/refusals.js';
import { Platform } from '../platform/platform.js';
import type { ServerSettings } from '../platform/server-settings.js';
import { WorkerHub } from './worker-hub.js';
import type { ChannelToWorker, Patience } from './worker-link.js';

const ANSWER_MS = 300_000;
const ABORT_MS = 30_000;
const STATUS: Partial<Record<RefusalCode, number>> = { UNAUTHENTICATED: 401, NOT_SET_UP: 426, UNAVAILABLE: 503 };

function requireProtocol(spoken: unknown): void {
  if (spoken === String(PROTOCOL)) return;
  const version = /^\d{1,9}$/.test(String(spoken)) ? Number(spoken) : 0;
  throw new Refusal(
    'NOT_SET_UP',
    `This worker speaks version ${version} of the workers' protocol, and the server version ${PROTOCOL}. Upgrade Testimony on the ${version > PROTOCOL ? 'server' : 'worker'}.`,
  );
}

/** A fault of ours is told as an outage, so that the worker tries again. */
function refusalOf(error: unknown): Refusal {
  const { code, message } = explain(error);
  return new Refusal(code === 'INTERNAL_SERVER_ERROR' ? 'UNAVAILABLE' : (code as RefusalCode), message);
}

/** Lets in the workers that show a credential or a pairing key. No other gets as far as a WebSocket. */
@Injectable()
export class WorkerDoor {
  constructor(
    private readonly platform: Platform,
    private readonly hub: WorkerHub,
  ) {}

  open({ workerGraceMs }: ServerSettings, stopping: AbortSignal): WebSocketServer {
    const { leaseMs, limits } = this.platform.config;
    const patience = { silenceMs: leaseMs, graceMs: workerGraceMs, answerMs: ANSWER_MS, abortMs: ABORT_MS };
    const admitted = new WeakMap<IncomingMessage, PairedWorker>();
    const sockets = new WebSocketServer({
      noServer: true,
      // Room for the largest screenshot in base64, and for its outcome.
      maxPayload: Math.ceil((limits.screenshotBytes * 4) / 3) + limits.requestBytes,
      verifyClient: ({ req }: { req: IncomingMessage }, verdict) =>
        void this.admit(req, stopping).then(
          (worker) => verdict(Boolean(admitted.set(req, worker))),
          (error: unknown) => {
            const { code, message } = refusalOf(error);
            const body = JSON.stringify({ type: 'refused', code, message });
            verdict(false, STATUS[code] ?? 400, body, { 'Content-Type': 'application/json' });
          },
        ),
    });
    return sockets.on('connection', (socket, request) =>
      this.greet(admitted.get(request)!, socket, request.socket, patience),
    );
  }

  private async admit({ headers }: IncomingMessage, stopping: AbortSignal): Promise<PairedWorker> {
    requireProtocol(headers[HEADERS.protocol]);
    const credential = headers.authorization?.replace(/^Bearer /, '') ?? '';
    const workspace = CREDENTIAL.exec(credential)?.[1];
    const credentialHash = sha256(credential);
    if (!workspace) return workerHolding(roster.initial, credentialHash);
    const key = headers[HEADERS.pairingKey];
    const name = unescape(String(headers[HEADERS.name] ?? ''));
    const state = await this.platform.streams.decide(roster, rosterStream(workspace), SYSTEM_ACTOR, (known) =>
      typeof key === 'string'
        ? pair(
            known,
            { secretHash: sha256(key), credentialHash, name, workerId: randomUUID() },
            new Date().toISOString(),
          )
        : [],
    );
    const worker = workerHolding(state, credentialHash);
    // One that is only cut off from its runs here may still come back to them.
    if (stopping.aborted && !this.hub.links.get(worker.id)?.running.length)
      throw new Refusal('UNAVAILABLE', 'The server is shutting down.');
    return worker;
  }

  private greet(worker: PairedWorker, socket: WebSocket, wire: Socket, patience: Patience): void {
    const channel: ChannelToWorker = new Channel(socket, wire, { incoming: ToServer, outgoing: ToWorker }, 'worker');
    const unheard = setTimeout(() => channel.end(), patience.silenceMs).unref();
    let hasSpoken = false;
    channel.allowSilence(patience.silenceMs);
    channel.hear = (message) => {
      if (message.type !== 'hello' || hasSpoken) throw channel.misspoke('it is out of turn');
      hasSpoken = true;
      clearTimeout(unheard);
      this.hub.connect(worker, message, channel, patience).catch((error: unknown) => {
        const refusal = refusalOf(error);
        // A refusal would end its link, which may outlast the outage.
        if (refusal.code === 'UNAVAILABLE') channel.end();
        else channel.refuse(refusal);
      });
    };
  }
}
