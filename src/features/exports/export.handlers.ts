import { Command, CommandHandler, Query, QueryHandler } from '@nestjs/cqrs';
import { ExportRow, exportsProjection, type ExportSummary, exportSummaryOf } from '../../../projections/exports.js';
import type { Principal } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/common/refusal.js';
import { exported, exportStream } from '../../domain/evidence/export-events.js';
import { rehearse } from '../../evidence/export/bundle-files.js';
import { type Page, type PageArgs, pageOfRows } from '../api/connection.js';
import { narrow } from '../api/narrow.js';
import { checkedId, newId } from '../platform/ids.js';
import { Platform } from '../platform/platform.js';
import { UsesPlatform } from '../platform/uses-platform.js';
import { Sealer } from '../sealing/sealer.js';
import { Scrubber } from '../secrets/scrubber.js';
import { Bundles } from './bundles.js';
import type { EvidenceExportInput } from './export.types.js';
import { planExport } from './plan-export.js';
import { planSources } from './plan-sources.js';

export class ExportEvidence extends Command<ExportSummary> {
  constructor(
    readonly caller: Principal,
    readonly input: EvidenceExportInput,
  ) {
    super();
  }
}

@CommandHandler(ExportEvidence)
class ExportEvidenceHandler {
  constructor(
    private readonly platform: Platform,
    private readonly sealer: Sealer,
    private readonly bundles: Bundles,
    private readonly scrubber: Scrubber,
  ) {}

  async execute({ caller, input }: ExportEvidence): Promise<ExportSummary> {
    const { workspace, memberId } = caller;
    const id = newId(caller, 'export', input.idempotencyKey);
    const event = await this.platform.streams.decide(
      exported,
      exportStream(workspace, id),
      memberId,
      async (earlier) => {
        const plan = await planExport(this.platform, this.sealer, workspace, input);
        if (input.withSources) plan.sources = await planSources(this.platform, this.scrubber, workspace, plan);
        if (!earlier) {
          await rehearse(await this.bundles.filesOf(workspace, id, plan));
          return [{ type: 'BundleExported' as const, data: plan }];
        }
        // Handing back the earlier bundle must not disclose what this request withholds.
        const asked = ({ subject, since, withheld, sources }: typeof plan): string =>
          JSON.stringify([subject, since, withheld, sources]);
        if (asked(earlier.data) === asked(plan)) return [];
        throw new Refusal('CONFLICT', `This idempotency key already made another export, ${id}. Use a new key.`);
      },
    );
    return exportSummaryOf(event!);
  }
}

export class ListExports extends Query<Page<ExportSummary>> {
  constructor(
    readonly workspace: string,
    readonly runId: string | null,
    readonly page: PageArgs,
  ) {
    super();
  }
}

@QueryHandler(ListExports)
class ListExportsHandler extends UsesPlatform {
  async execute({ workspace, runId, page }: ListExports): Promise<Page<ExportSummary>> {
    const db = await this.platform.projector.read(exportsProjection);
    const filter = { runId: runId && checkedId('run', runId) };
    const query = narrow(db.createQueryBuilder(ExportRow, 'item'), workspace, filter, {
      runId: ':runId = any(item.runIds)',
    });
    const newest = { name: 'NEWEST', key: '"item"."time"', direction: 'DESC' } as const;
    return (await pageOfRows(query, newest, page, this.platform.config.limits.listPage)).map(({ summary }) => summary);
  }
}

export const EXPORT_HANDLERS = [ExportEvidenceHandler, ListExportsHandler];
