import { z } from 'zod';

export type Json = z.infer<ReturnType<typeof z.json>>;
export const Json = z.json();

const MOST_NODES = 5_000;
const MOST_REPEATS = 100;

/** It also names a folder and files, so it can hold no path. */
export const Name = z
  .string()
  .regex(/^[A-Za-z_][\w-]{0,79}$/, 'must begin with a letter, and hold only letters, digits, "_" and "-"');

const Text = z.string().regex(/\S/, 'must not be blank');
const Scalar = z.union([z.string(), z.number(), z.boolean()]);
const Choices = z.array(Scalar).min(1);

const InputType = z.enum(['number', 'integer', 'string', 'boolean', 'list']);
const TypedInput = z.strictObject({
  type: InputType,
  min: z.number().optional(),
  max: z.number().optional(),
  example: Json.optional().describe('The value that tests use where no condition asks for another.'),
});
const Input = z.union([InputType, Choices, TypedInput], {
  error: `must be one of ${InputType.options.join(', ')}, a list of choices, or { type, min, max, example }`,
});

export const METHODS = ['get', 'head', 'post', 'put', 'patch', 'delete'] as const;
const address = Text.optional();

const Http = z.strictObject({
  ...{ get: address, head: address, post: address, put: address, patch: address, delete: address },
  headers: z.record(z.string(), z.string()).optional(),
  body: Json.optional().describe('Sent as JSON.'),
  accept: z.array(z.int().min(100).max(599)).optional().describe('Statuses other than 2xx that the workflow handles.'),
  mask: z
    .array(Text.regex(/^[^$*[\].]+(\.[^$*[\].]+)*$/, 'A field to mask is a name or a path, such as owners.iban'))
    .optional()
    .describe('Fields of the response, at any depth, whose values are never kept.'),
});

const Arm = z.union([z.strictObject({ when: Text, next: Name.optional() }), z.strictObject({ else: Name })], {
  error: 'must be { when: CONDITION, next: NODE } or { else: NODE }',
});

const ofAnyNode = {
  next: Name.optional().describe('Without it, the path ends here.'),
  checks: z.array(Text).optional().describe('Conditions that must hold at the end of each test through this node.'),
  rubric: z.array(Text).optional().describe('What a judge must find true of each test through this node.'),
};

export const NODES = {
  http: z.strictObject({ http: Http, example: Json.optional(), ...ofAnyNode }),
  branch: z.strictObject({ branch: z.array(Arm).min(1), ...ofAnyNode }),
  loop: z.strictObject({
    loop: Name.describe('The node to go back to.'),
    max: z.int('a loop needs a bound, such as "max: 3"').min(1).max(MOST_REPEATS),
    while: Text.optional(),
    ...ofAnyNode,
  }),
  human: z.strictObject({ human: Text, choices: Choices.optional(), example: Json.optional(), ...ofAnyNode }),
  llm: z.strictObject({
    llm: Text,
    model: Text.optional().describe('As CONNECTION:MODEL.'),
    choices: z.array(z.string()).min(1).optional(),
    example: z.string().optional().describe('Stands in for the answer, with a warning, when there is no model.'),
    ...ofAnyNode,
  }),
  wait: z.strictObject({
    wait: z.string().regex(/^\d+(\.\d+)? ?(ms|s|m|h|d)$/, 'must be a time such as 500ms, 30s, 5m, 2h or 3d'),
    ...ofAnyNode,
  }),
  step: z.strictObject({ step: Text, expect: Text.optional(), ...ofAnyNode }),
};
export type NodeKind = keyof typeof NODES;
export type NodeOf<Kind extends NodeKind> = z.infer<(typeof NODES)[Kind]>;
export const NODE_KINDS = Object.keys(NODES) as NodeKind[];

export const WorkflowNode = z.union(Object.values(NODES));
export type WorkflowNode = z.infer<typeof WorkflowNode>;

export const Workflow = z.strictObject({
  name: Name,
  description: z.string().nullish(),
  inputs: z.record(Name, Input).default({}),
  start: Name,
  nodes: z
    .record(Name, WorkflowNode)
    .refine((nodes) => Object.keys(nodes).length <= MOST_NODES, `may hold at most ${MOST_NODES} nodes`),
});
export type Workflow = z.infer<typeof Workflow>;

export const App = z.strictObject({
  name: Name,
  description: z.string().nullish(),
  panels: z.record(
    Name,
    z.strictObject({
      workflow: Text.optional().describe('The name of its backing workflow, or the path of that file.'),
      steps: z
        .array(z.union([Text, NODES.step.pick({ step: true, expect: true })], 'must be a text, or { step, expect }'))
        .min(1),
    }),
  ),
});
export type App = z.infer<typeof App>;

export function kindOf(node: WorkflowNode): NodeKind {
  return NODE_KINDS.find((kind) => kind in node)!;
}

export type InputRange = Partial<z.infer<typeof TypedInput>> & { readonly choices?: readonly Json[] };

export function rangeOf(input: Workflow['inputs'][string]): InputRange {
  return Array.isArray(input) ? { choices: input } : typeof input === 'string' ? { type: input } : input;
}

export function isInRange(value: unknown, { type, choices, min = -Infinity, max = Infinity }: InputRange): boolean {
  if (choices) return choices.includes(value as Json);
  if (type === undefined) return true;
  if (type === 'list') return Array.isArray(value);
  if (type === 'string' || type === 'boolean') return typeof value === type;
  return typeof value === 'number' && value >= min && value <= max && (type === 'number' || Number.isInteger(value));
}

/** Why the workflow cannot start with this input. */
export function problemWithInput({ inputs }: Workflow, given: Readonly<Record<string, Json>>): string | null {
  const stray = Object.keys(given).find((name) => !Object.hasOwn(inputs, name));
  if (stray) return `The workflow has no input ${stray}.`;
  const [name, input] = Object.entries(inputs).find(([name, input]) => !isInRange(given[name], rangeOf(input))) ?? [];
  return name
    ? `The input ${name} must be ${JSON.stringify(input)}, and is ${JSON.stringify(given[name]) ?? 'missing'}.`
    : null;
}

const UNIT_MS = { ms: 1, s: 1_000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export function millisecondsOf({ wait }: NodeOf<'wait'>): number {
  return Math.round(parseFloat(wait) * UNIT_MS[wait.replace(/^[\d. ]+/, '') as keyof typeof UNIT_MS]);
}
