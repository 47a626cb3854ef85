import type { InputLimits } from '../../domain/common/input-limits.js';
import type { Emit } from '../cases/block.js';
import { readLine } from '../cases/lines.js';
import { labelOf } from '../cases/names.js';
import { tooManyCases } from '../cases/refusals.js';
import { isScenario, looksLikeAction } from '../cases/wording.js';
import { isObject } from '../tables/data-steps.js';

type Emitted = Parameters<Emit>[0];

/** The blocks of each value that is a test in Markdown, as the body of a ticket is. */
export type Bodies = Map<unknown, Emitted[]>;

function holdsTest(key: string, text: string): boolean {
  if (!/^(?:body|content|markdown|text|description|details|gherkin|bdd|script)$/i.test(key) || !text.includes('\n'))
    return false;
  const lines = text.split('\n', 500).map((raw) => readLine(raw.replace(/^#+ |\*\*|__/g, ''), '', 'break'));
  const labels = lines.map((line) => labelOf(line.text)?.field);
  const hasList = lines.filter((line) => line.marker === 'number' && looksLikeAction(line.text)).length > 1;
  if (isScenario(lines.map((line) => line.text))) return true;
  return labels.includes('steps') || (hasList && (key === 'body' || labels.includes('expected')));
}

export async function bodiesIn(
  name: string,
  whole: unknown,
  hasSteps: (value: unknown) => boolean,
  limits: InputLimits,
): Promise<Bodies> {
  const bodies: Bodies = new Map();
  const visit = (value: unknown): void => {
    if (Array.isArray(value)) value.forEach(visit);
    if (!isObject(value) || Array.isArray(value.steps)) return;
    const texts = Object.keys(value).filter((key) => typeof value[key] === 'string' && holdsTest(key, value[key]));
    const inner = Object.values(value).filter((each) => typeof each === 'object');
    if (texts.length + inner.length === 0 || hasSteps(value)) return;
    if (texts[0]) bodies.set(value[texts[0]], []);
    else inner.forEach(visit);
  };
  visit(whole);
  if (bodies.size > limits.casesPerFile) throw tooManyCases(name, limits);
  for (const [text, blocks] of bodies) {
    const { read } = await import('./markdown.js');
    await read({ name, buffer: Buffer.from(text as string) }, (block) => blocks.push(block), limits);
  }
  return bodies;
}

/** Its headings stand below the title of its object, which has this level. */
export function emitBody(blocks: Emitted[], level: number, path: string, emit: Emit): void {
  for (const block of blocks) {
    const place = `${path} ${block.place}`;
    emit(block.kind === 'heading' ? { ...block, place, level: Math.min(level + block.level, 6) } : { ...block, place });
  }
}
