import { z } from 'zod';
import { Point } from './target.js';

export const Located = z.discriminatedUnion('status', [
  // `description` is what a person would call the element: `button "Save"`. A button of one of the browser's own
  // dialogs has no point on the page.
  z.object({ status: z.literal('found'), point: Point.nullable(), description: z.string() }),
  // `similar` describes what is there instead, so that the message can offer a wording.
  z.object({ status: z.literal('absent'), similar: z.array(z.string()) }),
  // Each candidate is a target wording that would pick that one alone.
  z.object({ status: z.literal('ambiguous'), candidates: z.array(z.string()) }),
  // There, but a person could not use it either: disabled, read-only or covered.
  z.object({ status: z.literal('unusable'), reason: z.string() }),
  // The device could not look, as when an unanswered dialog holds the page.
  z.object({ status: z.literal('undecided'), reason: z.string() }),
]);
export type Located = z.infer<typeof Located>;

export const ActionProblem = z.object({
  /**
   * `application`: the application would not have it, as with a missing option or dialog.
   * `unreachable`: no page came back. `unsupported`: this device cannot or may not do that.
   */
  cause: z.enum(['application', 'unreachable', 'unsupported']),
  message: z.string(),
});
export type ActionProblem = z.infer<typeof ActionProblem>;

export const DesktopSystem = z.enum(['windows', 'macos', 'linux']);
export type DesktopSystem = z.infer<typeof DesktopSystem>;

export const ActionOutcome = z.object({
  /** Null when the action completed. */
  problem: ActionProblem.nullable(),
  /** What `remember` or `cursorPosition` read. */
  value: z.string().optional(),
  /** Where the action landed, if its target moved after it was located. */
  point: Point.optional(),
  /** What came of it that a frame does not show: a dialog, a new tab, a download. */
  note: z.string().optional(),
  /** For a `screenshot`: the page was still loading or changing when the wait ran out. */
  unsettled: z.literal(true).optional(),
  /** The secrets whose values were typed. */
  injected: z.array(z.string()).optional(),
  /** From a desktop. Screens that differ by no more than a blinking caret have the same `scene`. */
  desktop: z.object({ system: DesktopSystem, scene: z.number().int() }).optional(),
});
export type ActionOutcome = z.infer<typeof ActionOutcome>;

export const CheckOutcome = z.object({
  /** `targetAbsent`: the thing whose state was asked for is not there. `undecided`: nobody can say. */
  status: z.enum(['held', 'failed', 'targetAbsent', 'undecided']),
  /** One sentence on what was seen. */
  actual: z.string(),
});
export type CheckOutcome = z.infer<typeof CheckOutcome>;
