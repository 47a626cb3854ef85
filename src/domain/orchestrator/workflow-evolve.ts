import { asText, writes } from '../workflows/templates.js';
import type { WorkflowEvent } from '../workflows/workflow-run.js';
import type { RunState } from './run-state.js';
import type { NodeProgress, WorkflowProgress } from './workflow-state.js';
import { slotOf } from './workflow-steps.js';

function note(state: RunState, here: NodeProgress, more: Partial<WorkflowProgress> = {}): RunState {
  return { ...state, workflow: { ...state.workflow!, ...more, here: { ...state.workflow!.here, ...here } } };
}

export function afterWorkflowEvent(state: RunState, { type, data }: WorkflowEvent): RunState {
  const flow = state.workflow!;
  switch (type) {
    case 'ExpressionsEvaluated': {
      const { node } = state.current!.step;
      const noted = note(state, { evaluations: data.evaluations });
      if (node === undefined || !('step' in state.setup.script!.workflow.nodes[node]!)) return noted;
      const slots = data.evaluations.flatMap((one, at) =>
        'value' in one ? [[slotOf(one.expression, at), asText(one.value)] as const] : [],
      );
      return { ...noted, variables: { ...state.variables, ...Object.fromEntries(slots) } };
    }
    case 'RequestOrdered': {
      const count = Number(writes(data.request.method));
      return note({ ...state, liveWrites: state.liveWrites + count }, { order: data }, { writes: flow.writes + count });
    }
    case 'RequestAnswered':
      return note(state, { outcome: data.outcome });
    case 'TimePassed':
      return note(state, { waited: true });
    case 'BranchTaken':
      return note(state, { branch: data }, { branchesTaken: flow.branchesTaken + 1 });
    case 'NodeCompleted': {
      const { node, source, sent, value, status } = data;
      const trace = source !== 'clock' && {
        values: { ...flow.values, [node]: value },
        sent: { ...flow.sent, [node]: sent },
        ...(status !== undefined && { status: { ...flow.status, [node]: status } }),
      };
      return note({ ...state, reply: null }, { completion: data }, trace || {});
    }
    case 'RubricScored':
      return note({ ...state, reply: null }, { scores: [...(flow.here.scores ?? []), data] });
  }
}

/** The workflow's progress once the step under way has ended. */
export function leaveStep({ workflow: flow, current, setup }: RunState): WorkflowProgress | null {
  const { node } = current!.step;
  if (!flow || node === undefined) return flow && { ...flow, here: {} };
  const next = (flow.here.branch ?? setup.script!.workflow.nodes[node]!).next ?? null;
  return { ...flow, next, here: {} };
}
