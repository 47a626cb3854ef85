import type { CaseSaved } from '../../domain/cases/case-events.js';
import { Refusal } from '../../domain/common/refusal.js';
import type { BundlePlan } from '../../domain/evidence/export-events.js';
import { type KeptSource, parseStream } from '../../domain/parses/parse-events.js';
import { parseState } from '../../domain/parses/parse.js';
import type { Platform } from '../platform/platform.js';
import type { Scrubber } from '../secrets/scrubber.js';

/** The sources that a bundle's cases were read from, as far as they are still kept. */
export async function planSources(
  { log, streams, blobs }: Platform,
  scrubber: Scrubber,
  workspace: string,
  { excerpts, withheld }: BundlePlan,
): Promise<KeptSource[]> {
  if (withheld.payloads.length + withheld.blobs.length > 0)
    throw new Refusal(
      'INVALID_INPUT',
      'A source could show what is withheld. Export the sources, or withhold, but not both.',
    );
  const parseIds = new Set<string>();
  for (const { stream, seq } of excerpts) {
    const [event] = await log.read<CaseSaved>({ workspace, stream }, { after: seq - 1, limit: 1 });
    if (event?.type === 'CaseVersionSaved' && event.data.source) parseIds.add(event.data.source.parseId);
  }
  const sources = new Map<string, KeptSource>();
  for (const id of parseIds) {
    const { kind, name, finished, erased } = (await streams.state(parseState, parseStream(workspace, id)))!;
    if (!finished?.source || erased) continue;
    sources.set(finished.source.sha256, finished.source);
    if (kind === 'VIDEO') continue;
    // The document may be older than a secret whose value it holds.
    const parts = await Promise.all(finished.source.parts.map((part) => blobs.get(workspace, part)));
    const secret = await scrubber.secretIn(workspace, Buffer.concat(parts.flatMap((part) => part ?? [])));
    if (secret !== null)
      throw new Refusal(
        'CONFLICT',
        `${name} holds the value of the secret ${secret}. Erase it first: testimony parses erase ${id}`,
      );
  }
  return [...sources.values()];
}
