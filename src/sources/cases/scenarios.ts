import type { Block, Line } from './block.js';
import type { Filing } from './filing.js';
import { isIndented, TITLE_LINE } from './position.js';
import { gherkinOf, looksLikeStep } from './wording.js';

const TAGS = /^@[\w:.-]+(?: +@[\w:.-]+)*$/;

/** Finds where a scenario of Given, When and Then lines begins and ends, if no title says so. Tells whether it took the line. */
export function sortScenarioLine(at: Filing, line: Line, next: Block | undefined): boolean {
  if (line.marker || at.section) return false;
  const { draft } = at;
  const { word } = gherkinOf(line.text);
  const following = next?.kind === 'line' && !next.marker ? next.text : '';
  const isOver = line.after === 'gap' && draft.steps.head?.marker === null && draft.steps.scenario.isPure;
  if (TAGS.test(line.text) && (gherkinOf(following).word === 'given' || /^scenario/i.test(following))) {
    if (draft.steps.length > 0 || !draft.isNamed) at.begin('', TITLE_LINE, line.place);
    at.draft.add('tags', line);
    return true;
  }
  if (word === 'given' && gherkinOf(following).word) {
    if (isOver && !draft.isStatedCase && /^given /i.test(line.text)) at.begin('', TITLE_LINE, line.place);
    if (at.draft.steps.length > 0) return false;
    at.addGuess(line);
    return true;
  }
  if (!isOver || word || looksLikeStep(line.text) || line.bold || isIndented(line, draft.steps.head!)) return false;
  const isTitle = line.indent < 2 && (line.text.endsWith(':') || gherkinOf(following).word === 'given');
  if (isTitle) at.begin(line.text, TITLE_LINE, line.place);
  else at.addRemark(line);
  return true;
}
