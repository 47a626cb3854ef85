import { z } from 'zod';
import { Action } from '../devices/action.js';

export const AgentAction = z.object({
  /** In the device's pixels. */
  action: Action,
  /** As the model wrote it, in the pixels of the image that it was sent. */
  asSent: z.json(),
});
export type AgentAction = z.infer<typeof AgentAction>;

export const SafetyCheck = z.object({ id: z.string(), code: z.string().nullable(), message: z.string().nullable() });
export type SafetyCheck = z.infer<typeof SafetyCheck>;

const id = z.string();

/** One tool call of the agent. Each is answered, in order, before the agent is asked again. */
export const AgentCall = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('computer'), id, actions: z.array(AgentAction), safetyChecks: z.array(SafetyCheck) }),
  z.object({ kind: z.literal('askOperator'), id, question: z.string() }),
  // Something unexpected that the agent got past, such as a pop-up.
  z.object({ kind: z.literal('reportIssue'), id, text: z.string() }),
  z.object({ kind: z.literal('giveUp'), id, reason: z.string() }),
  // An unknown tool or action, or input that does not fit it. The agent is told the problem.
  z.object({ kind: z.literal('invalid'), id, problem: z.string() }),
]);
export type AgentCall = z.infer<typeof AgentCall>;

const rationale = z.string();

/** What a model said, the same for every provider. */
export const ModelReply = z.discriminatedUnion('kind', [
  // With no calls, the agent holds its step to be done, unless the provider only `paused` its turn.
  z.object({ kind: z.literal('agent'), narration: z.string(), calls: z.array(AgentCall), paused: z.boolean() }),
  z.object({ kind: z.literal('gate'), escalate: z.boolean(), rationale }),
  z.object({
    kind: z.literal('plan'),
    decision: z.enum(['promptAgain', 'continue', 'interrupt', 'finish', 'fail']),
    rationale,
    /** The new instruction for `promptAgain`; the question to a person for `interrupt`. */
    message: z.string().nullable(),
    /** For `fail`: whether the application misbehaved, or the agent could not find its way. */
    blame: z.enum(['application', 'agent']).nullable(),
  }),
  z.object({
    kind: z.literal('judgement'),
    finding: z.enum(['met', 'notMet', 'cannotTell']),
    /** One sentence on what the screen shows. */
    actual: z.string(),
    rationale,
  }),
  z.object({ kind: z.literal('text'), text: z.string() }),
  // Paid for and recorded, but nothing in it is acted on or sent back to the provider.
  z.object({ kind: z.literal('unusable'), cause: z.enum(['refused', 'truncated', 'malformed']), detail: z.string() }),
]);
export type ModelReply = z.infer<typeof ModelReply>;
