import { Float, ObjectType } from '@nestjs/graphql';
import { FINDING_KINDS } from '../../../domain/findings/findings.js';
import type { View } from '../../../domain/governance/marks.js';
import { FailureType } from '../../../domain/runs/failure.js';
import { fromNanoUsd } from '../../../domain/views/repeats.js';
import { Has, MayHave } from '../../api/fields.js';
import { FindingKindEnum } from '../../runs/finding.types.js';
import { FailureTypeEnum } from '../../runs/run.enums.js';
import { SavingsType } from '../../runs/savings.types.js';
import { RateType, type Tallies, TallyType } from './tally.types.js';

@ObjectType('SubTypeTally', { description: 'The failures of one sub-type.' })
class SubTypeTallyType {
  @MayHave(() => String, 'Null for those with none, or whose type a reviewer chose.') subType!: string | null;
  @Has(() => TallyType, 'The runs.') runs!: TallyType;
}

@ObjectType('FailureTally', { description: 'The failures of one type.' })
class FailureTallyType {
  @Has(() => FailureTypeEnum, 'The type.') type!: FailureType;
  @Has(() => TallyType, 'The runs.') runs!: TallyType;
  @Has(() => [SubTypeTallyType], 'They add up to `runs`. The commonest is first.') subTypes!: SubTypeTallyType[];
}

@ObjectType('Outcomes', { description: 'How runs came out.' })
class OutcomesType {
  @Has(() => RateType, 'The passes among the runs that have a verdict.') passRate!: RateType;
  @Has(() => TallyType, 'The runs that did not pass.') failed!: TallyType;
  @Has(() => [FailureTallyType], 'Every type of failure. They add up to `failed`.') failures!: FailureTallyType[];
}

@ObjectType('FindingTally', { description: 'The ended runs with a finding of one kind.' })
class FindingTallyType {
  @Has(() => FindingKindEnum, 'The kind.') kind!: string;
  @Has(() => TallyType, 'The runs.') runs!: TallyType;
}

@ObjectType('RunFigures', { description: 'What runs came to. Time, tokens and cost are those of the ended ones.' })
export class RunFiguresType {
  @Has(() => TallyType, 'All that started.') runs!: TallyType;
  @Has(() => TallyType, 'Those that have ended.') ended!: TallyType;
  @Has(() => TallyType, 'Those that another agent reported. Filter by `origin` to leave them out.')
  reported!: TallyType;
  @Has(() => OutcomesType, "By the runs' own verdicts, which no review changes.") ai!: OutcomesType;
  @Has(() => OutcomesType, "By the verdicts that stand: the latest review's, else the run's own.") final!: OutcomesType;
  @Has(() => TallyType, 'Those whose verdict waits for a person.') awaitingReview!: TallyType;
  @Has(() => TallyType, 'Those that ended with a finding.') withFindings!: TallyType;
  @Has(() => [FindingTallyType], 'Every kind of finding. A run can have several.') findings!: FindingTallyType[];
  @Has(() => Float, 'Their time together.') durationMs!: number;
  @MayHave(() => Float, 'Null when none has ended.') meanDurationMs!: number | null;
  @Has(() => Float, 'Their calls to models.') modelCalls!: number;
  @Has(() => Float, 'Their tokens, each counted once.') tokens!: number;
  @Has(() => String, 'US dollars, as an exact decimal, of the calls that had a price.') costUsd!: string;
  @Has(() => TallyType, 'Those with a call that had no price, and so is missing from `costUsd`.') unpriced!: TallyType;
  @Has(() => TallyType, 'Those in which a step was repeated from a recording.') repeated!: TallyType;
  @Has(() => SavingsType, 'The money and time that this saved.') saved!: SavingsType;
}

// Lists are getters, since a long series seldom asks for them.
function outcomesOf(tallies: Tallies, view: View): OutcomesType {
  return {
    passRate: tallies.rate(`${view}:PASS`, 'hasVerdict'),
    failed: tallies.of(`${view}:FAIL`),
    get failures() {
      return FailureType.options.map((type) => ({
        type,
        runs: tallies.of(`${view}:FAIL:${type}`),
        get subTypes() {
          return tallies
            .endingsOf(`${view}:FAIL:${type}:`)
            .map((subType) => ({ subType: subType || null, runs: tallies.of(`${view}:FAIL:${type}:${subType}`) }));
        },
      }));
    },
  };
}

export function runFiguresOf(tallies: Tallies): RunFiguresType {
  return {
    runs: tallies.of('run'),
    ended: tallies.of('ended'),
    reported: tallies.of('reported'),
    ai: outcomesOf(tallies, 'ai'),
    final: outcomesOf(tallies, 'final'),
    awaitingReview: tallies.of('pending'),
    withFindings: tallies.of('finding'),
    get findings() {
      return FINDING_KINDS.map((kind) => ({ kind, runs: tallies.of(`finding:${kind}`) }));
    },
    durationMs: tallies.count('durationMs'),
    meanDurationMs: tallies.mean('durationMs', 'ended'),
    modelCalls: tallies.count('modelCalls'),
    tokens: tallies.count('tokens'),
    costUsd: tallies.totals.pricedUsd,
    unpriced: tallies.of('unpriced'),
    repeated: tallies.of('repeated'),
    get saved() {
      return {
        steps: tallies.count('repeatedSteps'),
        handovers: tallies.count('handovers'),
        modelCalls: tallies.count('savedCalls'),
        costUsd: fromNanoUsd(tallies.count('savedNanoUsd')),
        durationMs: tallies.count('savedMs'),
      };
    },
  };
}
