import { describeBranch } from '../../domain/workflows/branches.js';
import type { Plan } from '../../domain/workflows/plan-events.js';
import { isKept } from '../../domain/workflows/workflow-test.js';
import type { Action } from '../../reports/insights.js';
import type { RunReport } from '../../reports/run-report.js';
import { oneLine, plural } from '../shell/output.js';
import type { SubjectPlan } from './plan-subject.js';
import { correctedChecks } from './test-changes.js';

export function planDocument(plans: readonly SubjectPlan[]): object {
  const each = <Item>(items: (plan: Plan) => readonly Item[]): Item[] =>
    plans.flatMap(({ plan }) => items(plan).map((item) => ({ ...item, [plan.kind.toLowerCase()]: plan.name })));
  return {
    scenarios: each(({ scenarios }) => scenarios),
    unreachable: each(({ unreachable, file }) => unreachable.map((one) => ({ ...one, file }))),
    plans: plans.map(({ plan: { scenarios, unreachable, ...plan } }) => plan),
  };
}

export function planLines({ plan }: SubjectPlan): string[] {
  const { kind, name, file, branches, coveredBranches, scenarios } = plan;
  const width = Math.max(...scenarios.map(({ id }) => id.length));
  const coverage = branches > 0 ? `, ${coveredBranches} of ${branches} branches` : '';
  return [
    `${kind === 'APP' ? 'App' : 'Workflow'} ${name} (${file}): ${plural(scenarios.length, 'scenario')}${coverage}`,
    ...scenarios.flatMap(({ id, action, title, reason }) => [
      `  ${action.padEnd(7)} ${id.padEnd(width)}  ${oneLine(title)}`,
      ...(reason ? [`  ${' '.repeat(width + 9)} ${oneLine(reason)}`] : []),
    ]),
  ];
}

/** What a plan leaves to a person. None of it is a pass. */
export function planActions({ plan: { name, file, scenarios, unreachable } }: SubjectPlan): Action[] {
  return [
    ...scenarios
      .filter(({ action }) => action === 'review')
      .map(({ id, testFile, reason }) => ({
        cause: 'A test matches no path any more, and waits for review',
        title: testFile,
        runId: null,
        fix: `${reason} Remove it with "testimony sync --accept ${name}/${id}", or set "keep": true in it and correct it.`,
      })),
    ...unreachable.map(({ line, reason, ...branch }) => ({
      cause: 'A part of the workflow cannot be reached, so no test covers it',
      title: `${file}, line ${line}, ${branch.when === null ? branch.node : describeBranch({ ...branch, when: branch.when })}`,
      runId: null,
      fix: reason,
    })),
  ];
}

/** Where a check only names another value than the run saw, the fix can be spelled out, and accepted. */
export function withProposal(run: RunReport, plans: readonly SubjectPlan[]): RunReport {
  const { workflow } = run;
  const corrected = [...correctedChecks(workflow?.checks ?? []).values()];
  if (!workflow?.diagnosis || corrected.length === 0) return run;
  const { kind, name, test, diagnosis } = workflow;
  const planned = plans
    .find(({ plan }) => plan.kind === kind && plan.name === name)
    ?.tests.find(({ id }) => id === test);
  const how = planned && !isKept(planned.test) ? ` "testimony sync --accept ${name}/${test}" writes that.` : '';
  const fix = `${diagnosis.fix} If the run is right, the check should be: ${corrected.join('; ')}.${how}`;
  return { ...run, workflow: { ...workflow, diagnosis: { ...diagnosis, fix } } };
}
