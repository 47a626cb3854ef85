import { z } from 'zod';
import { Branch } from './branches.js';
import { Json } from './workflow.js';

const Texts = z.array(z.string().regex(/\S/, 'must not be blank')).default([]);

export const RecordedResponse = z.strictObject({
  request: z.string().optional().describe('Such as "GET /api/policy". The response answers no other request.'),
  madeUp: z.boolean().optional().describe('It was not recorded, but solved from the conditions or an example.'),
  status: z.int().default(200),
  body: Json,
});
export type RecordedResponse = z.infer<typeof RecordedResponse>;

/** A test file. What it says of a node is a list, with an entry for each visit; the last serves any further ones. */
export const WorkflowTest = z.strictObject({
  scenario: z.string().regex(/\S/, 'must not be blank'),
  keep: z.boolean().optional().describe("A person's own test, which is never rewritten or deleted."),
  input: z.record(z.string(), Json).default({}),
  data: z.record(z.string(), z.array(RecordedResponse)).default({}),
  replies: z
    .record(z.string(), z.array(Json))
    .default({})
    .describe('Of human nodes, and of llm nodes not to be asked.'),
  branches: z.array(Branch).optional().describe('Every branch that the run must take, in order.'),
  mustRun: Texts,
  mustNotRun: Texts,
  checks: Texts.describe('CEL conditions that must hold at the end.'),
  rubric: Texts.describe('What a judge must find true, scored one by one.'),
  sync: z
    .strictObject({
      fingerprint: z.string().describe('Of the nodes and branches on its path.'),
      wrote: z.array(z.string()).describe("Hashes of the checks and rubric items that are not a person's."),
    })
    .optional()
    .describe("Kept by `testimony sync`. A test without it is a person's own."),
});
export type WorkflowTest = z.infer<typeof WorkflowTest>;

export function isKept({ keep, sync }: WorkflowTest): boolean {
  return keep === true || sync === undefined;
}

export function entryFor<Entry>(entries: Record<string, Entry[]>, node: string, visit: number): Entry | undefined {
  return Object.hasOwn(entries, node) ? entries[node]!.slice(0, visit).at(-1) : undefined;
}
