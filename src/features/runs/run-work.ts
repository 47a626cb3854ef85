import type { SavedCase } from '../../../projections/cases.js';
import { Refusal } from '../../domain/common/refusal.js';
import { planScript } from '../../domain/orchestrator/workflow-steps.js';
import { planCase, planPhase } from '../../domain/runs/plan.js';
import type { RunSetup } from '../../domain/runs/run-setup.js';
import type { Script } from '../../domain/workflows/workflow-run.js';
import { readWording } from '../../engines/direct/read-wording.js';

export interface Surrounded {
  readonly test: SavedCase;
  readonly setups: readonly SavedCase[];
  readonly teardowns: readonly SavedCase[];
  readonly rules: string;
}

/** What a run is to do: its case between its setups and teardowns. */
export function workOf(
  { test, setups, teardowns, rules }: Surrounded,
  script?: Script,
): Pick<RunSetup, 'case' | 'steps' | 'files' | 'folders'> {
  const { id, version, content } = test;
  const around = [...setups, ...teardowns];
  const files = [test, ...around].flatMap((saved) => saved.files);
  const clash = files.find(({ name, blob }) => files.some((other) => other.name === name && other.blob !== blob));
  if (clash)
    throw new Refusal(
      'INVALID_INPUT',
      `The test and its setup upload different files named "${clash.name}". Rename one.`,
    );
  const contents = (saved: readonly SavedCase[]): SavedCase['content'][] => saved.map((file) => file.content);
  return {
    case: { id, version, title: content.title, tags: content.tags },
    steps: [
      ...planPhase('SETUP', contents(setups), content),
      ...(script ? planScript(script) : planCase(content, readWording)),
      ...planPhase('TEARDOWN', contents(teardowns)),
    ],
    files,
    ...((around.length > 0 || rules) && {
      folders: { files: around.map((file) => ({ id: file.id, version: file.version })), setups: setups.length, rules },
    }),
  };
}
