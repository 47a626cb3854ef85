import { hash } from 'node:crypto';
import { Column, Entity, Index, PrimaryColumn } from 'typeorm';
import { labelKey } from '../src/domain/changes/labels.js';
import type { DeviceKind } from '../src/domain/devices/device.js';
import { type Mark, modelOf, type Share, shareOf } from '../src/domain/governance/marks.js';
import { riskOf } from '../src/domain/governance/risk.js';
import type { RunSetup } from '../src/domain/runs/run-setup.js';
import { durationOf, progressOf, reviewStateOf, type RunSummary, standingOf } from '../src/domain/views/run-summary.js';
import type { StepView } from '../src/domain/views/step-views.js';
import { storable } from '../src/record/projections/projection.js';

export const RUNS_VERSION = 1;

/** The summary holds the run; the other columns are there to filter and sort by. */
@Entity(`runs_v${RUNS_VERSION}`)
@Index(['workspace', 'startedAt', 'id'])
@Index(['workspace', 'change'])
@Index(['workspace', 'caseId', 'startedAt'])
@Index(['workspace', 'worker', 'startedAt'], { where: 'worker is not null' })
@Index(['workspace', 'caseId', 'recordsVersion', 'startedAt'], { where: '"recordsVersion" is not null' })
@Index(['workspace', 'reviewState', 'startedAt'])
@Index(['startedAt'], { where: `state <> 'ENDED'` })
@Index(['workspace', 'queuePlace', 'id'], { where: `"reviewState" = 'PENDING'` })
@Index(['suiteId'], { where: '"suiteId" is not null' })
@Index(['changes'], { type: 'gin', where: `changes <> '{}'` })
export class RunRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspace!: string;
  /** How many run events the workspace had when this run last changed. A rebuild counts the same. */
  @Column('bigint') change!: string;
  @Column('uuid') caseId!: string;
  @Column('uuid', { nullable: true }) suiteId!: string | null;
  /** Its case's version, if it may give recordings of that or discredit some. */
  @Column('integer', { nullable: true }) recordsVersion!: number | null;
  @Column('text') title!: string;
  @Column('text', { array: true }) tags!: string[];
  @Column('text') state!: string;
  @Column('text', { nullable: true }) status!: string | null;
  @Column('text', { nullable: true }) verdict!: string | null;
  @Column('text', { nullable: true }) finalVerdict!: string | null;
  @Column('text', { nullable: true }) failureType!: string | null;
  @Column('text') reviewState!: string;
  @Column('timestamptz') startedAt!: Date;
  @Column('bigint', { nullable: true }) durationMs!: number | null;
  @Column('numeric', { nullable: true }) costUsd!: string | null;
  @Column('text') origin!: string;
  @Column('text') startedBy!: string;
  @Column('text', { nullable: true }) device!: DeviceKind | null;
  /** The name or label that it asked for, and the name of the last worker that it was given to. */
  @Column('text', { nullable: true }) wantedWorker!: string | null;
  @Column('text', { nullable: true }) worker!: string | null;
  @Column('text', { nullable: true }) environment!: string | null;
  @Column('text', { nullable: true }) build!: string | null;
  @Column('text', { array: true }) changes!: string[];
  @Column('text', { nullable: true }) model!: string | null;
  @Column('text', { nullable: true }) promptVersion!: string | null;
  /** The riskiest first, and among equals the oldest. */
  @Column('double precision') queuePlace!: number;
  @Column('boolean') flipped!: boolean;
  @Column('boolean') considered!: boolean;
  @Column('text', { array: true }) marks!: Mark[];
  @Column('json') amounts!: Share['amounts'];
  @Column('numeric') pricedUsd!: string;
  @Column('boolean') damaged!: boolean;
  @Column('simple-json') summary!: RunSummary;
}

@Entity(`run_steps_v${RUNS_VERSION}`)
export class RunStepRow {
  @PrimaryColumn('uuid') runId!: string;
  @PrimaryColumn('text') id!: string;
  @Column('simple-json') view!: StepView;
}

export type KeptRun = Pick<RunRow, 'summary' | 'change' | 'damaged' | 'flipped' | 'considered'>;

const BEYOND_ANY_TIME = 1e13;
/** An entry of an index holds about 2,700 bytes, and normalising can lengthen a label many times over. */
const LONGEST_LABEL = 600;

/** A change, a build, an environment or a worker as its column has it. */
export function storedLabel(label: string | null | undefined): string | null {
  return label == null ? null : storable(labelKey(label).slice(0, LONGEST_LABEL));
}

/** Changes whenever the wording of a prompt does, or the workspace's knowledge, which is part of each. */
function promptVersionOf({ promptHashes, knowledgeVersion }: NonNullable<RunSetup['pipeline']>): string {
  return `${hash('sha256', JSON.stringify(Object.entries(promptHashes).sort())).slice(0, 8)}.${knowledgeVersion}`;
}

function bearsOnRecordings(run: RunSummary): boolean {
  const { setup, verdict, spendingByLayer } = run;
  if (setup.origin !== 'OBSERVED') return false;
  return standingOf(run).verdict === verdict
    ? verdict === 'PASS' && 'execution' in spendingByLayer
    : 'recordedIn' in setup;
}

export function rowOf({ summary, change, damaged, flipped, considered }: KeptRun): RunRow {
  const { id, workspace, setup, status, verdict, reviews } = summary;
  const share = shareOf(summary, { flipped, considered });
  const model = modelOf(summary);
  return {
    id,
    workspace,
    change,
    caseId: setup.case.id,
    suiteId: setup.suite?.id ?? null,
    recordsVersion: bearsOnRecordings(summary) ? setup.case.version : null,
    title: setup.case.title,
    tags: setup.case.tags,
    state: progressOf(summary),
    status,
    verdict,
    finalVerdict: reviews.at(-1)?.verdict ?? null,
    failureType: standingOf(summary).failureType,
    reviewState: reviewStateOf(summary),
    startedAt: new Date(summary.startedAt),
    durationMs: durationOf(summary),
    costUsd: summary.spending.costUsd,
    origin: setup.origin,
    startedBy: summary.startedBy,
    device: setup.device,
    wantedWorker: storedLabel(setup.worker),
    worker: storedLabel(summary.worker?.name),
    environment: storedLabel(setup.environment),
    build: storedLabel(setup.build),
    changes: summary.changes.map((reference) => storedLabel(reference)!),
    model: model && storable(model),
    promptVersion: model && promptVersionOf(setup.pipeline!),
    queuePlace: Date.parse(summary.startedAt) - riskOf(summary) * BEYOND_ANY_TIME,
    flipped,
    considered,
    ...share,
    marks: share.marks.map(storable) as Mark[],
    damaged,
    summary,
  };
}
