import { RunRow } from '../../../projections/run-rows.js';
import { runsProjection } from '../../../projections/runs.js';
import type { RunSetup } from '../../domain/runs/run-setup.js';
import type { Platform } from '../platform/platform.js';

const MOST_RUNS = 25;

/** The runs worth reading for recordings of a case version. Whether one may be used is decided from its events. */
export async function runsWithRecordings(
  { projector }: Platform,
  workspace: string,
  { id, version }: RunSetup['case'],
): Promise<Pick<RunSetup, 'recordedIn'>> {
  const db = await projector.read(runsProjection);
  const runs = await db.find(RunRow, {
    select: { id: true },
    where: { workspace, caseId: id, recordsVersion: version, origin: 'OBSERVED', damaged: false },
    order: { startedAt: 'DESC' },
    take: MOST_RUNS,
  });
  return runs.length > 0 ? { recordedIn: runs.map((run) => run.id) } : {};
}
