import { Float, ID, Int, ObjectType } from '@nestjs/graphql';
import { REPLAY_OUTCOMES } from '../../evidence/replay/run-replay.js';
import { enumOf, Has, Json, MayHave } from '../api/fields.js';
import { StatusEnum, VerdictEnum } from '../runs/run.enums.js';

const ReplayOutcomeEnum = enumOf('ReplayOutcome', 'How a replay compares with the record.', REPLAY_OUTCOMES, {
  MATCHES: 'Every decision, cost and review, and the verdict, came out the same.',
  DIFFERS: 'An entry does not follow from those before it.',
  INCOMPLETE: 'No difference was found, but inputs were erased or only reported, or the run has not ended.',
});

@ObjectType('ReplayDifference', { description: 'The first entry that does not follow from those before it.' })
class ReplayDifferenceType {
  @Has(() => Int, 'Its number.') seq!: number;
  @Has(() => String, 'The type of its event.') type!: string;
  @Has(() => String, 'How it differs.') reason!: string;
  @MayHave(() => Json, 'Its payload.') recorded!: unknown;
  @MayHave(() => Json, 'What the replay gives in its place.') expected!: unknown;
}

@ObjectType('Replay', { description: "A run's recorded inputs, fed through the orchestrator again." })
export class ReplayType {
  @Has(() => ID, 'The run.') runId!: string;
  @Has(() => ReplayOutcomeEnum, 'How it compares.') outcome!: string;
  @Has(() => Int, 'How many inputs were fed in.') inputs!: number;
  @Has(() => Int, 'How many decisions came out the same.') decisions!: number;
  @MayHave(() => StatusEnum, 'The status that the replay arrived at.') status!: string | null;
  @MayHave(() => VerdictEnum, 'The verdict that the replay arrived at.') verdict!: string | null;
  @MayHave(() => String, 'The cost that the replay arrived at, in US dollars.') costUsd!: string | null;
  @MayHave(() => ReplayDifferenceType, 'Where it first differs.') difference!: ReplayDifferenceType | null;
  @Has(() => [String], 'Why no match can be claimed.') gaps!: readonly string[];
}

@ObjectType('StoreVerification', {
  description: 'A check of every chain, blob and checkpoint, and of every read model.',
})
export class StoreVerificationType {
  @Has(() => Boolean, 'Whether nothing is wrong.') verified!: boolean;
  @Has(() => [String], 'The first 100 things that are wrong.') problems!: string[];
  @Has(() => Int, 'How many workspaces were checked.') workspaces!: number;
  @Has(() => Float, 'How many events are authentic.') events!: number;
  @Has(() => Float, 'How many checkpoints were checked.') checkpoints!: number;
  @Has(() => Int, 'How many runs were checked.') runs!: number;
  @Has(() => Int, 'How many of them have erased their blobs.') erasedRuns!: number;
  @Has(() => Float, 'How many blobs are intact, each counted for every run that names it.') blobs!: number;
}

@ObjectType('RunVerification', {
  description: "The server's own check of a run. A bundle can be checked without trusting it.",
})
export class RunVerificationType {
  @Has(() => Boolean, 'Whether nothing is wrong.') verified!: boolean;
  @Has(() => [String], 'The first 100 things that are wrong.') problems!: string[];
  @Has(() => Int, 'How many of its events a signed checkpoint covers.') events!: number;
  @Has(() => Int, 'How many of its frames, raw replies and files are intact.') blobs!: number;
}
