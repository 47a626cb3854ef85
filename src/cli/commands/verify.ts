import type { Command } from 'commander';
import { isRefusal, Refusal } from '../../domain/common/refusal.js';
import type { RunOutline } from '../../evidence/bundle/run-outline.js';
import type { Evidence } from '../../evidence/verify/verify-bundle.js';
import { withApi } from '../client/api.js';
import { type TrustOptions, verifyOptionsFrom, withTrustOptions } from '../shell/evidence-options.js';
import { oneLine, plural, print } from '../shell/output.js';

const VERIFY_STORE = '{ storeVerification { verified problems workspaces events checkpoints runs erasedRuns blobs } }';

type StoreResult = { verified: boolean; problems: string[] } & Record<
  'events' | 'checkpoints' | 'runs' | 'erasedRuns' | 'blobs',
  number
>;

function describeRun({ id, case: ran, origin, endedAt, status, verdict, reviews, erasure }: RunOutline): string[] {
  // Quoted, so that text with line breaks cannot pass for lines of ours.
  const title = ran ? JSON.stringify(ran.title) : '(title withheld)';
  return [
    `Run ${id} ${title}: ${verdict ? `${verdict} (${status})` : endedAt ? 'no verdict' : 'not ended'}${origin === 'REPORTED' ? ', only reported' : ''}`,
    ...reviews.map(
      ({ meaning, verdict, signer, time }) => `  ${meaning} as ${verdict} by ${JSON.stringify(signer.name)} at ${time}`,
    ),
    ...(erasure ? [`  Blobs erased at ${erasure.time}: ${JSON.stringify(erasure.reason)}`] : []),
  ];
}

function describeEvidence({
  subject,
  completeAsOf,
  checkpoint,
  continues,
  runs,
  gate,
  events,
  envelopes,
  blobs,
  withheld,
}: Evidence): string[] {
  const payloads = withheld.payloads.map(({ stream, seq }) => (subject.kind === 'run' ? seq : `${seq} of ${stream}`));
  return [
    `Verified. The record is complete as of ${completeAsOf}.`,
    ...(subject.kind === 'period'
      ? [
          `Period ${subject.from} to ${subject.to}: ${plural(envelopes!, 'envelope')} show that no run or review was left out.`,
        ]
      : []),
    ...(subject.kind === 'change'
      ? [
          `The gate of ${subject.reference}${gate!.build === null ? '' : ` on build ${gate!.build}`} is ${gate!.state}, as both statements say.`,
          ...gate!.reasons.map((reason) => `- ${reason}`),
          ...gate!.notices.map((notice) => `Note: ${notice}`),
        ].map(oneLine)
      : []),
    ...runs.flatMap(describeRun),
    `${plural(events, 'event')}. Blobs: ${blobs.intact} intact, ${blobs.erased} erased, ${blobs.withheld} withheld.`,
    ...(payloads.length > 0 ? [`Withheld payloads: ${payloads.join(', ')}.`] : []),
    `Checkpoint of ${plural(checkpoint.size, 'event')}${continues ? `, which continues yours of ${continues}` : ''}.`,
    ...(checkpoint.origin.split('/').length > 2
      ? [`The log ${checkpoint.origin} was restored from a backup, so events that followed the backup may be lost.`]
      : []),
  ];
}

async function verifyBundle(file: string, options: TrustOptions, command: Command): Promise<boolean> {
  const { verify } = await import('../../evidence/verify/verify-bundle.js');
  const result = await verify(file, await verifyOptionsFrom(options));
  print(command, result, () => (result.verified ? describeEvidence(result) : [`NOT VERIFIED. ${result.problem}`]));
  return result.verified;
}

async function verifyStore(command: Command): Promise<boolean> {
  let result: StoreResult | { verified: false; problems: string[] } = { verified: false, problems: [] };
  try {
    await withApi(command, async (api) => void (result = await api.ask<StoreResult>(VERIFY_STORE)));
  } catch (error) {
    // Damage can be such that nobody can be signed in to look for more.
    if (!isRefusal(error, 'RECORD_DAMAGED')) throw error;
    result = { verified: false, problems: [error.message] };
  }
  const { verified, problems, events, checkpoints, runs, erasedRuns, blobs } = result as StoreResult;
  print(command, result, () =>
    verified
      ? [
          `Verified: ${plural(events, 'event')}, ${plural(checkpoints, 'checkpoint')}, ${plural(runs, 'run')} (${erasedRuns} erased) and ${plural(blobs, 'use')} of blobs.`,
        ]
      : ['NOT VERIFIED.', ...problems.map((problem) => `- ${problem}`)],
  );
  return verified;
}

export function addVerify(program: Command): void {
  withTrustOptions(program.command('verify'))
    .description('check a bundle, offline, or with --store the deployment')
    .argument('[bundle]')
    .option('--store', 'check every chain, blob, checkpoint and read model of a run')
    .action(
      async (file: string | undefined, { store, ...trust }: TrustOptions & { store?: boolean }, command: Command) => {
        if (store ? file || trust.key || trust.since : !file) {
          throw new Refusal('INVALID_INPUT', 'Use either "verify BUNDLE.zip --key KEY" or "verify --store" alone.');
        }
        if (!(await (file ? verifyBundle(file, trust, command) : verifyStore(command)))) process.exitCode = 1;
      },
    );
}
