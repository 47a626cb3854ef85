import { ID, Int, ObjectType, registerEnumType } from '@nestjs/graphql';
import { SUSPECTS } from '../../domain/workflows/diagnosis.js';
import { PlanKind, ScenarioAction } from '../../domain/workflows/plan-events.js';
import { DateTime, enumOf, Has, Json, MayHave } from '../api/fields.js';
import { DataModeEnum } from '../runs/run.enums.js';

export const PlanKindEnum = enumOf('WorkflowKind', 'What a file describes.', PlanKind.options);

export const ScenarioActionEnum = Object.fromEntries(ScenarioAction.options.map((one) => [one.toUpperCase(), one]));
registerEnumType(ScenarioActionEnum, {
  name: 'ScenarioAction',
  description: 'What a sync does about a scenario.',
  valuesMap: {
    COVERED: { description: 'A current test takes its path.' },
    CREATE: { description: 'Its test is new.' },
    UPDATE: { description: 'The workflow changed on its path, so its test is rewritten.' },
    REVIEW: { description: 'Its test matches no path any more, and waits for a person.' },
    KEEP: { description: "A person's own test, which is never rewritten or deleted." },
  },
});

const FindingEnum = { MET: 'met', NOT_MET: 'notMet', CANNOT_TELL: 'cannotTell' };
registerEnumType(FindingEnum, { name: 'RubricFinding', description: 'What a judge found of an item of a rubric.' });

const SuspectEnum = enumOf('Suspect', "What looks wrong when a workflow's test does not pass.", SUSPECTS, {
  DATA: "A live service's answer is not the test's.",
  JUDGE: 'Nobody has scored the rubric.',
  SETUP: 'A model or a service is missing.',
});

@ObjectType('Scenario', { description: 'A path through a workflow, or a panel of an app, and its test.' })
export class ScenarioType {
  @Has(() => String, 'Unique within its plan: the name of its file, without the ending.') key!: string;
  @Has(() => String, 'What it is about.') title!: string;
  @Has(() => ScenarioActionEnum, 'What the sync did about it.') action!: ScenarioAction;
  @MayHave(() => String, 'For an update or a review: why.') reason!: string | null;
  @Has(() => [String], 'The nodes that it visits, in order.') path!: readonly string[];
  @Has(() => String, 'Its test, from where the sync was run.') testFile!: string;
  suiteId!: string | null;
  caseId!: string;
}

@ObjectType('UnreachableBranch', { description: 'A branch that no test takes, or a node that nothing leads to.' })
class UnreachableType {
  @Has(() => String, 'The node.') node!: string;
  @MayHave(() => String, "The branch's condition. Null for a node that nothing leads to.") when!: string | null;
  @MayHave(() => String, 'Where the branch leads.') next!: string | null;
  @Has(() => Int, 'Its line in the file.') line!: number;
  @Has(() => String, 'What stands in the way.') reason!: string;
}

@ObjectType('WorkflowPlan', { description: 'What one sync found that a workflow or an app needs, as its client said.' })
export class WorkflowPlanType {
  @Has(() => ID, 'Its id.') id!: string;
  @Has(() => PlanKindEnum, 'Of a workflow or of an app.') kind!: string;
  @Has(() => String, 'The name of that.') name!: string;
  @Has(() => String, 'Its file.') file!: string;
  @Has(() => String, "The file's SHA-256.") sourceHash!: string;
  @Has(() => Int, 'How many branches it has.') branches!: number;
  @Has(() => Int, 'How many of them some current test takes.') coveredBranches!: number;
  @Has(() => [ScenarioType], 'Its scenarios.') scenarios!: readonly ScenarioType[];
  @Has(() => [UnreachableType], 'What no test can reach. It never counts as covered.')
  unreachable!: readonly UnreachableType[];
  @MayHave(() => ID, 'The suite that runs its tests, unless they were not run.') suiteId!: string | null;
  @Has(() => DateTime, 'When.') plannedAt!: string;
  plannedById!: string;
}

