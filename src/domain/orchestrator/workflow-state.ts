import type { RunData } from '../runs/run-events.js';
import type { RunSetup } from '../runs/run-setup.js';
import type { Branch } from '../workflows/branches.js';
import type { Evaluation, Trace } from '../workflows/scope.js';

/** What has happened within the step under way. */
export interface NodeProgress {
  readonly evaluations?: readonly Evaluation[];
  readonly order?: RunData<'RequestOrdered'>;
  readonly outcome?: RunData<'RequestAnswered'>['outcome'];
  readonly waited?: true;
  readonly branch?: Branch;
  readonly completion?: RunData<'NodeCompleted'>;
  readonly scores?: readonly RunData<'RubricScored'>[];
}

export interface WorkflowProgress extends Omit<Trace, 'visits'> {
  /** The node that comes next. Null once the path has ended. */
  readonly next: string | null;
  readonly branchesTaken: number;
  /** The requests that write, and were sent for real since the run last started from its setup. */
  readonly writes: number;
  readonly here: NodeProgress;
}

export function workflowAtStart({ script }: RunSetup): WorkflowProgress | null {
  if (!script) return null;
  return { values: {}, sent: {}, status: {}, next: script.workflow.start, branchesTaken: 0, writes: 0, here: {} };
}
