import type {
  ChatCompletionContentPart as ContentPart,
  ChatCompletionCreateParamsNonStreaming,
  ChatCompletionMessageParam as Message,
} from 'openai/resources/chat/completions';
import { z } from 'zod';
import { resultText } from '../agent/conversation.js';
import type { AgentPrompt, Entry, Part, SinglePrompt } from '../agent/dialect.js';
import type { FunctionTool } from '../agent/function-tools.js';
import { ACTION_NAMES } from '../agent/named-actions.js';
import { dataUrl } from '../images/pictures.js';
import { jsonSchemaOf } from '../prompts/json.js';
import { TEMPLATES } from '../prompts/templates.js';
import { Completion, toolCallsOf } from './reply.js';

export type ChatBody = ChatCompletionCreateParamsNonStreaming;

/** Modest, because some servers refuse a request whose prompt and this together exceed their context. */
const MAX_TOKENS = 4096;

const { fields, tools } = TEMPLATES.act;
const numbers = z.array(z.number()).optional();

const COMPUTER: FunctionTool = {
  name: 'computer',
  description: tools.computer,
  parameters: jsonSchemaOf(
    z.object({
      action: z.enum(ACTION_NAMES),
      coordinate: numbers.describe(fields.coordinate),
      start_coordinate: numbers.describe(fields.start_coordinate),
      text: z.string().optional().describe(fields.text),
      repeat: z.number().optional(),
      scroll_direction: z.enum(['up', 'down', 'left', 'right']).optional(),
      scroll_amount: z.number().optional().describe(fields.scroll_amount),
      duration: z.number().optional().describe(fields.duration),
      region: numbers.describe(fields.region),
    }),
  ),
};

export function agentBody({ model, system, entries, display, tools }: AgentPrompt): ChatBody {
  const computer = { ...COMPUTER, description: `${COMPUTER.description} It is ${display.width}x${display.height}.` };
  const messages: Message[] = [{ role: 'system', content: system }];
  for (const entry of entries) addEntry(messages, entry);
  return {
    model,
    max_completion_tokens: MAX_TOKENS,
    tools: [computer, ...tools].map((tool) => ({ type: 'function', function: tool })),
    messages,
  };
}

export function singleBody({ model, system, parts, name, schema }: SinglePrompt): ChatBody {
  return {
    model,
    max_completion_tokens: MAX_TOKENS,
    response_format: { type: 'json_schema', json_schema: { name, schema, strict: true } },
    messages: [
      { role: 'system', content: system },
      { role: 'user', content: parts.map(contentOf) },
    ],
  };
}

function contentOf(part: Part): ContentPart {
  return typeof part === 'string'
    ? { type: 'text', text: part }
    : { type: 'image_url', image_url: { url: dataUrl(part) } };
}

function addEntry(messages: Message[], entry: Entry): void {
  if (entry.kind === 'instruction') return addUserParts(messages, entry.parts);
  messages.push(assistantMessage(entry.raw));
  for (const result of entry.results) {
    messages.push({ role: 'tool', tool_call_id: result.callId, content: resultText(result) });
  }
  // A tool's message may hold only text.
  const shown = [...entry.results.map(({ picture }) => picture), entry.closing].filter((part) => part !== null);
  if (shown.length) addUserParts(messages, shown);
}

/** Joins a user's message to the one before it, because many chat templates refuse two in a row. */
function addUserParts(messages: Message[], parts: readonly Part[]): void {
  const last = messages.at(-1);
  if (last?.role === 'user' && Array.isArray(last.content)) last.content.push(...parts.map(contentOf));
  else messages.push({ role: 'user', content: parts.map(contentOf) });
}

function assistantMessage(raw: unknown): Message {
  const [choice] = Completion.parse(raw).choices;
  const { content, reasoning, reasoning_content } = choice.message;
  // Servers parse earlier calls again, and fail on input that is not JSON.
  const calls = toolCallsOf(choice).map(({ id, name, input }) => ({
    id,
    type: 'function' as const,
    function: { name, arguments: JSON.stringify(input ?? {}) },
  }));
  return {
    role: 'assistant',
    content: content ?? '',
    ...(reasoning ? { reasoning } : {}),
    ...(reasoning_content ? { reasoning_content } : {}),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}
