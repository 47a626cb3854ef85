/** What a test tells a stand-in provider to say, and what it is shown of each request: the same for every API. */

type At = { x: number; y: number };
type Held = { modifiers?: string[] };

/** Points and distances are in pixels of the image. Keys are `KeyboardEvent.key` values. */
export type ScriptedAction =
  | ({ kind: 'click'; button?: 'left' | 'right' | 'middle'; count?: 1 | 2 | 3 } & At & Held)
  | ({ kind: 'hover' } & At)
  | ({ kind: 'drag'; from: At; to: At } & Held)
  | ({ kind: 'scroll'; dx?: number; dy?: number } & At & Held)
  | { kind: 'type'; text: string }
  | { kind: 'press'; keys: string[]; repeat?: number; holdMs?: number }
  | { kind: 'wait'; ms?: number }
  | { kind: 'zoom'; from: At; to: At }
  | { kind: 'screenshot' | 'cursorPosition' | 'mouseDown' | 'mouseUp' | 'back' | 'forward' | 'reload' }
  | { kind: 'open'; url: string }
  | { kind: 'dialog'; accept: boolean; text?: string }
  | ({ kind: 'select'; option: string } & At)
  | ({ kind: 'upload'; file: string } & At)
  // A computer action in the API's own form, and a call of any function tool.
  | { kind: 'raw'; input: Record<string, unknown> }
  | { kind: 'tool'; name: string; input: unknown };

export interface Mishap {
  /** `paused` exists on Anthropic and OpenAI. */
  stop?: 'refused' | 'truncated' | 'paused';
  /** The SDKs try a 408, 409, 429 or 5xx three times, and the handler is asked each time, unless `retry` is false. */
  http?: { status: number; message?: string; code?: string; retry?: boolean; headers?: Record<string, string> };
  /** Never answers, or with `body`, stops in the middle of its answer. */
  stall?: true | 'body';
  /** `content`: a well-formed reply that holds nothing usable. `body`: a web page in place of a reply. */
  rubbish?: 'content' | 'body';
  /** Replaces fields of the reply's JSON. */
  patch?: Record<string, unknown>;
}

/** Calls are made in the order issue, actions, ask, giveUp. With none, the agent says that its step is done. */
export interface ActReply extends Mishap {
  narration?: string;
  issue?: string;
  actions?: ScriptedAction[];
  ask?: string;
  giveUp?: string;
  /** Flags the first computer call. Only OpenAI has these. */
  safetyCheck?: { code?: string; message?: string };
}
export interface GateReply extends Mishap {
  escalate?: boolean;
  rationale?: string;
}
export interface PlanReply extends Mishap {
  decision?: 'promptAgain' | 'continue' | 'interrupt' | 'finish' | 'fail';
  rationale?: string;
  message?: string | null;
  blame?: 'application' | 'agent' | null;
}
export interface JudgeReply extends Mishap {
  finding?: 'met' | 'notMet' | 'cannotTell';
  actual?: string;
  rationale?: string;
}

export interface SeenImage {
  data: Buffer;
  width: number;
  height: number;
}

export interface SeenResult {
  ok: boolean;
  text: string;
}

export interface View {
  /** `probe` is a connection test. */
  purpose: 'act' | 'gate' | 'plan' | 'judge' | 'parse' | 'write' | 'probe';
  model: string;
  /** The agent's latest instruction, the step for the gate and the planner, or the judge's criterion. */
  instruction: string;
  /** All the text of the request, system prompt included. */
  text: string;
  /** One for each call of the last reply. On OpenAI a batch of actions is one call. */
  results: SeenResult[];
  image: SeenImage | null;
  images: SeenImage[];
  /** How many replies the agent has given since the latest instruction: 0 at first. */
  turn: number;
  /** For the gate and the planner. */
  agentFinished: boolean;
}

type Handler<Reply> = (view: View) => Reply | Promise<Reply>;

export interface Script {
  act?: Handler<ActReply>;
  gate?: Handler<GateReply>;
  plan?: Handler<PlanReply>;
  /** Also scores the items of a rubric. */
  judge?: Handler<JudgeReply>;
  write?: Handler<Mishap & { text?: string }>;
  parse?: Handler<Mishap & { cases?: object[]; notSteps?: number[] }>;
}

export interface CountedUsage {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  cacheWriteLong: number;
  output: number;
}

export interface SeenRequest {
  path: string;
  headers: Record<string, string | string[] | undefined>;
  raw: Buffer;
  /** Null until it is answered. */
  status: number | null;
  /** Null for a request that was rejected. */
  purpose: View['purpose'] | null;
  /** Why the stand-in rejected it, or how the script itself failed. */
  rejection: string | null;
  usage: CountedUsage | null;
}
