import { type Emit, excerpt, unused } from '../cases/block.js';
import { isBlank, squash } from '../cases/names.js';
import { looksLikeAction, looksLikeCheck, looksLikeStep } from '../cases/wording.js';
import { namesCheck, namesFiling } from './column-names.js';
import type { Columns } from './columns.js';

/** Three words, or as much of a script that has no spaces. */
const SENTENCE = /\p{L}\S{0,40} \S{1,40} \S|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{6}/u;
const ASKS_FOR_CHECK = /^(?:also )?(?:verify|ensure|confirm|make sure|check|expect)\b/i;

/** How to tell whether a column's cell may be a step or a result, unless the column is used as one. */
function testOf(columns: Columns, at: number): ((text: string) => boolean) | undefined {
  const [name = '', field] = [columns.names[at], columns.fields[at]];
  if (field && field !== 'aside') return undefined;
  if (/^(cleanup|teardown)/.test(squash(name)) || (!field && namesCheck(name)))
    return (text) => text.includes(' ') || SENTENCE.test(text);
  if (columns.inputs.includes(at))
    return (text) => text.includes(' ') && looksLikeCheck(text) && !looksLikeAction(text);
  if (/note|comment|remark/i.test(name)) return (text) => ASKS_FOR_CHECK.test(text);
  if (field || namesFiling(name)) return undefined;
  const hasResults = columns.has('expected') || columns.has('passCriteria');
  return (text) => (text.includes(' ') && looksLikeStep(text)) || (!hasResults && SENTENCE.test(text));
}

/** Points out the cells of a table that no case takes, and that may hold a step or a result. */
export class UnusedCells {
  /** For each column that is not used and was not yet reported, whether a cell of it may matter. */
  private readonly watched = new Map<number, (text: string) => boolean>();

  constructor(
    private readonly columns: Columns,
    private readonly emit: Emit,
  ) {
    for (const at of columns.names.keys()) {
      const mayMatter = testOf(columns, at);
      if (mayMatter) this.watched.set(at, mayMatter);
    }
  }

  /** `actions` are the row's cells of steps, of which the first is used. The others may only repeat it. */
  report(cells: string[], [action = '', ...others]: string[], place: string): void {
    for (const text of others)
      if (!text.includes(action.split('\n', 1)[0]!) && (looksLikeStep(text) || SENTENCE.test(text)))
        this.emit(unused({ text, place }));
    for (const [at, mayMatter] of this.watched) {
      if (!cells[at] || isBlank(cells[at]) || !mayMatter(cells[at])) continue;
      this.watched.delete(at);
      const name = this.columns.names[at];
      const use = this.columns.inputs.includes(at) ? 'is not checked' : 'was not used';
      const message = `The column ${name ? excerpt(name) : at + 1} ${use}. If it holds steps or results, name it "Steps" or "Expected result".`;
      this.emit({ kind: 'warning', place, message });
    }
  }
}
