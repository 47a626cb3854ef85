import { z } from 'zod';

export const Point = z.object({ x: z.number(), y: z.number() });
export type Point = z.infer<typeof Point>;

/** What a tester calls a control. `field` is anything that takes typing; `dropdown` anything with options. */
export const TargetRole = z.enum([
  'button',
  'link',
  'field',
  'checkbox',
  'radio',
  'dropdown',
  'option',
  'tab',
  'menuitem',
  'heading',
  'image',
  'row',
  'dialog',
]);
export type TargetRole = z.infer<typeof TargetRole>;

/**
 * A part of the page. A `row` is the smallest table row, list item or repeated card that shows `text`; a `section` is
 * a form, fieldset, table, list or region that `text` labels or heads; a `dialog` without text is the open one.
 */
export const Scope = z.object({ kind: z.enum(['row', 'section', 'dialog']), text: z.string().nullable() });
export type Scope = z.infer<typeof Scope>;

export const Target = z.object({
  /** Its accessible name, label, placeholder, title or visible text. Null in `the checkbox in the row…`. */
  name: z.string().nullable(),
  /** A quoted name that is absent fails the test; an unquoted one may only have been misunderstood. */
  quoted: z.boolean(),
  role: TargetRole.nullable(),
  within: Scope.nullable(),
  /** Picks among several that fit, in reading order: 1 is the first, -1 the last. */
  ordinal: z.number().int().nullable(),
});
export type Target = z.infer<typeof Target>;

export const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');
