import { ACCESS_EVENTS, DEPLOYMENT_EVENTS } from './access/access-events.js';
import { CASE_EVENTS } from './cases/case-events.js';
import { CHANGE_EVENTS } from './changes/change-events.js';
import { ENVIRONMENT_EVENTS } from './environments/environment-events.js';
import { DOWNLOAD_EVENTS } from './evidence/download-events.js';
import { EXPORT_EVENTS } from './evidence/export-events.js';
import { KEY_EVENTS } from './evidence/key-events.js';
import { PARSE_EVENTS, PIECE_EVENTS } from './parses/parse-events.js';
import { RETENTION_EVENTS } from './retention/retention.js';
import { RUN_EVENTS } from './runs/run-events.js';
import { SECRET_EVENTS } from './secrets/secret-events.js';
import { BUDGET_EVENTS } from './settings/budget.js';
import { SETTINGS_EVENTS } from './settings/settings-events.js';
import { SUITE_EVENTS } from './suites/suite-events.js';
import { SWEEP_EVENTS } from './sweeps/sweep-events.js';
import { WEBHOOK_EVENTS } from './webhooks/webhooks.js';
import { ROSTER_EVENTS, WORKER_EVENTS } from './workers/worker-events.js';
import { PLAN_EVENTS, PREPARATION_EVENTS } from './workflows/plan-events.js';

/** The payload schema of every type of event, by the kind of stream that holds it. */
export const EVENT_CATALOGUE = {
  deployment: DEPLOYMENT_EVENTS,
  access: ACCESS_EVENTS,
  case: CASE_EVENTS,
  parse: PARSE_EVENTS,
  piece: PIECE_EVENTS,
  run: RUN_EVENTS,
  suite: SUITE_EVENTS,
  change: CHANGE_EVENTS,
  plan: PLAN_EVENTS,
  preparation: PREPARATION_EVENTS,
  sweep: SWEEP_EVENTS,
  keys: KEY_EVENTS,
  export: EXPORT_EVENTS,
  download: DOWNLOAD_EVENTS,
  retention: RETENTION_EVENTS,
  settings: SETTINGS_EVENTS,
  budget: BUDGET_EVENTS,
  secrets: SECRET_EVENTS,
  webhooks: WEBHOOK_EVENTS,
  roster: ROSTER_EVENTS,
  worker: WORKER_EVENTS,
  environments: ENVIRONMENT_EVENTS,
};
