import { Float, ID, Int, ObjectType } from '@nestjs/graphql';
import { costOfSlots } from '../../domain/sweeps/next-trial.js';
import { type Placement, SweepOutcome, SweepSubject, TrialStage } from '../../domain/sweeps/sweep-events.js';
import type { Sweep, Trial } from '../../domain/sweeps/sweep.js';
import { DateTime, enumOf, Has, MayHave } from '../api/fields.js';

export const SweepSubjectEnum = enumOf('SweepSubject', 'Whose models a sweep compares.', SweepSubject.options, {
  WORKFLOW: "Those of a workflow's `llm` nodes.",
  PIPELINE: 'Those of the layers of the pipeline.',
});
const StageEnum = enumOf('TrialStage', 'Why a sweep makes a trial.', TrialStage.options, {
  CURRENT: 'The models as they are.',
  UNIFORM: 'One candidate in every slot.',
  SINGLE: 'The best so far, with another model in one slot.',
  CONFIRMATION: 'The best of each slot together, in new runs.',
});
const OutcomeEnum = enumOf('SweepOutcome', 'What a sweep came to.', SweepOutcome.options, {
  RECOMMENDED: 'Other models pass every run, and were confirmed together.',
  CURRENT_IS_BEST: 'The current models pass every run, and none that do are cheaper.',
  NONE_PASSED: 'No placement passed every run.',
  CAP_REACHED: 'The money ran out before a placement was confirmed.',
  INCOMPLETE: 'A trial was stopped, or not all of its runs could be made.',
});

@ObjectType('SweepSlot', { description: 'An `llm` node or a layer, whose model a sweep varies.' })
class SlotType {
  @Has(() => String, 'Its name.') name!: string;
  @MayHave(() => String, 'Its model when the sweep began, as `CONNECTION:MODEL`.') current!: string | null;
  @Has(() => [String], 'The models to try in it.') candidates!: readonly string[];
}

@ObjectType('SlotModel', { description: 'A model in a slot.' })
class SlotModelType {
  @Has(() => String, 'The node or layer.') slot!: string;
  @Has(() => String, 'As `CONNECTION:MODEL`.') model!: string;
}

@ObjectType('TrialSlot', { description: 'A model in a slot, and what it used over all runs of a trial.' })
class TrialSlotType extends SlotModelType {
  @Has(() => Int, 'Its calls.') calls!: number;
  @Has(() => String, 'US dollars, as an exact decimal.') costUsd!: string;
  @Has(() => Float, 'How long its calls took.') durationMs!: number;
}

@ObjectType('SweepTrial', {
  description: 'Every test, run as often as the sweep repeats them, with one placement of models.',
})
class TrialType {
  @Has(() => StageEnum, 'Why it is made.') stage!: string;
  @Has(() => [TrialSlotType], 'Its models.') slots!: TrialSlotType[];
  @Has(() => [ID], 'Its runs so far.') runIds!: readonly string[];
  @MayHave(() => Int, 'How many of them passed. Null until it is measured.') passed!: number | null;
  @MayHave(() => Boolean, 'Whether every run was made, to its end.') complete!: boolean | null;
  @MayHave(() => String, 'US dollars for the models in its slots, over all its runs.') costUsd!: string | null;
  @MayHave(() => Float, 'The durations of its runs together.') durationMs!: number | null;
}

@ObjectType('SweepApproval', { description: "A person's approval of what a sweep recommends." })
export class SweepApprovalType {
  @MayHave(() => String, 'Any remarks.') notes!: string | null;
  @Has(() => DateTime, 'When.') time!: string;
  by!: string;
}

@ObjectType('ModelSweep', { description: 'A comparison of models on the same tests. It only recommends.' })
export class SweepType {
  @Has(() => ID, 'Its id.') id!: string;
  @Has(() => SweepSubjectEnum, 'Whose models it compares.') subject!: string;
  @Has(() => String, 'The name of the workflow, or what the tests are called.') name!: string;
  @Has(() => [SlotType], 'What it varies.') slots!: readonly SlotType[];
  @Has(() => Int, 'How many tests each trial runs.') tests!: number;
  @Has(() => Int, 'How often each.') repeats!: number;
  @Has(() => String, 'US dollars after which no further model call is made.') capUsd!: string;
  @Has(() => String, 'US dollars that its measured trials cost, judges included.') spentUsd!: string;
  @Has(() => [TrialType], 'Its trials, in order.') trials!: TrialType[];
  @MayHave(() => OutcomeEnum, 'Null until it has ended.') outcome!: string | null;
  @MayHave(() => [SlotModelType], 'The cheapest placement found that passes every run.') recommended!:
    SlotModelType[] | null;
  @MayHave(() => SweepApprovalType, 'If a person has approved that.') approval!: SweepApprovalType | null;
  @Has(() => DateTime, 'When it began.') startedAt!: string;
  @MayHave(() => DateTime, 'When it ended.') endedAt!: string | null;
  startedById!: string;
}

const listed = (models: Placement): SlotModelType[] => Object.entries(models).map(([slot, model]) => ({ slot, model }));

function trialTypeOf(trial: Trial): TrialType {
  const { measured, models } = trial;
  const { passed = null, complete = null, durationMs = null } = measured ?? {};
  const slots = listed(models).map((one) => ({
    ...one,
    calls: 0,
    costUsd: '0',
    durationMs: 0,
    ...measured?.slots[one.slot],
  }));
  return { ...trial, slots, passed, complete, durationMs, costUsd: measured && costOfSlots(trial) };
}

export function sweepTypeOf({ ending, trials, ...sweep }: Sweep): SweepType {
  const { outcome = null, recommended = null, time: endedAt = null } = ending ?? {};
  return {
    ...sweep,
    trials: trials.map(trialTypeOf),
    outcome,
    recommended: recommended && listed(recommended),
    endedAt,
  };
}
