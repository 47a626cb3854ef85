import { z } from 'zod';
import type { Action } from '../../domain/devices/action.js';
import type { DeviceKind } from '../../domain/devices/device.js';
import type { AgentCall } from '../../domain/models/replies.js';
import type { ImageSpace } from '../images/image-space.js';
import { jsonSchemaOf, parseJson, type JsonSchema } from '../prompts/json.js';
import { TEMPLATES } from '../prompts/templates.js';
import { agentAction, callOrInvalid, devicePoint, InvalidCall } from './calls.js';

export interface FunctionTool {
  readonly name: string;
  readonly description: string;
  readonly parameters: JsonSchema;
}

type ToolName = keyof typeof TEMPLATES.act.tools;
type Input<Shape extends z.ZodRawShape> = z.infer<z.ZodObject<Shape>>;

interface Entry {
  readonly tool: FunctionTool;
  readonly read: (id: string, input: unknown, space: ImageSpace) => AgentCall;
}

function entry<Shape extends z.ZodRawShape>(
  name: ToolName,
  shape: Shape,
  toCall: (id: string, input: Input<Shape>, space: ImageSpace) => AgentCall,
): Entry {
  const schema = z.object(shape);
  return {
    tool: { name, description: TEMPLATES.act.tools[name], parameters: jsonSchemaOf(schema) },
    read: (id, input, space) => toCall(id, schema.parse(input), space),
  };
}

/** A tool for what a headless browser shows no control for. To the run it is one more computer action. */
function browserEntry<Shape extends z.ZodRawShape>(
  name: ToolName,
  shape: Shape,
  toAction: (input: Input<Shape>, space: ImageSpace) => Action,
): Entry {
  return entry(name, shape, (id, input, space) => ({
    kind: 'computer',
    id,
    actions: [agentAction(toAction(input, space), { action: name, ...input })],
    safetyChecks: [],
  }));
}

const text = z.string();
const point = { x: z.number(), y: z.number() };

const TALKING = [
  entry('ask_operator', { question: text }, (id, { question }) => ({ kind: 'askOperator', id, question })),
  entry('report_issue', { text }, (id, input) => ({ kind: 'reportIssue', id, text: input.text })),
  entry('give_up', { reason: text }, (id, { reason }) => ({ kind: 'giveUp', id, reason })),
];
const ENTRIES = [
  ...TALKING,
  browserEntry('open_url', { url: text }, ({ url }) => ({ kind: 'open', url })),
  browserEntry('go_back', {}, () => ({ kind: 'back' })),
  browserEntry('go_forward', {}, () => ({ kind: 'forward' })),
  browserEntry('reload', {}, () => ({ kind: 'reload' })),
  browserEntry('answer_dialog', { accept: z.boolean(), text: text.nullable().default(null) }, (input) => ({
    kind: 'dialog',
    accept: input.accept,
    ...(input.text !== null && { text: input.text }),
  })),
  browserEntry('select_option', { ...point, option: text }, (input, space) => ({
    kind: 'select',
    point: devicePoint(input, space),
    option: input.option,
  })),
  browserEntry('upload_file', { ...point, file: text }, (input, space) => ({
    kind: 'upload',
    point: devicePoint(input, space),
    file: input.file,
  })),
];

export function functionTools(device: DeviceKind): FunctionTool[] {
  return (device === 'desktop' ? TALKING : ENTRIES).map(({ tool }) => tool);
}

export function functionCall(id: string, name: string, input: unknown, space: ImageSpace): AgentCall {
  return callOrInvalid(id, () => {
    const found = ENTRIES.find(({ tool }) => tool.name === name);
    if (!found) throw new InvalidCall(`There is no tool named "${name}".`);
    return found.read(id, input, space);
  });
}

/** For APIs that give a call's input as JSON text, which is empty for a tool that takes none. */
export function parseArguments(json: string): unknown {
  return parseJson(json.trim() || '{}');
}
