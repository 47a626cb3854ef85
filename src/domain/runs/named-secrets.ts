import type { RunSetup } from './run-setup.js';
import { fillIn, secretsNamedIn } from '../wording/placeholders.js';

export type Wording = Pick<RunSetup, 'steps' | 'parameters'>;

export function secretsNamedBy({ steps, parameters }: Wording): string[] {
  const text = steps.flatMap(({ action, expected, data }) => [action, expected, data]).join('\n');
  return secretsNamedIn(fillIn(text, parameters).filled);
}
