import { hash } from 'node:crypto';
import type {
  ResponseCreateParamsNonStreaming,
  ResponseInputItem as Item,
  Tool,
} from 'openai/resources/responses/responses';
import { resultText } from '../agent/conversation.js';
import type { AgentPrompt, Entry, Part, ShownResult, SinglePrompt } from '../agent/dialect.js';
import { dataUrl } from '../images/pictures.js';
import { fence } from '../prompts/fence.js';
import { TEMPLATES } from '../prompts/templates.js';
import { isPreviewModel } from './models.js';
import { computerCallsOf } from './reply.js';

export type ResponsesBody = ResponseCreateParamsNonStreaming;
type Exchange = Extract<Entry, { kind: 'exchange' }>;
type Detail = 'original' | 'high';

/** Room for reasoning, which counts towards it. */
const MAX_OUTPUT_TOKENS = 16_000;

export function agentBody({ model, system, entries, display, tools, environment }: AgentPrompt): ResponsesBody {
  const preview = isPreviewModel(model);
  const detail = preview ? 'high' : 'original';
  const computer: Tool = preview
    ? {
        type: 'computer_use_preview',
        display_width: display.width,
        display_height: display.height,
        environment: environment === 'macos' ? 'mac' : environment,
      }
    : { type: 'computer' };
  return {
    model,
    store: false,
    ...(preview
      ? { truncation: 'auto' }
      : { max_output_tokens: MAX_OUTPUT_TOKENS, include: ['reasoning.encrypted_content'] }),
    // Sends the calls that share this prefix to the same cache.
    prompt_cache_key: hash('sha256', system).slice(0, 32),
    tools: [computer, ...tools.map((tool): Tool => ({ type: 'function', ...tool, strict: true }))],
    instructions: system,
    input: entries.flatMap((entry) =>
      entry.kind === 'instruction' ? userMessage(entry.parts, detail) : exchangeItems(entry, detail),
    ),
  };
}

export function singleBody({ model, system, parts, name, schema }: SinglePrompt): ResponsesBody {
  return {
    model,
    store: false,
    max_output_tokens: MAX_OUTPUT_TOKENS,
    text: { format: { type: 'json_schema', name, schema, strict: true } },
    instructions: system,
    input: userMessage(parts, 'high'),
  };
}

function userMessage(parts: readonly (Part | null)[], detail: Detail): Item[] {
  const content = parts
    .filter((part) => part !== null)
    .map((part) =>
      typeof part === 'string'
        ? ({ type: 'input_text', text: part } as const)
        : ({ type: 'input_image', image_url: dataUrl(part), detail } as const),
    );
  return content.length ? [{ role: 'user', content }] : [];
}

function exchangeItems({ raw, results, closing }: Exchange, detail: Detail): Item[] {
  const { output } = raw as { output: Item[] };
  const approved = results.flatMap(({ acknowledged }) => acknowledged.map(({ id }) => id));
  const checks = computerCallsOf(output).flatMap((call) => call.pending_safety_checks ?? []);
  // The API takes no answer to a flagged call without an acknowledgement, and only a person may give one.
  if (checks.some(({ id }) => !approved.includes(id))) {
    const screen = results.findLast(({ picture }) => picture)?.picture ?? null;
    return userMessage([TEMPLATES.act.notApproved, ...results.map(noteOf), screen, closing], detail);
  }
  // A computer call's output has no room for words.
  const notes = results.filter((result) => result.picture && !/^(done|ok)\.?$/i.test(resultText(result))).map(noteOf);
  return [
    ...replayed(output),
    ...results.map((result) => outputItem(result, detail)),
    ...userMessage([...notes, closing], detail),
  ];
}

const noteOf = (result: ShownResult): string => fence('result', `${result.callId}: ${resultText(result)}`);

/** Nothing is stored, so reasoning that came without its content cannot be looked up, nor can the ids tied to it. */
function replayed(output: Item[]): Item[] {
  const lost = output.some((item) => item.type === 'reasoning' && !item.encrypted_content);
  return output
    .filter((item) => !lost || item.type !== 'reasoning')
    .map((item) => Object.assign({}, item, { created_by: undefined }, lost && { id: undefined }));
}

function outputItem(result: ShownResult, detail: Detail): Item {
  const { callId: call_id, picture, acknowledged } = result;
  if (!picture) return { type: 'function_call_output', call_id, output: resultText(result) };
  return {
    type: 'computer_call_output',
    call_id,
    ...(acknowledged.length > 0 && { acknowledged_safety_checks: [...acknowledged] }),
    output: { type: 'computer_screenshot', image_url: dataUrl(picture), ...(detail === 'original' && { detail }) },
  };
}
