import { Injectable } from '@nestjs/common';
import { type FindOptionsWhere } from 'typeorm';
import { WorkerRow, workersProjection } from '../../../projections/workers.js';
import { Refusal } from '../../domain/common/refusal.js';
import type { Placement } from '../../domain/runs/placement.js';
import { whyUnserved, type WorkerView } from '../../domain/workers/worker-view.js';
import { Platform } from '../platform/platform.js';
import { Leases } from './leases.js';

export const NO_DESKTOP_ON_SERVER = 'A server does not hand over its own desktop. Name a worker that offers one.';

/** The workers, and how they are, on whichever node each is connected. */
@Injectable()
export class WorkerDirectory {
  constructor(
    private readonly platform: Platform,
    private readonly leases: Leases,
  ) {}

  /** As the log has them. */
  async recorded(where: FindOptionsWhere<WorkerRow> | FindOptionsWhere<WorkerRow>[]): Promise<WorkerView[]> {
    const db = await this.platform.projector.read(workersProjection);
    return (await db.findBy(WorkerRow, where)).map(({ view }) => view);
  }

  /** Oldest first. A worker whose node has died is offline, even if no other node is there to record that. */
  async find(where: FindOptionsWhere<WorkerRow>): Promise<WorkerView[]> {
    const views = await this.recorded(where);
    const held = await this.leases.held(views.map(({ id }) => id));
    return views
      .map((view): WorkerView => (held.has(view.id) && !view.revokedAt ? view : { ...view, health: 'OFFLINE' }))
      .sort((a, b) => a.pairedAt.localeCompare(b.pairedAt) || a.id.localeCompare(b.id));
  }

  /** Refuses a run that could only wait. */
  async admit(workspace: string, { device, worker }: Placement): Promise<void> {
    if (worker !== undefined) {
      const refusal = whyUnserved(await this.find({ workspace }), { device, worker });
      if (refusal) throw refusal;
    } else if (device === 'desktop' && this.platform.kind === 'server')
      throw new Refusal('INVALID_INPUT', NO_DESKTOP_ON_SERVER);
  }
}
