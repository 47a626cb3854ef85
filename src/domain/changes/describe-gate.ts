import type { RunSummary } from '../views/run-summary.js';
import type { Change } from './change.js';
import type { Gate, GateCase, Notice } from './gate.js';
import { sameLabel } from './labels.js';
import { differenceOf } from './same-test.js';

const UNOBSERVED = {
  REPORTED: 'was only reported',
  SWEEP: 'is part of a sweep',
  OBSERVED: 'had its data from a file and no step on a screen',
};

function describeStanding({ title, standing, run }: GateCase, { build, environment }: Gate): string {
  const where = `${build === null ? '' : ` on build ${build}`}${environment === null ? '' : ` in ${environment}`}`;
  const latest = `The latest run of "${title}"${where}, ${run?.id},`;
  switch (standing) {
    case 'SATISFIED':
      return `${latest} passed and is signed off.`;
    case 'FAILED':
      return `${latest} ${run!.verdict === 'PASS' ? 'was overridden to a fail' : `ended ${run!.status}`}.`;
    case 'NOT_RUN':
      return `"${title}" has no observed run${where}.`;
    case 'UNFINISHED':
      return `${latest} has not ended.`;
    case 'NOT_SIGNED_OFF':
      return `${latest} passed, and waits for a sign-off.`;
    case 'SELF_REVIEWED':
      return `${latest} was signed off by the member who started it. Someone else must do so.`;
    case 'BUILD_UNKNOWN':
      return `The latest run of "${title}", ${run!.id}, names no build. Run it again with one, or name the build to check.`;
  }
}

export function describeCase(required: GateCase, gate: Gate): string {
  const { id, run } = required;
  const last = gate.runs.findLast(({ setup }) => setup.case.id === id && sameLabel(setup.build, gate.build));
  const isEarlier = run && last && gate.runs.indexOf(run) < gate.runs.indexOf(last);
  const difference = isEarlier && differenceOf(last, run);
  const aside = difference ? ` The later run ${last.id} ${difference}, so it is another test.` : '';
  return describeStanding(required, gate) + aside;
}

/** Why the gate has not passed, worst first. */
export function reasonsOf(gate: Gate): string[] {
  if (gate.cases.length === 0) return [`${gate.reference} names no case, and no case has been run for it.`];
  const failed = gate.cases.filter(({ standing }) => standing === 'FAILED');
  const pending = gate.cases.filter(({ standing }) => standing !== 'FAILED' && standing !== 'SATISFIED');
  return [...failed, ...pending].map((required) => describeCase(required, gate));
}

function describeNotice({ kind, runId, caseId }: Notice, run: RunSummary, gate: Gate, known: Change): string {
  if (kind === 'CASE_DROPPED') return `"${known.dropped.find(({ id }) => id === caseId)!.title}" was required once.`;
  if (kind === 'RUN_NEVER_STARTED') return `The run ${runId} was announced for this change, and has not started.`;
  const { case: ran, build, origin } = run.setup;
  const subject = `The run ${runId} of "${ran.title}"${build === null ? '' : ` on build ${build}`}`;
  switch (kind) {
    case 'OTHER_FAILURE':
      return `${subject}, started at ${run.startedAt}, failed.`;
    case 'OVERRIDDEN_TO_PASS': {
      const { reason, notes } = run.reviews.findLast(({ decision }) => decision === 'OVERRIDDEN')!;
      return `${subject} was overridden to a pass (${reason}): ${notes}`;
    }
    case 'LATE_LINK': {
      const { time } = run.links.find(({ change }) => sameLabel(change, gate.reference))!;
      return `${subject} was not started for this change. It was linked at ${time}.`;
    }
    case 'PASSED_WITH_CAVEATS':
      return `${subject} passed with a caveat. ${run.caveats.join(' ')}`;
    case 'OTHER_RUN_UNFINISHED':
      return `${subject} has not ended.`;
    case 'NOT_OBSERVED':
      return `${subject} ${UNOBSERVED[origin]}, and does not count.`;
  }
}

export function describeNotices(gate: Gate, known: Change): (Notice & { message: string })[] {
  const runs = new Map<string | null, RunSummary>(gate.runs.map((run) => [run.id, run]));
  return gate.notices.map((notice) => ({
    ...notice,
    message: describeNotice(notice, runs.get(notice.runId)!, gate, known),
  }));
}
