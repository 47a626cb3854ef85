import { NEEDS_JUDGE } from './workflow-run.js';

export const SUSPECTS = ['TEST', 'WORKFLOW', 'DATA', 'APPLICATION', 'JUDGE', 'SETUP'] as const;

/** A guess from rules, for a person to weigh. It changes no verdict. */
export interface Diagnosis {
  readonly suspect: (typeof SUSPECTS)[number];
  readonly cause: string;
  /** The smallest change that would put it right. */
  readonly fix: string;
}

interface Evidence {
  readonly kept: boolean;
  readonly outOfDate: boolean;
  readonly path: readonly string[];
  readonly differences: readonly string[];
  readonly checks: readonly { readonly check: string; readonly holds: boolean | null }[];
}

const as = (suspect: Diagnosis['suspect'], cause: string, fix: string): Diagnosis => ({ suspect, cause, fix });

/** Null where the failure is of a kind that any run can have, and says nothing of the workflow. */
export function diagnose(
  { type, subType }: { readonly type: string; readonly subType: string | null },
  { kept, outOfDate, path, differences, checks }: Evidence,
): Diagnosis | null {
  const node = path.at(-1);
  const failing = checks.flatMap(({ check, holds }) => (holds ? [] : check)).join('; ');
  const isMismatch = /^(wrongPath|checkFailed|checkError|missingData|missingReply|badInput|unknownNode)$/.test(
    subType ?? '',
  );
  if (isMismatch && outOfDate && !kept) {
    const fix = 'If the change was meant, run "testimony sync" to update the test. If not, undo it.';
    return as('TEST', 'The test looks out of date: the workflow changed on its path', fix);
  }
  if (/^(wrongPath|checkFailed|conditionError|templateError)$/.test(subType ?? '') && differences.length > 0) {
    const fix = 'If the service is right, run "testimony sync --record".';
    return as('DATA', "The live data is not the test's", fix);
  }
  if (
    subType === 'checkFailed' &&
    !kept &&
    checks.every(({ check, holds }) => holds || check.startsWith('run.sent.'))
  ) {
    const cause =
      'The test looks wrong: it expects something else to be sent, and the workflow has not changed on its path';
    return as('TEST', cause, 'Bring its checks in line with its input and data.');
  }
  switch (subType) {
    case NEEDS_JUDGE:
      return as(
        'JUDGE',
        'The rubric needs a judge',
        'Set a model and run it again, or score it with "testimony judge RUN".',
      );
    case 'needsModel':
      return as(
        'SETUP',
        'An llm node has no model',
        `Set a model, or give ${node} an example to stand in for its answer.`,
      );
    case 'requestFailed':
      return as('SETUP', 'A live request got no answer', 'See the reason, or run it on its recorded data.');
    case 'missingData':
      return as('TEST', 'The test lacks data', `Run "testimony sync --record", or add data for ${node} to the test.`);
    case 'missingReply':
      return as('TEST', 'The test lacks a reply', `Add one for ${node} to the test's replies.`);
    case 'badInput':
    case 'unknownNode':
      return as('TEST', 'The test does not fit the workflow', 'Correct the name or value that the reason gives.');
    case 'checkError':
      return as('TEST', 'A check of the test cannot be evaluated', `Correct or remove: ${failing}.`);
    case 'conditionError':
    case 'templateError':
      return as(
        'WORKFLOW',
        'The workflow looks wrong: it reads a value that is not there',
        `In ${node}, guard it with has(…) or run.visits.NODE > 0.`,
      );
    case 'wrongPath':
      return as(
        'WORKFLOW',
        'The workflow looks wrong: it takes another path',
        `Correct the way to or from ${node}, or else the test's input.`,
      );
    case 'checkFailed':
      return as(
        'WORKFLOW',
        'The workflow looks wrong: a check does not hold',
        `Correct the node behind it, or else the check: ${failing}.`,
      );
    case 'rubricNotMet':
    case 'notAChoice':
      return as(
        'WORKFLOW',
        "The workflow looks wrong: a model's answer falls short",
        'Ask for what is missing in the prompt, or use a stronger model.',
      );
    case 'requestRefused':
      return as(
        'WORKFLOW',
        'The workflow looks wrong: a request is refused',
        `Correct the request of ${node}, or list the status under its "accept".`,
      );
    case 'notUnderstood':
    case 'nothingChecked':
      return as(
        'WORKFLOW',
        'The workflow looks wrong: a step needs other wording',
        `Reword ${node}, or give it an "expect".`,
      );
    default:
      return type === 'EXPECTED_FAILURE'
        ? as(
            'APPLICATION',
            'The application does not do what the workflow expects',
            `Look at the frame of ${node}. If the application is right, correct that node.`,
          )
        : null;
  }
}
