import type { DeviceKind } from '../../domain/devices/device.js';
import type { Frame } from '../../domain/devices/frame.js';
import type { ModelQuestion, Purpose, StepBrief } from '../../domain/models/model.js';
import { fence } from './fence.js';
import { GUIDANCE_LEAD, TEMPLATES, TEMPLATES_BY_DEVICE } from './templates.js';

/** A question that is asked once, with no conversation, and answered in JSON. */
export type SingleQuestion = Exclude<ModelQuestion, { purpose: 'act' }>;

export function systemPrompt(purpose: Purpose, guidance: string, device: DeviceKind): string {
  const { system } = TEMPLATES_BY_DEVICE[device][purpose];
  // A workflow's own model is under test, and is told nothing of how to test.
  return guidance.trim() && purpose !== 'write'
    ? `${system}\n\n${GUIDANCE_LEAD}\n${fence('guidance', guidance)}`
    : system;
}

export function questionParts(question: SingleQuestion): (string | Frame)[] {
  switch (question.purpose) {
    case 'gate':
      return stepParts(question.step);
    case 'plan':
      return [
        ...stepParts(question.step),
        fence('concern', question.concern),
        ...(question.frame ? [TEMPLATES.plan.screen, question.frame] : [TEMPLATES.plan.noScreen]),
      ];
    case 'write':
      return [
        fence('context', question.context),
        fence('instruction', question.prompt),
        ...(question.choices ? [TEMPLATES.write.choices, fence('choices', question.choices.join('\n'))] : []),
      ];
    case 'score':
      return [fence('record', question.record), fence('criterion', question.criterion)];
    case 'judge':
      return [
        TEMPLATES.judge[question.subject],
        fence('criterion', question.criterion),
        ...(question.url === null ? [] : [fence('url', question.url)]),
        ...(question.before ? [TEMPLATES.judge.before, question.before] : []),
        TEMPLATES.judge.screen,
        question.frame,
      ];
  }
}

function stepParts(step: StepBrief): string[] {
  return [
    fence('instruction', step.instruction),
    ...(step.expected === null ? [] : [fence('expected', step.expected)]),
    fence('history', step.history.join('\n')),
    step.agentFinished ? TEMPLATES.gate.finished : TEMPLATES.gate.working,
  ];
}
