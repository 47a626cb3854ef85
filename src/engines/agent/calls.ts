import { z } from 'zod';
import type { Action } from '../../domain/devices/action.js';
import { rescale } from '../../domain/devices/scale.js';
import type { Point } from '../../domain/devices/target.js';
import type { AgentAction, AgentCall } from '../../domain/models/replies.js';
import type { ImageSpace } from '../images/image-space.js';
import { problemsOf } from '../prompts/json.js';

/** Its message goes to the agent, so that it can do better. */
export class InvalidCall extends Error {}

export function callOrInvalid(id: string, read: () => AgentCall): AgentCall {
  try {
    return read();
  } catch (error) {
    if (error instanceof InvalidCall) return { kind: 'invalid', id, problem: error.message };
    if (error instanceof z.ZodError) return { kind: 'invalid', id, problem: `Invalid input. ${problemsOf(error)}` };
    throw error;
  }
}

export function agentAction(action: Action, asSent: unknown): AgentAction {
  return { action, asSent: z.json().parse(asSent) };
}

/** A point off the screen is refused rather than moved: a click at the edge would hit something else. */
export function devicePoint({ x, y }: Point, { image, device }: ImageSpace): Point {
  if (x < 0 || y < 0 || x >= image.width || y >= image.height) {
    throw new InvalidCall(`(${x}, ${y}) is off the screen, which is ${image.width} by ${image.height} pixels.`);
  }
  return rescale({ x, y }, image, device);
}