@ObjectType('WorkflowBranch', { description: 'One way out of a branch or loop node.' })
class BranchType {
  @Has(() => String, 'The node.') node!: string;
  @Has(() => String, 'Its condition, or `else`; of a loop, `repeat` or `done`.') when!: string;
  @MayHave(() => String, 'Where it leads, unless the path ends.') next!: string | null;
}

@ObjectType('ExactCheck', { description: "A condition of a workflow's test, evaluated at the end of its path." })
class CheckType {
  @Has(() => String, 'In CEL.') check!: string;
  @MayHave(() => Boolean, 'Null when it could not be evaluated.') holds!: boolean | null;
  @MayHave(() => String, 'Why it could not.') error!: string | null;
  @MayHave(() => Json, 'Of a comparison that is false: what its left side was.') left?: unknown;
}

@ObjectType('RubricScore', { description: "A judge model's finding on one item of a rubric." })
class ScoreType {
  @Has(() => String, 'The item.') criterion!: string;
  @Has(() => FindingEnum, 'The finding.') finding!: string;
  @Has(() => String, 'What the run shows.') actual!: string;
  @Has(() => String, 'Why that finding.') rationale!: string;
}

@ObjectType('Diagnosis', { description: 'A guess from rules at why a test did not pass. It changes no verdict.' })
class DiagnosisType {
  @Has(() => SuspectEnum, 'What looks wrong.') suspect!: string;
  @Has(() => String, 'The same, in words.') cause!: string;
  @Has(() => String, 'The smallest change that would put it right.') fix!: string;
}

@ObjectType('WorkflowResult', { description: "What a run of a workflow's test has come to so far." })
export class WorkflowResultType {
  @Has(() => PlanKindEnum, "Of a workflow or of an app's panel.") kind!: string;
  @Has(() => String, 'The name of the workflow or the app.') name!: string;
  @Has(() => String, "The scenario's key.") test!: string;
  @Has(() => DataModeEnum, 'What answers its `http` nodes.') data!: string;
  @Has(() => Boolean, "Whether it is a person's own test.") kept!: boolean;
  @Has(() => Boolean, 'Whether the workflow changed on its path since the test was synced.') outOfDate!: boolean;
  @Has(() => [String], 'The nodes that it visited, in order.') path!: readonly string[];
  @Has(() => [BranchType], 'The branches that it took, in order.') branches!: readonly BranchType[];
  @Has(() => [CheckType], 'Its exact checks, once they are made.') checks!: readonly CheckType[];
  @Has(() => [String], 'The items of its rubric.') rubric!: readonly string[];
  @Has(() => [ScoreType], 'Those that a model has scored.') scores!: readonly ScoreType[];
  @Has(() => Boolean, 'Whether it ended with only its rubric unsettled. `runJudge` settles that.') needsJudge!: boolean;
  @Has(() => [String], "How live responses differed from the test's data.") differences!: readonly string[];
  @Has(() => [String], 'The nodes that were answered from made-up data.') madeUp!: readonly string[];
  @Has(() => [String], 'The nodes that a model answered.') modelNodes!: readonly string[];
  @MayHave(() => DiagnosisType, 'If it did not pass, and the workflow may have a part in that.')
  diagnosis!: DiagnosisType | null;
}

@ObjectType('CapturedResponse', { description: "A service's answer, with secrets and marked fields masked." })
export class CapturedResponseType {
  @Has(() => Int, 'Its HTTP status.') status!: number;
  @MayHave(() => Json, 'Its body: JSON, or else text.') body!: unknown;
}

@ObjectType('ProposedInputs', { description: 'Values that a model proposes. Nobody has checked them.' })
export class ProposedInputsType {
  @Has(() => Json, 'By the names that the conditions use. Empty when there is no model.') values!: object;
}
