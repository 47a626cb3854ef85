import { Float, ID, ObjectType } from '@nestjs/graphql';
import { WAIT_BANDS } from '../../../domain/governance/marks.js';
import { DateTime, Has, MayHave } from '../../api/fields.js';
import { runsMatching } from '../../runs/run-filter.js';
import { ParsingCostType } from './parsing.js';
import { BucketFields, BucketSizeEnum, type Period } from './period.js';
import { runFiguresOf, RunFiguresType } from './run-figures.types.js';
import { TallyType } from './tally.types.js';
import { BANDS, WaitTallyType } from './waits.types.js';

const FLAKY_CASES_SHOWN = 20;

@ObjectType('DashboardBucket', { description: 'The runs that started in one step of a series.' })
class DashboardBucketType extends BucketFields {
  @Has(() => RunFiguresType, 'Their figures.') figures!: RunFiguresType;
}

@ObjectType('ReviewBacklog', { description: 'The runs whose verdicts wait for a person.' })
class BacklogType {
  @Has(() => TallyType, 'All of them.') runs!: TallyType;
  @MayHave(() => DateTime, 'When the oldest started.') oldestStartedAt!: string | null;
  @Has(() => [WaitTallyType], 'By the time from their start to the last quarter-hour.') byAge!: WaitTallyType[];
}

@ObjectType('FlakyCase', { description: 'A case whose runs disagree though nothing was changed.' })
class FlakyCaseType {
  @Has(() => ID, 'The case.') caseId!: string;
  @Has(() => String, 'The title of its latest run.') title!: string;
  @Has(() => TallyType, 'Its runs that contradicted the one before, on the same version, build and environment.')
  flips!: TallyType;
}

@ObjectType('BudgetUse', { description: "The whole workspace's spending in this calendar month in UTC." })
export class BudgetUseType {
  @MayHave(() => String, 'The monthly budget in US dollars.') limitUsd!: string | null;
  @Has(() => String, 'US dollars, on all calls that had a price, those of unfinished runs too.') spentUsd!: string;
  @MayHave(() => Float, 'The share of the budget that is spent. Null with no budget.') used!: number | null;
}

/** Each part is worked out when it is asked for. */
@ObjectType('Dashboard', { description: "The figures of a period's runs. Runs of a model sweep are in none." })
export class Dashboard {
  constructor(
    private readonly period: Period,
    private readonly readBudget: () => Promise<BudgetUseType>,
    private readonly readParsing: () => Promise<ParsingCostType>,
  ) {}

  @Has(() => RunFiguresType, 'Of the whole period.')
  get total(): Promise<RunFiguresType> {
    return this.period.tallies().then(runFiguresOf);
  }

  @Has(() => BucketSizeEnum, 'The step of `series`.')
  get bucket(): string {
    return this.period.bucket;
  }

  @Has(() => [DashboardBucketType], 'Over time, oldest first, empty buckets included.')
  get series(): Promise<DashboardBucketType[]> {
    return this.period.series(runFiguresOf);
  }

  @Has(() => BacklogType, "The period's runs that nobody has signed off.")
  get backlog(): Promise<BacklogType> {
    return backlogOf(this.period);
  }

  @Has(() => [FlakyCaseType], `The ${FLAKY_CASES_SHOWN} cases that flipped most often.`)
  get flakyCases(): Promise<FlakyCaseType[]> {
    return flakyCasesOf(this.period);
  }

  @Has(() => ParsingCostType, "It is part of no run's cost. Of the filter, only `from` and `to` apply to it.")
  get parsing(): Promise<ParsingCostType> {
    return this.readParsing();
  }

  @Has(() => BudgetUseType, 'The filter does not apply to it.')
  get budget(): Promise<BudgetUseType> {
    return this.readBudget();
  }
}

async function backlogOf(period: Period): Promise<BacklogType> {
  const { db, workspace, filter } = period;
  const [tallies, byAge] = await Promise.all([period.tallies(), period.byAge(Object.values(WAIT_BANDS))]);
  const runs = tallies.of('pending');
  const oldest = await runsMatching(db, workspace, { ...filter, figure: 'pending' })
    .andWhere(`item.reviewState = 'PENDING'`)
    // A change's runs lie close together, so walking the index of times would first pass all that are older.
    .select(filter.change == null ? 'min(item.startedAt)' : `min(item.startedAt + interval '0')`, 'startedAt')
    .getRawOne<{ startedAt: Date | null }>();
  return {
    runs,
    oldestStartedAt: oldest?.startedAt?.toISOString() ?? null,
    byAge: BANDS.map((band, index) => ({ band, runs: byAge[index]!.of('pending') })),
  };
}

async function flakyCasesOf({ db, workspace, filter, whole }: Period): Promise<FlakyCaseType[]> {
  const flakiest = Object.entries((await whole).breakdown.flipsByCase)
    .sort(([a, ofA], [b, ofB]) => ofB - ofA || (a < b ? -1 : 1))
    .slice(0, FLAKY_CASES_SHOWN);
  const [latestTitle, parameters] = runsMatching(db, workspace, {})
    .andWhere('item.caseId = wanted')
    .select('item.title', 'title')
    .orderBy('item.startedAt', 'DESC')
    .limit(1)
    .getQueryAndParameters() as [string, unknown[]];
  const titles = await db.query<{ title: string }[]>(
    `select (${latestTitle}) as title from unnest($2::uuid[]) wanted`,
    [...parameters, flakiest.map(([caseId]) => caseId)],
  );
  return flakiest.map(([caseId, count], index) => ({
    caseId,
    title: titles[index]!.title,
    flips: { count, filter: { ...filter, caseId, figure: 'flipped' } },
  }));
}
