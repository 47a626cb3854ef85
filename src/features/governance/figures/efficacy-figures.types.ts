import { Float, ObjectType } from '@nestjs/graphql';
import { kappa } from '../../../domain/governance/statistics.js';
import { OverrideReason } from '../../../domain/runs/run-events.js';
import { Has, MayHave } from '../../api/fields.js';
import { OverrideReasonEnum } from '../../runs/run.enums.js';
import { RateType, type Tallies, TallyType } from './tally.types.js';
import { BANDS, WaitTallyType } from './waits.types.js';

@ObjectType('RunsApart', {
  description: "Ended runs whose outcome is no model's verdict. Each is in the first that fits.",
})
class ApartType {
  @Has(() => TallyType, 'Another agent reported them.') reported!: TallyType;
  @Has(() => TallyType, 'A person stopped them.') stopped!: TallyType;
  @Has(() => TallyType, 'They ended in a platform error.') platformError!: TallyType;
  @Has(() => TallyType, "No model replied in them, but they repeated a model's earlier actions.") recorded!: TallyType;
  @Has(() => TallyType, 'No model had any part in them.') direct!: TallyType;
}

@ObjectType('ReasonTally', { description: 'The overridden runs whose latest override gave one reason.' })
class ReasonTallyType {
  @Has(() => OverrideReasonEnum, 'The reason.') reason!: string;
  @Has(() => TallyType, 'The runs.') runs!: TallyType;
}

@ObjectType('EfficacyFigures', { description: 'How far people agreed with the verdicts in which a model took part.' })
export class EfficacyFiguresType {
  @Has(() => TallyType, 'The runs that count: reviewed, quickly approved, approved in a batch or unreviewed.')
  counted!: TallyType;
  @Has(() => ApartType, 'The ended runs that do not count.') apart!: ApartType;
  @Has(() => TallyType, 'Counted runs that nobody has signed off. They are no agreement.') unreviewed!: TallyType;
  @Has(
    () => TallyType,
    "Counted runs that were only approved within 10 seconds of their ending, or of the reviewer's sign-off of another run. They are no agreement.",
  )
  quicklyApproved!: TallyType;
  @Has(
    () => TallyType,
    "Counted runs that were approved with their suite's in one act, and not reviewed singly. They are no agreement.",
  )
  approvedInBatch!: TallyType;
  @Has(() => RateType, 'The reviewed among the counted. Quick approvals and batches are not reviews.')
  reviewRate!: RateType;
  @Has(() => RateType, 'Among the reviewed, those whose verdict or failure type a person changed.')
  overrideRate!: RateType;
  @Has(() => RateType, 'Among the reviewed passes, those that finally failed.') falsePassRate!: RateType;
  @Has(() => RateType, 'Among the reviewed fails, those that finally passed.') falseFailRate!: RateType;
  @MayHave(() => Float, "Cohen's kappa of the reviewed runs. Null with none, or when all said the one same verdict.")
  kappa!: number | null;
  @Has(() => [ReasonTallyType], 'Every reason. They add up to the overridden runs.')
  overrideReasons!: ReasonTallyType[];
  @MayHave(() => Float, "From a reviewed run's ending to its first sign-off.") meanTimeToReviewMs!: number | null;
  @Has(() => [WaitTallyType], 'The reviewed runs, by that time.') timeToReview!: WaitTallyType[];
  @Has(() => RateType, 'Among counted runs with a gate decision, those in which it called for the planner.')
  gateEscalationRate!: RateType;
  @Has(() => Float, "The gate's decisions in counted runs.") gateDecisions!: number;
  @Has(() => Float, 'Those of them that called for the planner.') gateEscalations!: number;
  @Has(() => RateType, 'Among the counted, those in which a person answered the agent or paused it.')
  interventionRate!: RateType;
}

export function efficacyFiguresOf(tallies: Tallies): EfficacyFiguresType {
  return {
    counted: tallies.of('counted'),
    get apart() {
      return {
        reported: tallies.of('apart:reported'),
        stopped: tallies.of('apart:stopped'),
        platformError: tallies.of('apart:platformError'),
        recorded: tallies.of('apart:recorded'),
        direct: tallies.of('apart:direct'),
      };
    },
    unreviewed: tallies.of('unreviewed'),
    quicklyApproved: tallies.of('quick'),
    approvedInBatch: tallies.of('batch'),
    reviewRate: tallies.rate('reviewed', 'counted'),
    overrideRate: tallies.rate('overridden', 'reviewed'),
    falsePassRate: tallies.rate('false:PASS', 'reviewed:PASS'),
    falseFailRate: tallies.rate('false:FAIL', 'reviewed:FAIL'),
    kappa: kappa({
      passes: tallies.count('reviewed:PASS'),
      fails: tallies.count('reviewed:FAIL'),
      falsePasses: tallies.count('false:PASS'),
      falseFails: tallies.count('false:FAIL'),
    }),
    get overrideReasons() {
      return OverrideReason.options.map((reason) => ({ reason, runs: tallies.of(`reason:${reason}`) }));
    },
    meanTimeToReviewMs: tallies.mean('waitMs', 'reviewed'),
    get timeToReview() {
      return BANDS.map((band) => ({ band, runs: tallies.of(`wait:${band}`) }));
    },
    gateEscalationRate: tallies.rate('escalated', 'gated'),
    gateDecisions: tallies.count('gateDecisions'),
    gateEscalations: tallies.count('gateEscalations'),
    interventionRate: tallies.rate('steppedIn', 'counted'),
  };
}
