import { COLLECTION_STYLE_FLOW, EVENT_ID } from 'js-yaml';
import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../../domain/common/refusal.js';
import { LocatedYaml } from './located-yaml.js';
import { readWorkflow } from './read-files.js';

function withModel(file: LocatedYaml, node: string, model: string): string {
  const { text } = file;
  const quoted = JSON.stringify(model);
  const isQuote = (at: number): number => Number(/["']/.test(text[at] ?? ''));
  const { value } = file.eventsAt(['nodes', node, 'model']) ?? {};
  if (value?.type === EVENT_ID.SCALAR) {
    const quotes = isQuote(value.valueStart - 1);
    return text.slice(0, value.valueStart - quotes) + quoted + text.slice(value.valueEnd + quotes);
  }
  const { key, parent } = file.eventsAt(['nodes', node, 'llm']) ?? {};
  if (key?.type !== EVENT_ID.SCALAR || parent?.type !== EVENT_ID.MAPPING) return text;
  const at = key.valueStart - isQuote(key.valueStart - 1);
  const gap =
    parent.style === COLLECTION_STYLE_FLOW ? ', ' : (/\r?\n *$/.exec(text.slice(Math.max(0, at - 200), at))?.[0] ?? '');
  return `${text.slice(0, at)}model: ${quoted}${gap}${text.slice(at)}`;
}

/** The file's text with these models on its `llm` nodes, and its comments and layout as they were. */
export function textWithModels(file: LocatedYaml, models: Readonly<Record<string, string>>): string {
  const wanted = readWorkflow(file);
  let changed = file;
  for (const [name, model] of Object.entries(models)) {
    const node = wanted.nodes[name];
    if (!node || !('llm' in node))
      throw new Refusal('CONFLICT', `${file.path} no longer has the llm node ${name}. Sweep again.`);
    node.model = model;
    changed = new LocatedYaml(file.path, withModel(changed, name, model));
  }
  if (isDeepStrictEqual(readWorkflow(changed), wanted)) return changed.text;
  throw new Refusal(
    'CONFLICT',
    `The nodes of ${file.path} are shared through aliases, so their models cannot be set for you.`,
  );
}
