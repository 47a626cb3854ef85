import { z } from 'zod';
import type { LiveSession } from '../devices/live-session.js';
import { messageOf, Refusal } from '../domain/common/refusal.js';
import { DeviceAlreadyLost, DeviceLost } from '../domain/devices/device.js';
import { FailureCause, LONGEST_MESSAGE, type Reply, type Request, RESULTS, type ToWorker } from './protocol.js';

export type OpenSession = (request: Extract<Request, { method: 'open' }>) => Promise<LiveSession>;

interface Call {
  readonly cut: AbortController;
  readonly reply: Promise<Reply>;
}

function failureOf(id: number, error: unknown): Reply {
  const code = FailureCause.catch('NOT_SET_UP').parse(error instanceof Refusal ? error.code : null);
  const cause = error instanceof DeviceAlreadyLost ? 'alreadyLost' : error instanceof DeviceLost ? 'lost' : code;
  return { type: 'failure', id, cause, message: messageOf(error).slice(0, LONGEST_MESSAGE) };
}

/** The worker's end of one link. It carries each call out once, however often that is sent. */
export class SessionHost {
  /** The highest call that has been begun. They arrive in order, so none below it is new. */
  begun = 0;
  private readonly calls = new Map<number, Call>();
  private readonly sessions = new Map<number, Promise<LiveSession>>();
  private isTaking = true;

  constructor(
    readonly link: string,
    private readonly open: OpenSession,
  ) {}

  /** The reply, which is the same one if the call has come before. Null for one that is not to be answered. */
  take({ id, session, request, isAborted }: Extract<ToWorker, { type: 'call' }>): Promise<Reply> | null {
    if (id > this.begun && this.isTaking) {
      this.begun = id;
      const cut = new AbortController();
      const reply = this.carryOut(session, request, cut.signal)
        .then((result): Reply => ({ type: 'answer', id, result: z.encode(RESULTS[request.method], result as never) }))
        .catch((error: unknown) => failureOf(id, error));
      this.calls.set(id, { cut, reply });
    }
    if (isAborted) this.abort(id);
    return this.calls.get(id)?.reply ?? null;
  }

  abort(id: number): void {
    this.calls.get(id)?.cut.abort();
  }

  forget(id: number): void {
    this.calls.delete(id);
  }

  forgetAllBut(pending: readonly number[]): void {
    for (const id of this.calls.keys()) if (!pending.includes(id)) this.forget(id);
  }

  /** Begins no more calls, and resolves when those under way have their replies. */
  finish(): Promise<unknown> {
    this.isTaking = false;
    return Promise.all([...this.calls.values()].map(({ reply }) => reply));
  }

  /** Its keys and buttons are released, and its runs' secrets go with it. */
  async close(): Promise<void> {
    this.isTaking = false;
    for (const { cut } of this.calls.values()) cut.abort();
    this.calls.clear();
    await Promise.all([...this.sessions.keys()].map((id) => this.closeSession(id)));
  }

  private async closeSession(id: number): Promise<null> {
    await this.sessions
      .get(id)
      ?.then((session) => session.close())
      .catch(() => undefined);
    this.sessions.delete(id);
    return null;
  }

  private async carryOut(id: number, request: Request, signal: AbortSignal): Promise<unknown> {
    if (request.method === 'close') return this.closeSession(id);
    if (request.method === 'open' && !this.sessions.has(id)) this.sessions.set(id, this.open(request));
    const session = await this.sessions.get(id)?.catch((error: unknown) => {
      this.sessions.delete(id);
      throw error;
    });
    if (!session) throw new DeviceAlreadyLost('The worker no longer has the session.');
    switch (request.method) {
      case 'open':
        return null;
      case 'locate':
        return session.locate(request.target, request.purpose, signal);
      case 'perform':
        return session.perform(request.order, signal);
      case 'check':
        return session.check(request.check, signal);
      case 'preview':
        return session.preview(request.known);
    }
  }
}
