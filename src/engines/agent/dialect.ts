import type { DesktopSystem } from '../../domain/devices/outcomes.js';
import type { Size } from '../../domain/devices/scale.js';
import type { Usage } from '../../domain/models/cost.js';
import type { CallResult } from '../../domain/models/model.js';
import type { AgentCall, ModelReply } from '../../domain/models/replies.js';
import type { ImageLimits, ImageSpace } from '../images/image-space.js';
import type { Picture } from '../images/pictures.js';
import type { JsonSchema } from '../prompts/json.js';
import type { FunctionTool } from './function-tools.js';

export type Part = string | Picture;

export interface ShownResult extends Omit<CallResult, 'frame'> {
  readonly picture: Picture | null;
}

/** A conversation as the model is to see it, in no provider's form yet. */
export type Entry =
  | { readonly kind: 'instruction'; readonly parts: readonly Part[] }
  // `closing` is the screen after the calls, or a word on it, unless the last result shows it already.
  | { readonly kind: 'exchange'; readonly raw: unknown; results: readonly ShownResult[]; closing: Part | null };

export interface AgentPrompt {
  readonly model: string;
  readonly system: string;
  readonly entries: readonly Entry[];
  /** The size of a picture of the screen. */
  readonly display: Size;
  /** Beside the computer's own. */
  readonly tools: readonly FunctionTool[];
  readonly environment: 'browser' | DesktopSystem;
}

export interface SinglePrompt {
  readonly model: string;
  readonly system: string;
  readonly parts: readonly Part[];
  readonly name: string;
  readonly schema: JsonSchema;
}

export type Unusable = Extract<ModelReply, { kind: 'unusable' }>;

export const unusable = (cause: Unusable['cause'], detail: string): Unusable => ({ kind: 'unusable', cause, detail });

export interface Reading {
  readonly usage: Usage;
  readonly unusable: Unusable | null;
  readonly paused: boolean;
  readonly text: string;
  readonly calls: readonly AgentCall[];
  /** Calls that the API wants a picture for, whatever came of them. */
  readonly pictured?: readonly string[];
}

/** One provider's API. Everything but `send` and `probe` is pure. */
export interface Dialect<Body> {
  imageLimits(model: string): ImageLimits;
  agentBody(prompt: AgentPrompt): Body;
  singleBody(prompt: SinglePrompt): Body;
  send(body: Body, signal: AbortSignal): Promise<unknown>;
  /** Throws a `ZodError` for what is no reply of this API, and a `ModelFailure` for a failure sent as a reply. */
  read(raw: unknown, space: ImageSpace): Reading;
  /** The smallest request that the model answers. */
  probeBody(model: string): Body;
  listModels(signal: AbortSignal): Promise<readonly unknown[]>;
}
