import { Query, QueryHandler } from '@nestjs/cqrs';
import { validate } from 'uuid';
import { isErasure } from '../../domain/retention/retention.js';
import { runIdOf } from '../../domain/runs/run-events.js';
import { placeKey } from '../../evidence/bundle/format.js';
import { type Position, START } from '../../record/store/event-store.js';
import { Platform } from '../platform/platform.js';
import { Sealer } from '../sealing/sealer.js';
import { SigningKeys } from '../sealing/signing-keys.js';
import type { StoreVerificationType } from './audit.types.js';
import { checkReadModels } from './check-read-models.js';
import { checkBlobs, checkRun } from './check-runs.js';
import { checkTree } from './check-tree.js';
import { Findings } from './findings.js';

const PAGE = 2_000;

/** For each workspace, where its streams end in its tree. Null if the tree itself cannot be trusted. */
type SealedEnds = Map<string, ReadonlyMap<string, number> | null>;

export class VerifyStore extends Query<StoreVerificationType> {
  /** Null for all of them. */
  constructor(readonly workspace: string | null) {
    super();
  }
}

@QueryHandler(VerifyStore)
export class VerifyStoreHandler {
  constructor(
    private readonly platform: Platform,
    private readonly sealer: Sealer,
    private readonly keys: SigningKeys,
  ) {}

  async execute({ workspace: only }: VerifyStore): Promise<StoreVerificationType> {
    const findings = new Findings();
    const head = await this.platform.log.head();
    await findings.noting(this.sealer.seal());
    const ends: SealedEnds = new Map();
    for (const workspace of only ? [only] : await this.sealer.workspaces()) {
      const checked = this.sealer.inspect(workspace, async (sealed) =>
        checkTree(this.platform, sealed, await this.keys.verifiers(workspace), findings),
      );
      ends.set(workspace, await findings.noting(checked));
    }
    const runs = await this.checkLog(head, only, ends, findings);
    for (const [workspace, sealed] of ends) {
      if (!validate(workspace)) continue;
      findings.counts.workspaces += 1;
      for (const stream of sealed?.keys() ?? []) if (runIdOf({ workspace, stream })) runs.set(stream, workspace);
    }
    for (const [stream, workspace] of runs) await checkRun(this.platform, { workspace, stream }, findings);
    await checkReadModels(this.platform, only, findings);
    const { problems, counts } = findings;
    return { verified: problems.length === 0, problems, ...counts };
  }

  /** Every row up to `head` must be authentic, and sealed. Gives the workspace of each run's stream. */
  private async checkLog(
    head: Position,
    only: string | null,
    ends: SealedEnds,
    findings: Findings,
  ): Promise<Map<string, string>> {
    const { log } = this.platform;
    const runs = new Map<string, string>();
    const isWanted = ({ workspace }: { workspace: string }): boolean => workspace === (only ?? workspace);
    for (let position = START; position < head;) {
      // Positions grow by at least one for each event, so this reads little or nothing past the head.
      const page = await log.readAll(position, Math.min(PAGE, Number(head - position)));
      if (page.position === position) break;
      position = page.position;
      for (const row of page.damaged.filter(isWanted))
        findings.add(`The log's ${placeKey(row)} was forged or altered.`);
      for (const event of page.events.filter(isWanted)) {
        const sealed = ends.get(event.workspace);
        findings.counts.events += 1;
        if (
          sealed !== null &&
          event.seq > (sealed?.get(event.stream) ?? 0) &&
          !(await this.isSealedSince(event, findings))
        ) {
          findings.add(`The log's ${placeKey(event)} is authentic, but was never sealed.`);
        }
        if (runIdOf(event) !== null) runs.set(event.stream, event.workspace);
        else if (event.blobs.length > 0)
          await checkBlobs(this.platform, [event], findings, async () =>
            (await log.read(event, { after: event.seq })).some(({ type }) => isErasure(type)),
          );
      }
    }
    return runs;
  }

  /** For an event that came while the check was under way. */
  private async isSealedSince(
    { workspace, stream, seq }: { workspace: string; stream: string; seq: number },
    findings: Findings,
  ): Promise<boolean> {
    if (findings.isFull) return false;
    const look = this.sealer
      .seal()
      .then(() => this.sealer.inspect(workspace, async (sealed) => (await sealed.heads([stream])).get(stream)));
    return seq <= ((await findings.noting(look))?.seq ?? 0);
  }
}
