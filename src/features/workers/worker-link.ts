import { randomUUID } from 'node:crypto';
import { Refusal } from '../../domain/common/refusal.js';
import { DeviceAlreadyLost, DeviceLost, type DeviceKind } from '../../domain/devices/device.js';
import type { Channel } from '../../worker/channel.js';
import {
  flawIn,
  type Reply,
  type Request,
  type ResultOf,
  RESULTS,
  type Standing,
  type ToServer,
  type ToWorker,
} from '../../worker/protocol.js';
import { LONGEST_TIMER_MS } from '../platform/timers.js';

export type ChannelToWorker = Channel<ToServer, ToWorker>;

export interface Patience {
  /** A connection that has been silent for this long is cut. */
  readonly silenceMs: number;
  /** How long a link waits for its worker to connect again. */
  readonly graceMs: number;
  /** How long a call may take beyond what it says it will, and after it has been cut short. */
  readonly answerMs: number;
  readonly abortMs: number;
}

interface Pending {
  readonly call: Extract<ToWorker, { type: 'call' }>;
  wasSent: boolean;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

function ownTimeOf(request: Request): number {
  const action = request.method === 'perform' ? request.order.action : null;
  if (action?.kind === 'wait') return action.ms;
  return action?.kind === 'press' ? (action.holdMs ?? 0) * (action.repeat ?? 1) : 0;
}

function errorOf({ cause, message }: Extract<Reply, { type: 'failure' }>): Error {
  if (cause === 'alreadyLost') return new DeviceAlreadyLost(message);
  return cause === 'lost' ? new DeviceLost(message) : new Refusal(cause, message);
}

/** The server's end of one link: its calls, which wait for a worker that has been cut off, and are then sent again. */
export class WorkerLink {
  readonly id = randomUUID();
  /** The device of each run that it has, and the members whose runs it has taken. */
  readonly running: DeviceKind[] = [];
  served: readonly string[] = [];
  /** Why it has ended for good. */
  private loss: string | null = null;
  private channel: ChannelToWorker | null = null;
  private grace: NodeJS.Timeout | undefined;
  private readonly pending = new Map<number, Pending>();
  private lastCall = 0;
  private lastSession = 0;

  constructor(
    readonly name: string,
    public standing: Standing,
    private readonly patience: Patience,
    private readonly onChange: () => void,
  ) {}

  get isConnected(): boolean {
    return this.channel !== null;
  }

  get isLost(): boolean {
    return this.loss !== null;
  }

  newSession(): number {
    return ++this.lastSession;
  }

  attach(channel: ChannelToWorker): void {
    const { silenceMs, graceMs } = this.patience;
    clearTimeout(this.grace);
    this.channel?.end();
    this.channel = channel;
    channel.hear = (message) => this.hear(message, channel);
    void channel.ended.then((refusal) => this.channel === channel && this.detach(refusal));
    const pending = [...this.pending.keys()];
    channel.send({ type: 'welcome', link: this.id, name: this.name, pending, silenceMs, graceMs });
    for (const call of this.pending.values()) this.send(call);
    this.onChange();
  }

  /** Ends it, and each of its calls. A `refusal` tells the worker not to come back. */
  lose(how: string, refusal?: Refusal, begun = Infinity): void {
    if (this.isLost) return;
    const loss = (this.loss = `The worker ${this.name} ${how}`);
    clearTimeout(this.grace);
    if (refusal) this.channel?.refuse(refusal);
    this.channel?.end();
    this.channel = null;
    for (const [id, call] of this.pending)
      call.reject(call.wasSent && id <= begun ? new DeviceLost(loss) : new DeviceAlreadyLost(loss));
    this.pending.clear();
    this.onChange();
  }

  async call<Method extends Request['method']>(
    session: number,
    request: Request & { method: Method },
    { signal, waitMs = 0 }: { signal?: AbortSignal; waitMs?: number } = {},
  ): Promise<ResultOf<Method>> {
    if (this.loss !== null) throw new DeviceAlreadyLost(this.loss);
    const call: Pending['call'] = {
      type: 'call',
      id: ++this.lastCall,
      session,
      request,
      isAborted: signal?.aborted ?? false,
    };
    const { answerMs, abortMs, graceMs } = this.patience;
    let deadline: NodeJS.Timeout | undefined;
    const allow = (ms: number): void => {
      clearTimeout(deadline);
      deadline = setTimeout(() => this.lose('stopped answering.'), Math.min(ms, LONGEST_TIMER_MS));
    };
    const abort = (): void => {
      call.isAborted = true;
      this.channel?.send({ type: 'abort', id: call.id });
      allow(abortMs);
    };
    try {
      const answered = new Promise((resolve, reject) => {
        const pending = { call, wasSent: false, resolve, reject };
        this.send(pending);
        this.pending.set(call.id, pending);
      });
      allow(call.isAborted ? abortMs : answerMs + graceMs + waitMs + ownTimeOf(request));
      signal?.addEventListener('abort', abort);
      return (await answered) as ResultOf<Method>;
    } finally {
      clearTimeout(deadline);
      signal?.removeEventListener('abort', abort);
    }
  }

  private send(pending: Pending): void {
    if (!this.channel) return;
    this.channel.send(pending.call);
    pending.wasSent = true;
  }

  private detach(refusal: Refusal | null): void {
    this.channel = null;
    if (refusal) return this.lose(`was cut off. ${refusal.message}`);
    const { graceMs } = this.patience;
    this.grace = setTimeout(() => this.lose(`was out of reach for ${graceMs / 1000} s.`), graceMs);
    this.onChange();
  }

  private hear(message: Exclude<ToServer, { type: 'refused' }>, channel: ChannelToWorker): void {
    if (message.type === 'hello') throw channel.misspoke('it is out of turn');
    if (message.type === 'goodbye') return this.lose('was shut down.', undefined, message.begun);
    if (message.type === 'standing') {
      this.standing = message.standing;
      return this.onChange();
    }
    const pending = this.pending.get(message.id);
    // A connection carries each answer once, and only for a call that was sent on it.
    if (!pending) throw channel.misspoke('it answers nothing that this worker was asked');
    if (message.type === 'failure') pending.reject(errorOf(message));
    else {
      const result = RESULTS[pending.call.request.method].safeParse(message.result);
      if (!result.success) throw channel.misspoke(flawIn(result.error));
      pending.resolve(result.data);
    }
    this.pending.delete(message.id);
    channel.send({ type: 'received', id: message.id });
  }
}
