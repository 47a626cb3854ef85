import { z } from 'zod';
import type { KnownSecret } from '../secrets/known-secret.js';
import type { Action, ActionKind } from './action.js';
import type { Check } from './check.js';
import type { ActionOutcome, CheckOutcome, Located } from './outcomes.js';
import type { Size } from './scale.js';
import type { Target } from './target.js';

export const DeviceKind = z.enum(['browser', 'desktop']);
export type DeviceKind = z.infer<typeof DeviceKind>;

/** What a run fixes about its screen. It is recorded, so it holds no proxy password or path of a machine. */
export const ScreenSettings = z.object({
  width: z.number().int(),
  height: z.number().int(),
  locale: z.string(),
  /** The longest wait for a target to appear or a check to hold. */
  waitMs: z.number().int(),
});
export type ScreenSettings = z.infer<typeof ScreenSettings>;

export interface Screenshot {
  readonly png: Uint8Array;
  readonly width: number;
  readonly height: number;
}

/** An outcome with the screen as it was at that moment. There is no screenshot where none could be taken. */
export interface Observed<Outcome> {
  readonly outcome: Outcome;
  readonly screenshot: Screenshot | null;
  readonly url: string | null;
  /** What `saveSignIn` gathered. It is for the vault, never for an event. */
  readonly signIn?: string;
}

/** A value to put in place of its placeholder, if the focused frame has one of these origins. */
export interface SecretGrant extends KnownSecret {
  readonly origins: readonly string[];
  /** On a desktop, the foreground program must be one of these instead. */
  readonly programs?: readonly string[];
}

export interface SignInOrder {
  readonly name: string;
  /** Only their cookies and storage are saved or restored. */
  readonly origins: readonly string[];
  /** What `useSignIn` opens. */
  readonly url: string;
  /** What `saveSignIn` gave, for `useSignIn`. */
  readonly state: string | null;
}

export interface ActionOrder {
  /** The driver's claim on the run. A session refuses an epoch older than one that it has seen. */
  readonly epoch: number;
  /** A session refuses an id that it has seen. */
  readonly id: string;
  readonly action: Action;
  /** The contents of the file that an `upload` names. */
  readonly file?: Uint8Array;
  /** A model may be shown the screen after it, and a later run compared with that, so it is to be a still one. */
  readonly still?: boolean;
  readonly secrets?: readonly SecretGrant[];
  readonly signIn?: SignInOrder;
}

/** What a target is wanted for, which narrows what can fit: text goes into fields, not into their labels. */
export type Purpose = ActionKind | 'drop';

/** The session and its state are gone. An action that was under way may or may not have taken effect. */
export class DeviceLost extends Error {}

/** The device was gone before the action began, so it certainly took no effect. */
export class DeviceAlreadyLost extends DeviceLost {}

/**
 * One run's hold on a screen. Everything that crosses it is plain data, so that a worker on another machine can stand
 * behind it. Calls come one at a time. An aborted `signal` cuts a wait short, and the call still answers with what it
 * knows: `undecided`, or an `unsupported` problem.
 */
export interface DeviceSession {
  /** Changes nothing but where the page is scrolled and the pointer hovers. Only a target that was not found comes with a screenshot. */
  locate(target: Target, purpose: Purpose, signal: AbortSignal): Promise<Observed<Located>>;
  perform(order: ActionOrder, signal: AbortSignal): Promise<Observed<ActionOutcome>>;
  check(check: Check, signal: AbortSignal): Promise<Observed<CheckOutcome>>;
  /**
   * The screen as it is now, masked like any other, for someone who watches. It waits for nothing and changes nothing.
   * In a session that knows no secret, it may be called while another call is under way.
   */
  glance(): Promise<Screenshot | null>;
  close(): Promise<void>;
}

export interface Device {
  /**
   * A session with nothing left over from any other. No text or screenshot that leaves it holds a value that is `hidden`
   * or that an order has brought. Throws a `Refusal` when the device is not set up.
   */
  open(screen: ScreenSettings, hidden?: readonly KnownSecret[]): Promise<DeviceSession>;
  /** Of a device with a screen of its own: its size, if it can be captured. It takes no control of it. */
  measure?(): Promise<Size>;
  close(): Promise<void>;
}
