import { eventually } from '../support/eventually.js';
import { mutate } from '../support/mutate.js';
import { newKey, pairedWorker } from '../support/workers.js';

export const ROLES = ['ADMIN', 'TESTER', 'REVIEWER', 'AUDITOR', 'INTEGRATOR'];
const ADMIN = ['ADMIN'];
const AUDITORS = ['ADMIN', 'AUDITOR'];
const TESTERS = ['ADMIN', 'TESTER'];
const STARTERS = ['ADMIN', 'TESTER', 'INTEGRATOR'];
const REVIEWERS = ['ADMIN', 'REVIEWER'];
const EXPORTERS = ['ADMIN', 'REVIEWER', 'AUDITOR', 'INTEGRATOR'];

const A_CASE = { title: 'Saved', steps: [{ action: 'Reload' }] };
const aCase = async ({ admin }) =>
  (
    await admin.ask('mutation ($input: CaseInput!) { caseSave(input: $input) { ... on Case { id } } }', {
      input: A_CASE,
    })
  ).id;
const A_PROMPT = { prompt: '1. Reload', idempotencyKey: 'once' };
async function aParse({ admin }) {
  const { id } = await mutate(admin, 'parseStart', A_PROMPT, 'Parse { id }');
  await eventually(
    async () => (await admin.ask(`{ parse(id: "${id}") { cases { nodes { title } } } }`)).cases.nodes[0].title,
  );
  return { id };
}
const review = ({ runId }) => ({ runId, recordHash: '0'.repeat(64) });
const placeHold = ({ admin }) =>
  admin.ask('mutation { legalHoldPlace(input: { reason: "Why" }) { ... on LegalHold { id } } }');
const A_SECRET = { name: 'spare', value: 'Spare-value-71' };
const AN_ENVIRONMENT = { name: 'spare', baseUrl: 'http://localhost:3000' };
const toDelete =
  (kind, type, input) =>
  async ({ asker }) => {
    await asker.ask(`mutation ($input: ${type}!) { ${kind}Set(input: $input) { __typename } }`, { input });
    return { name: input.name };
  };
const spareMember = async ({ admin }) =>
  (await admin.ask('{ members { nodes { id name } } }')).nodes.find(({ name }) => name === 'Spare').id;
async function earlierCheckpoint({ asker }) {
  const { size } = await asker.ask('{ checkpoint { size } }');
  await asker.ask('mutation { tokenCreate(input: { name: "New", role: TESTER }) { __typename } }');
  await asker.ask('{ checkpoint { size } }');
  return size;
}
const connectionTo = ({ pagesUrl }) => ({ name: 'local', provider: 'CHAT', baseUrl: pagesUrl });
async function savedConnection(own) {
  const input = connectionTo(own);
  await own.admin.ask('mutation ($input: ConnectionInput!) { connectionSave(input: $input) { __typename } }', {
    input,
  });
  return { name: input.name };
}
const aWebhook = async ({ admin, pagesUrl }) =>
  (await mutate(admin, 'webhookCreate', { url: pagesUrl }, 'WebhookSecret { webhook { id } }')).webhook;
async function aDelivery(own) {
  const { id } = await aWebhook(own);
  const run = await mutate(own.admin, 'reportOpen', { agent: 'Bot', title: 'Reported' }, 'Run { id }');
  await mutate(own.admin, 'reportFinish', { runId: run.id });
  const query = `{ webhookDeliveries(webhookId: "${id}") { nodes { id } } }`;
  return { deliveryId: await eventually(async () => (await own.admin.ask(query)).nodes[0].id) };
}

const A_PLAN = {
  kind: 'WORKFLOW',
  name: 'flow',
  file: 'flow.workflow.yaml',
  sourceHash: '0'.repeat(64),
  branches: 0,
  coveredBranches: 0,
  scenarios: [],
};
async function aSweepInput(own) {
  const model = `${(await savedConnection(own)).name}:priced`;
  await own.admin.ask(`mutation { priceSet(model: "${model}", price: { input: "1", output: "1" }) { __typename } }`);
  return { subject: 'WORKFLOW', name: 'flow', slots: [{ name: 'node' }], candidates: [model], tests: 1, capUsd: '1' };
}
const aSweep = async (own) => mutate(own.admin, 'sweepStart', await aSweepInput(own), 'ModelSweep { id }');
const aSuite = ({ admin, caseId }) => mutate(admin, 'suiteStart', { caseIds: [caseId], more: true }, 'Suite { id }');
async function anEndedSuite(own) {
  const { id } = await aSuite(own);
  await own.admin.ask(`mutation { suiteStop(id: "${id}") { __typename } }`);
  return { id };
}

