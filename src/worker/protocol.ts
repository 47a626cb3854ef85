import { z } from 'zod';
import { REFUSAL_CODES } from '../domain/common/refusal.js';
import { Action } from '../domain/devices/action.js';
import { Check } from '../domain/devices/check.js';
import {
  type ActionOrder,
  DeviceKind,
  type Observed,
  type Purpose,
  ScreenSettings,
  type SecretGrant,
} from '../domain/devices/device.js';
import { ActionOutcome, CheckOutcome, Located } from '../domain/devices/outcomes.js';
import { Target } from '../domain/devices/target.js';
import { Sha256 } from '../domain/log/event.js';
import { WorkerProfile } from '../domain/devices/worker-profile.js';
import { shapeOf } from '../domain/secrets/own-credentials.js';

/** Raised whenever a released worker would misread a message, or pass over a part of one that matters. */
export const PROTOCOL = 1;
export const WORKER_PATH = '/worker';
export const HEADERS = {
  protocol: 'testimony-worker-protocol',
  pairingKey: 'testimony-pairing-key',
  name: 'testimony-worker-name',
} as const;
export const LONGEST_MESSAGE = 2_000;

/** Each names its workspace, so it is checked against that workspace's events alone. */
export const PAIRING_KEY = shapeOf('pairingKey');
export const CREDENTIAL = shapeOf('worker');

type Fields<Plain> = Record<keyof Plain, z.ZodType>;

const Bytes = z.codec(
  z.string(),
  z.custom<Uint8Array>((value) => value instanceof Uint8Array),
  {
    decode: (text) => Buffer.from(text, 'base64'),
    encode: (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('base64'),
  },
);
const Count = z.number().int().nonnegative();
const Texts = z.array(z.string()) as z.ZodType<readonly string[]>;
const Message = z.string().max(LONGEST_MESSAGE);
const Secret = z.object({ name: z.string(), value: z.string() });

// A field that was missing here would be dropped in silence, so the compiler counts them.
const Grant = z.object({ ...Secret.shape, origins: Texts, programs: Texts.optional() } satisfies Fields<SecretGrant>);
const Order = z.object({
  epoch: Count,
  id: z.string(),
  action: Action,
  file: Bytes.optional(),
  still: z.boolean().optional(),
  secrets: (z.array(Grant) as z.ZodType<readonly SecretGrant[]>).optional(),
  signIn: z.object({ name: z.string(), origins: Texts, url: z.string(), state: z.string().nullable() }).optional(),
} satisfies Fields<ActionOrder>);
const PURPOSES = [...Action.options.map(({ shape }) => shape.kind.value), 'drop'] as Purpose[];

const Request = z.discriminatedUnion('method', [
  z.object({ method: z.literal('open'), device: DeviceKind, screen: ScreenSettings, hidden: z.array(Secret) }),
  z.object({ method: z.literal('locate'), target: Target, purpose: z.enum(PURPOSES) }),
  z.object({ method: z.literal('perform'), order: Order }),
  z.object({ method: z.literal('check'), check: Check }),
  z.object({ method: z.literal('preview'), known: Sha256.nullable() }),
  z.object({ method: z.literal('close') }),
]);
export type Request = z.infer<typeof Request>;

const PNG_START = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
const JPEG_START = Buffer.from('ffd8ff', 'hex');
const size = { width: z.number().int().min(1).max(100_000), height: z.number().int().min(1).max(100_000) };

const Screenshot = z.object({ png: Bytes, ...size }).refine(({ png, width, height }) => {
  const header = Buffer.concat([PNG_START, Buffer.from(Uint32Array.of(width, height).buffer).swap32()]);
  return header.equals(png.subarray(0, header.length));
});
const seen = { screenshot: Screenshot.nullable(), url: z.string().nullable() };

/** What each method answers. */
export const RESULTS = {
  open: z.null(),
  locate: z.object({ outcome: Located, ...seen }),
  perform: z.object({ outcome: ActionOutcome, ...seen, signIn: z.string().optional() } satisfies Fields<
    Observed<unknown>
  >),
  check: z.object({ outcome: CheckOutcome, ...seen }),
  preview: z
    .object({ jpeg: Bytes, ...size, hash: Sha256 })
    .refine(({ jpeg }) => JPEG_START.equals(jpeg.subarray(0, JPEG_START.length)))
    .nullable(),
  close: z.null(),
} satisfies Record<Request['method'], z.ZodType>;
export type ResultOf<Method extends Request['method']> = z.infer<(typeof RESULTS)[Method]>;

export const Refused = z.object({ type: z.literal('refused'), code: z.enum(REFUSAL_CODES), message: Message });

/**
 * A link is a worker's sessions and the calls on them, and outlives a cut connection. The server numbers its calls, and
 * sends those without an answer again. The worker begins each number once, and keeps its answer until that is `received`.
 */
export const ToWorker = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('welcome'),
    link: z.uuid(),
    name: z.string(),
    /** The calls that still want an answer. */
    pending: z.array(Count),
    silenceMs: z.number().int().min(1).max(3_600_000),
    graceMs: z.number().int().min(1).max(3_600_000),
  }),
  z.object({ type: z.literal('call'), id: Count, session: Count, request: Request, isAborted: z.boolean() }),
  z.object({ type: z.literal('abort'), id: Count }),
  z.object({ type: z.literal('received'), id: Count }),
  Refused,
]);
export type ToWorker = z.infer<typeof ToWorker>;

/** A worker may not speak of the record or of an outage, which would make the driver wait or give up on the run. */
export const FailureCause = z.enum([
  'lost',
  'alreadyLost',
  'NOT_SET_UP',
  'NOT_FOUND',
  'INVALID_INPUT',
  'FORBIDDEN',
  'CONFLICT',
]);

const Standing = z.object({ profile: WorkerProfile, problem: Message.nullable() });
export type Standing = z.infer<typeof Standing>;

/** None names a run: a worker can only answer what it was asked. */
export const ToServer = z.discriminatedUnion('type', [
  z.object({ type: z.literal('hello'), link: z.uuid().nullable(), standing: Standing }),
  z.object({ type: z.literal('standing'), standing: Standing }),
  z.object({ type: z.literal('answer'), id: Count, result: z.unknown() }),
  z.object({ type: z.literal('failure'), id: Count, cause: FailureCause, message: Message }),
  /** It is shutting down, and has begun no call after `begun`. */
  z.object({ type: z.literal('goodbye'), begun: Count }),
  Refused,
]);
export type ToServer = z.infer<typeof ToServer>;
export type Reply = Extract<ToServer, { type: 'answer' | 'failure' }>;

/** Names the field alone, since its value could be anything. */
export function flawIn({ issues: [issue] }: z.ZodError): string {
  const field = issue!.path.filter((part) => /^\w{1,30}$/.test(String(part))).join('.');
  return field ? `its "${field}" is missing or not valid` : 'it is not of a known form';
}
