import type { TestCase } from '../../domain/cases/test-case.js';
import { excerpt, type Slot, type SourceWarning, type Values } from './block.js';
import type { Draft } from './draft.js';
import { readLine } from './lines.js';
import { fieldNamed, isBlank, isNoCondition, isRunResult, labelOf } from './names.js';
import { sentencesOf } from './typed-text.js';
import { holdsStep, looksLikeAction, looksLikeCheck, looksLikeResult } from './wording.js';
import { CaseWords, Texts } from './case-words.js';

/** Four words, or as much of a script that has no spaces. */
const SENTENCE = /\p{L}\S{0,40} \S{1,40} \S{1,40} \S*\p{L}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{6}/u;
const HAS_WORDS = /[ \P{ASCII}]/u;
/** `Sign in page` and `Add to cart` only name something. */
const IS_WORDED = /\s(?:the|an?|that|if|should|must|is|are)\s|["“]|: |(?:\s\S{1,40}){4}/i;
const PURPOSE = /^(?:to |we )?(?:verif|validat|check|ensur|test|confirm|make sure)|\b(?:able to|can|cannot)\b/i;
const STORY = /^(?:this (?:test|case|scenario|feature|suite|file)|as an? |in order to |i want |so that )/i;
const NUMBERING = /^(?:step)?\P{L}*$/iu;

interface Entry {
  text: string;
  slot: Slot;
  place: string;
  /** The place of the last block before it, for a row that gave none of its own. */
  after: string;
}

interface Loss {
  text: string;
  place: string;
  isData: boolean;
  more: number;
}

const isStepOrResult = (text: string): boolean =>
  holdsStep(text.replace(/^also /i, '')) || (text.includes(' ') && labelOf(text)?.field === 'expected');

/** Whether a line that no case uses may be a step or a result. The more its slot promises one, the less it must read like one. */
function mayMatter(
  text: string,
  isItem: boolean,
  { role, name }: Slot,
  words: CaseWords | undefined,
  isInCase: boolean,
): boolean {
  if (role === 'part') return !isRunResult(text) && (!NUMBERING.test(text) || /expect/i.test(name));
  if (role === 'check') return HAS_WORDS.test(text) || isStepOrResult(text);
  if (role === 'unknown' && isInCase)
    return isStepOrResult(text) || SENTENCE.test(text) || (text.includes(' ') && looksLikeResult(text));
  return sentencesOf(text.slice(0, 2000)).some((sentence) => {
    if (!isStepOrResult(sentence) || !(isItem || role === 'remark' || IS_WORDED.test(sentence))) return false;
    // A summary says again what its case does and checks.
    if (role !== 'summary' || isItem) return true;
    if (STORY.test(sentence)) return false;
    return !words?.checksSomething || words.shareOf(sentence) <= (PURPOSE.test(sentence) ? 0 : 0.5);
  });
}

function warningOf({ kind, name }: Slot, { text, place, isData, more }: Loss): SourceWarning {
  const where = name ? `the ${kind} ${excerpt(name)}` : `its ${kind}`;
  const use = isData ? 'is not checked, but given to its step as data' : 'was not used as a step or an expectation';
  const others = more === 0 ? '' : ` The same holds for ${more} more there.`;
  return { place, message: `${excerpt(text)} in ${where} ${use}.${others}` };
}

/**
 * Holds every cell and value of a source against the cases that came of it. It knows nothing of how they were read,
 * so whatever a reader passes over, or leaves in a description, is pointed out here.
 */
export class ValueLedger {
  private readonly entries: Entry[] = [];
  private readonly drafts = new Map<string, Draft>();
  private lastPlace = '';
  private lastDraft: Draft | undefined;

  note({ texts, slots, place }: Values): void {
    texts.forEach((text, at) => {
      const slot = slots[at] ?? slots.at(-1);
      if (slot && text && slot.role !== 'record' && (slot.role === 'part' || HAS_WORDS.test(text)))
        this.entries.push({ text, slot, place, after: this.lastPlace });
    });
  }

  /** Tells where the blocks of a place went. */
  follow(place: string, draft: Draft): void {
    if (place !== this.lastPlace || draft !== this.lastDraft) this.drafts.set(place, draft);
    this.lastPlace = place;
    this.lastDraft = draft;
  }

  /** One warning for each column or key, at its first loss that has none yet. */
  warnings(found: readonly { draft: Draft; testCase: TestCase }[], given: readonly SourceWarning[]): SourceWarning[] {
    const cases = new Map(found.map(({ draft, testCase }) => [draft, testCase]));
    // What a group states is in each of its cases.
    const firstUnder = new Map<Draft | undefined, TestCase>();
    for (const { draft, testCase } of found)
      for (let above = draft.parent; above && !firstUnder.has(above); above = above.parent)
        firstUnder.set(above, testCase);
    const told = new Set(given.flatMap(({ place, message }) => (message.includes('not used') ? place : [])));
    const losses = new Map<Slot, Loss>();
    let draft: Draft | undefined;
    let words: CaseWords | undefined;
    let preconditions: Texts | undefined;
    // A precondition may have a row of its own, far from the cases that name it.
    const isPrecondition = (text: string): boolean =>
      (preconditions ??= new Texts(found.flatMap(({ testCase }) => testCase.preconditions))).hasExactly(text);
    for (const { text, slot, place, after } of this.entries) {
      if (!draft?.declared || !place.startsWith(`${draft.place}.`))
        draft = this.draftAt(place) ?? this.drafts.get(after);
      const own = draft && cases.get(draft);
      const testCase = own ?? firstUnder.get(draft) ?? (draft ? undefined : found[0]?.testCase);
      if (testCase !== words?.testCase) words = testCase && new CaseWords(testCase);
      if (told.has(place) || (slot.role !== 'input' && words?.used.hasExactly(text))) continue;
      for (const raw of text.split('\n')) {
        if (slot.role === 'part' && words?.used.hasExactly(raw.replace(/^\d+\. /, ''))) continue;
        const { text: line, marker } = readLine(raw, place, 'break');
        const isData =
          slot.role === 'input' &&
          line.includes(' ') &&
          looksLikeCheck(line) &&
          !looksLikeAction(line) &&
          words?.isOnlyData(line) === true;
        if (!isData && (isBlank(line) || words?.used.hasExactly(line))) continue;
        if (isNoCondition(line) && fieldNamed(slot.name)?.endsWith('conditions')) continue;
        if (!isData && !mayMatter(line, marker === 'number', slot, words, own !== undefined)) continue;
        if (!isData && (words?.used.has(line) || (slot.role !== 'part' && isPrecondition(line)))) continue;
        const loss = losses.get(slot);
        if (loss) loss.more++;
        else losses.set(slot, { text: line, place, isData, more: 0 });
        break;
      }
    }
    return [...losses].map(([slot, loss]) => warningOf(slot, loss));
  }

  /** A value of JSON or YAML belongs where the nearest object around it went. */
  private draftAt(place: string): Draft | undefined {
    for (
      let end = place.length;
      end > 0;
      end = Math.max(place.lastIndexOf('.', end - 1), place.lastIndexOf('[', end - 1))
    ) {
      const draft = this.drafts.get(place.slice(0, end));
      if (draft) return draft;
    }
    return this.drafts.get('the top level');
  }
}