/**
 * Who may use each operation of the API. A new one fails access.spec.ts until it has a line here.
 *
 * `args` gets the first workspace's `runId` (ended), `caseId`, `tokenId` and `admin` client, and as `asker` an admin
 * of the workspace that is about to ask. It may be async.
 * Another workspace must get NOT_FOUND for arguments that hold an id, unless the id only `filters` a list.
 * `people` refuses services, and `deployment` refuses every workspace but the first.
 */
// prettier-ignore
export const OPERATIONS = {
  viewer: { roles: ROLES },
  signInLinkCreate: { roles: ROLES },
  members: { roles: AUDITORS },
  tokens: { roles: AUDITORS },
  tokenCreate: { roles: ADMIN, args: () => ({ input: { name: 'New', role: 'TESTER' } }) },
  tokenRevoke: { roles: ADMIN, args: ({ tokenId }) => ({ id: tokenId }) },
  memberGrantRole: { roles: ADMIN, args: async (own) => ({ input: { memberId: await spareMember(own), role: 'AUDITOR' } }) },
  memberRevokeRole: { roles: ADMIN, args: async (own) => ({ input: { memberId: await spareMember(own), role: 'AUDITOR' } }) },
  memberDeactivate: { roles: ADMIN, args: async (own) => ({ id: await spareMember(own) }) },
  memberReactivate: { roles: ADMIN, args: async (own) => ({ id: await spareMember(own) }) },
  groupMappings: { roles: AUDITORS },
  groupMap: { roles: ADMIN, args: () => ({ input: { group: 'QA', role: 'TESTER' } }) },
  groupUnmap: { roles: ADMIN, args: () => ({ input: { group: 'QA', role: 'TESTER' } }) },
  workspaceRename: { roles: ADMIN, deployment: true, args: async ({ admin }) => ({ input: { ...(await admin.ask('{ viewer { workspace { id name } } }')).workspace } }) },
  workspaces: { roles: ADMIN, deployment: true },
  workspaceCreate: { roles: ADMIN, deployment: true, args: () => ({ input: { name: 'Third', adminName: 'Admin' } }) },
  projectionsRebuild: { roles: ADMIN, deployment: true },

  case: { roles: ROLES, args: ({ caseId }) => ({ id: caseId }) },
  cases: { roles: ROLES },
  caseVersions: { roles: ROLES, args: ({ caseId }) => ({ id: caseId }) },
  caseTags: { roles: ROLES },
  caseEdit: { roles: TESTERS, args: async (own) => ({ input: { id: await aCase(own), ...A_CASE } }) },
  caseTag: { roles: TESTERS, args: async (own) => ({ input: { id: await aCase(own), add: ['smoke'] } }) },
  caseArchive: { roles: TESTERS, args: async (own) => ({ id: await aCase(own) }) },
  caseRestore: { roles: TESTERS, args: async (own) => ({ id: await aCase(own) }) },
  parse: { roles: ROLES, args: aParse },
  parses: { roles: ROLES },
  parseUpdated: { roles: ROLES, args: aParse },
  parseStart: { roles: STARTERS, args: () => ({ input: A_PROMPT }) },
  parseCancel: { roles: STARTERS, args: aParse },
  parseErase: { roles: ADMIN, args: ({ admin }) => mutate(admin, 'parseStart', { prompt: '1. Reload' }, 'Parse { id }') },
  parseSave: { roles: TESTERS, args: aParse },
  caseSave: { roles: TESTERS, args: async (own) => ({ input: { ...A_CASE, parseId: (await aParse(own)).id } }) },
  caseSaveAll: { roles: TESTERS, args: async (own) => ({ input: { cases: [{ ...A_CASE, parseId: (await aParse(own)).id }] } }) },
  casePasswordsSettle: { roles: STARTERS, args: async (own) => ({ input: { cases: [{ ...A_CASE, parseId: (await aParse(own)).id }] } }) },
  caseImport: { roles: TESTERS, args: () => ({ input: { path: 'a.md', text: '# A\n\n1. Reload' } }) },

  run: { roles: ROLES, args: ({ runId }) => ({ id: runId }) },
  runs: { roles: ROLES, filters: true, args: ({ caseId }) => ({ filter: { caseId } }) },
  runChangesCursor: { roles: ROLES },
  runUpdated: { roles: ROLES, args: ({ runId }) => ({ id: runId }) },
  runsChanged: { roles: ROLES, args: () => ({ after: '0' }) },
  runStart: { roles: STARTERS, args: ({ caseId }) => ({ input: { caseId } }) },
  runStop: { roles: STARTERS, args: ({ runId }) => ({ id: runId }) },

  suite: { roles: ROLES, args: anEndedSuite },
  suites: { roles: ROLES },
  suiteUpdated: { roles: ROLES, args: anEndedSuite },
  suiteStart: { roles: STARTERS, args: ({ caseId }) => ({ input: { caseIds: [caseId], more: true } }) },
  suiteExtend: { roles: STARTERS, args: async (own) => ({ input: { suiteId: (await anEndedSuite(own)).id, offset: 1 } }) },
  suiteRerun: { roles: STARTERS, args: async (own) => ({ input: { suiteId: (await anEndedSuite(own)).id } }) },
  workflowPlan: { roles: ROLES, args: ({ admin }) => mutate(admin, 'workflowPlanRecord', A_PLAN, 'WorkflowPlan { id }') },
  workflowPlans: { roles: ROLES },
  workflowPlanRecord: { roles: STARTERS, args: async (own) => ({ input: { ...A_PLAN, suiteId: (await anEndedSuite(own)).id } }) },
  workflowDataCapture: { roles: STARTERS, args: ({ pagesUrl }) => ({ input: { workflow: 'flow', node: 'node', request: { method: 'GET', url: pagesUrl } } }) },
  workflowInputsPropose: { roles: STARTERS, args: () => ({ input: { workflow: 'flow', conditions: ['true'], model: 'none' } }) },
  runJudge: { roles: REVIEWERS, people: true, args: (own) => ({ input: { ...review(own), items: [] } }) },
  sweep: { roles: ROLES, args: aSweep },
  sweeps: { roles: ROLES },
  sweepStart: { roles: STARTERS, args: async (own) => ({ input: await aSweepInput(own) }) },
  sweepAdvance: { roles: STARTERS, args: aSweep },
  sweepApprove: { roles: REVIEWERS, people: true, args: async (own) => ({ input: { sweepId: (await aSweep(own)).id } }) },
  suiteStop: { roles: STARTERS, args: anEndedSuite },
  suiteApprove: { roles: REVIEWERS, people: true, args: async (own) => ({ input: { suiteId: (await anEndedSuite(own)).id, runs: [review(own)] } }) },

  runScreen: { roles: ROLES, args: ({ runId }) => ({ id: runId }) },
  workers: { roles: ROLES },
  worker: { roles: ROLES, args: async ({ admin }) => ({ id: await pairedWorker(admin) }) },
  workersChanged: { roles: ROLES, args: async ({ asker }) => void (await pairedWorker(asker)) },
  workerLabel: { roles: ADMIN, args: async ({ admin }) => ({ input: { id: await pairedWorker(admin), labels: ['lab'] } }) },
  workerRevoke: { roles: ADMIN, args: async ({ admin }) => ({ id: await pairedWorker(admin) }) },
  pairingKeys: { roles: AUDITORS },
  pairingKeyCreate: { roles: ADMIN, args: () => ({ input: {} }) },
  pairingKeyRevoke: { roles: ADMIN, args: async ({ admin }) => (await newKey(admin)).key },

  secrets: { roles: ROLES },
  secretIn: { roles: STARTERS, args: () => ({ text: 'Plain' }) },
  secretSet: { roles: ADMIN, args: () => ({ input: A_SECRET }) },
  secretDelete: { roles: ADMIN, args: toDelete('secret', 'SecretInput', A_SECRET) },
  environments: { roles: ROLES },
  environmentSet: { roles: ADMIN, args: () => ({ input: AN_ENVIRONMENT }) },
  environmentDelete: { roles: ADMIN, args: toDelete('environment', 'EnvironmentInput', AN_ENVIRONMENT) },
  runPause: { roles: STARTERS, args: ({ runId }) => ({ id: runId }) },
  runResume: { roles: STARTERS, args: ({ runId }) => ({ id: runId }) },
  runReply: { roles: TESTERS, people: true, args: ({ runId }) => ({ input: { runId, questionId: 'question-1' } }) },

  settings: { roles: ROLES },
  models: { roles: ROLES },
  knowledgeVersions: { roles: ROLES },
  knowledgeSave: { roles: ADMIN, args: () => ({ text: 'Claims are in euros.' }) },
  connectionSave: { roles: ADMIN, args: (own) => ({ input: connectionTo(own) }) },
  connectionTest: { roles: ADMIN, args: savedConnection },
  connectionRemove: { roles: ADMIN, args: savedConnection },
  pipelineSet: { roles: ADMIN, args: () => ({ input: {} }) },
  limitsSet: { roles: ADMIN, args: () => ({ input: { maxSteps: 20 } }) },
  budgetSet: { roles: ADMIN, args: () => ({ input: { monthlyUsd: '10' } }) },
  priceSet: { roles: ADMIN, args: async (own) => ({ model: `${(await savedConnection(own)).name}:any`, price: { input: '1', output: '1' } }) },
  systemErrors: { roles: AUDITORS },

  reportOpen: { roles: STARTERS, args: ({ caseId }) => ({ input: { agent: 'Bot', caseId } }) },
  reportAppend: { roles: STARTERS, args: ({ runId }) => ({ input: { runId, offset: 0, entries: [] } }) },
  reportFinish: { roles: STARTERS, args: ({ runId }) => ({ input: { runId } }) },

  changeDefine: { roles: STARTERS, args: ({ caseId }) => ({ input: { reference: 'CHG1', caseIds: [caseId] } }) },
  changeLink: { roles: STARTERS, args: ({ runId }) => ({ input: { reference: 'CHG1', runId } }) },
  change: { roles: ROLES, args: () => ({ reference: 'CHG1' }) },
  changes: { roles: ROLES },
  independentReviewSet: { roles: ADMIN, args: () => ({ required: false }) },

  webhookCreate: { roles: ADMIN, args: ({ pagesUrl }) => ({ input: { url: pagesUrl } }) },
  webhooks: { roles: AUDITORS },
  webhookRotateSecret: { roles: ADMIN, args: aWebhook },
  webhookRemove: { roles: ADMIN, args: aWebhook },
  webhookDeliveries: { roles: AUDITORS, args: async (own) => ({ webhookId: (await aWebhook(own)).id }) },
  webhookRedeliver: { roles: ADMIN, args: aDelivery },

  reviewQueue: { roles: ROLES, filters: true, args: ({ caseId }) => ({ filter: { caseId } }) },
  runApprove: { roles: REVIEWERS, people: true, args: (own) => ({ input: review(own) }) },
  runOverride: { roles: REVIEWERS, people: true, args: (own) => ({ input: { ...review(own), reason: 'OTHER', notes: 'Why' } }) },

  dashboard: { roles: ROLES, filters: true, args: ({ caseId }) => ({ filter: { caseId } }) },
  aiEfficacy: { roles: ROLES, filters: true, args: ({ caseId }) => ({ filter: { caseId } }) },
  auditSample: { roles: ROLES, filters: true, args: () => ({ seed: 'A', filter: { caseId: crypto.randomUUID() } }) },
  decisionHistory: { roles: ROLES, filters: true, args: ({ runId }) => ({ filter: { runId } }) },
  decisionHistoryCsvUrl: { roles: EXPORTERS, filters: true, args: ({ runId }) => ({ filter: { runId } }) },
  governanceReportUrl: { roles: EXPORTERS, filters: true, args: ({ caseId }) => ({ filter: { caseId } }) },

  checkpoint: { roles: ROLES },
  checkpoints: { roles: ROLES },
  restorations: { roles: ROLES },
  checkpointSigned: { roles: ROLES, args: async (own) => ({ after: await earlierCheckpoint(own) }) },
  inclusionProof: { roles: ROLES, args: ({ runId }) => ({ runId, seq: 1 }) },
  consistencyProof: { roles: ROLES, args: async (own) => ({ from: await earlierCheckpoint(own) }) },
  verifierKeys: { roles: ROLES },
  signingKeyRotate: { roles: ADMIN, deployment: true, args: () => ({ input: { reason: 'Why' } }) },
  evidenceExport: { roles: EXPORTERS, args: ({ runId }) => ({ input: { runId } }) },
  exports: { roles: AUDITORS, filters: true, args: ({ runId }) => ({ runId }) },
  runAt: { roles: ROLES, args: ({ runId }) => ({ id: runId, seq: 1 }) },
  runVerification: { roles: ROLES, args: ({ runId }) => ({ id: runId }) },
  runReplay: { roles: ROLES, args: ({ runId }) => ({ id: runId }) },
  storeVerification: { roles: AUDITORS },

  retention: { roles: AUDITORS },
  retentionSet: { roles: ADMIN, args: () => ({ input: { days: 365 } }) },
  retentionApply: { roles: ADMIN },
  runErase: { roles: ADMIN, args: ({ runId }) => ({ input: { runId, reason: 'Why' } }) },
  legalHoldPlace: { roles: ADMIN, args: ({ runId }) => ({ input: { runId, reason: 'Why' } }) },
  legalHoldRelease: { roles: ADMIN, args: async (own) => ({ input: { ...(await placeHold(own)), reason: 'Why' } }) },
  legalHolds: { roles: AUDITORS },
};
