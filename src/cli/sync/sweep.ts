import type { Command } from 'commander';
import { Refusal } from '../../domain/common/refusal.js';
import { Layer } from '../../domain/runs/run-setup.js';
import type { TagFilter } from '../../domain/suites/choosing.js';
import { testNamedBy } from '../../domain/workflows/workflow-run.js';
import { Config } from '../../features/platform/config.js';
import { textWithModels } from '../../workflows/files/set-models.js';
import { type Api, OR_REFUSAL, withApi } from '../client/api.js';
import { type LocalTest, readTests } from '../client/case-inputs.js';
import { choosingToRun, type WithChoice } from '../client/password-choice.js';
import { followToEnd, requireDevice } from '../client/run-suite.js';
import { startSuiteOf } from '../client/run-tests.js';
import { SourceParser } from '../client/source-parser.js';
import { readSuite } from '../client/suite-results.js';
import { oneLine, print, tell } from '../shell/output.js';
import { testFileOf } from '../shell/workflow-project.js';
import { planSubject } from './plan-subject.js';
import {
  conclusionOf,
  describeModels,
  openingOf,
  SWEEP,
  type SweepResult,
  TRIAL_HEADINGS,
  trialLine,
} from './sweep-results.js';
import { readSubjects } from './sync.js';
import { saveText } from './test-changes.js';

const RESULT = `... on ModelSweep { ${SWEEP} } ${OR_REFUSAL}`;
const START = `mutation ($input: SweepStartInput!) { sweepStart(input: $input) { ${RESULT} } }`;
const ADVANCE = `mutation ($id: ID!) { sweepAdvance(id: $id) { ${RESULT} } }`;
const APPROVE = `mutation ($input: SweepApproveInput!) { sweepApprove(input: $input) { ${RESULT} } }`;

export interface SweepOptions {
  readonly candidate?: string[];
  readonly only?: string[];
  readonly repeats: number;
  readonly cap: string;
  readonly settings: { readonly model?: string; readonly pipeline?: object };
  readonly filter: TagFilter;
}

interface Ground {
  readonly subject: SweepResult['subject'];
  readonly name: string;
  readonly slots: readonly { readonly name: string; readonly model?: string }[];
  readonly tests: readonly LocalTest[];
  readonly warnings: readonly string[];
}

function chosen<Slot extends { name: string }>(slots: readonly Slot[], only: readonly string[] = []): Slot[] {
  const unknown = only.find((name) => !slots.some((slot) => slot.name === name));
  if (unknown)
    throw new Refusal(
      'INVALID_INPUT',
      `${unknown} cannot be swept. There is: ${slots.map(({ name }) => name).join(', ')}.`,
    );
  return slots.filter(({ name }) => only.length === 0 || only.includes(name));
}

/** The current tests in which a model answers, and the nodes at which it does. */
async function groundOfWorkflow(given: readonly LocalTest[], only?: string[]): Promise<Ground> {
  const [subject] = await readSubjects(given[0]!.source);
  const { nodes, name } = subject!.parts[0]!.workflow;
  const { tests } = await planSubject(subject!);
  if (tests.some(({ action }) => action === 'update' || action === 'create'))
    throw new Refusal(
      'CONFLICT',
      `The tests of ${name} are not current, and a sweep changes nothing. Run "testimony sync" first.`,
    );
  const current = tests.filter(
    ({ id, action }) => action !== 'review' && given.some(({ source }) => source === testFileOf(subject!, id)),
  );
  const asking = (node: string): typeof current =>
    current.filter(({ path, test }) => path.nodes.includes(node) && !Object.hasOwn(test.replies, node));
  const all = Object.entries(nodes).flatMap(([name, node]) =>
    'llm' in node && asking(name).length > 0 ? { name, model: node.model } : [],
  );
  if (all.length === 0)
    throw new Refusal('INVALID_INPUT', `No test of ${name} asks a model, so there is nothing to sweep.`);
  const slots = chosen(all, only);
  const files = slots.flatMap((slot) => asking(slot.name)).map(({ id }) => testFileOf(subject!, id));
  const isWatched = (node: string): boolean =>
    asking(node).some(
      ({ test }) =>
        test.rubric.length > 0 || test.checks.some((check) => check.includes(node) && !check.endsWith('.trim() != ""')),
    );
  const warnings = slots
    .filter((slot) => !isWatched(slot.name))
    .map(
      (slot) =>
        `No check or rubric looks at what ${slot.name} says, so any answer passes. Add one before you trust this sweep.`,
    );
  return { subject: 'WORKFLOW', name, slots, tests: given.filter(({ source }) => files.includes(source)), warnings };
}

