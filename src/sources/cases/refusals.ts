import { getHeapStatistics } from 'node:v8';
import type { InputLimits } from '../../domain/common/input-limits.js';
import { Refusal } from '../../domain/common/refusal.js';

/** What a prompt is called where a file would be named. */
export const PROMPT_NAME = 'The prompt';

/** The file is sound but holds no test, as a README does. */
export class NoTestFound extends Refusal {
  constructor(name: string, advice: string) {
    super('NO_TEST_FOUND', `${name} has no test steps. ${advice}`);
  }
}

/** The file may hold a test, but has no structure to read it by. */
export class NeedsModel extends Refusal {
  constructor(name: string, kind: 'prose' | 'a PDF' | 'a change record' | 'a video') {
    const [layer, otherwise] =
      kind === 'a video' ? ['video', ''] : ['text', ', or write its test as numbered steps under a "Steps" heading'];
    super(
      'NEEDS_MODEL',
      `${name} is ${kind}, so a ${layer} parser model is needed to find its steps. Set ANTHROPIC_API_KEY or OPENAI_API_KEY${otherwise}.`,
    );
  }
}

export function tooLarge(name: string, what: string): Refusal {
  return new Refusal('TOO_LARGE', `${name} ${what}. Split it into smaller files.`);
}

export const tooManyCases = (name: string, { casesPerFile }: InputLimits): Refusal =>
  tooLarge(name, `has more than ${casesPerFile} cases`);

export const tooManySteps = (name: string, { stepsPerCase }: InputLimits, place: string): Refusal =>
  tooLarge(name, `has a case of more than ${stepsPerCase} steps, at ${place}`);

export const megabytes = (bytes: number): string => `${Number((bytes / 1024 / 1024).toPrecision(4))} MB`;

/** Some libraries hold a whole document in memory, and running out of it would end the process. */
export function requireMemory(name: string, bytes: number): void {
  if (bytes > getHeapStatistics().total_available_size)
    throw tooLarge(name, `needs about ${megabytes(bytes)} to read, which is more memory than is free`);
}

const DEEPEST_NESTING = 500;

/** The parser of markup takes longer over each element the deeper it stands. */
export function requireShallow(depth: number): void {
  if (depth > DEEPEST_NESTING) throw new Error(`its markup is nested more than ${DEEPEST_NESTING} deep.`);
}
