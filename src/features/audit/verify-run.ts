import { Query, QueryHandler } from '@nestjs/cqrs';
import { runStream } from '../../domain/runs/run-events.js';
import { checkedId, notFound } from '../platform/ids.js';
import { Platform } from '../platform/platform.js';
import { Sealer } from '../sealing/sealer.js';
import type { RunVerificationType } from './audit.types.js';
import { checkBlobs } from './check-runs.js';
import { Findings } from './findings.js';

export class VerifyRun extends Query<RunVerificationType> {
  constructor(
    readonly workspace: string,
    readonly id: string,
  ) {
    super();
  }
}

@QueryHandler(VerifyRun)
export class VerifyRunHandler {
  constructor(
    private readonly platform: Platform,
    private readonly sealer: Sealer,
  ) {}

  async execute({ workspace, id }: VerifyRun): Promise<RunVerificationType> {
    const ref = runStream(workspace, checkedId('run', id));
    const findings = new Findings();
    await findings.noting(this.sealer.seal());
    const look = this.sealer.inspect(workspace, async (sealed) => (await sealed.heads([ref.stream])).get(ref.stream));
    const head = await findings.noting(look);
    // Read after the seal, so that a run that goes on meanwhile has only more.
    const events = await findings.noting(this.platform.log.read(ref));
    if (events?.length === 0 && head === undefined) throw notFound('run', id);
    if (events && head !== null && (!head || events[head.seq - 1]?.hash !== head.hash))
      findings.add(`The events of run ${id} are not those that were sealed.`);
    if (events?.length && !events.some(({ type }) => type === 'BlobsErased'))
      await checkBlobs(this.platform, events, findings);
    const { problems, counts } = findings;
    return { verified: problems.length === 0, problems, events: head?.seq ?? 0, blobs: counts.blobs };
  }
}
