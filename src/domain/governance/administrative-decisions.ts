import { FILE_NAMES } from '../evidence/download-events.js';
import type { Connection } from '../settings/settings-events.js';
import { ACCESS_TELLERS } from './access-decisions.js';
import { changing, stating, type State, type Tellers } from './decisions.js';
import { WORKER_TELLERS } from './worker-decisions.js';

/** Where the vault keeps a value is not the reader's business. */
function shown(connection: Connection | null): State {
  if (!connection) return null;
  const { keyReference, ...rest } = connection;
  return { ...rest, hasKey: keyReference !== null };
}

/** Each names the fields that it shows, or passes on settings: no token's hash or vault reference gets through. */
export const ADMINISTRATIVE_TELLERS: Tellers = {
  ...ACCESS_TELLERS,
  ...WORKER_TELLERS,

  ConnectionChanged({ data: { before, after } }) {
    const act = before ? (after ? 'Changed' : 'Removed') : 'Added';
    const key = before && after && before.keyReference !== after.keyReference ? ' Its key was replaced.' : '';
    const text = `${act} the connection ${(after ?? before)!.name}.${key}`;
    return stating('SETTINGS', text, { before: shown(before), after: shown(after) });
  },
  PipelineChanged: ({ data }) => stating('SETTINGS', 'Changed the pipeline of models.', data),
  LimitsChanged: ({ data }) => stating('SETTINGS', 'Changed the limits of runs.', data),
  BudgetChanged: ({ data }) => stating('SETTINGS', 'Changed the monthly budget.', data),
  IndependentReviewChanged: ({ data: { before, after } }) =>
    stating('SETTINGS', `${after ? 'Required' : 'No longer required'} that a run's reviewer is not its starter.`, {
      before: { independentReview: before },
      after: { independentReview: after },
    }),
  ChangeDefined: ({ data: { reference, before, after } }) =>
    stating('SETTINGS', `Said what the change ${reference} requires.`, { before, after }),
  WebhookAdded: ({ data: { webhookId, name, origin, topics } }) =>
    changing('SETTINGS', webhookId, `Added a webhook to ${origin}.`, { webhookId, name, origin, topics }),
  WebhookSecretRotated: ({ data }) => stating('SETTINGS', `Rotated the secret of the webhook ${data.webhookId}.`),
  WebhookRemoved: ({ data }) => changing('SETTINGS', data.webhookId, 'Removed a webhook.', null),
  PriceChanged: ({ data: { connection, model, before, after } }) =>
    stating('SETTINGS', `Changed the price of ${connection}:${model}.`, { before, after }),
  SweepApproved: ({ data: { models, notes } }) =>
    stating('SETTINGS', `Approved the models that a sweep recommends. ${notes ?? ''}`.trim(), { after: models }),
  KnowledgeSaved: ({ data }) =>
    changing('SETTINGS', 'knowledge', `Saved version ${data.version} of the knowledge.`, data.text),

  EnvironmentSet: ({ data }) =>
    changing('ENVIRONMENT', data.name.toLowerCase(), `Set the environment ${data.name}.`, data),
  EnvironmentDeleted: ({ data }) =>
    changing('ENVIRONMENT', data.name.toLowerCase(), `Deleted the environment ${data.name}.`, null),

  SecretSet: ({ data: { name, kind, origins, programs } }) =>
    changing('SECRET', name, `Set the value of the secret ${name}.`, {
      name,
      kind,
      origins,
      ...(programs && { programs }),
    }),
  SecretDeleted: ({ data }) => changing('SECRET', data.name, `Deleted the secret ${data.name}.`, null),

  BundleExported: ({ data: { subject, runs } }) =>
    stating('EXPORT', `Exported the evidence of ${runs.length} ${runs.length === 1 ? 'run' : 'runs'}.`, {
      after: subject,
    }),
  FileDownloaded: ({ data }) => stating('EXPORT', `Downloaded ${FILE_NAMES[data.file]}.`, { after: data.of }),

  RetentionPeriodSet: ({ data }) => changing('RETENTION', 'period', 'Set the retention period.', data),
  ParseErased: ({ data }) => stating('RETENTION', `Erased the source ${data.name}.`),
  LegalHoldPlaced: ({ data }) => changing('RETENTION', data.holdId, `Placed a legal hold: ${data.reason}`, data),
  LegalHoldReleased: ({ data }) => changing('RETENTION', data.holdId, `Released a legal hold: ${data.reason}`, null),

  SigningKeyAdopted: ({ data: { publicKey, reason } }) =>
    changing('KEY', 'signing', reason ? `Adopted a new signing key: ${reason}` : 'Adopted the first signing key.', {
      publicKey,
    }),
  RecordRestored: ({ data: { backupId, takenAt } }) =>
    stating('RESTORE', `Restored the backup of ${takenAt}. What was recorded after that may be lost.`, {
      after: { backupId, takenAt },
    }),
  RecordKeyRecovered: ({ data: { keyId, lostKeyIds, reason, unsealedAccepted } }) =>
    stating('KEY', `Recovered from the loss of the record's key: ${reason}`, {
      before: { keyIds: lostKeyIds },
      after: { keyId, unsealedAccepted },
    }),
};
