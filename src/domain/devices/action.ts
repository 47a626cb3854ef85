import { z } from 'zod';
import { Point, Target } from './target.js';

/**
 * Where an action lands. The direct engine names a `target`, and the device's `locate` supplies the `point` before the
 * action is recorded. A model gives only a point. With neither, it is wherever the pointer or the focus is.
 */
const aim = { target: Target.optional(), point: Point.optional() };

/** Keys are `KeyboardEvent.key` values: `Enter`, `Control`, `ArrowDown`, `F5`, `a`, and a space for the space bar. */
const Keys = z.array(z.string());
const Button = z.enum(['left', 'right', 'middle']);

export const Action = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('open'), url: z.string() }),
  z.object({ kind: z.literal('reload') }),
  z.object({ kind: z.literal('back') }),
  z.object({ kind: z.literal('forward') }),
  z.object({ kind: z.literal('click'), ...aim, button: Button, count: z.number().int(), modifiers: Keys.optional() }),
  z.object({ kind: z.literal('hover'), ...aim, modifiers: Keys.optional() }),
  z.object({
    kind: z.literal('drag'),
    ...aim,
    via: z.array(Point).optional(),
    to: z.object(aim),
    modifiers: Keys.optional(),
  }),
  z.object({ kind: z.literal('mouseDown') }),
  z.object({ kind: z.literal('mouseUp') }),
  // With a target, the text replaces what the field holds. Without one, it goes in at the caret.
  z.object({ kind: z.literal('type'), ...aim, text: z.string() }),
  z.object({ kind: z.literal('clear'), ...aim }),
  z.object({ kind: z.literal('select'), ...aim, option: z.string() }),
  z.object({ kind: z.literal('setChecked'), ...aim, checked: z.boolean() }),
  z.object({
    kind: z.literal('press'),
    ...aim,
    keys: Keys,
    repeat: z.number().int().optional(),
    holdMs: z.number().optional(),
  }),
  z.object({ kind: z.literal('scroll'), ...aim, dx: z.number(), dy: z.number(), modifiers: Keys.optional() }),
  z.object({ kind: z.literal('scrollTo'), ...aim, edge: z.enum(['top', 'bottom']).optional() }),
  z.object({ kind: z.literal('wait'), ms: z.number() }),
  z.object({ kind: z.literal('dialog'), accept: z.boolean(), text: z.string().optional() }),
  z.object({ kind: z.literal('upload'), ...aim, file: z.string() }),
  // The result's `value` is the target's value or text, which later steps name as `{{as}}`.
  z.object({ kind: z.literal('remember'), ...aim, as: z.string() }),
  // The browser's cookies and storage go to the vault under this name, and come back from it.
  z.object({ kind: z.literal('saveSignIn'), name: z.string() }),
  z.object({ kind: z.literal('useSignIn'), name: z.string() }),
  z.object({ kind: z.literal('screenshot') }),
  z.object({ kind: z.literal('zoom'), from: Point, to: Point }),
  z.object({ kind: z.literal('cursorPosition') }),
]);
export type Action = z.infer<typeof Action>;
export type ActionKind = Action['kind'];

const LOOKING: readonly ActionKind[] = ['screenshot', 'zoom', 'cursorPosition', 'wait'];

/** An action that can change something, as against one that only looks. */
export function isDeed({ kind }: Action): boolean {
  return !LOOKING.includes(kind);
}

export function targetsOf(action: Action): Target[] {
  return [action, ...(action.kind === 'drag' ? [action.to] : [])].flatMap((aim) =>
    'target' in aim && aim.target ? [aim.target] : [],
  );
}

/** Whether actions do no more than bring things into view, as one does to check a statement. */
export function onlyLook(actions: readonly Action[]): boolean {
  return actions.every((action) => !isDeed(action) || action.kind === 'scroll');
}
