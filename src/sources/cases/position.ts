import type { Block, Line } from './block.js';
import type { Draft } from './draft.js';
import { type Field, labelOf } from './names.js';

/** Below every real heading: a line that serves as a title, then one that serves as a label. */
export const TITLE_LINE = 7;
export const LABEL_LINE = 8;

export interface Section {
  field: Field;
  /** Its label's name, if that is a known one. */
  name?: string;
  level: number;
  /** The line that holds its label, unless a heading does. */
  label?: Line;
  first?: Line;
  /** The last of its results that named a step, as `After step 2:` does, while more may follow under it. */
  ofStep?: Line;
}

/** Where the reading of a document has got to, which decides what its next line is. */
export interface Position {
  readonly root: Draft;
  readonly draft: Draft;
  readonly section: Section | undefined;
  readonly previous: Line | undefined;
  /** The list item that is the title of this draft, and whether the case is indented under it. */
  readonly titleItem: { line: Line; holdsCase: boolean } | undefined;
  /** The list item that is the label of this draft's steps. */
  readonly stepsItem: Line | undefined;
  /** The last line of this draft that was taken for a label. */
  readonly lastLabel: Line | undefined;
}

export function fieldOpenedBy(block: Block | undefined): Field | undefined {
  if (block?.kind === 'field') return block.field;
  return block?.kind === 'heading' || (block?.kind === 'line' && !block.literal)
    ? labelOf(block.text)?.field
    : undefined;
}

/** Lists are typed loosely, so one space more does not nest a line. */
export const isIndented = (line: Line, under: Line): boolean => line.indent > under.indent + 1;
