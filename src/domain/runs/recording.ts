import { z } from 'zod';
import { Action } from '../devices/action.js';
import { Frame } from '../devices/frame.js';
import { Point } from '../devices/target.js';
import { Usd } from '../models/cost.js';

const Int = z.number().int();

/** The calls that carrying a step out took: the agent's, the gate's and the planner's, but not the judge's. */
export const Effort = z.object({ modelCalls: Int, pricedUsd: Usd, modelMs: Int });
export type Effort = z.infer<typeof Effort>;

/** How a model carried a step out in an earlier run. Secrets are placeholders in it, as in any action. */
export const Recording = z.object({
  runId: z.string(),
  baseUrl: z.string().nullable(),
  moves: z.array(
    z.object({
      action: Action,
      /** The screen that it was done on. */
      before: Frame.nullable(),
      /** Where there was none to be had, what the device said instead, such as the text of a dialog. */
      note: z.string().optional(),
    }),
  ),
  after: Frame.nullable(),
  /** The agent met trouble, so its work alone did not show that the step was done. */
  inDoubt: z.boolean(),
  effort: Effort,
});
export type Recording = z.infer<typeof Recording>;

/** What an action is aimed at: the places that it `points` at, those that it `types` into, or all of the screen. */
export const Aim = z.discriminatedUnion('by', [
  z.object({ by: z.enum(['points', 'types']), at: z.array(Point) }),
  z.object({ by: z.literal('screen') }),
]);
export type Aim = z.infer<typeof Aim>;

/** How a screen differs from a recorded one. */
export const Changes = z.object({
  /** How many patches differ at the aim, and how many elsewhere. */
  atAim: Int,
  elsewhere: Int,
  /** How much of the screen they cover together, in thousandths. */
  permille: Int,
});
export type Changes = z.infer<typeof Changes>;
