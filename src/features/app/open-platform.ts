import { blobUsesProjection } from '../../../projections/blob-uses.js';
import { casesProjection } from '../../../projections/cases.js';
import { decisionsProjection } from '../../../projections/decisions.js';
import { changesProjection } from '../../../projections/changes.js';
import { exportsProjection } from '../../../projections/exports.js';
import { parsesProjection } from '../../../projections/parses.js';
import { runsProjection } from '../../../projections/runs.js';
import { secretUsesProjection } from '../../../projections/secret-uses.js';
import { suitesProjection } from '../../../projections/suites.js';
import { systemErrorsProjection } from '../../../projections/system-errors.js';
import { workersProjection } from '../../../projections/workers.js';
import { workflowsProjection } from '../../../projections/workflows.js';
import type { OpenRecord } from '../../record/open-record.js';
import { Projector } from '../../record/projections/projector.js';
import type { Config } from '../platform/config.js';
import { Platform, type ProcessKind } from '../platform/platform.js';

const PROJECTIONS = [
  runsProjection,
  suitesProjection,
  casesProjection,
  parsesProjection,
  exportsProjection,
  blobUsesProjection,
  systemErrorsProjection,
  workersProjection,
  secretUsesProjection,
  decisionsProjection,
  changesProjection,
  workflowsProjection,
];

/** A read model that is new in this release is built here, before anything can ask for it. */
export async function openPlatform(kind: ProcessKind, config: Config, record: OpenRecord): Promise<Platform> {
  const projector = await Projector.open(record.connection, record.log, PROJECTIONS, config.stallMs);
  projector.isPatient = kind === 'command';
  await projector.catchUp();
  return new Platform(kind, config, record, projector);
}
