import { messageOf, Refusal } from '../domain/common/refusal.js';
import { DeviceAlreadyLost, DeviceLost, type Observed, type SecretGrant } from '../domain/devices/device.js';
import { type KnownSecret, SHORTEST_SECRET } from '../domain/secrets/known-secret.js';
import { scrubText, scrubWith } from '../record/secrets/scrub.js';
import { SecretFinder } from '../record/secrets/secret-finder.js';

/** The values that one session must not let out, and the last stop for every text that leaves it. */
export class SecretKeeper {
  /** A value has been typed or seen, so the screen may show one at any moment. */
  isExposed = false;
  /** The secrets that have been typed, with where each may go. */
  readonly typed = new Map<string, readonly string[]>();
  readonly #secrets: KnownSecret[];
  #finders: { output: SecretFinder; screen: SecretFinder } | null = null;

  constructor(secrets: readonly KnownSecret[]) {
    this.#secrets = [...secrets];
  }

  get isIdle(): boolean {
    return this.#secrets.length === 0;
  }

  get onScreen(): SecretFinder {
    return this.finders.screen;
  }

  hide({ name, value }: KnownSecret): void {
    if (value.trim().length < SHORTEST_SECRET || this.#secrets.some((known) => known.value === value)) return;
    this.#secrets.push({ name, value });
    this.#finders = null;
  }

  noteTyped({ name, origins }: SecretGrant): void {
    this.isExposed = true;
    this.typed.set(name, origins);
  }

  /** Scrubs what a call answers or throws. Its screenshot was masked when it was taken. */
  async scrubbed<Outcome>(call: Promise<Observed<Outcome>>): Promise<Observed<Outcome>> {
    const observed = await call.catch((error: unknown) => Promise.reject(this.scrubbedError(error)));
    if (this.isIdle) return observed;
    const scrub = scrubWith(this.finders.output);
    return { ...observed, outcome: scrub(observed.outcome), url: scrub(observed.url) };
  }

  private get finders(): { output: SecretFinder; screen: SecretFinder } {
    return (this.#finders ??= {
      output: new SecretFinder(this.#secrets, 'output'),
      screen: new SecretFinder(this.#secrets, 'screen'),
    });
  }

  /** A new error, since the old one's cause and fields could hold anything. */
  private scrubbedError(error: unknown): Error {
    if (this.isIdle) return error as Error;
    const message = scrubText(messageOf(error), this.finders.output);
    if (error instanceof DeviceAlreadyLost) return new DeviceAlreadyLost(message);
    if (error instanceof DeviceLost) return new DeviceLost(message);
    if (error instanceof Refusal) return new Refusal(error.code, message);
    return Object.assign(new Error(message), {
      stack: scrubText((error as Error).stack ?? message, this.finders.output),
    });
  }
}
