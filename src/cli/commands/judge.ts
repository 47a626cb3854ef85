import type { Command } from 'commander';
import { OR_REFUSAL, withApi } from '../client/api.js';
import { oneLine, print } from '../shell/output.js';

const RUN = `query ($runId: ID!) { run(id: $runId) { title recordHash workflow { needsJudge rubric } steps { label actual } } }`;
const JUDGE = `mutation ($input: RunJudgeInput!) {
  runJudge(input: $input) { ... on Run { id title verdict finalVerdict reviews { notes } } ${OR_REFUSAL} }
}`;

interface Run {
  title: string;
  recordHash: string;
  workflow: { needsJudge: boolean; rubric: string[] } | null;
  steps: { label: string; actual: string | null }[];
}

function describe({ title, workflow, steps }: Run): string[] {
  if (!workflow?.needsJudge) return [`"${oneLine(title)}" does not need a judge.`];
  return [
    oneLine(title),
    ...steps.map(({ label, actual }) => `  ${label}: ${oneLine(actual ?? '')}`),
    '',
    'Give --met or --not-met, with your reason, for each of these in order:',
    ...workflow.rubric.map((item, at) => `  ${at + 1}. ${oneLine(item)}`),
  ];
}

export function addJudge(program: Command): void {
  const items: { met: boolean; reason: string }[] = [];
  program
    .command('judge')
    .description("score the rubric of a workflow's test that needs a judge; with no option, show it")
    .argument('<run>')
    .option('--met <reason>', 'the next item holds', (reason) => items.push({ met: true, reason }))
    .option('--not-met <reason>', 'the next item does not hold', (reason) => items.push({ met: false, reason }))
    .action((runId: string, _options: object, command: Command) =>
      withApi(command, async (api) => {
        const run = await api.ask<Run>(RUN, { runId });
        if (items.length === 0) return print(command, run, () => describe(run));
        const judged = await api.ask<{ finalVerdict: string }>(JUDGE, {
          input: { runId, recordHash: run.recordHash, items },
        });
        print(command, judged, () => [`"${oneLine(run.title)}" is signed off as ${judged.finalVerdict}.`]);
      }),
    );
}
