import { z } from 'zod';
import { CaseFile } from '../cases/case-events.js';
import { DeviceKind, ScreenSettings } from '../devices/device.js';
import { Price } from '../models/cost.js';
import { Provider } from '../models/model.js';
import { Script, WorkflowLabel } from '../workflows/workflow-run.js';
import { PlannedStep } from './plan.js';
import { RunLimits } from './run-limits.js';

/** Raised whenever the orchestrator would decide otherwise on the same events, so that old runs still replay. */
export const RULES_VERSION = 2;

export const Origin = z.enum(['OBSERVED', 'REPORTED', 'SWEEP']);
export type Origin = z.infer<typeof Origin>;

export const Layer = z.enum(['execution', 'orchestrator', 'gate']);
export type Layer = z.infer<typeof Layer>;

export const RunModel = z.object({
  connection: z.string(),
  provider: Provider,
  model: z.string(),
  price: Price.nullable(),
});
export type RunModel = z.infer<typeof RunModel>;

/** All that a run depends on, as it stood when the run was started. */
export const RunSetup = z.object({
  rulesVersion: z.number().int(),
  origin: Origin,
  case: z.object({ id: z.string(), version: z.number().int(), title: z.string(), tags: z.array(z.string()) }),
  steps: z.array(PlannedStep),
  files: z.array(CaseFile),
  /** What the test's folders added: the setup and teardown files, as saved in the library, and their rules. */
  folders: z
    .object({
      files: z.array(z.object({ id: z.string(), version: z.number().int() })),
      /** How many of the files, from the first, are setups. */
      setups: z.number().int().optional(),
      rules: z.string(),
    })
    .optional(),
  /** Its place in a suite. `values` are what earlier tests read from a page, so unlike parameters they name no secret. */
  suite: z.object({ id: z.string(), number: z.number().int(), values: z.record(z.string(), z.string()) }).optional(),
  /** Of a workflow's test: which it is, all that it and its workflow say, and the models that `llm` nodes name. */
  workflow: WorkflowLabel.optional(),
  script: Script.optional(),
  nodeModels: z.record(z.string(), RunModel).optional(),
  sweepId: z.string().optional(),
  device: DeviceKind,
  /** The name or label of the worker that was asked for. Without one, the driver uses its own device. */
  worker: z.string().optional(),
  screen: ScreenSettings,
  baseUrl: z.string().nullable(),
  environment: z.string().nullable(),
  /** Where the application and its sign-in live: the base URL's origin, and those that its environment adds. */
  allowedOrigins: z.array(z.string()),
  parameters: z.record(z.string(), z.string()),
  build: z.string().nullable(),
  changes: z.array(z.string()),
  /** Whether a person is there to answer the agent. */
  attended: z.boolean(),
  limits: RunLimits,
  /** Null when the run has only the direct engine. */
  pipeline: z
    .object({
      models: z.record(Layer, RunModel),
      everyStepToModel: z.boolean(),
      /** What the models are told of the application, and which version of the workspace's knowledge that is. */
      guidance: z.string(),
      knowledgeVersion: z.number().int(),
      promptHashes: z.record(z.string(), z.string()),
    })
    .nullable(),
  /** Earlier runs of this case version, newest first, whose steps the recorded engine may repeat. */
  recordedIn: z.array(z.string()).optional(),
  /** Tells a retry of the request that started the run from another request under the same idempotency key. */
  requestHash: z.string(),
});
export type RunSetup = z.infer<typeof RunSetup>;

/** A workflow's test whose path has no `step` node needs no browser. Should it stray to one, that opens it. */
export function opensDevice({ workflow, steps }: RunSetup): boolean {
  return !workflow || workflow.usesDevice || steps.some(({ phase }) => phase !== 'TEST');
}

/** An `llm` node's own model, else that of the call's layer. */
export function modelFor(
  { steps, nodeModels = {}, pipeline }: RunSetup,
  call: { readonly step: string; readonly layer: Layer; readonly purpose: string },
): RunModel | undefined {
  const node = call.purpose === 'write' ? steps.find(({ id }) => id === call.step)!.node! : '';
  return nodeModels[node] ?? pipeline?.models[call.layer];
}

/** The first event of another agent's run. What only our own driver could know of a run is null or empty. */
export const ReportedSetup = RunSetup.extend({
  origin: z.literal('REPORTED'),
  device: z.null(),
  screen: z.null(),
  limits: z.null(),
  pipeline: z.null(),
  report: z.object({
    agent: z.string(),
    model: z.string().nullable(),
    /** By the reporter's clock. */
    startedAt: z.string().nullable(),
    /** Of an imported run: a hash of all that its transcript says. */
    transcriptHash: z.string().nullable(),
  }),
});
export type ReportedSetup = z.infer<typeof ReportedSetup>;
