import { ID, InputType } from '@nestjs/graphql';
import type { EntityManager, SelectQueryBuilder } from 'typeorm';
import { RunRow, storedLabel } from '../../../projections/run-rows.js';
import { DateTime, MayHave } from '../api/fields.js';
import { narrow, TITLE_HOLDS } from '../api/narrow.js';
import { checkedId } from '../platform/ids.js';
import { FindingKindEnum } from './finding.types.js';
import { FailureTypeEnum, OriginEnum, ReviewStateEnum, StatusEnum, VerdictEnum } from './run.enums.js';

@InputType({ description: 'Which runs a figure is about. All that is given must hold.' })
export class FigureFilter {
  @MayHave(() => DateTime, 'Started at or after.') from?: string | null;
  @MayHave(() => DateTime, 'Started before.') to?: string | null;
  @MayHave(() => ID, 'Runs of this case.') caseId?: string | null;
  @MayHave(() => ID, 'Runs of this suite.') suiteId?: string | null;
  @MayHave(() => String, 'A tag of the case.') tag?: string | null;
  @MayHave(() => String, "Of an ended run: its agent's model, else the one that judged it.") model?: string | null;
  @MayHave(() => String, 'Of an ended run: its prompts, as `aiEfficacy` names them.') promptVersion?: string | null;
  @MayHave(() => String, 'The reference of a change that it is for.') change?: string | null;
  @MayHave(() => String, 'The build that it tested.') build?: string | null;
  @MayHave(() => String, 'The environment that it ran against.') environment?: string | null;
  @MayHave(() => String, 'The name of the worker that it was last given to.') worker?: string | null;
  @MayHave(() => OriginEnum, 'How it came into the record.') origin?: string | null;
}

@InputType({ description: 'Narrows a list of runs. All that is given must hold.' })
export class RunFilter extends FigureFilter {
  @MayHave(() => String, 'Part of the title, in any letter case.') search?: string | null;
  @MayHave(() => Boolean, 'Whether it has ended.') ended?: boolean | null;
  @MayHave(() => [StatusEnum], 'One of these statuses.') status?: string[] | null;
  @MayHave(() => VerdictEnum, "The AI's verdict.") verdict?: string | null;
  @MayHave(() => VerdictEnum, 'The verdict of the latest review.') finalVerdict?: string | null;
  @MayHave(() => [FailureTypeEnum], 'The failure type that stands is one of these.') failureType?: string[] | null;
  @MayHave(() => [ReviewStateEnum], 'Its sign-off is in one of these states.') reviewState?: string[] | null;
  @MayHave(() => FindingKindEnum, 'It has ended, with a finding of this kind.') finding?: string | null;
  @MayHave(() => String, 'It counts towards this figure. Take it from the `filter` of a `Tally`.') figure?:
    string | null;
}

const CONDITIONS: Record<keyof RunFilter, string> = {
  caseId: 'item.caseId = :caseId',
  suiteId: 'item.suiteId = :suiteId',
  search: TITLE_HOLDS,
  tag: ':tag = any(item.tags)',
  ended: `(item.state = 'ENDED') = :ended`,
  status: 'item.status = any(:status)',
  verdict: 'item.verdict = :verdict',
  finalVerdict: 'item.finalVerdict = :finalVerdict',
  failureType: 'item.failureType = any(:failureType)',
  reviewState: 'item.reviewState = any(:reviewState)',
  from: 'item.startedAt >= :from',
  to: 'item.startedAt < :to',
  model: 'item.model = :model',
  promptVersion: 'item.promptVersion = :promptVersion',
  change: `item.changes <> '{}' and item.changes @> array[cast(:change as text)]`,
  build: 'item.build = :build',
  environment: 'item.environment = :environment',
  worker: 'item.worker = :worker',
  origin: 'item.origin = :origin',
  finding: `'finding:' || :finding = any(item.marks)`,
  figure: ':figure = any(item.marks)',
};

/** Labels match in any letter case. */
export function asStored(filter: RunFilter): RunFilter {
  const { caseId, change, build, environment, worker } = filter;
  return {
    ...filter,
    caseId: caseId == null ? null : checkedId('case', caseId),
    change: storedLabel(change),
    build: storedLabel(build),
    environment: storedLabel(environment),
    worker: storedLabel(worker),
  };
}

/** The one filter behind every list of runs and every figure. The query's alias is `item`. */
export function runsMatching(db: EntityManager, workspace: string, filter: RunFilter): SelectQueryBuilder<RunRow> {
  if (filter.suiteId != null) checkedId('suite', filter.suiteId);
  return narrow(db.createQueryBuilder(RunRow, 'item'), workspace, asStored(filter), CONDITIONS);
}
