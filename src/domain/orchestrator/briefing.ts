import type { ModelQuestion, Purpose, StepBrief, Turn } from '../models/model.js';
import { labelOf } from '../runs/plan.js';
import { fillIn } from '../wording/placeholders.js';
import type { RunState, Task } from './run-state.js';
import { workflowQuestion } from './workflow-next.js';

/** Providers refuse more images than this at full size, and each one is paid for again on every turn. */
const FRAMES_IN_CONVERSATION = 20;
const RECALLED_STEPS = 15;
const RECALLED_LINES = 60;

function framesIn(turn: Turn): number {
  if (turn.kind === 'results') return turn.results.filter((result) => result.frame).length;
  return turn.kind === 'instruction' && turn.frame ? 1 : 0;
}

export function isConversationFull({ conversation }: RunState, adding: number): boolean {
  return conversation.reduce((sum, turn) => sum + framesIn(turn), adding) > FRAMES_IN_CONVERSATION;
}

function filled(state: RunState, text: string): string {
  return fillIn(text, state.variables).filled;
}

function withData(state: RunState, text: string): string {
  const { data } = state.current!.step;
  return filled(state, data === null ? text : `${text}\nTest data: ${data}`);
}

function stepText(state: RunState): string {
  const { step } = state.current!;
  return withData(state, `${labelOf(step)}: ${step.action}`);
}

function section(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [[heading, ...lines.map((line) => `- ${line}`)].join('\n')] : [];
}

/** What the agent is told. A new conversation first hears what it has missed. */
export function instructionText(state: RunState, message: string | null, newConversation: boolean): string {
  if (message !== null && !newConversation) return message;
  const { setup, ended, current } = state;
  const earlier = ended.slice(-RECALLED_STEPS).map(({ planned, status }) => `${planned.action} (${status})`);
  const background = [
    `The test: ${setup.case.title}`,
    ...section('Earlier steps:', earlier),
    ...section(
      'Files that you can upload:',
      setup.files.map((file) => file.name),
    ),
  ];
  return [
    ...(newConversation ? background : []),
    stepText(state),
    ...section('So far in this step, not to be repeated:', current!.history.slice(-RECALLED_LINES)),
    ...(message === null ? [] : [message]),
  ].join('\n\n');
}

function briefOf(state: RunState): StepBrief {
  const { step, history, agent } = state.current!;
  return {
    instruction: stepText(state),
    expected: step.expected && filled(state, step.expected),
    history: history.slice(-RECALLED_LINES),
    agentFinished: agent!.finished,
  };
}

export function questionFor(state: RunState, purpose: Purpose): ModelQuestion {
  const { agent, tasks, before } = state.current!;
  const { frame, url } = state.screen;
  switch (purpose) {
    case 'act':
      return { purpose, turns: state.conversation, ...(state.desktop && { system: state.desktop.system }) };
    case 'write':
    case 'score':
      return workflowQuestion(state, purpose);
    case 'gate':
      return { purpose, step: briefOf(state) };
    case 'plan':
      return { purpose, step: briefOf(state), concern: agent!.stage.at === 'plan' ? agent!.stage.concern : '', frame };
    case 'judge': {
      const { subject, criterion } = tasks![0] as Extract<Task, { kind: 'judge' }>;
      const changed = before?.blob === frame!.blob ? null : before;
      return { purpose, subject, criterion: withData(state, criterion), frame: frame!, url, before: changed };
    }
  }
}
