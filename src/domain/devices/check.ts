import { z } from 'zod';
import { Scope, Target } from './target.js';

const comparison = { match: z.enum(['is', 'contains', 'startsWith', 'endsWith']), text: z.string() };

/** Turns a check into its opposite. An opposite is judged only on a loaded, settled page. */
const negated = z.boolean();

/** A claim about the screen that a device decides exactly, with no model. */
export const Check = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('text'), negated, text: z.string(), within: Scope.nullable() }),
  z.object({ kind: z.literal('visible'), negated, target: Target }),
  z.object({ kind: z.literal('title'), negated, ...comparison }),
  z.object({ kind: z.literal('url'), negated, ...comparison }),
  // A field's value, a dropdown's chosen option, or any other target's visible text.
  z.object({ kind: z.literal('value'), negated, target: Target, ...comparison }),
  z.object({ kind: z.literal('checked'), negated, target: Target }),
  z.object({ kind: z.literal('enabled'), negated, target: Target }),
  z.object({ kind: z.literal('focused'), negated, target: Target }),
  // With `anew`, a file that answered such a check before the last action does not count again.
  z.object({ kind: z.literal('downloaded'), negated, name: z.string().nullable(), anew: z.literal(true).optional() }),
  // The browser's own alert, confirm or prompt, or a page's open dialog.
  z.object({ kind: z.literal('dialog'), negated, text: z.string().nullable() }),
]);
export type Check = z.infer<typeof Check>;
