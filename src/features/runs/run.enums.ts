import { registerEnumType } from '@nestjs/graphql';
import { Authentication } from '../../domain/access/principal.js';
import { DeviceKind } from '../../domain/devices/device.js';
import { FailureType, Status, Verdict } from '../../domain/runs/failure.js';
import { Phase, StepKind } from '../../domain/runs/plan.js';
import { Engine, OverrideReason, RUN_EVENTS } from '../../domain/runs/run-events.js';
import { Origin } from '../../domain/runs/run-setup.js';
import { ENTRY_TYPES, LOG_VIEWS } from '../../domain/views/action-log.js';
import { REVIEW_STATES, RUN_STATES } from '../../domain/views/run-summary.js';
import { STEP_STATES } from '../../domain/views/step-views.js';
import { MachineKind } from '../../domain/devices/worker-profile.js';
import { DataMode } from '../../domain/workflows/workflow-run.js';
import { enumOf } from '../api/fields.js';

export const RunStateEnum = enumOf('RunState', 'How far a run has got.', RUN_STATES, {
  REPORTING: 'Another agent has opened it, and not yet finished it.',
  INTERRUPTED: 'Its driver or its worker has gone. It waits for another, or is ended.',
});
export const StatusEnum = enumOf('RunStatus', 'How a run ended.', Status.options, {
  BROKEN: 'It could not be carried out, which says nothing about the application.',
  FAILED: 'The application did not do what the test expects.',
  WARN: 'Passed, with a caveat.',
  SKIPPED: 'A precondition was not met.',
});
export const StepStatusEnum = enumOf('StepStatus', 'Where a step or criterion stands.', STEP_STATES, {
  WARN: 'A precondition that nobody could check.',
  SKIPPED: 'Not reached, or a precondition that was not met.',
});
export const DeviceEnum = Object.fromEntries(DeviceKind.options.map((kind) => [kind.toUpperCase(), kind]));
registerEnumType(DeviceEnum, { name: 'Device', description: 'What a run drives.' });
export const MachineEnum = enumOf('MachineKind', 'What a worker runs on.', MachineKind.options, {
  UNKNOWN: 'Another kind of virtual machine, or one whose firmware does not say.',
});
export const DataModeEnum = enumOf('DataMode', "What answers a workflow's `http` nodes.", DataMode.options, {
  LIVE: 'The real service, for requests that only read.',
  LIVE_WITH_WRITES: 'The real service, for every request.',
});
export const VerdictEnum = enumOf('Verdict', 'PASS for PASSED and WARN, else FAIL.', Verdict.options);
export const FailureTypeEnum = enumOf('FailureType', 'Why a run did not pass.', FailureType.options);
export const OriginEnum = enumOf('RunOrigin', 'How a run came into the record.', Origin.options, {
  OBSERVED: 'Testimony drove it.',
  REPORTED: 'Another agent says that it happened so.',
});
export const PhaseEnum = enumOf('Phase', 'The part of a run that a step belongs to.', Phase.options);
export const StepKindEnum = enumOf('StepKind', 'Which list of its case a step comes from.', StepKind.options);
export const EngineEnum = enumOf('Engine', 'What carried something out.', Engine.options, {
  DIRECT: 'Exact code, with no model.',
  MODEL: 'A model took part.',
  RECORDED: "A model's actions in an earlier run were repeated, with no agent.",
});
export const EntryTypeEnum = enumOf(
  'EntryType',
  'The thread of the action log that an entry belongs to.',
  ENTRY_TYPES,
  {
    INSTRUCTION: 'What an engine was asked to do.',
    ASSISTANT: 'What the engine said that it understood and saw.',
    ACTION: 'A command to the device, or its result.',
    REASONING: 'Checks, decisions, what people did, and the life of the run.',
  },
);
export const ReviewStateEnum = enumOf('ReviewState', 'Where the sign-off of a run stands.', REVIEW_STATES, {
  NOT_READY: 'The run has not ended.',
  PENDING: 'The verdict waits for a person.',
  OVERRIDDEN: "The outcome that stands is not the run's own.",
});
export const ReviewDecisionEnum = enumOf(
  'ReviewDecision',
  'What a reviewer did.',
  RUN_EVENTS.RunReviewed.shape.decision.options,
);
export const OverrideReasonEnum = enumOf('OverrideReason', 'Why a verdict was overridden.', OverrideReason.options);
export const AuthenticationEnum = enumOf(
  'AuthenticationMethod',
  'How someone was known.',
  Authentication.shape.method.options,
  {
    LOCAL_OPERATOR: 'A command run with access to the data folder.',
    SINGLE_SIGN_ON: "An access token from the organisation's identity provider.",
  },
);

export const LogViewEnum = enumOf('LogView', 'How much of an action log to show.', LOG_VIEWS, {
  QUIET: 'Steps, their outcomes, and what people did.',
  DETAILED: 'All but bookkeeping, such as the usage of each model call.',
  RAW: 'Every entry.',
});
