import { z } from 'zod';
import type { ModelReply } from '../../domain/models/replies.js';
import { jsonSchemaOf, parseJson, problemsOf, type JsonSchema } from './json.js';
import type { SingleQuestion } from './questions.js';

// Reasons come before decisions, because a model writes the fields in order.
const Gate = z.object({ rationale: z.string(), escalate: z.boolean() });
const Plan = z
  .object({
    rationale: z.string(),
    decision: z.enum(['promptAgain', 'continue', 'interrupt', 'finish', 'fail']),
    message: z.string().nullable().default(null),
    blame: z.enum(['application', 'agent']).nullable().default(null),
  })
  .refine(({ decision, message }) => !['promptAgain', 'interrupt'].includes(decision) || Boolean(message?.trim()), {
    path: ['message'],
    error: 'this decision needs one',
  });
const Judgement = z.object({
  actual: z.string(),
  rationale: z.string(),
  finding: z.enum(['met', 'notMet', 'cannotTell']),
});
const Writing = z.object({ text: z.string() });

type Asked = SingleQuestion['purpose'];

export const ANSWER_SCHEMAS: Record<Asked, JsonSchema> = {
  gate: jsonSchemaOf(Gate),
  plan: jsonSchemaOf(Plan),
  judge: jsonSchemaOf(Judgement),
  write: jsonSchemaOf(Writing),
  score: jsonSchemaOf(Judgement),
};

const JUDGEMENT = Judgement.transform((answer) => ({ kind: 'judgement' as const, ...answer }));
const READERS: Record<Asked, z.ZodType<ModelReply>> = {
  gate: Gate.transform((answer) => ({ kind: 'gate' as const, ...answer })),
  plan: Plan.transform((answer) => ({ kind: 'plan' as const, ...answer })),
  judge: JUDGEMENT,
  write: Writing.transform((answer) => ({ kind: 'text' as const, ...answer })),
  score: JUDGEMENT,
};

export function readAnswer(purpose: Asked, text: string): ModelReply {
  return readJsonAnswer(READERS[purpose], text);
}

export function readJsonAnswer<Answer>(
  schema: z.ZodType<Answer>,
  text: string,
): Answer | Extract<ModelReply, { kind: 'unusable' }> {
  // A local server that does not enforce the schema leaves its model free to use a code block.
  const json = parseJson(text.trim().replace(/^```(?:json)?|```$/g, ''));
  const answer = schema.safeParse(json);
  if (answer.success) return answer.data;
  const detail = json === undefined ? 'is not JSON' : `does not fit its schema (${problemsOf(answer.error)})`;
  return { kind: 'unusable', cause: 'malformed', detail: `The answer ${detail}.` };
}
