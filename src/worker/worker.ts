import { setTimeout as sleep } from 'node:timers/promises';
import { isRefusal, Refusal } from '../domain/common/refusal.js';
import { type Caller, type ChannelToServer, dial, HANDSHAKE_MS } from './dial.js';
import type { OfferedDevices } from './offered-devices.js';
import type { ToWorker } from './protocol.js';
import { type OpenSession, SessionHost } from './session-host.js';

const EXAMINE_MS = 10_000;
const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 5_000;
/** How long a call that is under way may hold a shutdown up. */
const LAST_CALL_MS = 5_000;

export interface WorkerNews {
  connected(name: string): void;
  /** Something that it will get over, or null once its devices work again. */
  troubled(problem: string | null): void;
}

/** Lends a machine's devices to a server, over a connection that it makes, and makes again. */
export class Worker {
  private host: SessionHost | null = null;
  /** The sessions of an earlier link are closed before any new one opens. */
  private cleared: Promise<unknown> = Promise.resolve();
  private channel: ChannelToServer | null = null;
  private grace: NodeJS.Timeout | undefined;
  private failures = 0;

  constructor(
    private readonly caller: Caller,
    private readonly devices: OfferedDevices,
    private readonly news: WorkerNews,
  ) {
    devices.onChange = (before) => {
      const { standing } = devices;
      this.channel?.send({ type: 'standing', standing });
      if (standing.problem !== before.problem) news.troubled(standing.problem);
    };
  }

  /** Resolves after `stop`. Throws when a server refuses it for good, or cannot be reached for pairing. */
  async run(stop: AbortSignal): Promise<void> {
    const examination = setInterval(() => void this.devices.examine(), EXAMINE_MS);
    try {
      await this.devices.examine();
      for (let told = ''; !stop.aborted;) {
        const refusal = await dial(this.caller, stop, (channel) => this.serve(channel, stop)).catch(
          (error: Error) => error,
        );
        if (stop.aborted) return;
        if (!isRefusal(refusal, 'UNAVAILABLE') || this.caller.identity.pairingKey) throw refusal;
        if (this.failures === 0 || told !== refusal.message) this.news.troubled(`${refusal.message} Trying again.`);
        told = refusal.message;
        // Spread out, or every worker of a server that restarts would come back at once.
        const wait = Math.min(FIRST_RETRY_MS * 2 ** this.failures++, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2);
        await sleep(wait, null, { signal: stop }).catch(() => null);
      }
    } finally {
      clearInterval(examination);
      this.dropLink();
      await this.cleared;
      await this.devices.close();
    }
  }

  /** Gives why the connection ended. */
  private async serve(channel: ChannelToServer, stop: AbortSignal): Promise<Refusal> {
    let graceMs: number | null = null;
    const leave = (): void => void this.leave(channel);
    const unwelcomed = setTimeout(() => channel.end(), HANDSHAKE_MS);
    stop.addEventListener('abort', leave);
    const kept = this.caller.identity.keep().catch((error: Error) => (channel.end(), error));
    channel.hear = (message) => {
      if (message.type !== 'welcome' || graceMs !== null) throw channel.misspoke('it is out of turn');
      clearTimeout(unwelcomed);
      graceMs = message.graceMs;
      this.welcomed(channel, message);
    };
    const failure = await kept;
    channel.send({ type: 'hello', link: this.host?.link ?? null, standing: this.devices.standing });
    const refusal = await channel.ended;
    clearTimeout(unwelcomed);
    stop.removeEventListener('abort', leave);
    this.channel = null;
    if (failure) throw failure;
    if (refusal) this.dropLink();
    // By then the server has given its runs up, so nothing more of them may happen here.
    else if (graceMs !== null) this.grace = setTimeout(() => this.dropLink(), graceMs);
    return refusal ?? new Refusal('UNAVAILABLE', `The connection to ${this.caller.server} was lost.`);
  }

  private welcomed(channel: ChannelToServer, welcome: Extract<ToWorker, { type: 'welcome' }>): void {
    clearTimeout(this.grace);
    if (this.host?.link !== welcome.link) this.dropLink();
    const open: OpenSession = (request) => this.cleared.then(() => this.devices.open(request));
    const host = (this.host ??= new SessionHost(welcome.link, open));
    host.forgetAllBut(welcome.pending);
    this.channel = channel;
    this.failures = 0;
    channel.allowSilence(welcome.silenceMs);
    channel.hear = (message) => {
      if (message.type === 'welcome') throw channel.misspoke('it is out of turn');
      if (message.type === 'call') void host.take(message)?.then((reply) => channel.send(reply));
      else if (message.type === 'abort') host.abort(message.id);
      else host.forget(message.id);
    };
    // It may have changed since the hello.
    channel.send({ type: 'standing', standing: this.devices.standing });
    this.news.connected(welcome.name);
  }

  /** Lets the action under way report back, so that its run can start again on another worker. */
  private async leave(channel: ChannelToServer): Promise<void> {
    const { host } = this;
    await Promise.race([host?.finish(), sleep(LAST_CALL_MS, null, { ref: false })]);
    if (this.channel === channel) channel.send({ type: 'goodbye', begun: host?.begun ?? 0 });
    channel.end();
  }

  private dropLink(): void {
    clearTimeout(this.grace);
    this.cleared = Promise.all([this.cleared, this.host?.close()]).then(() => undefined);
    this.host = null;
  }
}
