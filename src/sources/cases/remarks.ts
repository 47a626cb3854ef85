import { type Line, type SourceWarning, unused } from './block.js';
import { labelOf } from './names.js';
import type { Position, Section } from './position.js';
import { looksLikeAction } from './wording.js';

/** Puts the lines that a run does not use into the description, and sees that none that may be a step goes unnoticed. */
export class Remarks {
  /** The last warning of unused lines, which the next such lines of its section join. */
  private run: { lines: Line[]; section: Section; at: number } | undefined;

  constructor(private readonly warnings: SourceWarning[]) {}

  add({ draft, section }: Position, line: Line, mayBeStep: boolean): void {
    draft.add('description', line);
    if (section?.field === 'data') draft.part('data').push(line.text);
    const isAboveSteps = !section && draft.steps.length === 0 && !line.literal && !looksLikeAction(line.text);
    const isBelowSteps = !section?.name && !labelOf(line.text) && draft.steps.length > 0;
    if (isAboveSteps && !labelOf(line.text)) draft.noteEarlyAction(line.text, line.place);
    // Whether these matter shows only once the whole draft has been read.
    if (isAboveSteps) (mayBeStep ? draft.introduction : draft.leftOver).push(line);
    else if (mayBeStep) this.warnOf(line, section);
    else if (isBelowSteps) draft.leftOver.push(line);
  }

  private warnOf(line: Line, section: Section | undefined): void {
    if (!section || section.field === 'steps') return void this.warnings.push(unused(line));
    if (this.run?.section !== section) this.run = { lines: [], section, at: this.warnings.length };
    const { lines, at } = this.run;
    this.warnings[at] = unused(lines[0] ?? line, lines.push(line) - 1);
  }
}
