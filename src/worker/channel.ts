import type { Socket } from 'node:net';
import type { WebSocket } from 'ws';
import { z } from 'zod';
import { messageOf, Refusal, type RefusalCode } from '../domain/common/refusal.js';
import { flawIn, LONGEST_MESSAGE } from './protocol.js';

const BEATS_OF_SILENCE = 4;
const CLOSE_MS = 2_000;

interface Refused {
  readonly type: 'refused';
  readonly code: RefusalCode;
  readonly message: string;
}

/** One connection between a worker and a server, from either end: checked messages, and a heartbeat. */
export class Channel<In extends { type: string }, Out extends { type: string }> {
  hear: (message: Exclude<In, Refused>) => void = () => undefined;
  /** Gives the refusal that either end made, or null if the connection was only cut or closed. */
  readonly ended: Promise<Refusal | null>;
  private settle!: (refusal: Refusal | null) => void;
  private heartbeat: NodeJS.Timeout | undefined;
  private isOpen = true;

  constructor(
    private readonly socket: WebSocket,
    private readonly wire: Socket,
    private readonly schemas: { readonly incoming: z.ZodType<In>; readonly outgoing: z.ZodType<Out> },
    /** What the other end is called in a message. */
    private readonly peer: string,
  ) {
    this.ended = new Promise((resolve) => (this.settle = resolve));
    socket.on('message', (data: Buffer) => this.isOpen && this.take(data));
    socket.on('close', () => this.end(null));
    socket.on('error', ({ code }: NodeJS.ErrnoException) =>
      this.end(code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH' ? this.misspoke('it is too large') : null),
    );
  }

  /** Any byte shows life, since a large message on a slow line holds the pongs up behind it. */
  allowSilence(ms: number): void {
    let [heard, silentBeats] = [-1, 0];
    clearInterval(this.heartbeat);
    if (!this.isOpen) return;
    this.heartbeat = setInterval(() => {
      silentBeats = this.wire.bytesRead === heard ? silentBeats + 1 : 0;
      heard = this.wire.bytesRead;
      if (silentBeats >= BEATS_OF_SILENCE) this.socket.terminate();
      else this.socket.ping();
    }, ms / BEATS_OF_SILENCE);
  }

  send(message: Out | Refused): void {
    if (this.isOpen) this.socket.send(JSON.stringify(z.encode(this.schemas.outgoing, message as Out)));
  }

  refuse(refusal: Refusal): void {
    this.send({ type: 'refused', code: refusal.code, message: refusal.message.slice(0, LONGEST_MESSAGE) });
    this.end(refusal);
  }

  misspoke(flaw: string): Refusal {
    return new Refusal('INVALID_INPUT', `The ${this.peer} sent a message that cannot be used: ${flaw}.`);
  }

  /** What has been sent still goes out, if the other end takes it soon. */
  end(refusal: Refusal | null = null): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    clearInterval(this.heartbeat);
    this.socket.close();
    setTimeout(() => this.socket.terminate(), CLOSE_MS).unref();
    this.settle(refusal);
  }

  private take(data: Buffer): void {
    try {
      const message = this.schemas.incoming.parse(JSON.parse(data.toString())) as Refused | Exclude<In, Refused>;
      if (isRefused(message)) this.end(new Refusal(message.code, message.message));
      else this.hear(message);
    } catch (error) {
      if (error instanceof Refusal) return this.refuse(error);
      const flaw = error instanceof SyntaxError ? 'it is not JSON' : messageOf(error);
      this.refuse(this.misspoke(error instanceof z.ZodError ? flawIn(error) : flaw));
    }
  }
}

function isRefused(message: { type: string }): message is Refused {
  return message.type === 'refused';
}
