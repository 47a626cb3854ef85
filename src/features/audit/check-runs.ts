import type { Recorded, StreamRef } from '../../domain/log/event.js';
import { runIdOf } from '../../domain/runs/run-events.js';
import type { Platform } from '../platform/platform.js';
import type { Findings } from './findings.js';

export async function checkBlobs(
  { blobs }: Platform,
  events: readonly Recorded[],
  findings: Findings,
  isErased = (): Promise<boolean> => Promise.resolve(false),
): Promise<void> {
  const { workspace, stream } = events[0]!;
  for (const hash of new Set(events.flatMap((event) => event.blobs))) {
    const isThere = await findings.noting(blobs.get(workspace, hash).then(Boolean));
    if (isThere) findings.counts.blobs += 1;
    else if (isThere === false && !(await isErased()))
      findings.add(`The blob ${hash} of ${stream} is missing, and was not erased.`);
  }
}

/** Checks a run's chain, and its blobs unless it has erased them. */
export async function checkRun(platform: Platform, ref: StreamRef, findings: Findings): Promise<void> {
  const { log } = platform;
  const events = await findings.noting(log.read(ref));
  findings.counts.runs += 1;
  if (!events) return;
  if (events.length === 0) return findings.add(`The run ${runIdOf(ref)} has no events, though it is in the tree.`);
  const holdsErasure = (some: readonly Recorded[]): boolean => some.some(({ type }) => type === 'BlobsErased');
  if (holdsErasure(events)) findings.counts.erasedRuns += 1;
  else
    await checkBlobs(platform, events, findings, async () =>
      holdsErasure(await log.read(ref, { after: events.length })),
    );
}
