import type {
  BetaContentBlockParam as Block,
  BetaImageBlockParam,
  BetaTextBlockParam,
  BetaToolResultBlockParam,
  BetaToolUnion,
  MessageCreateParamsNonStreaming,
} from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { Size } from '../../domain/devices/scale.js';
import { resultText } from '../agent/conversation.js';
import type { AgentPrompt, Entry, Part, SinglePrompt } from '../agent/dialect.js';
import { computerToolOf } from './models.js';
import { toolUsesOf } from './reply.js';

export type MessagesBody = MessageCreateParamsNonStreaming;
type Message = { role: 'user' | 'assistant'; content: Block[] };

/** Room for thinking, which counts towards it. */
const MAX_TOKENS = 16_000;
const CACHE = { type: 'ephemeral' } as const;
const CACHE_LOOKBACK_BLOCKS = 20;
/** The API's own wording, which the model is trained on. */
const NOT_EXECUTED = 'Not executed: an earlier computer action in this turn failed.';

export function agentBody({ model, system, entries, display, tools }: AgentPrompt): MessagesBody {
  return {
    model,
    max_tokens: MAX_TOKENS,
    cache_control: CACHE,
    tools: [
      computerTool(model, display),
      ...tools.map(({ name, description, parameters }) => ({ name, description, input_schema: parameters })),
    ],
    // Marked apart, so that a new conversation still finds the tools and the system prompt in the cache.
    system: [{ type: 'text', text: system, cache_control: CACHE }],
    messages: markPreviousRequest(entries.flatMap(messagesOf)),
  };
}

export function singleBody({ model, system, parts, schema }: SinglePrompt): MessagesBody {
  return {
    model,
    max_tokens: MAX_TOKENS,
    output_config: { format: { type: 'json_schema', schema } },
    system: [{ type: 'text', text: system, cache_control: CACHE }],
    messages: [{ role: 'user', content: parts.map(blockOf) }],
  };
}

function computerTool(model: string, { width, height }: Size): BetaToolUnion {
  const type = computerToolOf(model) ?? 'computer_toolset_20260801';
  if (type === 'computer_toolset_20260801') return { type };
  const tool = { name: 'computer', display_width_px: width, display_height_px: height } as const;
  return type === 'computer_20251124' ? { type, ...tool, enable_zoom: true } : { type, ...tool };
}

function blockOf(part: Part): BetaTextBlockParam | BetaImageBlockParam {
  if (typeof part === 'string') return { type: 'text', text: part };
  return { type: 'image', source: { type: 'base64', media_type: part.mediaType, data: part.base64 } };
}

function messagesOf(entry: Entry): Message[] {
  if (entry.kind === 'instruction') return [{ role: 'user', content: entry.parts.map(blockOf) }];
  // Blocks go back untouched, except that the API refuses the empty text and empty turns that it sometimes sends.
  const said = (entry.raw as Message).content.filter((block) => block.type !== 'text' || block.text.trim());
  const messages: Message[] = [
    { role: 'assistant', content: said },
    { role: 'user', content: resultBlocks(entry, said) },
  ];
  return messages.filter(({ content }) => content.length);
}

function resultBlocks({ results, closing }: Extract<Entry, { kind: 'exchange' }>, said: Block[]): Block[] {
  const uses = toolUsesOf(said);
  // An error result may hold only text, so after one the screen follows as a block of its own.
  const carrier = results.at(-1)?.status === 'done' ? results.at(-1) : undefined;
  const blocks = results.map((result, index): BetaToolResultBlockParam => {
    const toolset = uses.find(({ id }) => id === result.callId)?.toolset_name;
    const followsFailure = result.status === 'skipped' && results.slice(0, index).some((r) => r.status === 'failed');
    const parts = [followsFailure ? NOT_EXECUTED : resultText(result), result.picture, result === carrier && closing];
    return {
      type: 'tool_result',
      tool_use_id: result.callId,
      ...(toolset ? { toolset_name: toolset } : {}),
      ...(result.status !== 'done' && { is_error: true }),
      content: parts.flatMap((part) => (part ? [blockOf(part)] : [])),
    };
  });
  return closing && !carrier ? [...blocks, blockOf(closing)] : blocks;
}

/** The cache is searched only so far back from a mark. After a long batch, one more mark says where to look. */
function markPreviousRequest(messages: Message[]): Message[] {
  const lastReply = messages.findLastIndex(({ role }) => role === 'assistant');
  const previous = messages[lastReply - 1];
  const added = messages.slice(lastReply).flatMap(({ content }) => content).length;
  if (previous?.role !== 'user' || added < CACHE_LOOKBACK_BLOCKS) return messages;
  const marked = { ...previous.content.at(-1), cache_control: CACHE } as Block;
  return messages.with(lastReply - 1, { role: 'user', content: previous.content.with(-1, marked) });
}
