import { z } from 'zod';
import type { DeviceKind } from '../devices/device.js';
import type { Frame } from '../devices/frame.js';
import type { DesktopSystem } from '../devices/outcomes.js';
import type { Usage } from './cost.js';
import type { ModelReply, SafetyCheck } from './replies.js';

/** `openai` is the Responses API, also on Azure. `chat` is Chat Completions with function tools, for local servers. */
export const Provider = z.enum(['anthropic', 'openai', 'chat']);
export type Provider = z.infer<typeof Provider>;

export interface CallResult {
  readonly callId: string;
  /** `skipped`: not carried out, because an earlier call of its turn failed or the turn was cut short. */
  readonly status: 'done' | 'failed' | 'skipped';
  readonly text: string;
  /** The screen after a computer call, and the latest screen for one that was skipped. Null for other calls. */
  readonly frame: Frame | null;
  /** The safety checks that a person approved. */
  readonly acknowledged: readonly SafetyCheck[];
}

/**
 * The agent's conversation. It starts with an instruction and only ever grows, so the same turns must always become the
 * same bytes: caching and signed thinking depend on that. When it has grown too long, a new one starts.
 */
export type Turn =
  | { readonly kind: 'instruction'; readonly text: string; readonly frame: Frame | null }
  // `raw` is the blob that holds the provider's own reply.
  | { readonly kind: 'reply'; readonly raw: string }
  // Answers every call of the reply before it. An instruction may follow.
  | { readonly kind: 'results'; readonly results: readonly CallResult[] };

/** What the gate and the planner are told of a step. */
export interface StepBrief {
  readonly instruction: string;
  readonly expected: string | null;
  /** A line for each thing that was said or done, oldest first. */
  readonly history: readonly string[];
  readonly agentFinished: boolean;
}

export type ModelQuestion =
  | { readonly purpose: 'act'; readonly turns: readonly Turn[]; readonly system?: DesktopSystem }
  // The gate reads text alone, which keeps it cheap.
  | { readonly purpose: 'gate'; readonly step: StepBrief }
  | { readonly purpose: 'plan'; readonly step: StepBrief; readonly concern: string; readonly frame: Frame | null }
  // The judge is never told what the agent claims. For an `effect`, the criterion is the step's own wording: did it
  // take effect, and does all that it says to verify hold?
  | {
      readonly purpose: 'judge';
      readonly subject: 'expectation' | 'precondition' | 'effect';
      readonly criterion: string;
      readonly frame: Frame;
      readonly url: string | null;
      /** The screen before the step, for criteria that speak of a change. */
      readonly before: Frame | null;
    }
  // An `llm` node of a workflow. `context` is the workflow's input and its values so far, as JSON.
  | {
      readonly purpose: 'write';
      readonly prompt: string;
      readonly context: string;
      readonly choices: readonly string[] | null;
    }
  // An item of a rubric, against all that a workflow's run did, as JSON.
  | { readonly purpose: 'score'; readonly criterion: string; readonly record: string };
export type Purpose = ModelQuestion['purpose'];

export interface ModelRequest {
  readonly model: string;
  readonly question: ModelQuestion;
  /** The run's knowledge of the application and its rules. It is the same in every call of a run. */
  readonly guidance: string;
  /** A browser, if left out. */
  readonly device?: DeviceKind;
  readonly screen: { readonly width: number; readonly height: number };
  readonly readBlob: (hash: string) => Promise<Uint8Array>;
}

export interface ModelAnswer {
  readonly reply: ModelReply;
  /** The provider's reply, as JSON. */
  readonly raw: Uint8Array;
  readonly usage: Usage;
  /** SHA-256 of the request that was sent. */
  readonly promptHash: string;
}

/** `unavailable` may pass, so the call can be made again. `rejected` will not: a bad key, request or model name. */
export class ModelFailure extends Error {
  constructor(
    readonly kind: 'unavailable' | 'rejected' | 'aborted',
    message: string,
  ) {
    super(message);
  }
}

export interface ModelClient {
  /** Throws a `ModelFailure` when no reply came. */
  ask(request: ModelRequest, signal: AbortSignal): Promise<ModelAnswer>;
}
