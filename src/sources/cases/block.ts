import { withoutPasswords } from './passwords.js';
import type { Field } from './names.js';

/** One line of a document or a cell, less its list marker and formatting. */
export interface Line {
  kind: 'line';
  text: string;
  place: string;
  indent: number;
  marker: 'number' | 'letter' | 'bullet' | null;
  number?: number;
  /** Its number was written as `Step 2`. */
  namesStep?: boolean;
  /** It has a box to tick. */
  boxed?: boolean;
  /** Its bullet and number as they were typed, until `Numbering` has found whether that number only counts the list. */
  typed?: { bullet: string; figure: string };
  /** What parts it from the line before: a blank line, a forced break, or only the width of the page. */
  after: 'gap' | 'break' | 'wrap';
  /** All of it is bold, so it may be a title. */
  bold?: boolean;
  /** Whether it begins with emphasis, as a label may, in a format that shows this. */
  stressed?: boolean;
  /** A row of long dashes stands under it, as under a caption. */
  underlined?: boolean;
  /** A code block, which is taken as it stands. */
  literal?: boolean;
  /** The header of a table that has results and no steps. */
  headsResults?: boolean;
  /** It was found to be the caption of a step, or of some items of a list. */
  isCaption?: boolean;
  /** The first lines that are indented under it. */
  nested?: Line[];
  /** Its number in the ledger, which what is made from it keeps. */
  entry?: number;
}

export interface Heading {
  kind: 'heading';
  level: number;
  text: string;
  place: string;
}

type WrittenStep = { action: string; expected: string | null; data: string | null; place: string };

/** What every format is turned into. Headings and lines are still to be understood; the others say what they are. */
export type Block = Content & {
  /** The first line of the code block that holds it, where that block is a whole test. */
  fence?: number;
};

type Content =
  | Line
  | Heading
  | { kind: 'group'; level: number; text: string; place: string }
  // A guess is a row with no title, which is a case only if the table is not itself in one.
  | { kind: 'case'; text: string; place: string; isGuess?: boolean }
  // Rows with no title that were taken for steps. That is no guess if the table is itself in a case.
  | { kind: 'rows'; place: string }
  | { kind: 'field'; field: Field; text: string; place: string; row?: string }
  | ({ kind: 'step' } & WrittenStep)
  | ({ kind: 'background' } & WrittenStep)
  | { kind: 'warning'; message: string; place: string };

/** What a source keeps values under. */
export interface Slot {
  kind: 'column' | 'row' | 'label' | 'key' | 'part';
  name: string;
  /** `part` is run or checked, `check` is named as if it were, and `record` tells how an earlier run went. */
  role: 'part' | 'check' | 'input' | 'summary' | 'remark' | 'record' | 'unknown';
}

/** Cells or values as the source has them, which are held against its cases at the end. */
export interface Values {
  kind: 'values';
  texts: readonly string[];
  /** The last holds for any further texts. */
  slots: readonly Slot[];
  place: string;
}

export type Emit = (block: Block | Values) => void;

export interface SourceWarning {
  place: string;
  message: string;
}

export function excerpt(text: string): string {
  const shown = withoutPasswords(text.slice(0, 500));
  return JSON.stringify(shown.length > 80 ? `${shown.slice(0, 80)}…` : shown);
}

/** `more` counts the later lines of the same list or part that were not used either, and `last` is where they end. */
export function unused(
  { text, place }: { text: string; place: string },
  more = 0,
  last = place,
): Block & SourceWarning {
  const others = more === 0 ? '' : more === 1 ? ', nor was 1 more line' : `, nor were ${more} more lines`;
  const end = last === place ? '' : `, up to ${last}`;
  return {
    kind: 'warning',
    place,
    message: `${excerpt(text)} was not used as a step or an expectation${others}${end}.`,
  };
}

export function resultsWithoutSteps({ place }: Line): SourceWarning {
  const advice = 'If its rows are steps, name a column "Steps".';
  return { place, message: `This table has results but no steps, so it was kept as text. ${advice}` };
}

export function takenForCases({ place }: { place: string }): SourceWarning {
  const advice = 'Add a "Title" column, or put a "Title:" line above them if they are one case.';
  return { place, message: `These rows have no titles, and each was taken for a case. ${advice}` };
}

export function takenForSteps({ place }: { place: string }): SourceWarning {
  const advice = 'If each is a case, add a "Title" column. If not, number them in a "Step" column.';
  return { place, message: `These rows have no titles, and were taken for the steps of one case. ${advice}` };
}

export function struckOut({ text, place }: { text: string; place: string }): Block {
  return { kind: 'warning', place, message: `${excerpt(text)} is struck out, so it was not used.` };
}

export function takenFor(
  reading: 'action' | 'result' | 'data',
  { text, place }: { text: string; place: string },
): SourceWarning {
  const advice =
    reading === 'result'
      ? 'a result. If it is an action, make it a step of its own'
      : `${reading === 'data' ? 'test data' : 'an action'}. If it is a result, put "Expected:" before it`;
  return { place, message: `${excerpt(text)} was taken for ${advice}.` };
}

export function takenForPastResult({ text, place }: { text: string; place: string }): SourceWarning {
  const advice = 'If it must hold, put it among the expected results.';
  return { place, message: `${excerpt(text)} was taken for how an earlier run went, and is not checked. ${advice}` };
}

export function takenForStep({ text, place }: Line): SourceWarning {
  const advice = 'If it is the title of a case, make it a heading. If not, put a "Steps" label above the list.';
  return { place, message: `${excerpt(text)} was taken for one step, with the list under it. ${advice}` };
}