async function groundOf(command: Command, path: string, { filter, only }: SweepOptions): Promise<Ground> {
  const config = new Config();
  const parser = new SourceParser(command, config);
  const tests = await readTests([path], filter, config, parser);
  for (const { title, reason } of parser.leftOut) tell(oneLine(`NOT SWEPT ${title}: ${reason}`));
  const workflowOf = ({ input }: LocalTest): string[] => {
    const named = testNamedBy(input.externalId);
    return named?.kind === 'WORKFLOW' ? [named.name] : [];
  };
  const names = [...new Set(tests.flatMap(workflowOf))];
  if (names.length > 1)
    throw new Refusal(
      'INVALID_INPUT',
      `A sweep takes one workflow, and ${path} has ${names.join(', ')}. Name the file of one.`,
    );
  if (names.length === 1)
    return groundOfWorkflow(
      tests.filter((test) => workflowOf(test).length > 0),
      only,
    );
  const slots = chosen(
    Layer.options.map((name) => ({ name })),
    only,
  );
  const lenient =
    'The orchestrator is also the judge, and one that is too lenient passes everything. Look at some of its runs.';
  return {
    subject: 'PIPELINE',
    name: path.slice(0, 200),
    slots,
    tests,
    warnings: slots.some(({ name }) => name === 'orchestrator') ? [lenient] : [],
  };
}

async function runTrial(
  api: Api,
  { id, name, repeats, trials }: SweepResult,
  tests: readonly LocalTest[],
  settings: object,
  withChoice: WithChoice,
): Promise<void> {
  const own = {
    title: `Sweep of ${name.slice(0, 150)}, trial ${trials.length}`,
    sweepId: id,
    parallel: 1,
    attended: false,
  };
  const repeated = Array.from({ length: repeats }, () => tests).flat();
  const suite = await followToEnd(api, startSuiteOf(api, repeated, { ...settings, ...own }, withChoice), 'quietly');
  const dropped = (await readSuite(api, suite.id, 'id')).tests.find(({ reason }) => reason);
  if (dropped) tell(dropped.reason!);
}

export async function sweep(command: Command, path: string, options: SweepOptions): Promise<void> {
  const { subject, name, slots, tests, warnings } = await groundOf(command, path, options);
  const { candidate: candidates, repeats, cap: capUsd, settings } = options;
  requireDevice(command, tests);
  const withChoice = choosingToRun(command.optsWithGlobals());
  await withApi(command, async (api) => {
    const { model, pipeline } = settings;
    const input = { subject, name, slots, candidates, tests: tests.length, repeats, capUsd, model, pipeline };
    let swept = await api.ask<SweepResult>(START, { input });
    [...openingOf(swept), ...warnings].forEach(tell);
    while (!swept.outcome) {
      const at = swept.trials.length - 1;
      try {
        await runTrial(api, swept, tests, settings, withChoice);
      } finally {
        // A trial that could not be run ends the sweep, which would otherwise stay open.
        swept = await api.ask<SweepResult>(ADVANCE, { id: swept.id });
      }
      tell(
        `Trial ${at + 1}: ${swept.trials[at]!.passed} of ${tests.length * repeats} passed with ${describeModels(swept.trials[at]!.slots)}`,
      );
    }
    print(command, { ...swept, warnings }, () => [
      '',
      TRIAL_HEADINGS,
      ...swept.trials.map((trial) => trialLine(swept, trial)),
      '',
      `It spent $${swept.spentUsd} of $${swept.capUsd} (sweep ${swept.id}).`,
      ...conclusionOf(swept, path),
    ]);
    process.exitCode = swept.recommended ? 0 : 1;
  });
}

/** The approval is recorded before a workflow's file is changed. */
export async function applySweep(command: Command, path: string, sweepId: string, notes?: string): Promise<void> {
  await withApi(command, async (api) => {
    const { subject, name, recommended } = await api.ask<SweepResult>(
      `query ($sweepId: ID!) { sweep(id: $sweepId) { ${SWEEP} } }`,
      { sweepId },
    );
    const file =
      subject === 'WORKFLOW'
        ? (await readSubjects(path)).find((one) => one.kind === 'WORKFLOW' && one.name === name)?.file
        : null;
    if (file === undefined)
      throw new Refusal('NOT_FOUND', `That sweep is of the workflow ${name}, which is not in ${path}.`);
    const text =
      file && textWithModels(file, Object.fromEntries((recommended ?? []).map(({ slot, model }) => [slot, model])));
    const approved = await api.ask<SweepResult>(APPROVE, { input: { sweepId, notes } });
    if (file) await saveText(file.path, text!);
    print(command, approved, () => [
      `Approved, and set in ${file?.path ?? "the workspace's pipeline"}: ${describeModels(recommended!)}`,
    ]);
  });
}
